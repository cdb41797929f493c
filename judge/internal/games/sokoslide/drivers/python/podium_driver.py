"""Speaks the Sokoslide protocol for a function in Python."""

from podium_channel import hear, load, say, serve

SIDE = 16


def drive() -> None:
    """Answer one level. None of the entry's code runs before `ready`."""
    say("ready")
    level = [hear().strip() for _ in range(SIDE)]
    say(str(load("num_moves_to_solve")(level)))


if __name__ == "__main__":
    serve(drive)
