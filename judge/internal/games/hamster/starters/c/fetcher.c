/* A hamster that follows the left wall to the first corn, and carries one load home the
   way it came. Whatever it prints goes to the log.

   The judge provides podium.h. Beside what is used here it has hamster_beam(),
   hamster_eat(size, count), hamster_floor(), hamster_x(), hamster_y(), hamster_energy()
   and HAMSTER_BEAMER. */
#include "podium.h"

/* A number of steps that leaves enough energy for the way back. */
enum { FARTHEST = 100 };

/* Steers the hamster. The run ends when it returns. */
void runHamster(void) {
    char trail[FARTHEST]; /* the heading of each step: 'N', 'E', 'S' or 'W' */
    int steps = 0;
    while (steps < FARTHEST && (hamster_here() & (HAMSTER_CORN | HAMSTER_HOME)) != HAMSTER_CORN) {
        hamster_left();
        for (int turns = 0; turns < 3 && hamster_ahead() == HAMSTER_WALL; turns++) {
            hamster_right();
        }
        if (hamster_ahead() == HAMSTER_WALL) {
            return; /* home has walls on all sides */
        }
        hamster_forward();
        trail[steps++] = hamster_heading();
    }
    for (int size = 7; size >= 1; size--) {
        hamster_take(size, hamster_corn(size));
    }
    while (steps-- > 0) {
        while (hamster_heading() != trail[steps]) {
            hamster_left();
        }
        hamster_left();
        hamster_left();
        hamster_forward();
    }
    for (int size = 1; size <= 7; size++) {
        hamster_drop(size, hamster_carried(size));
    }
}
