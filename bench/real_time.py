"""A drive in real time with everything on, beside an empty 1 kHz loop on its core: real_time.py HADLEY [SECONDS]"""
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import websocket

HERE = Path(__file__).resolve().parent
RIG = str(HERE.parent / "examples/rigs/moog.toml")


class Program:
    def __init__(self, *words: str) -> None:
        self.child = subprocess.Popen([*words, "--json"], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                      stderr=subprocess.PIPE, text=True)

    def says(self, pattern: str) -> str:
        return next(found[1] for line in self.child.stderr or () if (found := re.search(pattern, line)))

    def cores_of_tick(self) -> str:
        """Waits for the tick to start. Each core of a virtual machine has stalls of its own."""
        while self.child.poll() is None:
            for name in Path(f"/proc/{self.child.pid}/task").glob("*/comm"):
                with suppress(OSError):
                    if name.read_text() == "hadley-tick\n":
                        time.sleep(0.1)
                        return ",".join(map(str, os.sched_getaffinity(int(name.parent.name))))
            time.sleep(0.05)
        sys.exit(self.child.communicate()[1])

    def result(self) -> Any:
        printed, said = self.child.communicate()
        print(said, end="", file=sys.stderr)
        return json.loads(printed)


def watch(url: str, received: Counter[str]) -> None:
    """Takes every topic, and so has every turn of the lidar cast."""
    link = websocket.create_connection(url, subprotocols=["foxglove.sdk.v1"], suppress_origin=True)
    link.recv()
    offers = json.loads(link.recv())["channels"]
    link.send(json.dumps({"op": "subscribe",
                          "subscriptions": [{"id": offer["id"], "channelId": offer["id"]} for offer in offers]}))
    while packet := link.recv():
        received.update(messages=1, bytes=len(packet))


def main(hadley: str, duration_s: str = "1200") -> None:
    received: Counter[str] = Counter()
    rig = Program(hadley, "rig", "sim", "moog", "--rig", RIG, "--engage-s", "1")
    try:
        with tempfile.TemporaryDirectory() as folder:
            drive = Program(hadley, "drive", str(HERE / "laps.toml"), "--set", f"duration_s={duration_s}",
                            "--set", "lidar.enabled=true", "--set", f"motion.rig={RIG}",
                            "--device", rig.says(r"--device (\S+)"), "--engage",
                            "--no-browser", "--port", "0", "--out", folder)
            threading.Thread(target=watch, args=("ws" + drive.says(r"http(://\S+)"), received), daemon=True).start()
            empty_loop = Program("taskset", "-c", drive.cores_of_tick(), hadley, "doctor", "--duration-s", duration_s)
            figures = {"drive": drive.result(), "empty_loop": empty_loop.result(), "client": received}
    finally:
        rig.child.send_signal(signal.SIGINT)
    print(json.dumps({**figures, "rig": rig.result()}, indent=2))


if __name__ == "__main__":
    main(*sys.argv[1:])
