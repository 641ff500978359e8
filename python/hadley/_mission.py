"""A mission, planned and driven."""
import json
import os
from typing import Any, Mapping

from hadley import _engine
from hadley._arguments import Folders, PathLike, assignments, folders


def mission(scenario: PathLike = "mare", overrides: Mapping[str, Any] | None = None, *, dem: PathLike = "",
            package_paths: Folders = (), out: PathLike = "", jobs: int = 0) -> dict[str, Any]:
    """Does what `hadley mission` does, and returns what that prints. With 0 `jobs` it uses every core."""
    if jobs < 0:
        raise _engine.InputError(f"jobs is {jobs}; give 1 or more, or 0 for one on each core")
    return dict(json.loads(_engine.mission(os.fspath(scenario), assignments(overrides or {}), os.fspath(dem),
                                           folders(package_paths), os.fspath(out), jobs)))
