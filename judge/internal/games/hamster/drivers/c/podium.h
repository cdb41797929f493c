/* A hamster's senses and actions. C calls the functions, and C++ the class below.
   Sensing is free. An action that starves the hamster does not return. */
#ifndef PODIUM_H
#define PODIUM_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* hamster_ahead gives HAMSTER_WALL, or a sum of HAMSTER_CORN and HAMSTER_BEAMER.
   hamster_here gives a sum of those two and HAMSTER_HOME. */
enum { HAMSTER_EMPTY = 0, HAMSTER_CORN = 1, HAMSTER_WALL = 2, HAMSTER_BEAMER = 4, HAMSTER_HOME = 8 };

bool hamster_forward(void); /* false after a collision */
bool hamster_beam(void);    /* false where there is no beamer */
void hamster_left(void);
void hamster_right(void);

/* Each moves up to count grains of a size from 1 to 7, and returns how many. */
int hamster_take(int size, int count);
int hamster_drop(int size, int count);
int hamster_eat(int size, int count);

int hamster_ahead(void);
int hamster_here(void);
int hamster_corn(int size);    /* grains on this field */
int hamster_carried(int size); /* grains in the cheeks */
int hamster_floor(void);
int hamster_x(void);
int hamster_y(void);
char hamster_heading(void); /* 'N', 'E', 'S' or 'W' */
int hamster_energy(void);

#ifdef __cplusplus
}

class Hamster {
  public:
    enum { EMPTY = HAMSTER_EMPTY, CORN = HAMSTER_CORN, WALL = HAMSTER_WALL, BEAMER = HAMSTER_BEAMER, HOME = HAMSTER_HOME };

    bool forward() { return hamster_forward(); }
    bool beam() { return hamster_beam(); }
    void left() { hamster_left(); }
    void right() { hamster_right(); }
    int take(int size, int count) { return hamster_take(size, count); }
    int drop(int size, int count) { return hamster_drop(size, count); }
    int eat(int size, int count) { return hamster_eat(size, count); }

    int ahead() const { return hamster_ahead(); }
    int here() const { return hamster_here(); }
    int corn(int size) const { return hamster_corn(size); }
    int carried(int size) const { return hamster_carried(size); }
    int floor() const { return hamster_floor(); }
    int x() const { return hamster_x(); }
    int y() const { return hamster_y(); }
    char heading() const { return hamster_heading(); }
    int energy() const { return hamster_energy(); }
};
#endif

#endif
