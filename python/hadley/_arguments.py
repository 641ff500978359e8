"""Python's values as the engine takes them: the overrides of a scenario, and lists of folders."""
import datetime
import json
import os
from typing import Any, Mapping, Sequence, Union

import numpy as np

from hadley._engine import InputError

PathLike = Union[str, "os.PathLike[str]"]
Folders = Union[PathLike, Sequence[PathLike]]


def folders(paths: Folders) -> list[str]:
    """One path stands for itself, although a string is a sequence too."""
    return [os.fspath(path) for path in ([paths] if isinstance(paths, (str, os.PathLike)) else paths)]


def _toml(key: str, value: Any) -> str:
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, (int, float)):
        return repr(value)
    if isinstance(value, (str, os.PathLike)):
        return json.dumps(os.fspath(value), ensure_ascii=False)
    if isinstance(value, datetime.datetime):
        return value.isoformat()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(key, name)} = {_toml(key, inner)}" for name, inner in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(_toml(key, item) for item in value) + "]"
    raise InputError(f"{key} is {value!r}; give a number, text, flag, time, list or dict")


def assignments(overrides: Mapping[str, Any], prefix: str = "") -> list[str]:
    """As for --set. A dict sets each of its keys, and leaves the rest of that table alone."""
    found: list[str] = []
    for name, value in overrides.items():
        key = f"{prefix}{name}"
        found += assignments(value, f"{key}.") if isinstance(value, Mapping) else [f"{key}={_toml(key, value)}"]
    return found
