"""One run, stepped from Python."""
import json
import os
from typing import Any, Mapping, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hadley._arguments import Folders, PathLike, assignments, folders
from hadley._engine import Engine, InputError, Snapshot, State

Floats = NDArray[np.float64]
LONGEST_RUN_S = 1e7


class Vehicle(NamedTuple):
    """What stays the same of a vehicle. The names are in the order of a State's arrays."""
    name: str
    wheels: list[str]
    joints: list[str]
    top_speed_m_s: float
    cruise_m_s: float


class Stereo(NamedTuple):
    """A rectified pair of grey images. The truth is the left one's, as is the optical frame's pose in the world."""
    left: NDArray[np.uint8]
    right: NDArray[np.uint8]
    depth_m: NDArray[np.float32]
    labels: NDArray[np.uint8]
    focal_px: float
    baseline_m: float
    position_m: Floats
    orientation: Floats
    exposure_s: float
    gain: float


class Picture(NamedTuple):
    """From one camera: rows of greys, or of red, green and blue. The pose is its optical frame's, in the world."""
    image: NDArray[np.uint8]
    depth_m: NDArray[np.float32]
    labels: NDArray[np.uint8]
    focal_px: float
    distortion: Floats
    position_m: Floats
    orientation: Floats
    exposure_s: float
    gain: float


class Imu(NamedTuple):
    """With noise and bias, in the IMU's frame: the means over the last step."""
    specific_force_m_s2: Floats
    angular_rate_rad_s: Floats


class Odometry(NamedTuple):
    """From the wheels alone, and from where the vehicle started."""
    place_m: Floats
    heading_rad: float
    velocity_m_s: Floats
    yaw_rate_rad_s: float


class Simulation:
    """A scenario, loaded and at time 0. No call holds the GIL while it works. A vehicle goes by name or number."""

    def __init__(self, scenario: PathLike = "mare", overrides: Mapping[str, Any] | None = None, *,
                 dem: PathLike = "", package_paths: Folders = (), record: PathLike = "") -> None:
        self._adopt(Engine(os.fspath(scenario), assignments(overrides or {}), os.fspath(dem),
                           folders(package_paths), os.fspath(record)))

    @staticmethod
    def _of(engine: Engine) -> "Simulation":
        simulation = object.__new__(Simulation)
        simulation._adopt(engine)
        return simulation

    def _adopt(self, engine: Engine) -> None:
        self._engine = engine
        self._finished = False
        self.vehicles = [Vehicle(*row) for row in engine.vehicles()]

    def _number(self, vehicle: int | str) -> int:
        if not isinstance(vehicle, str):
            return vehicle
        names = [known.name for known in self.vehicles]
        if vehicle not in names:
            raise InputError(f"there is no vehicle {vehicle!r}; use one of {', '.join(names)}")
        return names.index(vehicle)

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, *_: object) -> None:
        if not self._finished and self._engine.usable():
            self.finish()

    @property
    def time_s(self) -> float:
        return self._engine.time_s()

    @property
    def outcome(self) -> str:
        """That of the last step: running, or as in a summary."""
        return self._engine.outcome()

    @property
    def state_hash(self) -> str:
        return self._engine.state_hash()

    @property
    def bounds_m(self) -> tuple[float, float, float, float]:
        """The map's least x, least y, greatest x and greatest y."""
        return self._engine.bounds_m()

    def step(self, duration_s: float = 0.02) -> bool:
        """Goes on for that long, in ticks of 1 ms; a part of a tick is carried over to the next step.

        It stops early, and returns False, at an outcome.
        """
        return self._engine.step(duration_s)

    def command(self, name: str, vehicle: int | str = 0, **values: Any) -> None:
        """Gives any command of the live link, for the next step."""
        self._engine.command(name, {**values, "vehicle": self._number(vehicle)})

    def drive(self, speed_m_s: float, steer: float = 0, vehicle: int | str = 0) -> None:
        """Takes the controls, and holds them so. Speed 0 brakes; steer runs from -1 (right) to 1 (left)."""
        self.command("drive", vehicle, speed_m_s=float(speed_m_s), steer=float(steer))

    def cmd_vel(self, speed_m_s: float, yaw_rate_rad_s: float = 0, vehicle: int | str = 0, *,
                left_m_s: float = 0) -> None:
        """The same by yaw rate and sideways speed, as far as the rover can turn and crab."""
        self.command("cmd_vel", vehicle, speed_m_s=float(speed_m_s), yaw_rate_rad_s=float(yaw_rate_rad_s),
                     left_m_s=float(left_m_s))

    def state(self, vehicle: int | str = 0) -> State:
        return self._engine.state(self._number(vehicle))

    def scan(self, vehicle: int | str = 0, *, world: bool = False) -> Floats | None:
        """One turn of the lidar, as rows of x, y and z in the body's frame or the world's. None if it has failed."""
        return self._engine.scan(self._number(vehicle), world)

    def stereo(self, vehicle: int | str = 0) -> Stereo | None:
        taken = self._engine.stereo(self._number(vehicle))
        return Stereo(*taken) if taken else None

    def camera(self, name: str, vehicle: int | str = 0) -> Picture | None:
        """From the scenario's camera of that name, or the rover's if it lists none. None if the cameras have failed."""
        taken = self._engine.camera(name, self._number(vehicle))
        return Picture(*taken) if taken else None

    def imu(self, vehicle: int | str = 0) -> Imu | None:
        read = self._engine.imu(self._number(vehicle))
        return Imu(*read) if read else None

    def odometry(self, vehicle: int | str = 0) -> Odometry | None:
        read = self._engine.odometry(self._number(vehicle))
        return Odometry(*read) if read else None

    def relief(self, places_m: ArrayLike, vehicle: int | str = 0) -> Floats:
        """Heights, rocks included, over the ground under the rover. Places are metres ahead and left, within 8 m."""
        return self._engine.relief(self._number(vehicle), places_m)

    def heights(self, x_m: float, y_m: float, cell_m: float, columns: int, rows: int) -> Floats:
        """The ground without rocks or ruts, anywhere: a grid from its south-west corner, in rows from the south."""
        return self._engine.heights(x_m, y_m, cell_m, columns, rows)

    def snapshot(self) -> Snapshot:
        return self._engine.snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        """The same commands then give the same bits as they did, or would have, from that moment."""
        self._engine.restore(snapshot)

    def copy(self) -> "Simulation":
        """Another at this moment, which shares the loaded terrain and can restore this one's snapshots."""
        return Simulation._of(self._engine.copy())

    def summary(self) -> dict[str, Any]:
        """So far, as `hadley run --json` prints it."""
        return dict(json.loads(self._engine.summary()))

    def finish(self) -> dict[str, Any]:
        """Ends the run, closes any recording, and returns the summary with the scores of cueing.

        Raises OSError if the recording is not whole. `summary` still gives the result.
        """
        self._finished = True
        self._engine.finish()
        return self.summary()


def run(scenario: PathLike = "mare", overrides: Mapping[str, Any] | None = None, *, dem: PathLike = "",
        package_paths: Folders = (), record: PathLike = "") -> dict[str, Any]:
    """Runs a scenario to its outcome, and returns the summary."""
    with Simulation(scenario, overrides, dem=dem, package_paths=package_paths, record=record) as simulation:
        simulation.step(LONGEST_RUN_S)
        return simulation.finish()
