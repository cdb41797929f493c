"""A hamster's senses and actions.

Sensing is free. An action that starves the hamster does not return.
"""

from podium_channel import end, read_line, write_line

EMPTY = 0
CORN = 1
WALL = 2
BEAMER = 4
HOME = 8

# The places of the words in a state line.
_SIZES = 7
_RESULT, _FLOOR, _X, _Y, _HEADING, _ENERGY, _AHEAD, _HERE, _ON_FIELD = range(9)
_IN_CHEEKS = _ON_FIELD + _SIZES


class Hamster:
    """The hamster that an entry's run_hamster is given."""

    def __init__(self) -> None:
        self._state = _listen()

    def forward(self) -> bool:
        """Take a step, and return False after a collision."""
        return self._act("forward")

    def beam(self) -> bool:
        """Beam, and return False where there is no beamer."""
        return self._act("beam")

    def left(self) -> None:
        """Make a quarter turn to the left."""
        self._act("left")

    def right(self) -> None:
        """Make a quarter turn to the right."""
        self._act("right")

    def take(self, size: int, count: int) -> int:
        """Take up to count grains of a size from 1 to 7, and return how many."""
        return self._gain("take", size, count)

    def drop(self, size: int, count: int) -> int:
        """Drop up to count grains, and return how many."""
        return -self._gain("drop", size, count)

    def eat(self, size: int, count: int) -> int:
        """Eat up to count grains from the cheeks, and return how many."""
        return -self._gain("eat", size, count)

    def ahead(self) -> int:
        """Return WALL, or the sum of CORN and BEAMER as the next field has them."""
        return int(self._state[_AHEAD])

    def here(self) -> int:
        """Return the sum of CORN, BEAMER and HOME as this field has them."""
        return int(self._state[_HERE])

    def corn(self, size: int) -> int:
        """Count the grains of a size on this field."""
        return self._grains(_ON_FIELD, size)

    def carried(self, size: int) -> int:
        """Count the grains of a size in the cheeks."""
        return self._grains(_IN_CHEEKS, size)

    def position(self) -> tuple[int, int, int]:
        """Return the floor, x and y."""
        return int(self._state[_FLOOR]), int(self._state[_X]), int(self._state[_Y])

    def heading(self) -> str:
        """Return "N", "E", "S" or "W"."""
        return self._state[_HEADING]

    def energy(self) -> int:
        """Return the energy that is left."""
        return int(self._state[_ENERGY])

    def _act(self, command: str) -> bool:
        write_line(command)
        self._state = _listen()
        return self._state[_RESULT] == "ok"

    def _grains(self, first: int, size: int) -> int:
        return int(self._state[first + size - 1]) if 1 <= size <= _SIZES else 0

    def _gain(self, verb: str, size: int, count: int) -> int:
        before = self.carried(size)
        self._act(f"{verb} {size} {count}")
        return self.carried(size) - before


def _listen() -> list[str]:
    state = read_line().split()
    if not state or state[_RESULT] == "dead":
        end(0)
    return state
