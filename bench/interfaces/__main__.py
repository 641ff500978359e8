"""Times every feature through each interface, and prints the table of docs/performance.md.

    python3 bench/interfaces [PATTERN...]

A pattern picks the rows whose "feature, interface" it matches. HADLEY names the program, if it is not this checkout's
build/bin/hadley; the package and the library must be of the same build. HADLEY_SEED gives other inputs.
"""
import functools
import os
import re
import sys
import tempfile
import traceback
from typing import Callable

import by_command
import by_cpp
import by_link
import by_pages
import by_python
import by_ros
from features import FEATURES, Feature
from program import ROW

INTERFACES = {"command": by_command.JOBS, "Python": by_python.JOBS, "C++": by_cpp.JOBS, "live link": by_link.JOBS,
              "ROS": by_ros.JOBS, "page": by_pages.JOBS}
ROUNDS, REPEAT_WITHIN_S = 4, 0.6
# Work that is less than this, or than this share of the start-up, is lost in the noise.
RESOLUTION_S, RESOLUTION_SHARE = 0.0005, 0.15
MOST_FROM_NOISE = 2  # of a growth

Job = Callable[[int], float]


def best_s(job: Job, size: int) -> float:
    """A short job is repeated."""
    times_s: list[float] = []
    while len(times_s) < ROUNDS and sum(times_s) < REPEAT_WITHIN_S:
        times_s.append(job(size))
    return min(times_s)


def in_ms(time_s: float) -> str:
    return f"{float(f'{1000 * time_s:.2g}'):g}" if time_s > 1e-4 else "0"


def growth(feature: Feature, time_s: Job) -> str:
    """The cost of a unit of a large job over that of a small one, both without the start-up.

    The small one is the usual, unless the start-up hides it.
    """
    usual, least = feature.usual, feature.least
    pairs = [(size, 10 * size) for size in (usual, 10 * usual, 100 * usual)
             if 10 * size <= max(feature.most, 10 * usual)]
    start_s = min(time_s(least), time_s(usual), time_s(10 * usual))
    resolution_s = max(RESOLUTION_S, RESOLUTION_SHARE * start_s)
    for small, large in [*pairs, (3 * pairs[-1][0], pairs[-1][1])]:
        if (small_s := time_s(small) - start_s) >= resolution_s:
            break
    ratio = (time_s(large) - start_s) / (large - least) / (max(small_s, resolution_s) / (small - least))
    text = f"{ratio:.1f}" + (f", from {small:,}" if small > usual else "")
    return text if small_s >= resolution_s else f"Over {text}" if ratio > MOST_FROM_NOISE else "Hidden"


def measure(feature: Feature, job: Job) -> list[str]:
    time_s = functools.cache(functools.partial(best_s, job))
    if not feature.usual:
        return ["", "", in_ms(time_s(0)), "", ""]
    times_ms = [in_ms(time_s(size)) for size in (feature.least, feature.usual, 10 * feature.usual)]
    return [f"{feature.usual:,} {feature.unit}", *times_ms, growth(feature, time_s)]


def main(patterns: list[str]) -> int:
    print("| Feature | Interface | Usual size | Start-up (ms) | Usual (ms) | Ten times (ms) | Growth |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    failures = 0
    for key, feature in FEATURES.items():
        for interface, jobs in INTERFACES.items():
            name = f"{feature.title}, {interface}"
            if key not in jobs or not any(re.search(pattern, name, re.IGNORECASE) for pattern in patterns):
                continue
            try:
                with ROW:
                    cells = [feature.title, interface, *measure(feature, jobs[key])]
                print(f"| {' | '.join(cells)} |", flush=True)
            except Exception:  # a build may lack voice or ROS, and a computer a browser
                failures += 1
                print(f"{name} failed:\n{traceback.format_exc(-1)}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(XDG_CACHE_HOME=folder, XDG_CONFIG_HOME=folder, no_proxy="*")
        sys.exit(main(sys.argv[1:] or [""]))
