/* A Sokoslide entry: a plain breadth-first search. Whatever it prints goes to the log. */
#include <stdlib.h>

typedef char Level[16][16];

/* A state has one byte for the cell (16 * row + column) of each piece. */
enum { STATES = 1 << 24 };

static int cellOf(int state, int piece) { return state >> 8 * piece & 255; }

/* The state in which the three pieces stand on these letters. */
static int find(const Level level, const char *letters) {
    int state = 0;
    for (int piece = 0; piece < 3; piece++) {
        for (int cell = 0; cell < 256; cell++) {
            if (level[cell / 16][cell % 16] == letters[piece]) {
                state |= cell << 8 * piece;
            }
        }
    }
    return state;
}

/* Moves a piece until a wall or another piece stops it. */
static int slide(const Level level, int state, int piece, int step) {
    for (;;) {
        int to = cellOf(state, piece) + step;
        if (level[to / 16][to % 16] == '#' || to == cellOf(state, 0) || to == cellOf(state, 1) ||
            to == cellOf(state, 2)) {
            return state;
        }
        state += step * (1 << 8 * piece);
    }
}

/* Returns the least number of moves. The level is indexed [row][column]: '#' is a
   wall, "rgb" are the pieces and "RGB" their targets. The stack has only 2 MB, and
   the rules allow no static variables, so large arrays come from the heap. */
int numMovesToSolve(const Level level) {
    const int steps[4] = {-1, 1, -16, 16};
    const int goal = find(level, "RGB");
    int *queue = malloc(STATES * sizeof *queue);
    short *reached = calloc(STATES, sizeof *reached); /* moves + 1, or 0 if not seen yet */
    if (queue == NULL || reached == NULL) {
        abort();
    }
    queue[0] = find(level, "rgb");
    reached[queue[0]] = 1;
    for (int head = 0, tail = 1; head < tail && !reached[goal]; head++) {
        for (int move = 0; move < 12; move++) {
            int next = slide(level, queue[head], move / 4, steps[move % 4]);
            if (!reached[next]) {
                reached[next] = (short)(reached[queue[head]] + 1);
                queue[tail++] = next;
            }
        }
    }
    int moves = reached[goal] - 1;
    free(queue);
    free(reached);
    return moves;
}
