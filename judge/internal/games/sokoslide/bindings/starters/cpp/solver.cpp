// A Sokoslide entry: a plain breadth-first search. Whatever it prints goes to the log.
#include <array>
#include <map>
#include <queue>

typedef char Level[16][16];

// The cell (16 * row + column) of the red, green and blue piece.
using State = std::array<int, 3>;

// The state in which the three pieces stand on these letters.
static State find(const Level& level, const char* letters) {
    State state{};
    for (int piece = 0; piece < 3; piece++) {
        for (int cell = 0; cell < 256; cell++) {
            if (level[cell / 16][cell % 16] == letters[piece]) {
                state[piece] = cell;
            }
        }
    }
    return state;
}

// Moves a piece until a wall or another piece stops it.
static State slide(const Level& level, State state, int piece, int step) {
    for (;;) {
        const int to = state[piece] + step;
        if (level[to / 16][to % 16] == '#' || to == state[0] || to == state[1] || to == state[2]) {
            return state;
        }
        state[piece] = to;
    }
}

// Returns the least number of moves. The level is indexed [row][column]: '#' is a
// wall, "rgb" are the pieces and "RGB" their targets. The stack has only 2 MB, and
// the rules allow no static variables.
int numMovesToSolve(const Level& level) {
    const State start = find(level, "rgb");
    const State goal = find(level, "RGB");
    std::map<State, int> moves{{start, 0}};
    std::queue<State> queue;
    for (queue.push(start); !queue.empty(); queue.pop()) {
        const State now = queue.front();
        const int taken = moves[now];
        if (now == goal) {
            return taken;
        }
        for (int piece = 0; piece < 3; piece++) {
            for (const int step : {-1, 1, -16, 16}) {
                const State next = slide(level, now, piece, step);
                if (moves.emplace(next, taken + 1).second) {
                    queue.push(next);
                }
            }
        }
    }
    return -1;  // every contest level has a solution
}
