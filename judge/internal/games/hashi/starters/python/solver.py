"""A Hashi entry: it narrows down how many bridges each pair of neighbours can have.

When that stalls, it guesses. Whatever it prints goes to the log.
"""

from __future__ import annotations

Island = tuple[int, int, int]  # x, y and its number
Bridge = tuple[int, int, int, int]  # x1, y1, x2, y2
Link = tuple[int, int]  # the index of an island, and of its neighbour right or below
Bounds = dict[Link, tuple[int, int]]  # the least and the most bridges of each link


def solve_hashi(islands: list[Island]) -> list[Bridge] | None:
    """Return the bridges, a double one twice, or None if there is no solution.

    The islands are sorted by x and then y.
    """
    links: list[Link] = []
    for a, island in enumerate(islands):
        for axis in (0, 1):
            later = range(a + 1, len(islands))
            links += [(a, b) for b in later if islands[b][axis] == island[axis]][:1]
    solution = Search(islands, links).settle(dict.fromkeys(links, (0, 2)))
    if solution is None:
        return None
    return [
        (islands[a][0], islands[a][1], islands[b][0], islands[b][1])
        for (a, b), (count, _) in solution.items()
        for _ in range(count)
    ]


class Search:
    """What stays the same while the bounds change."""

    def __init__(self, islands: list[Island], links: list[Link]) -> None:
        def before(a: int, b: int) -> bool:
            return islands[a][0] < islands[b][0] and islands[a][1] < islands[b][1]

        self.numbers = [island[2] for island in islands]
        self.crossing = {
            (a, b): [(c, d) for c, d in links if before(a, d) and before(c, b)]
            for a, b in links
        }

    def settle(self, bounds: Bounds) -> Bounds | None:
        """Return bounds that leave no choice, or None if there are none."""
        if not self.narrow(bounds) or not self.connected(bounds):
            return None
        for link, (least, most) in bounds.items():
            if least < most:
                more = self.settle({**bounds, link: (least + 1, most)})
                return more or self.settle({**bounds, link: (least, least)})
        return bounds

    def narrow(self, bounds: Bounds) -> bool:
        """Apply the rules until they change nothing. Return False if one is broken."""
        # Each island still needs `missing` bridges, and can do without `spare` ones.
        missing = list(self.numbers)
        spare = [-number for number in self.numbers]
        for link, (least, most) in bounds.items():
            for island in link:
                missing[island] -= least
                spare[island] += most
        if min(missing + spare) < 0:
            return False
        changed = False
        for (a, b), (least, most) in bounds.items():
            if least == most:
                continue
            new_least = max(least, most - spare[a], most - spare[b])
            new_most = min(most, least + missing[a], least + missing[b])
            if any(bounds[other][0] for other in self.crossing[a, b]):
                new_most = 0
            if new_least > new_most:
                return False
            changed |= (new_least, new_most) != (least, most)
            bounds[a, b] = (new_least, new_most)
        return not changed or self.narrow(bounds)

    def connected(self, bounds: Bounds) -> bool:
        """Say whether the links that may still get a bridge join all islands."""
        reached, known = {0}, 0
        while known < len(reached):
            known = len(reached)
            for (a, b), (_, most) in bounds.items():
                if most > 0 and (a in reached) != (b in reached):
                    reached |= {a, b}
        return known == len(self.numbers)
