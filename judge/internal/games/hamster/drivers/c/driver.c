/* Speaks the hamster protocol for a function in C or C++. */
#include "podium.h"
#include "podium_channel.h"

#include <string.h>

void podium_call(void);

#define SIZES 7

/* The places of the words in a state line. */
enum {
    RESULT, FLOOR, X, Y, HEADING, ENERGY, AHEAD, HERE, ON_FIELD,
    IN_CHEEKS = ON_FIELD + SIZES,
    WORDS = IN_CHEEKS + SIZES
};

/* The last state line. Of a word that is no number it keeps the first letter. */
static int state[WORDS];

static void read_state(void) {
    char line[512];
    if (fgets(line, sizeof line, stdin) == NULL || strncmp(line, "dead", 4) == 0) {
        _Exit(0);
    }
    const char *word = line;
    for (int place = 0; place < WORDS && word != NULL; place++) {
        word += strspn(word, " ");
        state[place] = place == RESULT || place == HEADING ? (unsigned char)word[0] : (int)strtol(word, NULL, 10);
        word = strchr(word, ' ');
    }
}

/* The first line is read when it is needed, which may be in a static constructor. */
static int sense(int place) {
    if (state[RESULT] == 0) {
        read_state();
    }
    return state[place];
}

static bool act(const char *command) {
    sense(RESULT);
    write_line(command);
    read_state();
    return state[RESULT] == 'o';
}

static int grains(int first, int size) { return size >= 1 && size <= SIZES ? sense(first + size - 1) : 0; }

/* The change in the cheeks that a command brings. */
static int gain(const char *verb, int size, int count) {
    const int before = hamster_carried(size);
    fprintf(judge, "%s %d %d", verb, size, count);
    act("");
    return hamster_carried(size) - before;
}

bool hamster_forward(void) { return act("forward"); }
bool hamster_beam(void) { return act("beam"); }
void hamster_left(void) { act("left"); }
void hamster_right(void) { act("right"); }
int hamster_take(int size, int count) { return gain("take", size, count); }
int hamster_drop(int size, int count) { return -gain("drop", size, count); }
int hamster_eat(int size, int count) { return -gain("eat", size, count); }
int hamster_ahead(void) { return sense(AHEAD); }
int hamster_here(void) { return sense(HERE); }
int hamster_corn(int size) { return grains(ON_FIELD, size); }
int hamster_carried(int size) { return grains(IN_CHEEKS, size); }
int hamster_floor(void) { return sense(FLOOR); }
int hamster_x(void) { return sense(X); }
int hamster_y(void) { return sense(Y); }
char hamster_heading(void) { return (char)sense(HEADING); }
int hamster_energy(void) { return sense(ENERGY); }

int main(void) {
    podium_call();
    write_line("stop");
    _Exit(0);
}
