#!/usr/bin/env python3
"""Checks that each room under src/ includes only earlier rooms, and that big libraries stay behind one room."""
import re
import sys
from pathlib import Path
from typing import Iterator

# A room may include the wings above its own, and the rooms before it in its own.
WINGS = {
    "base": ["core", "messages", "realtime"],
    "world": ["mesh", "terrain", "terrain_io", "sky", "light", "soil", "multibody"],
    "rover": ["vehicle", "urdf", "sensors", "autonomy"],
    "motion": ["rig", "cueing", "devices", "input"],
    "simulation": ["drive", "capture", "scenario", "engine", "api", "traverse"],
    "recording": ["mcap", "ros", "publish", "traces"],
    "analysis": ["scoring", "report", "trials", "inspect", "sweep", "mission", "dataset"],
    "live": ["session", "training", "server", "dds"],
    "tools": ["bench", "cli"],
}
WING_OF = {room: wing for wing, rooms in WINGS.items() for room in rooms}
RANK_OF = {room: rank for rank, room in enumerate(WING_OF)}
OWNERS = {
    r"mujoco/": ["multibody"],
    r"gdal|cpl_|ogr": ["terrain_io"],
    r"erfa": ["sky"],
    r"meshoptimizer": ["mesh"],
    r"urdf_": ["urdf"],
    r"embree": ["sensors"],
    r"opencv": ["autonomy", "inspect"],
    r"SDL": ["input"],
    r"fastdds/|openssl/": ["dds"],
    r"pocketsphinx|sphinxbase|sndfile|soxr": ["input"],
}
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.MULTILINE)


def includes(path: Path) -> list[tuple[str, str]]:
    return INCLUDE.findall(path.read_text())


def room_of(header: str) -> str:
    """The headers under include/hadley/ are those of the room `api`."""
    return "api" if header.startswith("hadley/") else header.split("/")[0]


def owners_of(header: str) -> list[str]:
    return next((rooms for pattern, rooms in OWNERS.items() if re.match(pattern, header)), [])


def exposes_library(source: Path, header: str, seen: set[str]) -> bool:
    """Whether including our `header` also brings in a library that is meant to stay hidden."""
    path = source / WING_OF.get(header.split("/")[0], "") / header
    if header in seen or not path.exists():
        return False
    seen.add(header)
    return any(owners_of(name) if bracket == "<" else exposes_library(source, name, seen)
               for bracket, name in includes(path))


def faults(source: Path) -> Iterator[str]:
    for path in sorted(source.rglob("*.[ch]pp")):
        wing, room = (*path.relative_to(source).parts, "")[:2]
        if WING_OF.get(room) != wing:
            yield f"{path}: {wing} has no room {room}; add it to WINGS and to docs/architecture.md"
            continue
        for bracket, header in includes(path):
            used = room_of(header)
            if bracket == "<" and room not in (owners_of(header) or [room]):
                yield f"{path}: only {' and '.join(owners_of(header))} may include <{header}>"
            if bracket == "<" and used not in WING_OF or used == room:
                continue
            if RANK_OF.get(used, len(RANK_OF)) > RANK_OF[room]:
                yield f"{path}: {wing}/{room} may include only earlier wings and rooms, not {header}"
            elif exposes_library(source, header, set()):
                yield f"{path}: {header} is private to {used}, because it includes that room's library"


def main() -> int:
    found = list(faults(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent / "src"))
    print("\n".join(found) or "layers: in order")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
