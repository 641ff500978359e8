"""How long a replay takes from a seek to the pose of that moment, beside reading the whole recording."""
import json
import random
import re
import statistics
import struct
import subprocess
import sys
import tempfile
import time

import websocket

SEEKS = 50


def time_seeks(url: str, length_s: float) -> list[float]:
    link = websocket.create_connection(url, subprotocols=["foxglove.sdk.v1"], suppress_origin=True)
    link.recv()
    odometry = next(offer["id"] for offer in json.loads(link.recv())["channels"] if offer["topic"] == "/odom")
    link.send(json.dumps({"op": "subscribe", "subscriptions": [{"id": 1, "channelId": odometry}]}))
    link.send(json.dumps({"op": "advertise", "channels": [
        {"id": 1, "topic": "/hadley/command", "encoding": "json", "schemaName": ""}]}))
    waits_s = []
    for moment_s in random.Random(1).sample(range(int(length_s)), SEEKS):
        start_s = time.perf_counter()
        link.send_binary(b"\1\1\0\0\0" + json.dumps({"name": "seek", "time_s": moment_s}).encode())
        while isinstance(packet := link.recv(), str) or struct.unpack_from("<Q", packet, 5)[0] != moment_s * 10**9:
            pass
        waits_s.append(time.perf_counter() - start_s)
    return waits_s


def main(program: str, recording: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        start_s = time.perf_counter()
        report = [program, "report", recording, "--out", f"{folder}/report.html", "--json"]
        length_s = json.loads(subprocess.run(report, stdout=subprocess.PIPE, check=True).stdout)["sim_s"]
        print(f"the report of {length_s:.0f} s takes {time.perf_counter() - start_s:.2f} s")
    start_s = time.perf_counter()
    drive = [program, "drive", recording, "--no-browser", "--port", "0"]
    with subprocess.Popen(drive, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as replay:
        try:
            address = next(found[1] for line in replay.stderr or () if (found := re.search(r"http(://\S+)", line)))
            print(f"the replay starts in {time.perf_counter() - start_s:.2f} s")
            waits_s = time_seeks("ws" + address, length_s)
        finally:
            replay.terminate()
    print(f"a seek takes {1e3 * statistics.median(waits_s):.0f} ms, and at most {1e3 * max(waits_s):.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
