"""Speaks the Hashi protocol for a function in Python."""

from podium_channel import load, read_line, serve, write_line


def drive() -> None:
    """Answer one puzzle. None of the entry's code runs before `ready`."""
    write_line("ready")
    lines = [line for line in iter(read_line, "") if line[0].isdigit()]
    islands = [tuple(map(int, line.split(","))) for line in lines]
    bridges = load("solve_hashi")(islands)
    if bridges is None:
        write_line("unsolvable")
    else:
        write_line(
            "\n".join(["# (xy.solution)", *(",".join(map(str, b)) for b in bridges)])
        )


if __name__ == "__main__":
    serve(drive)
