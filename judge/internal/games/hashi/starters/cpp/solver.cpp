// A Hashi entry: it narrows down how many bridges each pair of neighbours can have, and
// guesses when that stalls. Whatever it prints goes to the log.
#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

using Islands = std::vector<std::array<int, 3>>;

// Joins island a to its neighbour b, to the right or below, with least to most bridges.
struct Link {
    std::size_t a, b;
    int least, most;
};

// Applies the rules until they change nothing. Returns false if one is broken.
static bool narrow(const Islands& islands, std::vector<Link>& links) {
    const auto before = [&](std::size_t a, std::size_t b) {
        return islands[a][0] < islands[b][0] && islands[a][1] < islands[b][1];
    };
    for (bool changed = true; changed;) {
        changed = false;
        // Each island still needs `missing` bridges, and can do without `spare` possible ones.
        std::vector<int> missing, spare;
        for (std::size_t i = 0; i < islands.size(); i++) {
            missing.push_back(islands[i][2]);
            spare.push_back(-islands[i][2]);
            for (const Link& l : links) {
                if (l.a == i || l.b == i) {
                    missing[i] -= l.least;
                    spare[i] += l.most;
                }
            }
            if (missing[i] < 0 || spare[i] < 0) {
                return false;
            }
        }
        for (Link& l : links) {
            const int least = std::max(l.least, l.most - std::min(spare[l.a], spare[l.b]));
            int most = std::min(l.most, l.least + std::min(missing[l.a], missing[l.b]));
            for (const Link& other : links) {
                if (other.least > 0 && before(l.a, other.b) && before(other.a, l.b)) {
                    most = 0;  // it would cross that bridge
                }
            }
            if (least > most) {
                return false;
            }
            changed = changed || least != l.least || most != l.most;
            l = {l.a, l.b, least, most};
        }
    }
    return true;
}

// Says whether the links that may still get a bridge join all islands.
static bool connected(std::size_t islands, const std::vector<Link>& links) {
    std::vector<bool> reached(islands);
    reached[0] = true;
    std::size_t count = 1;
    for (std::size_t known = 0; known < count;) {
        known = count;
        for (const Link& l : links) {
            if (l.most > 0 && reached[l.a] != reached[l.b]) {
                reached[l.a] = reached[l.b] = true;
                count++;
            }
        }
    }
    return count == islands;
}

// Settles all links, if that can be done.
static bool search(const Islands& islands, std::vector<Link>& links) {
    while (narrow(islands, links) && connected(islands.size(), links)) {
        const auto open =
            std::find_if(links.begin(), links.end(), [](const Link& l) { return l.least < l.most; });
        if (open == links.end()) {
            return true;
        }
        std::vector<Link> guess = links;
        guess[open - links.begin()].least++;
        if (search(islands, guess)) {
            links = guess;
            return true;
        }
        open->most = open->least;
    }
    return false;
}

// Gets each island as x, y and its number, sorted by x and then y. Adds each bridge as
// x1, y1, x2, y2, and a double bridge twice. Returns false if there is no solution.
bool solveHashi(const Islands& islands, std::vector<std::array<int, 4>>& bridges) {
    std::vector<Link> links;
    for (std::size_t a = 0; a < islands.size(); a++) {
        for (const int axis : {0, 1}) {
            for (std::size_t b = a + 1; b < islands.size(); b++) {
                if (islands[b][axis] == islands[a][axis]) {
                    links.push_back({a, b, 0, 2});
                    break;
                }
            }
        }
    }
    if (!search(islands, links)) {
        return false;
    }
    for (const Link& l : links) {
        bridges.insert(bridges.end(), l.least,
                       {islands[l.a][0], islands[l.a][1], islands[l.b][0], islands[l.b][1]});
    }
    return true;
}
