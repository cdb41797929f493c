/* A Hashi entry: it narrows down how many bridges each pair of neighbours can have, and
   guesses when that stalls. Whatever it prints goes to the log. */
#include <assert.h>
#include <stdbool.h>
#include <string.h>

/* Joins island a to its neighbour b, to the right or below, with least to most bridges. */
typedef struct {
    int a, b, least, most;
} Link;

typedef struct {
    const int (*islands)[3];
    int islandCount, linkCount;
} Puzzle;

static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }

static bool before(const Puzzle *p, int a, int b) {
    return p->islands[a][0] < p->islands[b][0] && p->islands[a][1] < p->islands[b][1];
}

/* Applies the rules until they change nothing. Returns false if one is broken. */
static bool narrow(const Puzzle *p, Link *links) {
    const Link *end = links + p->linkCount;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < p->islandCount; i++) {
            /* It still needs `missing` bridges, and can do without `spare` possible ones. */
            int missing = p->islands[i][2];
            int spare = -missing;
            for (const Link *l = links; l < end; l++) {
                if (l->a == i || l->b == i) {
                    missing -= l->least;
                    spare += l->most;
                }
            }
            if (missing < 0 || spare < 0) {
                return false;
            }
            for (Link *l = links; l < end; l++) {
                if (l->a != i && l->b != i) {
                    continue;
                }
                const int least = max(l->least, l->most - spare);
                int most = min(l->most, l->least + missing);
                for (const Link *other = links; other < end; other++) {
                    if (other->least > 0 && before(p, l->a, other->b) && before(p, other->a, l->b)) {
                        most = 0; /* it would cross that bridge */
                    }
                }
                if (least > most) {
                    return false;
                }
                changed = changed || least != l->least || most != l->most;
                l->least = least;
                l->most = most;
            }
        }
    }
    return true;
}

/* Says whether the links that may still get a bridge join all islands. */
static bool connected(const Puzzle *p, const Link *links) {
    bool reached[p->islandCount];
    memset(reached, 0, sizeof reached);
    reached[0] = true;
    int count = 1;
    for (int known = 0; known < count;) {
        known = count;
        for (const Link *l = links; l < links + p->linkCount; l++) {
            if (l->most > 0 && reached[l->a] != reached[l->b]) {
                reached[l->a] = reached[l->b] = true;
                count++;
            }
        }
    }
    return count == p->islandCount;
}

/* Settles all links, if that can be done. */
static bool search(const Puzzle *p, Link *links) {
    while (narrow(p, links) && connected(p, links)) {
        int open = 0;
        while (open < p->linkCount && links[open].least == links[open].most) {
            open++;
        }
        if (open == p->linkCount) {
            return true;
        }
        Link guess[p->linkCount];
        memcpy(guess, links, sizeof guess);
        guess[open].least++;
        if (search(p, guess)) {
            memcpy(links, guess, sizeof guess);
            return true;
        }
        links[open].most = links[open].least;
    }
    return false;
}

/* Gets each island as x, y and its number, sorted by x and then y. Writes each bridge
   as x1, y1, x2, y2, and a double bridge twice; there is room for 4 * count. Returns
   how many it wrote, or -1 if the puzzle has no solution. */
int solveHashi(int count, const int islands[][3], int bridges[][4]) {
    assert(count > 0);
    Puzzle p = {islands, count, 0};
    Link links[2 * count];
    for (int a = 0; a < count; a++) {
        for (int axis = 0; axis < 2; axis++) {
            for (int b = a + 1; b < count; b++) {
                if (islands[b][axis] == islands[a][axis]) {
                    links[p.linkCount++] = (Link){a, b, 0, 2};
                    break;
                }
            }
        }
    }
    if (!search(&p, links)) {
        return -1;
    }
    int written = 0;
    for (const Link *l = links; l < links + p.linkCount; l++) {
        for (int i = 0; i < l->least; i++, written++) {
            bridges[written][0] = islands[l->a][0];
            bridges[written][1] = islands[l->a][1];
            bridges[written][2] = islands[l->b][0];
            bridges[written][3] = islands[l->b][1];
        }
    }
    return written;
}
