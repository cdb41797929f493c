#include <iostream>
#include <string>

#include "./brackets.h"

int main() {
  std::string line;
  while (std::getline(std::cin, line)) {
    std::cout << (balanced(line) ? "yes" : "no") << '\n';
  }
}
