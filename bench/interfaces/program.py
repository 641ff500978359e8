"""Runs Hadley, and reads the CPU time that it takes."""
import contextlib
import ctypes
import itertools
import json
import os
import re
import resource
import subprocess
import time
from pathlib import Path
from typing import Any, Callable

ROOT = Path(__file__).resolve().parents[2]
HADLEY = Path(os.environ.get("HADLEY", ROOT / "build/bin/hadley")).resolve()
BUILD = HADLEY.parents[1]
# Ends what a job has started, once its row is done.
ROW = contextlib.ExitStack()

Jobs = dict[str, Callable[[int], float]]
Keys = dict[str, Any]

_numbers = itertools.count()


def new_name(suffix: str = "") -> str:
    return f"file-{next(_numbers)}{suffix}"


def assignments(keys: Keys) -> list[str]:
    return [f"{key}={json.dumps(value)}" for key, value in keys.items()]


def sets(keys: Keys) -> list[str]:
    return [word for assignment in assignments(keys) for word in ("--set", assignment)]


def run(*words: object) -> str:
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return done.stdout


def process_s(*words: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(*words)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def hadley_s(*words: object) -> float:
    return process_s(HADLEY, *words, "--json")


class Server:
    """A Hadley that goes on running. It is up once it has printed something that matches `up`, its `address`."""

    def __init__(self, *words: object, up: str = r"127\.0\.0\.1:\d+") -> None:
        self.process = subprocess.Popen([HADLEY, *map(str, words)], text=True, stdin=subprocess.DEVNULL,
                                        stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert self.process.stdout
        said = ""
        while not (found := re.search(up, said)):
            said += (line := self.process.stdout.readline())
            if not line:
                raise RuntimeError(said)
        self.address = found[0]

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()

    def cpu_s(self) -> float:
        """So far, of all its threads."""
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(clock))
        return time.clock_gettime(clock.value)

    def cost_s(self, work: Callable[[], object]) -> float:
        before_s = self.cpu_s()
        work()
        return self.cpu_s() - before_s


def drive(*words: object, out: str = "") -> Server:
    return Server("drive", *words, "--port", 0, "--no-browser", "--out", out or new_name())
