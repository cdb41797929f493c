"""A Sokoslide entry: a plain breadth-first search. Its prints go to the log."""

STEPS = (-1, 1, -16, 16)


def num_moves_to_solve(level: list[str]) -> int:
    """Return the least number of moves.

    The level is indexed [row][column]: "#" is a wall, "rgb" are the pieces and "RGB"
    their targets.
    """
    cells = "".join(level)
    # Sliding is slow in Python, so pushes that meet no piece are worked out ahead.
    paths = [[path(cells, cell, step) for step in STEPS] for cell in range(256)]
    paths = [[way for way in ways if way] for ways in paths]
    ends = [[way[-1] for way in ways] for ways in paths]
    in_line = [{cell for way in ways for cell in way} for ways in paths]

    # A state has one byte for the cell (16 * row + column) of each piece.
    start = int.from_bytes(bytes(map(cells.index, "rgb")), "big")
    goal = int.from_bytes(bytes(map(cells.index, "RGB")), "big")
    seen = bytearray(1 << 24)
    seen[start] = True
    layer, moves = [start], 0
    while layer and not seen[goal]:
        following = []
        for state in layer:
            r, g, b = state.to_bytes(3, "big")
            for cell, one, other, unit in (
                (r, g, b, 65536),
                (g, r, b, 256),
                (b, r, g, 1),
            ):
                stops = ends[cell]
                if one in in_line[cell] or other in in_line[cell]:
                    stops = [slide(cell, way, one, other) for way in paths[cell]]
                for stop in stops:
                    after = state + (stop - cell) * unit
                    if not seen[after]:
                        seen[after] = True
                        following.append(after)
        layer, moves = following, moves + 1
    return moves if seen[goal] else -1


def path(cells: str, cell: int, step: int) -> list[int]:
    """Return the cells from the next one up to a wall."""
    if cells[cell] == "#" or cells[cell + step] == "#":
        return []
    return [cell + step, *path(cells, cell + step, step)]


def slide(cell: int, way: list[int], one: int, other: int) -> int:
    """Return where a piece comes to rest, with the two others in its way."""
    for ahead in way:
        if ahead in (one, other):
            break
        cell = ahead
    return cell
