"""Stepping from Python at 50 Hz, with a state read at each step, beside `hadley run` on the same scenario."""
import json
import statistics
import subprocess
import sys
import time

import hadley

ROUNDS = 5


def by_run(program: str, scenario: str) -> float:
    printed = subprocess.run([program, "run", scenario, "--json"], stdout=subprocess.PIPE, check=True).stdout
    return float(json.loads(printed)["wall_s"])


def by_python(scenario: str) -> float:
    simulation = hadley.Simulation(scenario)
    # As in `run`, the wait for the first route is left out.
    simulation.step(0.001)
    start_s = time.perf_counter()
    while simulation.step(0.02):
        simulation.state().position_m
    return time.perf_counter() - start_s


if __name__ == "__main__":
    for name in ("flat", "mare"):
        shares = [by_run(sys.argv[1], name) / by_python(name) for _ in range(ROUNDS)]
        print(f"{name}: {statistics.median(shares):.2f} of run's speed ({min(shares):.2f} to {max(shares):.2f})")
