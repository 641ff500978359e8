"""The Python package. A time is this process's CPU time, after the imports."""
import functools
import os
import sys
import time
from typing import Any, Callable

import inputs
import numpy as np
from program import BUILD, ROW, Jobs, new_name, process_s

# Dask's worker and the timed import need them too.
PATHS = [str(BUILD / "python"), str(BUILD / "conda/packages")]
sys.path[:0] = PATHS
os.environ["PYTHONPATH"] = os.pathsep.join(PATHS)
import hadley  # noqa: E402


def cost_s(work: Callable[..., object], *args: object, **keywords: object) -> float:
    before_s = time.process_time()
    work(*args, **keywords)
    return time.process_time() - before_s


def drive(steps: int, read: Callable[[hadley.Simulation], object], record: str = "") -> None:
    with hadley.Simulation(inputs.circuit(), {"duration_s": 10_000}, record=record) as simulation:
        for _ in range(steps):
            simulation.drive(inputs.SPEED_M_S, inputs.STEER)
            simulation.step(inputs.STEP_S)
            read(simulation)


def repeat_s(times: int, work: Callable[[hadley.Simulation], object]) -> float:
    simulation = hadley.Simulation(inputs.circuit())
    simulation.step(5)
    return cost_s(lambda: [work(simulation) for _ in range(times)])


def mark(simulation: hadley.Simulation) -> None:
    simulation.command("mark", text="Here")
    simulation.step(0.001)


def step_batch(count: int) -> None:
    batch = hadley.Batch(inputs.circuit(), count=count)
    batch.drive(inputs.SPEED_M_S, inputs.STEER)
    batch.step(1)


def environments(count: int, **options: object) -> Any:
    import gymnasium
    import hadley.gym  # noqa: F401

    return gymnasium.make_vec("hadley/Traverse-v1", count, pool_m=128, **options)


def gym_s(count: int) -> float:
    envs = environments(count)
    actions = np.tile([1.0, 0.0], (count, 1))
    return cost_s(envs.reset, seed=inputs.SEED) + cost_s(lambda: [envs.step(actions) for _ in range(20)])


def gym_camera_s(resets: int) -> float:
    envs = environments(1, observation="camera")
    envs.reset(seed=inputs.SEED)
    return cost_s(lambda: [envs.reset() for _ in range(resets)])


@functools.cache
def dask_client() -> Any:
    """With one worker, on loopback."""
    from distributed import Client, LocalCluster

    workers = LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
                           scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, local_directory=new_name())
    return ROW.enter_context(Client(ROW.enter_context(workers)))


def sweep_s(runs: int) -> float:
    """With the worker's time."""
    from hadley import cluster

    client = dask_client()
    before_s = sum(client.run(time.process_time).values())
    own_s = cost_s(cluster.sweep, os.path.abspath(inputs.study(runs)), new_name(), client)
    return own_s + float(sum(client.run(time.process_time).values()) - before_s)


def export_s(nodes: int, **options: object) -> float:
    return cost_s(hadley.export_terrain, inputs.plain(inputs.side_of(nodes)), cell_m=1, out=new_name(".tif"), **options)


JOBS: Jobs = {
    "start": lambda _: process_s(sys.executable, "-c", "import hadley"),
    "drive": lambda n: cost_s(drive, 10 * n, hadley.Simulation.state),
    "record": lambda n: cost_s(drive, 10 * n, hadley.Simulation.state, new_name(".mcap")),
    "vehicles": lambda n: cost_s(hadley.run, inputs.with_vehicles(n), {"duration_s": 10 if n else 0.01}),
    "snapshots": lambda n: repeat_s(n, lambda simulation: simulation.restore(simulation.snapshot())),
    "batch": lambda n: cost_s(step_batch, n),
    "gym": gym_s,
    "gym_camera": gym_camera_s,
    "lidar": lambda n: cost_s(drive, n, hadley.Simulation.scan),
    "stereo": lambda n: cost_s(drive, n, hadley.Simulation.stereo),
    "dataset": lambda n: cost_s(hadley.dataset, inputs.plain(), inputs.DATASET, frames=n, out=new_name()) if n else 0,
    "commands": lambda n: repeat_s(n, mark),
    "state": lambda n: repeat_s(n, lambda simulation: simulation.state().position_m),
    "heights": lambda n: cost_s(hadley.Simulation(inputs.plain()).heights, 100, 100, 0.25, *[inputs.side_of(n)] * 2),
    "dem": lambda n: cost_s(hadley.run, "mare", {"duration_s": 0.1, "driver.kind": "human"}, dem=inputs.dem(n)),
    "raster": export_s,
    "sky": lambda n: cost_s(hadley.sky, inputs.plain(), days=n),
    "mission": lambda n: cost_s(hadley.mission, inputs.with_mission(days=n)),
    "sweep": sweep_s,
}
