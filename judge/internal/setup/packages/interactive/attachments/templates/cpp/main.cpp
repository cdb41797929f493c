// This entry halves the range with each guess. Debug prints belong on standard error.
#include <iostream>
#include <string>

int main() {
    long low = 1;
    long high = 0;
    std::cin >> high;
    for (std::string reply; std::cin && reply != "correct";) {
        const long guess = low + (high - low) / 2;
        std::cout << guess << '\n' << std::flush;
        std::cin >> reply;
        if (reply == "higher") {
            low = guess + 1;
        } else {
            high = guess - 1;
        }
    }
}
