"""Speaks the hamster protocol for a function in Python."""

import sys

from podium import Hamster
from podium_channel import load, say, serve


def drive() -> None:
    """Let the entry steer a hamster, until it returns."""
    load("run_hamster")(Hamster())
    sys.stderr.flush()
    say("stop")


if __name__ == "__main__":
    serve(drive)
