#ifndef BRACKETS_H_
#define BRACKETS_H_

#include <string>

// Says whether every bracket is closed by its partner, in the right order.
bool balanced(const std::string& line);

#endif  // BRACKETS_H_
