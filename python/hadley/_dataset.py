"""Labelled pictures in COCO's format."""
import json
import os
from typing import Any, Mapping

from hadley import _engine
from hadley._arguments import Folders, PathLike, assignments, folders


def dataset(scenario: PathLike = "mare", overrides: Mapping[str, Any] | None = None, *, out: PathLike,
            frames: int = 100, dem: PathLike = "", package_paths: Folders = (),
            jobs: int = 0) -> dict[str, Any]:
    """Does what `hadley dataset` does, and returns what that prints. With 0 `jobs` it uses every core."""
    return dict(json.loads(_engine.dataset(os.fspath(scenario), assignments(overrides or {}), os.fspath(dem),
                                           folders(package_paths), frames, os.fspath(out), jobs)))
