/* A Hashi entry: it tries 2, 1 and 0 bridges between each pair of neighbours.
   Whatever it prints goes to the log. */
#include <stdbool.h>
#include <stdlib.h>

typedef struct {
    int x, y;
    int missing; /* the bridges that it still needs */
    int open;    /* how many of its links are not decided */
    bool reached;
} Island;

/* A place for bridges, from a to the right or down to b. */
typedef struct {
    Island *a, *b;
    int bridges;
} Link;

typedef struct {
    Island *islands;
    Link *links;
    int islandCount, linkCount;
} Search;

static bool hopeful(const Island *island) {
    return island->missing >= 0 && island->missing <= 2 * island->open;
}

/* Says whether a bridge is in the link's way. */
static bool crossed(const Search *s, const Link *link) {
    for (const Link *other = s->links; other < link; other++) {
        if (other->bridges > 0 && link->a->x < other->b->x && other->a->x < link->b->x &&
            link->a->y < other->b->y && other->a->y < link->b->y) {
            return true;
        }
    }
    return false;
}

/* Says whether every island has its bridges and is reached from the first. */
static bool solved(const Search *s) {
    for (int i = 0; i < s->islandCount; i++) {
        s->islands[i].reached = i == 0;
    }
    for (int round = 0; round < s->islandCount; round++) {
        for (const Link *link = s->links; link < s->links + s->linkCount; link++) {
            if (link->bridges > 0 && (link->a->reached || link->b->reached)) {
                link->a->reached = link->b->reached = true;
            }
        }
    }
    for (int i = 0; i < s->islandCount; i++) {
        if (s->islands[i].missing != 0 || !s->islands[i].reached) {
            return false;
        }
    }
    return true;
}

/* Settles the links from this one on, or leaves all as it was. */
static bool decide(const Search *s, Link *link) {
    if (link == s->links + s->linkCount) {
        return solved(s);
    }
    link->a->open--;
    link->b->open--;
    for (int count = 2; count >= 0; count--) {
        link->bridges = count;
        link->a->missing -= count;
        link->b->missing -= count;
        if (hopeful(link->a) && hopeful(link->b) && (count == 0 || !crossed(s, link)) &&
            decide(s, link + 1)) {
            return true;
        }
        link->a->missing += count;
        link->b->missing += count;
    }
    link->a->open++;
    link->b->open++;
    return false;
}

/* Gets each island as x, y and its number, sorted by x and then y. Writes each bridge
   as x1, y1, x2, y2, and a double bridge twice; there is room for 4 * count. Returns
   how many it wrote, or -1 if the puzzle has no solution. */
int solveHashi(int count, const int islands[][3], int bridges[][4]) {
    Search s = {calloc(count, sizeof(Island)), calloc(count, 2 * sizeof(Link)), count, 0};
    if (s.islands == NULL || s.links == NULL) {
        abort();
    }
    for (int a = 0; a < count; a++) {
        s.islands[a].x = islands[a][0];
        s.islands[a].y = islands[a][1];
        s.islands[a].missing = islands[a][2];
        for (int axis = 0; axis < 2; axis++) {
            for (int b = a + 1; b < count; b++) {
                if (islands[b][axis] == islands[a][axis]) {
                    s.links[s.linkCount++] = (Link){&s.islands[a], &s.islands[b], 0};
                    s.islands[a].open++;
                    s.islands[b].open++;
                    break;
                }
            }
        }
    }
    int written = decide(&s, s.links) ? 0 : -1;
    for (const Link *link = s.links; written >= 0 && link < s.links + s.linkCount; link++) {
        for (int i = 0; i < link->bridges; i++, written++) {
            bridges[written][0] = link->a->x;
            bridges[written][1] = link->a->y;
            bridges[written][2] = link->b->x;
            bridges[written][3] = link->b->y;
        }
    }
    free(s.islands);
    free(s.links);
    return written;
}
