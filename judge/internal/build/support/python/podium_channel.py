"""The way to the judge, for a driver. Once it is imported, prints go to the log."""

from __future__ import annotations

import importlib.util
import os
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from typing import Any, NoReturn

DEEPEST_RECURSION = 1_000_000
# These variables tell the processes that multiprocessing starts where the entry is.
MODULE, PATH = "PODIUM_ENTRY_MODULE", "PODIUM_ENTRY_PATH"


class EntryFinder:
    """Lets a new process import the entry under the name that `load` gave it."""

    @staticmethod
    def find_spec(
        name: str, _path: object = None, _target: object = None, /
    ) -> ModuleSpec | None:
        """Return the entry's file for its name."""
        if name != os.environ.get(MODULE):
            return None
        return importlib.util.spec_from_file_location(name, os.environ[PATH])


_in, _out = sys.stdin, sys.stderr
if MODULE in os.environ:
    sys.meta_path.append(EntryFinder)
else:
    _out = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.stdin = os.fdopen(os.open(os.devnull, os.O_RDONLY))
sys.setrecursionlimit(DEEPEST_RECURSION)


def read_line() -> str:
    """Return the judge's next line, or "" after the last."""
    return _in.readline()


def write_line(line: str) -> None:
    """Send a line to the judge."""
    _out.write(line + "\n")
    _out.flush()


def load(function: str) -> Any:
    """Run the file that the first argument names, and return one of its functions."""
    path = sys.argv.pop(1)
    folder, name = os.path.dirname(path), "podium_entry"
    sys.path.insert(1, os.path.abspath(folder))
    while folder and os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    sys.path.insert(2, os.path.abspath(folder))
    sys.path.insert(3, os.getcwd())  # an IDE imports from the top of its project
    os.environ[MODULE], os.environ[PATH] = name, os.path.abspath(path)
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError(path)
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return getattr(module, function)


def serve(drive: Callable[[], None]) -> NoReturn:
    """Run a driver, and end the program whatever threads are alive."""
    try:
        drive()
    except Exception as error:  # noqa: BLE001 (any exception of the entry is a crash)
        sys.excepthook(type(error), error, error.__traceback__)
        end(1)
    end(0)


def end(status: int) -> NoReturn:
    """End the program at once."""
    sys.stderr.flush()
    os._exit(status)
