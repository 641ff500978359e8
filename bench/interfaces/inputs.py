"""Makes each input from the seed, once for each size, in the current folder."""
import functools
import json
import math
import os
import shutil
from pathlib import Path
from typing import Any, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from program import HADLEY, Keys, new_name, run, sets

SEED = int(os.environ.get("HADLEY_SEED", 1))
# Each interface drives so, with a command and a pose at every step.
SPEED_M_S, STEER, STEP_S = 1.5, 0.15, 0.1
TWIST: Keys = {"linear": {"x": SPEED_M_S}, "angular": {"z": 0.07}}
LOCKSTEP: Keys = {"driver.kind": "external", "driver.step_s": STEP_S, "duration_s": 10_000}
SENSOR_KEYS: dict[str, Keys] = {"": {}, "lidar": {"lidar.enabled": True},
                                "stereo": {"stereo.enabled": True, "stereo.rate_hz": 1 / STEP_S}}
# Every frame is of new ground with as many rocks, so that one costs what the next does.
DATASET: Keys = {"dataset.frames_per_place": 1, "dataset.rockiness": [2, 2], "dataset.night_share": 0,
                 "dataset.tracks_share": 0, "stereo.width": 320, "stereo.height": 192}


def uniform(low: float, high: float, *shape: int) -> Any:
    """An array. NumPy's types cannot tell its rank from the shape."""
    return np.random.default_rng(SEED).uniform(low, high, shape).round(4)


def write(suffix: str, text: str) -> str:
    path = Path(new_name(suffix))
    path.write_text(text)
    return str(path)


def table(header: str, rows: Iterable[Iterable[object]]) -> str:
    return write(".csv", "\n".join([header, *(",".join(map(str, row)) for row in rows)]))


def side_of(nodes: int) -> int:
    return round(math.sqrt(nodes))


@functools.cache
def circuit(text: str = "") -> str:
    """Circles on rough ground with no rocks, so that a drive of any length gets nowhere and meets nothing."""
    return write(".toml", f"""format = 1
seed = {SEED}
duration_s = 10
terrain.source = "plane"
terrain.rock_scale = 0
driver.script = [[0, {SPEED_M_S}, {STEER}]]
{text}""")


@functools.cache
def plain(size_m: int = 1000) -> str:
    """Generated ground with its craters and rocks."""
    return write(".toml", f"format = 1\nseed = {SEED}\nduration_s = 7200\nterrain.size_m = {size_m}\n")


def with_vehicles(count: int) -> str:
    return circuit("".join(f"""[[others]]
name = "rover{number}"
rover.start_m = [{4 * number}, {-4 * number}]
driver.script = [[0, {SPEED_M_S}, {STEER}]]
""" for number in range(1, count)))


def with_events(count: int) -> str:
    """They all fire in the first second."""
    return circuit("".join(f'[[events]]\ntime_s = {time_s}\ndo = "mark"\ntext = "At {time_s} s"\n'
                           for time_s in uniform(0, 1, count)))


@functools.cache
def with_script(rows: int) -> str:
    script = [[10 * row / rows, SPEED_M_S, steer] for row, steer in enumerate(uniform(-0.3, 0.3, rows).tolist())]
    return write(".toml", f'format = 1\nduration_s = 10\nterrain.source = "plane"\ndriver.script = {script}\n')


@functools.cache
def with_waypoints(count: int) -> str:
    """A spiral, with about 10 m between them."""
    turns = 2 * np.sqrt(np.arange(2, count + 2)) + uniform(0, 0.01, count)
    route = table("x_m,y_m", zip(5 * turns * np.cos(turns), 5 * turns * np.sin(turns)))
    return write(".toml", f"""format = 1
seed = {SEED}
terrain = {{ source = "plane", size_m = 3000, detail = false }}
driver.route = "{route}"
""")


@functools.cache
def with_features(rocks: int = 0, craters: int = 0, patches: int = 0) -> str:
    """They lie from 50 m to 1 km east of the circuit, but for the patches, which lie on it."""
    def each(tag: str, places_m: NDArray[np.float64], more: str) -> str:
        return "".join(f'<{tag} x_m="{x_m}" y_m="{y_m}" {more}/>\n' for x_m, y_m in places_m)
    places_m = uniform(50, 1000, rocks + craters, 2)
    tree = write(".xml", f"""<terrain format="1"><base source="plane" size_m="2000" rock_scale="0"/>
<rocks>{each("rock", places_m[:rocks], 'diameter_m="0.6"')}</rocks>
<craters>{each("crater", places_m[rocks:], 'diameter_m="3"')}</craters>
<soils>{each("patch", uniform(-30, 30, patches, 2), 'soil="lunar-firm" diameter_m="5"')}</soils></terrain>""")
    return write(".toml", f"""format = 1
duration_s = 10
terrain.features = "{tree}"
driver.script = [[0, {SPEED_M_S}, {STEER}]]
""")


@functools.cache
def with_mission(days: int = 0, stations: int = 2) -> str:
    """The rover may not leave its first station for that many days, so all are searched. Stations lie on a loop."""
    places_m = [[20 * (number % 5), 30 * (number // 5 % 2)] for number in range(1, stations + 1)]
    return write(".toml", f"""format = 1
seed = {SEED}
world = {{ site_lat_lon_deg = [-89.9, 0], time_utc = 2027-09-15T00:00:00Z }}
terrain = {{ source = "plane", size_m = 300, detail = false, rock_scale = 0 }}
rover.model = "viper"
mission = {{ days = {days + 2}, draws = 0, cell_m = 15 }}
driver = {{ waypoints_m = {places_m}, departures_s = [[1, {86_400 * days}]] }}
""")


@functools.cache
def dem(cells: int) -> str:
    """A GeoTIFF of 2 m cells."""
    path = new_name(".tif")
    run(HADLEY, "terrain", "export", plain(2 * side_of(cells)), "--cell-m", 2, "--out", path,
        *sets({"terrain.detail": False}))
    return path


@functools.cache
def recording(duration_s: int) -> str:
    """The folder of a trainee's drive, which has pass marks."""
    folder = new_name()
    run(HADLEY, "run", circuit("pass.max_tilt_deg = 30"), "--out", folder, *sets({"duration_s": duration_s}))
    return folder


@functools.cache
def class_of(drives: int, duration_s: int = 10) -> str:
    """Each trainee has made five drives."""
    folder = new_name()
    for number, score in enumerate(uniform(60, 100, drives).tolist()):
        own = Path(shutil.copytree(recording(duration_s), f"{folder}/{number}", copy_function=os.link))
        attempt = {"format": 1, "trainee": f"Trainee {number // 5}", "lesson": f"lesson-{number % 4}",
                   "started_utc_s": 1.8e9 + number, "verdict": "pass", "score": score}
        (own / "attempt.json").write_text(json.dumps(attempt))
    return folder


@functools.cache
def lessons(count: int) -> str:
    folder = new_name()
    for number in range(count):
        Path(folder, f"own-{number}").mkdir(parents=True)
        shutil.copy(circuit(), f"{folder}/own-{number}/own-{number}.toml")
    return folder


@functools.cache
def study(runs: int) -> str:
    return write(".toml", f"""scenario = "flat"
draws = {runs}
seed = {SEED}
set = {{ duration_s = 2, world.step_s = 0.01 }}
draw."terrain.slope_deg" = {{ uniform = [0, 10] }}
""")


@functools.cache
def search(designs: int) -> str:
    return write(".toml", f"""scenario = "flat"
designs = {designs}
seed = {SEED}
minimise = "energy_wh_per_km"
set = {{ duration_s = 2, world.step_s = 0.01, rover.model = "rocker" }}
search.rover.wheels = {{ radius_m = {{ from = 0.15, to = 0.3 }}, width_m = {{ from = 0.1, to = 0.25 }} }}
require.mean_slip.max = 0.5
""")


@functools.cache
def experiment(participants: int) -> str:
    return write(".toml", f"""scenario = "flat"
participants = {participants}
conditions.passive.set.rover.levelling = false
conditions.levelled.set.rover.levelling = true
""")


@functools.cache
def participants(count: int) -> str:
    return table("participant,a,b,c", ((number, *row) for number, row in enumerate(uniform(20, 40, count, 3), 1)))


@functools.cache
def evaluation(raters: int) -> str:
    ratings = table("rater,feel,speed", ((number, *row) for number, row in enumerate(uniform(70, 99, raters, 2), 1)))
    return write(".toml", f"""format = 1
availability = {{ mean_working_s = 2000, mean_repair_s = 40 }}
dependability.task_s = 160
capability = {{ indices = ["feel", "speed"], weights = [0.5, 0.5], ratings = "{ratings}" }}
""")


@functools.cache
def wheel_tests(count: int) -> str:
    """Those of the default wheel on firm soil, with 2 % of noise."""
    slips = ",".join(map(str, np.linspace(0.05, 0.7, count)))
    rows = json.loads(run(HADLEY, "wheel", "--soil", "lunar-firm", "--slip", slips, "--json"))["rows"]
    return table("slip,sinkage_m,drawbar_pull_n", ((row["slip"], row["sinkage_m"] * a, row["drawbar_pull_n"] * b)
                                                   for row, (a, b) in zip(rows, uniform(0.98, 1.02, count, 2))))


@functools.cache
def imu_log(duration_s: int) -> str:
    """At 100 Hz. Each axis is a sum of eight sines."""
    times_s = np.arange(100 * duration_s) / 100
    rates_rad_s = uniform(0.2, 8, 6, 8)
    axes = np.sin(times_s[:, None, None] * rates_rad_s).sum(axis=2) * [0.2, 0.2, 0.1, 0.005, 0.005, 0.02]
    return table("time_s,ax,ay,az,wx,wy,wz", np.column_stack([times_s, axes + [0, 0, 9.81, 0, 0, 0]]).round(5))


@functools.cache
def speech() -> str:
    """At 16 kHz."""
    path = new_name(".wav")
    run("flite", "-voice", "slt", "-t", "return to base", "-o", path)
    return path


@functools.cache
def lidar(rays: int) -> str:
    beams = [[elevation_deg, 0, 0] for elevation_deg in range(-25, 7)]
    return write(".toml", f"format = 1\nbeams = {beams}\nstep_deg = {360 * 32 / rays}\n")


def mesh(triangles: int) -> str:
    """A bumpy sheet, as a binary STL."""
    side = side_of(triangles // 2)
    x_m, y_m = np.meshgrid(*[np.linspace(-0.3, 0.3, side + 1)] * 2)
    nodes = np.dstack([x_m, y_m, 0.05 * np.sin(20 * x_m * y_m) + uniform(0, 0.001, side + 1, side + 1)])
    a, b, c, d = nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]
    facets = np.zeros(2 * side * side, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)
    path = Path(new_name(".stl"))
    path.write_bytes(bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes())
    return str(path)


@functools.cache
def rover(suffix: str, links: int = 0, triangles: int = 0) -> str:
    """A cart as a .urdf or an .sdf file, with a tree of further links or a mesh on its body."""
    is_sdf = suffix == ".sdf"

    def element(tag: str, **values: object) -> str:
        if is_sdf:
            return f"<{tag}>" + "".join(f"<{key}>{value}</{key}>" for key, value in values.items()) + f"</{tag}>"
        return f"<{tag} " + " ".join(f'{key}="{value}"' for key, value in values.items()) + "/>"

    def link(name: str, mass_kg: float, shape: str, parent: str = "", at_m: Sequence[float] = (0, 0, 0),
             kind: str = "fixed") -> str:
        xyz, moment = " ".join(map(str, at_m)), 0.02 * mass_kg
        inertia = element("inertia", ixx=moment, iyy=moment, izz=moment, ixy=0, ixz=0, iyz=0)
        shapes = "".join(f'<{use} name="{use}"><geometry>{shape}</geometry></{use}>' for use in ("visual", "collision"))
        if is_sdf:
            own = f"<inertial><mass>{mass_kg}</mass>{inertia}</inertial>"
            own += f'<pose relative_to="{parent}">{xyz} 0 0 0</pose>' if parent else ""
            ends = f"<parent>{parent}</parent><child>{name}</child>"
        else:
            own = f'<inertial><mass value="{mass_kg}"/>{inertia}</inertial>'
            ends = f'<parent link="{parent}"/><child link="{name}"/><origin xyz="{xyz}"/>'
        joint = f'<joint name="{name}_joint" type="{kind}">{ends}{element("axis", xyz="0 1 0")}</joint>'
        return f'<link name="{name}">{own}{shapes}</link>{joint if parent else ""}\n'

    body = element("mesh", filename=mesh(triangles)) if triangles else element("box", size="0.8 0.4 0.1")
    text = link("part0", 30, body)
    for number, (x_m, y_m) in enumerate([(0.3, 0.4), (0.3, -0.4), (-0.3, 0.4), (-0.3, -0.4)]):
        text += link(f"wheel{number}", 2, element("sphere", radius=0.15), "part0", (x_m, y_m, -0.05), "continuous")
    for number, at_m in enumerate(uniform(-0.002, 0.002, links, 3).tolist()):
        text += link(f"part{number + 1}", 0.01, element("box", size="0.02 0.02 0.02"), f"part{number // 2}", at_m)
    return write(suffix, f'<sdf version="1.9"><model name="cart">{text}</model></sdf>' if is_sdf else
                 f'<robot name="cart">{text}</robot>')
