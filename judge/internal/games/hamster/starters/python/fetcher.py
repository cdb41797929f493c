"""A hamster that follows the left wall to the first corn, and carries one load home.

Whatever it prints goes to the log. The judge provides the module podium. Beside what
is used here it has BEAMER, and a Hamster has beam(), eat(size, count), position() and
energy().
"""

from podium import CORN, HOME, WALL, Hamster

FARTHEST = 100  # a number of steps that leaves enough energy for the way back


def run_hamster(h: Hamster) -> None:
    """Steer the hamster. The run ends when this returns."""
    trail: list[str] = []  # the heading of each step: "N", "E", "S" or "W"
    while len(trail) < FARTHEST and h.here() & (CORN | HOME) != CORN:
        h.left()
        for _ in range(3):
            if h.ahead() == WALL:
                h.right()
        if h.ahead() == WALL:
            return  # home has walls on all sides
        h.forward()
        trail.append(h.heading())
    for size in range(7, 0, -1):
        h.take(size, h.corn(size))
    for heading in reversed(trail):
        while h.heading() != heading:
            h.left()
        h.left()
        h.left()
        h.forward()
    for size in range(1, 8):
        h.drop(size, h.carried(size))
