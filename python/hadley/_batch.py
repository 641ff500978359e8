"""Many runs, stepped in one call."""
import json
import os
from typing import Any, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hadley._arguments import Folders, PathLike, assignments, folders
from hadley._engine import Engines, InputError, States, outcomes
from hadley._simulation import Floats, Simulation

Overrides = Mapping[str, Any]
Flags = NDArray[np.bool_]


def flags_of(name: str, mask: ArrayLike | None, count: int) -> list[bool]:
    """All of them for None. Numbers are refused, since [0, 1] could be indices as well as flags."""
    flags = np.ones(count, dtype=bool) if mask is None else np.asarray(mask)
    if flags.shape != (count,) or flags.dtype != np.bool_:
        raise InputError(f"{name} must be {count} booleans, not {flags.dtype} of shape {flags.shape}")
    listed: Any = flags.tolist()
    return list(listed)


def _without_rig(overrides: Overrides) -> Overrides:
    """A batch reports no cueing, so it does none."""
    asked = any(assignment.startswith("motion.") for assignment in assignments(overrides))
    return overrides if asked else {"motion.algorithm": "off", **overrides}


class Batch:
    """Simulations that are stepped together on all cores. Each gives the bits that it would give alone.

    Give a `count` of copies, of a scenario or of a Simulation as it is now, or a list of `overrides`, one for each.
    An argument is one value for all, or an array with one for each. Every result has a row for each.
    """

    def __init__(self, scenario: PathLike | Simulation = "mare",
                 overrides: Overrides | Sequence[Overrides] | None = None, *, count: int | None = None,
                 dem: PathLike = "", package_paths: Folders = (), threads: int | None = None) -> None:
        if isinstance(scenario, Simulation) and (overrides is not None or dem or package_paths):
            raise InputError("a Simulation has been loaded already; give it the overrides and files")
        if overrides is None or isinstance(overrides, Mapping):
            if count is None:
                raise InputError("give a count of simulations, or a list of overrides with an entry for each")
            original = scenario if isinstance(scenario, Simulation) else Simulation(
                scenario, _without_rig(overrides or {}), dem=dem, package_paths=package_paths)
            self._engines, self._count = Engines.copies(original._engine, count, threads or 0), int(count)
        else:
            if count not in (None, len(overrides)):
                raise InputError(f"count is {count}, but there are {len(overrides)} overrides; leave it out")
            assert not isinstance(scenario, Simulation)
            self._engines = Engines.load(os.fspath(scenario), [assignments(_without_rig(own)) for own in overrides],
                                         os.fspath(dem), folders(package_paths), threads or 0)
            self._count = len(overrides)

    def __len__(self) -> int:
        return self._count

    def _column(self, name: str, values: ArrayLike) -> Floats:
        column = np.asarray(values, dtype=np.float64)
        if column.shape not in ((), (len(self),)):
            raise InputError(f"{name} has the shape {column.shape}; give one number, or {len(self)}")
        return np.broadcast_to(column, len(self))

    @property
    def time_s(self) -> Floats:
        return self._engines.time_s()

    @property
    def outcome(self) -> NDArray[np.str_]:
        return np.array(outcomes)[self._engines.outcome()]

    @property
    def state_hash(self) -> list[str]:
        return self._engines.state_hash()

    def step(self, duration_s: float = 0.02) -> Flags:
        """Tells which are still running. One that has come to an outcome stays there until it is reset."""
        self._engines.step(duration_s)
        running: Flags = self._engines.outcome() == outcomes.index("running")
        return running

    def drive(self, speed_m_s: ArrayLike, steer: ArrayLike = 0, vehicle: int = 0) -> None:
        """Takes the controls, and holds them so."""
        rows = np.stack([self._column("speed_m_s", speed_m_s), self._column("steer", steer)], axis=1)
        self._engines.drive(rows, vehicle)

    def cmd_vel(self, speed_m_s: ArrayLike, yaw_rate_rad_s: ArrayLike = 0, vehicle: int = 0) -> None:
        rows = np.stack([self._column("speed_m_s", speed_m_s), self._column("yaw_rate_rad_s", yaw_rate_rad_s)], axis=1)
        self._engines.cmd_vel(rows, vehicle)

    def command(self, name: str, *, where: ArrayLike | None = None, **values: Any) -> None:
        """Gives any command of the live link to all, or to those whose flag in `where` is set."""
        own: dict[str, Any] = {key: self._column(key, value).tolist()
                               for key, value in values.items() if np.ndim(value) > 0}
        common = {key: value for key, value in values.items() if key not in own}
        self._engines.command(name, common, own, flags_of("where", where, len(self)))

    def reset(self, where: ArrayLike | None = None) -> None:
        """Takes all, or those whose flag is set, back to the moment at which the batch was made."""
        self._engines.reset(flags_of("where", where, len(self)))

    def state(self, vehicle: int = 0) -> States:
        return self._engines.state(vehicle)

    def relief(self, places_m: ArrayLike, vehicle: int = 0) -> Floats:
        """As Simulation.relief, at the same places round each rover."""
        return self._engines.relief(vehicle, places_m)

    def summaries(self) -> list[dict[str, Any]]:
        return [json.loads(text) for text in self._engines.summaries()]

    def copy(self, index: int) -> Simulation:
        """One of them as it is now, with all the sensors of a Simulation. The batch is not changed by it."""
        return Simulation._of(self._engines.copy(index))
