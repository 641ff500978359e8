#!/usr/bin/env python3
"""Checks that each folder under src/ includes only lower rows, and that big libraries stay behind one folder."""
import re
import sys
from pathlib import Path
from typing import Iterator

ROWS = [
    ["core"],
    ["messages"],
    ["terrain", "soil", "multibody", "rig"],
    ["vehicle", "sensors", "cueing"],
    ["autonomy", "controls", "devices"],
    ["drive", "capture"],
    ["scenario", "recording"],
    ["session", "editor"],
    ["server", "report"],
    ["study"],
    ["cli"],
]
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}
OWNERS = {
    r"mujoco/": "multibody",
    r"gdal|cpl_|ogr": "terrain",
    r"embree": "sensors",
    r"opencv": "autonomy",
    r"SDL": "devices",
    r"pocketsphinx|sphinxbase": "controls",
}
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.MULTILINE)


def includes(path: Path) -> list[tuple[str, str]]:
    return INCLUDE.findall(path.read_text())


def owner_of(header: str) -> str | None:
    return next((folder for pattern, folder in OWNERS.items() if re.match(pattern, header)), None)


def exposes_library(source: Path, header: str, seen: set[str]) -> bool:
    """Whether including our `header` also brings in a library that is meant to stay hidden."""
    if header in seen or not (source / header).exists():
        return False
    seen.add(header)
    return any(owner_of(name) if bracket == "<" else exposes_library(source, name, seen)
               for bracket, name in includes(source / header))


def faults(source: Path) -> Iterator[str]:
    for path in sorted(source.rglob("*.[ch]pp")):
        folder = path.relative_to(source).parts[0]
        if folder not in ROW_OF:
            yield f"{path}: {folder} has no row; add it to ROWS and to docs/architecture.md"
            continue
        for bracket, header in includes(path):
            used = header.split("/")[0]
            if bracket == "<" and owner_of(header) not in (None, folder):
                yield f"{path}: only {owner_of(header)} may include <{header}>"
            if bracket == "<" and used not in ROW_OF or used == folder:
                continue
            if ROW_OF.get(used, len(ROWS)) >= ROW_OF[folder]:
                yield f"{path}: {folder} may include only lower rows, not {header}"
            elif exposes_library(source, header, set()):
                yield f"{path}: {header} is private to {used}, because it includes that folder's library"


def main() -> int:
    found = list(faults(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent / "src"))
    print("\n".join(found) or "layers: in order")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
