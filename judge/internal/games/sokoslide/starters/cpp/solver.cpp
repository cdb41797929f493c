// A Sokoslide entry: a plain breadth-first search. Whatever it prints goes to the log.
#include <queue>
#include <utility>
#include <vector>

typedef char Level[16][16];

// A state has one byte for the cell (16 * row + column) of each piece.
static int cellOf(int state, int piece) { return state >> 8 * piece & 255; }

// The state in which the three pieces stand on these letters.
static int find(const Level& level, const char* letters) {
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

// Moves a piece until a wall or another piece stops it.
static int slide(const Level& level, int state, int piece, int step) {
    for (;;) {
        const int to = cellOf(state, piece) + step;
        if (level[to / 16][to % 16] == '#' || to == cellOf(state, 0) || to == cellOf(state, 1) ||
            to == cellOf(state, 2)) {
            return state;
        }
        state += step * (1 << 8 * piece);
    }
}

// Returns the least number of moves. The level is indexed [row][column]: '#' is a
// wall, "rgb" are the pieces and "RGB" their targets. The stack has only 2 MB, and
// the rules allow no static variables.
int numMovesToSolve(const Level& level) {
    const int goal = find(level, "RGB");
    std::vector<bool> seen(1 << 24);
    std::queue<std::pair<int, int>> queue;  // states, each with the moves that lead to it
    for (queue.emplace(find(level, "rgb"), 0); !queue.empty(); queue.pop()) {
        const int now = queue.front().first;
        const int moves = queue.front().second;
        if (now == goal) {
            return moves;
        }
        for (int piece = 0; piece < 3; piece++) {
            for (const int step : {-1, 1, -16, 16}) {
                const int next = slide(level, now, piece, step);
                if (!seen[next]) {
                    seen[next] = true;
                    queue.emplace(next, moves + 1);
                }
            }
        }
    }
    return -1;  // every contest level has a solution
}
