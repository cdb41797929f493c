"""A Hashi entry: it narrows down how many bridges each pair of neighbours can have.

When that stalls, it guesses. Whatever it prints goes to the log.
"""

from __future__ import annotations

Island = tuple[int, int, int]  # x, y and its number
Bridge = tuple[int, int, int, int]  # x1, y1, x2, y2
# From an island and its neighbour to the right or below, to the least and most bridges.
Links = dict[tuple[Island, Island], tuple[int, int]]


def solve_hashi(islands: list[Island]) -> list[Bridge] | None:
    """Return the bridges, a double one twice, or None if there is no solution.

    The islands are sorted by x and then y.
    """
    links: Links = {}
    for i, a in enumerate(islands):
        for axis in (0, 1):
            in_line = [b for b in islands[i + 1 :] if b[axis] == a[axis]]
            if in_line:
                links[a, in_line[0]] = (0, 2)
    solution = search(islands, links)
    if solution is None:
        return None
    return [
        (a[0], a[1], b[0], b[1])
        for (a, b), (count, _) in solution.items()
        for _ in range(count)
    ]


def search(islands: list[Island], links: Links) -> Links | None:
    """Return the links all settled, or None if that cannot be done."""
    if not narrow(islands, links) or not connected(islands, links):
        return None
    for link, (least, most) in links.items():
        if least < most:
            more = search(islands, {**links, link: (least + 1, most)})
            return more or search(islands, {**links, link: (least, least)})
    return links


def narrow(islands: list[Island], links: Links) -> bool:
    """Apply the rules until they change nothing. Return False if one is broken."""
    # Each island still needs `missing` bridges, and can do without `spare` ones.
    missing = {island: island[2] for island in islands}
    spare = {island: -island[2] for island in islands}
    for link, (least, most) in links.items():
        for island in link:
            missing[island] -= least
            spare[island] += most
    if min(*missing.values(), *spare.values()) < 0:
        return False
    built = [link for link, (least, _) in links.items() if least > 0]
    old = dict(links)
    for (a, b), (least, most) in old.items():
        crossed = any(
            a[0] < d[0] and c[0] < b[0] and a[1] < d[1] and c[1] < b[1]
            for c, d in built
        )
        new_least = max(least, most - min(spare[a], spare[b]))
        new_most = 0 if crossed else min(most, least + min(missing[a], missing[b]))
        if new_least > new_most:
            return False
        links[a, b] = (new_least, new_most)
    return links == old or narrow(islands, links)


def connected(islands: list[Island], links: Links) -> bool:
    """Say whether the links that may still get a bridge join all islands."""
    reached, known = {islands[0]}, 0
    while known < len(reached):
        known = len(reached)
        for link, (_, most) in links.items():
            if most > 0 and not reached.isdisjoint(link):
                reached.update(link)
    return known == len(islands)
