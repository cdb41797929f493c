"""A Sokoslide entry: a plain breadth-first search. Its prints go to the log."""

from collections import deque

# The cell (16 * row + column) of the red, green and blue piece.
State = tuple[int, ...]


def num_moves_to_solve(level: list[str]) -> int:
    """Return the least number of moves.

    The level is indexed [row][column]: "#" is a wall, "rgb" are the pieces and "RGB"
    their targets.
    """
    cells = "".join(level)
    start = tuple(cells.index(letter) for letter in "rgb")
    goal = tuple(cells.index(letter) for letter in "RGB")
    moves = {start: 0}
    queue = deque([start])
    while queue and goal not in moves:
        now = queue.popleft()
        for piece in range(3):
            for step in (-1, 1, -16, 16):
                after = slide(cells, now, piece, step)
                if after not in moves:
                    moves[after] = moves[now] + 1
                    queue.append(after)
    return moves.get(goal, -1)


def slide(cells: str, state: State, piece: int, step: int) -> State:
    """Move a piece until a wall or another piece stops it."""
    cell = state[piece]
    while cells[cell + step] != "#" and cell + step not in state:
        cell += step
    return (*state[:piece], cell, *state[piece + 1 :])
