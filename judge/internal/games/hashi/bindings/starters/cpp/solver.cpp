// A Hashi entry: it tries 2, 1 and 0 bridges between each pair of neighbours.
// Whatever it prints goes to the log.
#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

struct Island {
    int x, y;
    int missing;  // the bridges that it still needs
    int open;     // how many of its links are not decided
    bool reached;

    bool hopeful() const { return missing >= 0 && missing <= 2 * open; }
};

// A place for bridges, from a to the right or down to b.
struct Link {
    Island &a, &b;
    int bridges;
};

struct Search {
    std::vector<Island> islands;
    std::vector<Link> links;

    // Settles the links from this one on, or leaves all as it was.
    bool decide(std::size_t next) {
        if (next == links.size()) {
            return solved();
        }
        Link& link = links[next];
        link.a.open--;
        link.b.open--;
        for (int count = 2; count >= 0; count--) {
            link.bridges = count;
            link.a.missing -= count;
            link.b.missing -= count;
            if (link.a.hopeful() && link.b.hopeful() && (count == 0 || !crossed(link)) &&
                decide(next + 1)) {
                return true;
            }
            link.a.missing += count;
            link.b.missing += count;
        }
        link.a.open++;
        link.b.open++;
        return false;
    }

    // Says whether a bridge is in the link's way.
    bool crossed(const Link& link) const {
        return std::any_of(links.begin(), links.end(), [&](const Link& other) {
            return other.bridges > 0 && link.a.x < other.b.x && other.a.x < link.b.x &&
                   link.a.y < other.b.y && other.a.y < link.b.y;
        });
    }

    // Says whether every island has its bridges and is reached from the first.
    bool solved() {
        for (Island& island : islands) {
            island.reached = &island == &islands.front();
        }
        for (std::size_t round = 0; round < islands.size(); round++) {
            for (const Link& link : links) {
                if (link.bridges > 0 && (link.a.reached || link.b.reached)) {
                    link.a.reached = link.b.reached = true;
                }
            }
        }
        return std::all_of(islands.begin(), islands.end(),
                           [](const Island& i) { return i.missing == 0 && i.reached; });
    }
};

// Gets each island as x, y and its number, sorted by x and then y. Adds each bridge as
// x1, y1, x2, y2, and a double bridge twice. Returns false if there is no solution.
bool solveHashi(const std::vector<std::array<int, 3>>& islands,
                std::vector<std::array<int, 4>>& bridges) {
    Search search;
    for (const auto& island : islands) {
        search.islands.push_back({island[0], island[1], island[2], 0, false});
    }
    for (std::size_t a = 0; a < islands.size(); a++) {
        for (const int axis : {0, 1}) {
            for (std::size_t b = a + 1; b < islands.size(); b++) {
                if (islands[b][axis] == islands[a][axis]) {
                    search.links.push_back({search.islands[a], search.islands[b], 0});
                    search.islands[a].open++;
                    search.islands[b].open++;
                    break;
                }
            }
        }
    }
    if (!search.decide(0)) {
        return false;
    }
    for (const Link& link : search.links) {
        bridges.insert(bridges.end(), link.bridges, {link.a.x, link.a.y, link.b.x, link.b.y});
    }
    return true;
}
