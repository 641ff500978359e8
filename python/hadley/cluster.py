"""A study on a Dask cluster: python3 -m hadley.cluster STUDY.toml --out DIR --scheduler ADDRESS"""
import argparse
import functools
import itertools
import json
import os
import sys
from typing import Callable, Sequence

from distributed import Client, KilledWorker, as_completed

from hadley._arguments import PathLike
from hadley._engine import InputError, Results, Study

# Enough to keep a large cluster busy, without the scheduler holding a million tasks.
RUNS_IN_HAND = 4096


@functools.lru_cache(maxsize=4)
def _study_on_worker(path: str, fingerprint: str) -> Study:
    study = Study(path)
    if study.fingerprint() != fingerprint:
        raise InputError(f"a worker's {path}, or a file that it names, differs from this one; copy them again")
    return study


def _run_on_worker(path: str, fingerprint: str, number: int) -> str:
    return _study_on_worker(path, fingerprint).run(number)


def sweep(study: PathLike, out: PathLike, client: Client, *, retry: bool = False,
          progress: Callable[[int, int], None] = lambda done, total: None) -> dict[str, int]:
    """As `hadley sweep`, whose folders it can resume. Workers need this package, and the files at the same paths."""
    path = os.path.abspath(study)
    loaded = Study(path)
    results = Results(loaded, os.fspath(out))
    pending = results.pending(retry)
    waiting, done = iter(pending), loaded.runs() - len(pending)
    numbers = {}
    arrivals = as_completed(loop=client.loop)

    def submit(count: int) -> None:
        for number in itertools.islice(waiting, count):
            future = client.submit(_run_on_worker, path, loaded.fingerprint(), number, pure=False)
            numbers[future.key] = number
            arrivals.add(future)

    submit(RUNS_IN_HAND)
    for future in arrivals:
        number = numbers.pop(future.key)
        try:
            results.add(future.result())
        except KilledWorker:
            results.add(loaded.failure(number, "every worker that tried it died"))
        future.release()
        submit(1)
        done += 1
        progress(done, loaded.runs())
    return dict(zip(("runs", "failed", "missing"), results.finish()))


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"\r{done} of {total} runs", end="\n" if done == total else "", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python3 -m hadley.cluster", description="Runs a study on a Dask cluster.")
    parser.add_argument("study")
    parser.add_argument("--out", required=True, metavar="DIR", help="for results.csv and report.html; it resumes")
    parser.add_argument("--scheduler", required=True, metavar="ADDRESS", help="as in tcp://HOST:8786")
    parser.add_argument("--retry", action="store_true", help="run those that failed again")
    given = parser.parse_args(arguments)
    try:
        with Client(given.scheduler) as client:
            print(json.dumps(sweep(given.study, given.out, client, retry=given.retry, progress=_show_progress)))
    except (ValueError, OSError, RuntimeError) as error:
        print(f"hadley: {error}", file=sys.stderr)
        return 2 if isinstance(error, ValueError) else 1
    except KeyboardInterrupt:
        print("hadley: stopped; the same command resumes", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    # By the module's own name, so that workers import its functions rather than receive copies.
    from hadley import cluster
    sys.exit(cluster.main())
