/* Speaks the Sokoslide protocol for a function in C or C++. */
#include "podium.h"
#include "podium_channel.h"

int podium_call(Level *level);

int main(void) {
    Level level;
    write_line("ready");
    for (int y = 0; y < 16; y++) {
        for (int x = 0; x < 16; x++) {
            int cell = getchar();
            while (cell == '\n' || cell == '\r') {
                cell = getchar();
            }
            level[y][x] = (char)cell;
        }
    }
    fprintf(judge, "%d\n", podium_call(&level));
    return fflush(judge) == 0 ? 0 : 1;
}
