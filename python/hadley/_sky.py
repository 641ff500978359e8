"""The sky of a place, and layers for a GIS. The manual is docs/sky.md."""
import json
import os
from typing import Any, Mapping, Sequence

import numpy as np

from hadley import _engine
from hadley._arguments import PathLike, assignments


def sky(scenario: PathLike = "mare", overrides: Mapping[str, Any] | None = None, *, dem: PathLike = "",
        at_m: Sequence[float] | None = None, days: float = 30, step_h: float = 1, height_m: float = 2,
        out: PathLike = "") -> dict[str, Any]:
    """As `hadley sky --json`. `horizon_deg` is an array, and `steps` holds an array for each column of its table."""
    if at_m is not None and len(at_m) != 2:
        raise _engine.InputError(f"at_m is {at_m!r}; give x and y")
    result = dict(json.loads(_engine.watch_sky(os.fspath(scenario), assignments(overrides or {}), os.fspath(dem), at_m,
                                               days, step_h, height_m, os.fspath(out))))
    result["horizon_deg"] = np.array(result["horizon_deg"])
    result["steps"] = {name: np.array(column) for name, column in result["steps"].items()}
    return result


def export_terrain(scenario: PathLike = "mare", overrides: Mapping[str, Any] | None = None, *, out: PathLike,
                   dem: PathLike = "", layer: str = "height", cell_m: float | None = None, days: float | None = None,
                   step_h: float | None = None, height_m: float | None = None) -> dict[str, Any]:
    """As `hadley terrain export --json`."""
    return dict(json.loads(_engine.export_terrain(os.fspath(scenario), assignments(overrides or {}), os.fspath(dem),
                                                  os.fspath(out), layer, cell_m, days, step_h, height_m)))
