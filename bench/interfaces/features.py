"""What is timed. A feature has the same sizes through every interface."""
from typing import NamedTuple


class Feature(NamedTuple):
    """Its size is what could make it slow. With no `usual` size, it has only one.

    The time at the `least` size is its start-up. Where that hides the work, sizes go up to the `most`.
    """
    title: str
    usual: int = 0
    unit: str = ""
    most: int = 0
    least: int = 1


FEATURES = {
    "start": Feature("Starting"),
    "cockpit": Feature("First picture, on `mare`"),
    "picture": Feature("First picture, on a DEM", 1_000_000, "cells", least=10_000),
    "real_time": Feature("Driving in real time", 500, "ticks", least=100),
    "drive": Feature("Driving", 10, "s", 1000),
    "record": Feature("Driving, recorded", 10, "s"),
    "vehicles": Feature("Several vehicles", 1, "vehicle", least=0),
    "autopilot": Feature("Autopilot", 100, "m", least=5),
    "waypoints": Feature("Starting on a route", 100, "waypoints"),
    "check": Feature("`check` of a route", 50, "waypoints"),
    "script": Feature("A driver's script", 1000, "rows", 100_000),
    "events": Feature("Events", 100, "events"),
    "rocks": Feature("A feature tree", 4000, "features", 400_000),
    "patches": Feature("Soil patches", 25, "patches"),
    "snapshots": Feature("Snapshot and restore", 100, "times"),
    "batch": Feature("A batch, for 1 s", 20, "simulations"),
    "gym": Feature("Gymnasium, 20 steps", 20, "environments"),
    "gym_camera": Feature("Gymnasium's camera", 2, "resets", least=0),
    "lidar": Feature("Lidar", 10, "turns"),
    "stereo": Feature("Stereo cameras", 4, "pairs"),
    "scan": Feature("`scan`", 57_600, "rays", least=1152),
    "by_lidar": Feature("Autopilot by lidar", 5, "s"),
    "by_stereo": Feature("Autopilot by stereo", 3, "s"),
    "dataset": Feature("A data set of 320 × 192 pairs", 1, "place", least=0),
    "clients": Feature("Watchers, for 5 s", 6, "clients"),
    "commands": Feature("Commands", 100, "marks"),
    "state": Feature("Reading the state", 100, "times", 10_000),
    "heights": Feature("A grid of heights", 6400, "nodes"),
    "rock_list": Feature("Rocks in view", 10_000, "m²"),
    "shadows": Feature("Far shadows", 1600, "nodes", least=4),
    "dem_info": Feature("`terrain info`", 1_000_000, "cells", least=10_000),
    "dem": Feature("Opening a DEM", 1_000_000, "cells", least=10_000),
    "fetch": Feature("`terrain fetch`", 1_000_000, "cells", least=10_000),
    "raster": Feature("Terrain as a GeoTIFF", 1_000_000, "nodes", least=100),
    "mesh": Feature("Terrain as a mesh", 250_000, "nodes", least=100),
    "drivable": Feature("The `drivable` layer", 40_000, "nodes", 4_000_000, 100),
    "sunlight": Feature("The `sun` layer", 16_384, "nodes", least=100),
    "sky": Feature("`sky`", 365, "days", 36_500),
    "plan": Feature("`plan`", 200, "m", 20_000, 5),
    # A smaller mission is planned more finely, and so costs more.
    "mission": Feature("A mission", 10, "days", least=6),
    "stations": Feature("A mission's stations", 20, "stations", least=10),
    "urdf": Feature("Reading a URDF", 49, "links"),
    "sdf": Feature("Reading an SDF", 49, "links"),
    "rover_mesh": Feature("A rover's mesh", 20_000, "triangles", least=200),
    "rover_export": Feature("`rover export`", 49, "links"),
    "slope": Feature("`slope`"),
    "wheel": Feature("`wheel`", 7, "slips", 7000),
    "fit": Feature("Fitting a soil", 10, "tests", least=3),
    "washout": Feature("`cue`, washout", 60, "s", least=3),
    "predictive": Feature("`cue`, predictive", 30, "s", least=3),
    "live_cue": Feature("`cue --live`", 20, "packets"),
    "tune": Feature("`tune`, washout", 10, "s", least=3),
    "rig_size": Feature("`rig size`", 10, "s", least=3),
    "rig_info": Feature("`rig info`"),
    "rig_test": Feature("`rig test`, of `rig sim`"),
    "doctor": Feature("`doctor`"),
    "voice": Feature("A spoken command"),
    "replay": Feature("Replay", 30, "s"),
    "track": Feature("A recording's track", 30, "s"),
    "export": Feature("Export as CSV", 30, "s"),
    "report": Feature("A run's report", 30, "s"),
    "debrief": Feature("A debrief", 30, "s"),
    "class": Feature("A class's report", 20, "drives"),
    "past_drives": Feature("Past drives", 200, "drives"),
    "lessons": Feature("The list of lessons", 20, "lessons", 2000),
    "editor": Feature("The map editor", 20, "rocks"),
    "sweep": Feature("A sweep", 20, "runs"),
    "search": Feature("A search", 20, "designs", least=4),
    "experiment": Feature("An experiment's plan", 99, "participants", least=2),
    "statistics": Feature("`statistics`", 100, "participants", 10_000, least=3),
    "evaluate": Feature("`evaluate`", 100, "ratings", 100_000),
    "split": Feature("`shrew split`"),
    "feel": Feature("`shrew feel`", 1, "run", least=0),
    "contact": Feature("`contact`"),
    "capture": Feature("Capture"),
}
