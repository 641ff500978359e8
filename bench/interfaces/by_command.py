"""The command line. A time is the whole process's CPU time."""
import functools
import http.server
import os
import socket
import struct
import threading
import time
from pathlib import Path

import inputs
from program import ROOT, ROW, Jobs, Keys, Server, drive, hadley_s, new_name, sets


def run_s(scenario: str, keys: Keys, *more: object) -> float:
    return hadley_s("run", scenario, *sets(keys), *more)


def each_s(count: int, *words: object) -> float:
    """The count ends the command. It may not be 0, so that times only the program's start."""
    return hadley_s(*words, count) if count else hadley_s("list")


def sensing_s(keys: Keys, frames: int) -> float:
    """A sensor works only if its frames are wanted, so they are recorded."""
    return run_s(inputs.circuit(), keys | {"duration_s": frames * inputs.STEP_S}, "--out", new_name())


def real_time_s(ticks: int, scenario: str) -> float:
    with drive(scenario) as server:
        time.sleep(ticks / 1000)
        return server.cpu_s()


def export_s(nodes: int, suffix: str, *more: object) -> float:
    """On cells of 1 m."""
    return hadley_s("terrain", "export", inputs.plain(inputs.side_of(nodes)), "--cell-m", 1, *more,
                    "--out", new_name(suffix))


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def fetch_s(cells: int) -> float:
    """From a mirror on loopback."""
    folder = Path(new_name())
    folder.mkdir()
    for name in "NAC_DTM_APOLLO17.TIF", "WAC_GLD100_E300N0450_256P.IMG":
        os.link(inputs.dem(cells), folder / name)
    with http.server.HTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=str(folder))) as mirror:
        threading.Thread(target=mirror.serve_forever, args=[0.01], daemon=True).start()
        try:
            return hadley_s("terrain", "fetch", "apollo17", "--mirror", f"http://127.0.0.1:{mirror.server_port}",
                            "--cache", new_name())
        finally:
            mirror.shutdown()


def live_cue_s(packets: int) -> float:
    with Server("cue", "--live", "--listen", 0) as cue, socket.socket(type=socket.SOCK_DGRAM) as game:
        for number, surge_m_s2 in enumerate(inputs.uniform(-1, 1, packets)):
            packet = struct.pack("<I12f3i", 10 * number, *[0] * 6, surge_m_s2, *[0] * 8)
            game.sendto(packet, ("127.0.0.1", int(cue.address.split(":")[1])))
            time.sleep(0.01)
        return cue.cpu_s()


def rig_test_s(_: int) -> float:
    rig = ROOT / "examples/rigs/moog.toml"
    stand_in = ROW.enter_context(Server("rig", "sim", "moog", "--rig", rig, "--engage-s", 0))
    return hadley_s("rig", "test", rig, "--device", stand_in.address, "--axis", "pitch")


def report_s(folder: str) -> float:
    return hadley_s("report", folder, "--out", new_name(".html"))


JOBS: Jobs = {
    "start": lambda _: hadley_s("list"),
    "real_time": lambda n: real_time_s(n, inputs.plain()),
    "drive": lambda n: run_s(inputs.circuit(), {"duration_s": n}),
    "record": lambda n: run_s(inputs.circuit(), {"duration_s": n}, "--out", new_name()),
    "vehicles": lambda n: run_s(inputs.with_vehicles(n), {"duration_s": 10 if n else 0.01}),
    "autopilot": lambda n: run_s(inputs.plain(3000), {"driver.goal_m": [n, 0], "world.step_s": 0.01}),
    "waypoints": lambda n: real_time_s(0, inputs.with_waypoints(n)),
    "check": lambda n: hadley_s("check", inputs.with_waypoints(n)),
    "script": lambda n: run_s(inputs.with_script(n), {}),
    "events": lambda n: run_s(inputs.with_events(n), {}, "--out", new_name()),
    "rocks": lambda n: run_s(inputs.with_features(n - n // 4, n // 4), {"duration_s": 1}),
    "patches": lambda n: run_s(inputs.with_features(patches=n), {}),
    "lidar": lambda n: sensing_s(inputs.SENSOR_KEYS["lidar"] | {"lidar.record_hz": 10}, n),
    "stereo": lambda n: sensing_s(inputs.SENSOR_KEYS["stereo"], n),
    "scan": lambda n: hadley_s("scan", inputs.plain(), *sets({"lidar.model": inputs.lidar(n)}),
                               "--out", new_name(".pcd")),
    "by_lidar": lambda n: run_s("lidar", {"seed": inputs.SEED, "duration_s": n}),
    "by_stereo": lambda n: run_s("stereo", {"seed": inputs.SEED, "duration_s": n}),
    "dataset": lambda n: each_s(n, "dataset", inputs.plain(), *sets(inputs.DATASET), "--out", new_name(), "--frames"),
    "dem_info": lambda n: hadley_s("terrain", "info", inputs.dem(n)),
    "dem": lambda n: run_s("mare", {"duration_s": 0.1, "driver.kind": "human"}, "--dem", inputs.dem(n)),
    "fetch": fetch_s,
    "raster": lambda n: export_s(n, ".tif"),
    "mesh": lambda n: export_s(n, ".glb"),
    "drivable": lambda n: export_s(n, ".tif", "--layer", "drivable"),
    "sunlight": lambda n: export_s(n, ".tif", "--layer", "sun"),
    "sky": lambda n: hadley_s("sky", inputs.plain(), "--days", n),
    "plan": lambda n: hadley_s("plan", inputs.plain(50_000), "--from", "0,0", "--to", f"{n},0"),
    "mission": lambda n: hadley_s("mission", inputs.with_mission(days=n)),
    "stations": lambda n: hadley_s("mission", inputs.with_mission(stations=n)),
    "urdf": lambda n: hadley_s("rover", "info", inputs.rover(".urdf", n), "--out", new_name(".png")),
    "sdf": lambda n: hadley_s("rover", "info", inputs.rover(".sdf", n), "--out", new_name(".png")),
    "rover_mesh": lambda n: hadley_s("rover", "info", inputs.rover(".urdf", triangles=n)),
    "rover_export": lambda n: hadley_s("rover", "export", inputs.rover(".sdf", n), "--out", new_name(".urdf")),
    "slope": lambda _: hadley_s("slope", "lrv"),
    "wheel": lambda n: hadley_s("wheel", "--slip", ",".join(map(str, inputs.uniform(0, 0.8, n)))),
    "fit": lambda n: hadley_s("wheel", "--radius-m", 0.41, "--width-m", 0.23, "--load-n", 283, "--gravity-m-s2", 1.62,
                              "--fit", inputs.wheel_tests(n), "--out", new_name(".toml")),
    "washout": lambda n: hadley_s("cue", inputs.imu_log(n), "--algorithm", "washout", "--report", new_name(".html")),
    "predictive": lambda n: hadley_s("cue", inputs.imu_log(n), "--out", new_name(".csv")),
    "live_cue": live_cue_s,
    "tune": lambda n: hadley_s("tune", inputs.imu_log(n), "--algorithm", "washout", "--out", new_name(".toml")),
    "rig_size": lambda n: hadley_s("rig", "size", inputs.imu_log(n)),
    "rig_info": lambda _: hadley_s("rig", "info"),
    "rig_test": rig_test_s,
    "doctor": lambda _: hadley_s("doctor", "--duration-s", 0.2),
    "voice": lambda _: hadley_s("voice", inputs.speech()),
    "replay": lambda n: hadley_s("replay", inputs.recording(n)),
    "track": lambda n: hadley_s("export", inputs.recording(n), "--out", new_name(".geojson")),
    "export": lambda n: hadley_s("export", inputs.recording(n), "--out", new_name(".csv")),
    "report": lambda n: report_s(inputs.recording(n)),
    "class": lambda n: report_s(inputs.class_of(n)),
    "sweep": lambda n: hadley_s("sweep", inputs.study(n), "--out", new_name()),
    "search": lambda n: hadley_s("search", inputs.search(n), "--out", new_name()),
    "experiment": lambda n: hadley_s("experiment", inputs.experiment(n), "--plan", "--out", new_name()),
    "statistics": lambda n: hadley_s("statistics", inputs.participants(n), "--out", new_name(".html")),
    "evaluate": lambda n: hadley_s("evaluate", inputs.evaluation(n)),
    "split": lambda _: hadley_s("shrew", "split"),
    "feel": lambda n: each_s(n, "shrew", "feel", "--runs"),
    "contact": lambda _: hadley_s("contact"),
    "capture": lambda _: hadley_s("capture", "--out", new_name()),
}
