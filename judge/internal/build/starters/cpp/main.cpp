// This entry prints each line that it reads. Make it print the task's answer instead.
// Debug prints belong on standard error.
#include <iostream>
#include <string>

int main() {
    for (std::string line; std::getline(std::cin, line);) {
        std::cout << line << '\n' << std::flush;  // an interactive task waits for each line
    }
}
