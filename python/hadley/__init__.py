"""Hadley, the lunar driving simulator, from Python. The manual is docs/python.md."""
from hadley._batch import Batch
from hadley._dataset import dataset
from hadley._engine import InputError, Snapshot, State, States
from hadley._engine import version as __version__
from hadley._mission import mission
from hadley._simulation import Imu, Odometry, Picture, Simulation, Stereo, Vehicle, run
from hadley._sky import export_terrain, sky

__all__ = ["Batch", "Imu", "InputError", "Odometry", "Picture", "Simulation", "Snapshot", "State", "States", "Stereo",
           "Vehicle", "dataset", "export_terrain", "mission", "run", "sky", "__version__"]
