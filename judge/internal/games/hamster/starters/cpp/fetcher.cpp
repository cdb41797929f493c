// A hamster that follows the left wall to the first corn, and carries one load home the
// way it came. Whatever it prints goes to the log.
//
// The judge provides podium.h. Beside what is used here a Hamster has beam(),
// eat(size, count), floor(), x(), y(), energy() and BEAMER.
#include <cstddef>
#include <vector>

#include "podium.h"

// A number of steps that leaves enough energy for the way back.
constexpr std::size_t farthest = 100;

// Steers the hamster. The run ends when it returns.
void runHamster(Hamster& h) {
    std::vector<char> trail;  // the heading of each step: 'N', 'E', 'S' or 'W'
    while (trail.size() < farthest && (h.here() & (Hamster::CORN | Hamster::HOME)) != Hamster::CORN) {
        h.left();
        for (int turns = 0; turns < 3 && h.ahead() == Hamster::WALL; turns++) {
            h.right();
        }
        if (h.ahead() == Hamster::WALL) {
            return;  // home has walls on all sides
        }
        h.forward();
        trail.push_back(h.heading());
    }
    for (int size = 7; size >= 1; size--) {
        h.take(size, h.corn(size));
    }
    for (; !trail.empty(); trail.pop_back()) {
        while (h.heading() != trail.back()) {
            h.left();
        }
        h.left();
        h.left();
        h.forward();
    }
    for (int size = 1; size <= 7; size++) {
        h.drop(size, h.carried(size));
    }
}
