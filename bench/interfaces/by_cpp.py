"""The C++ library, through library.cpp. A time is that program's CPU time, once it is loaded."""
import functools
import os
from pathlib import Path

import inputs
from program import BUILD, ROOT, Jobs, new_name, process_s, run


@functools.cache
def program() -> str:
    path = os.path.abspath(new_name())
    rooms = [f"-I{wing}" for wing in ROOT.glob("src/*")]
    run(os.environ.get("CXX", "c++"), "-std=c++20", "-O1", "-DEIGEN_MAX_STATIC_ALIGN_BYTES=16", f"-I{ROOT}/include",
        *rooms, Path(__file__).with_name("library.cpp"), "-o", path, f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lhadley",
        *run("pkg-config", "--cflags", "--libs", "eigen3", "fmt").split())
    return path


def job_s(name: str, scenario: str, size: int) -> float:
    return float(run(program(), name, scenario, size, new_name(".mcap")))


JOBS: Jobs = {
    "start": lambda _: process_s(program()),
    "drive": lambda n: job_s("drive", inputs.circuit(), 10 * n),
    "record": lambda n: job_s("record", inputs.circuit(), 10 * n),
    "snapshots": lambda n: job_s("snapshots", inputs.circuit(), n),
    "batch": lambda n: job_s("batch", inputs.circuit(), n),
    "lidar": lambda n: job_s("lidar", inputs.circuit(), n),
    "stereo": lambda n: job_s("stereo", inputs.circuit(), n),
    "heights": lambda n: job_s("heights", inputs.plain(), inputs.side_of(n)),
}
