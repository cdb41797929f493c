#include "./brackets.h"

bool balanced(const std::string& line) {
  const std::string opening = "([{";
  const std::string closing = ")]}";
  char* awaited = new char[line.size()];
  size_t depth = 0;
  bool fits = true;
  for (char bracket : line) {
    size_t kind = opening.find(bracket);
    if (kind != std::string::npos) {
      awaited[depth++] = closing[kind];
    } else if (depth == 0 || awaited[--depth] != bracket) {
      fits = false;
    }
  }
  delete[] awaited;
  return fits && depth == 0;
}
