"""The peak resident memory in each eighth of the time that a long run takes: memory.py HADLEY [HOURS]"""
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SCENARIO = Path(__file__).with_name("laps.toml")


def resident_mb(process: int) -> float:
    found = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    return int(found[1]) / 1024 if found else 0


def main(hadley: str, hours: str = "8") -> None:
    samples_mb = []
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.Popen([hadley, "run", SCENARIO, "--set", f"duration_s={3600 * float(hours)}", "--out", folder,
                                "--json"], stdout=subprocess.PIPE)
        # The summary comes before the report, which is not part of the run.
        while run.poll() is None and not Path(folder, "summary.json").exists():
            samples_mb.append(resident_mb(run.pid))
            time.sleep(0.2)
        summary = json.loads(run.communicate()[0])
        recorded_mb = Path(folder, "run.mcap").stat().st_size / 2**20
    print(f"{summary['sim_s']:.0f} s and {summary['distance_m']:.0f} m, recorded in {recorded_mb:.0f} MB")
    eighth = len(samples_mb) // 8
    print("MB:", *(f"{max(samples_mb[i * eighth:(i + 1) * eighth]):.1f}" for i in range(8)))


if __name__ == "__main__":
    main(*sys.argv[1:])
