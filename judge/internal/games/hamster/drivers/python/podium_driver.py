"""Speaks the hamster protocol for a function in Python."""

import sys

from podium import Hamster
from podium_channel import load, serve, write_line


def drive() -> None:
    """Let the entry steer a hamster, until it returns."""
    load("run_hamster")(Hamster())
    sys.stderr.flush()
    write_line("stop")


if __name__ == "__main__":
    serve(drive)
