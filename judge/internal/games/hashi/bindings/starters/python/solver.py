"""A Hashi entry: it tries 2, 1 and 0 bridges between each pair of neighbours.

Whatever it prints goes to the log.
"""

from __future__ import annotations

Island = tuple[int, int, int]  # x, y and its number
Bridge = tuple[int, int, int, int]  # x1, y1, x2, y2


def solve_hashi(islands: list[Island]) -> list[Bridge] | None:
    """Return the bridges, a double one twice, or None if there is no solution.

    The islands are sorted by x and then y.
    """
    search = Search(islands)
    if not search.decide(0):
        return None
    return [(a[0], a[1], b[0], b[1]) for a, b in search.built]


class Search:
    """The bridges so far, and what is left to decide."""

    def __init__(self, islands: list[Island]) -> None:
        self.links: list[tuple[Island, Island]] = []  # to the right, or down
        self.built: list[tuple[Island, Island]] = []
        self.missing = {island: island[2] for island in islands}
        self.open = dict.fromkeys(islands, 0)  # its links that are not decided
        for i, a in enumerate(islands):
            for axis in (0, 1):
                b = next((b for b in islands[i + 1 :] if b[axis] == a[axis]), None)
                if b is not None:
                    self.links.append((a, b))
                    self.open[a] += 1
                    self.open[b] += 1

    def decide(self, index: int) -> bool:
        """Settle the links from this one on, or leave all as it was."""
        if index == len(self.links):
            return self.solved()
        a, b = self.links[index]
        before = len(self.built)
        self.open[a] -= 1
        self.open[b] -= 1
        for count in (0,) if self.crossed(a, b) else (2, 1, 0):
            self.built[before:] = [(a, b)] * count
            self.missing[a] -= count
            self.missing[b] -= count
            if self.hopeful(a) and self.hopeful(b) and self.decide(index + 1):
                return True
            self.missing[a] += count
            self.missing[b] += count
        self.open[a] += 1
        self.open[b] += 1
        return False

    def hopeful(self, island: Island) -> bool:
        """Say whether the island can still get exactly its number."""
        return 0 <= self.missing[island] <= 2 * self.open[island]

    def crossed(self, a: Island, b: Island) -> bool:
        """Say whether a bridge is in the way from a to b."""
        return any(
            a[0] < d[0] and c[0] < b[0] and a[1] < d[1] and c[1] < b[1]
            for c, d in self.built
        )

    def solved(self) -> bool:
        """Say whether every island has its bridges and is reached from the first."""
        reached = {min(self.missing)}
        for _ in self.missing:
            for a, b in self.built:
                if a in reached or b in reached:
                    reached |= {a, b}
        return len(reached) == len(self.missing) and not any(self.missing.values())
