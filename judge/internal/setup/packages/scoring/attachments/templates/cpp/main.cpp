// This entry visits the towns as they are listed. Debug prints go to standard error.
#include <iostream>

int main() {
    int count = 0;
    std::cin >> count;
    for (int town = 1; town <= count; town++) {
        std::cout << town << '\n';
    }
}
