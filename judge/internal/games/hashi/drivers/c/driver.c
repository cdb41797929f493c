/* Speaks the Hashi protocol for a function in C or C++. */
#include "podium_channel.h"

/* Each bridge has two ends, and an island at most eight. */
enum { BRIDGES_PER_ISLAND = 4 };

/* Calls podium_bridge for each bridge, and returns 0 if there is no solution. */
int podium_call(int count, int (*islands)[3], int (*room)[4]);

static int printed;

void podium_bridge(const int *ends) {
    if (printed++ == 0) {
        fputs("# (xy.solution)\n", judge);
    }
    fprintf(judge, "%d,%d,%d,%d\n", ends[0], ends[1], ends[2], ends[3]);
}

static void *resize(void *memory, size_t size) {
    memory = realloc(memory, size);
    if (memory == NULL) {
        abort();
    }
    return memory;
}

int main(void) {
    int(*islands)[3] = NULL;
    int count = 0;
    int room = 0;
    char line[256];
    write_line("ready");
    while (fgets(line, sizeof line, stdin) != NULL) {
        if (line[0] < '0' || line[0] > '9') {
            continue;
        }
        if (count == room) {
            room = 2 * room + 64;
            islands = (int(*)[3])resize(islands, room * sizeof *islands);
        }
        char *next = line;
        for (int field = 0; field < 3; field++, next++) {
            islands[count][field] = (int)strtol(next, &next, 10);
        }
        count++;
    }
    int(*bridges)[4] = (int(*)[4])resize(NULL, (count + 1) * sizeof *bridges * BRIDGES_PER_ISLAND);
    if (!podium_call(count, islands, bridges)) {
        write_line("unsolvable");
    } else if (printed == 0) {
        write_line("# (xy.solution)");
    }
    free(islands);
    free(bridges);
    return fflush(judge) == 0 ? 0 : 1;
}
