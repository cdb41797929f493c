"""Speaks the Sokoslide protocol for a function in Python."""

from podium_channel import load, read_line, serve, write_line

SIDE = 16


def drive() -> None:
    """Answer one level. None of the entry's code runs before `ready`."""
    write_line("ready")
    level = [read_line().strip() for _ in range(SIDE)]
    write_line(str(load("num_moves_to_solve")(level)))


if __name__ == "__main__":
    serve(drive)
