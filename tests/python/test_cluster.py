"""A study on a real Dask scheduler with two workers, on loopback."""
import csv
import json
import os
import signal
import subprocess
import sys

from distributed import Client, LocalCluster
from hadley import cluster
from support import ProgramTest

RUNS = int(os.environ.get("HADLEY_SWEEP_RUNS", 24))
STUDY = f"""
scenario = "flat"
draws = {RUNS // 2}
[set]
duration_s = 0.3
[vary]
"rover.model" = ["lrv", "rocker"]
[draw]
"terrain.slope_deg" = {{ uniform = [0, 15] }}
"""


class Cluster(ProgramTest):
    def results(self, folder):
        with open(self.folder / folder / "results.csv", encoding="utf-8-sig") as file:
            return [{key: value for key, value in row.items() if key != "wall_s" and not key.startswith("tick_us")}
                    for row in csv.DictReader(file)]

    def test_it_gives_the_results_of_sweep_even_if_a_worker_dies(self):
        study = self.write("study.toml", STUDY)
        self.hadley("sweep", study, "--out", "local")
        with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
                          scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
                          local_directory=str(self.folder)) as workers, Client(workers) as client:
            victim = next(iter(client.run(os.getpid).values()))
            tally = cluster.sweep(study, self.folder / "dask", client,
                                  progress=lambda done, total: done == RUNS // 4 and os.kill(victim, signal.SIGKILL))
            self.assertEqual(tally, {"runs": RUNS, "failed": 0, "missing": 0})
            self.assertNotIn(victim, client.run(os.getpid).values())

            self.hadley("sweep", study, "--out", "resumed", "--shard", "1/3")
            printed = subprocess.run([sys.executable, "-m", "hadley.cluster", study, "--out", self.folder / "resumed",
                                      "--scheduler", workers.scheduler_address], stdout=subprocess.PIPE, check=True)
            self.assertEqual(json.loads(printed.stdout), tally)
        self.assertEqual(len(self.results("local")), RUNS)
        self.assertEqual(self.results("dask"), self.results("local"))
        self.assertEqual(self.results("resumed"), self.results("local"))
