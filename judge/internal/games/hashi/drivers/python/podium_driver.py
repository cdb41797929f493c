"""Speaks the Hashi protocol for a function in Python."""

from podium_channel import hear, load, say, serve


def drive() -> None:
    """Answer one puzzle. None of the entry's code runs before `ready`."""
    say("ready")
    lines = [line for line in iter(hear, "") if line[0].isdigit()]
    islands = [tuple(map(int, line.split(","))) for line in lines]
    bridges = load("solve_hashi")(islands)
    if bridges is None:
        say("unsolvable")
    else:
        say("\n".join(["# (xy.solution)", *(",".join(map(str, b)) for b in bridges)]))


if __name__ == "__main__":
    serve(drive)
