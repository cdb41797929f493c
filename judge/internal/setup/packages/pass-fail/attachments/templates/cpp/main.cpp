// This entry adds the numbers. Debug prints belong on standard error.
#include <iostream>

int main() {
    long long count = 0;
    long long sum = 0;
    std::cin >> count;
    for (long long value = 0; count > 0 && std::cin >> value; count--) {
        sum += value;
    }
    std::cout << sum << '\n';
}
