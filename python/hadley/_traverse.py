"""hadley/Traverse-v1: Gymnasium's interfaces over the task in C++."""
import os
from typing import Any, Callable, Mapping, NamedTuple, Sequence

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from hadley._arguments import Folders, PathLike, assignments, folders
from hadley._batch import Flags, flags_of
from hadley._engine import InputError, States, Traverse
from hadley._simulation import Floats

Action = NDArray[np.float32]
# An array of values; or, with a camera, a dict of those and the picture.
Observation = Any
Picture = NDArray[np.uint8]
Info = dict[str, Any]
Reward = Mapping[str, float] | Callable[[dict[str, Floats]], ArrayLike]

STATUSES = np.array(Traverse.statuses, dtype=object)
RUNNING, TIME = Traverse.statuses.index("running"), Traverse.statuses.index("time")
# In the order of the C++ enum.
AUTORESET_MODES = [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP, AutoresetMode.DISABLED]
# What is drawn from unless the caller names a scenario, or sets the key.
DRAWN = {"rovers": ("rover.model", ["lrv", "rocker"]),
         "soils": ("terrain.soil", ["lunar", "lunar-firm", "lunar-loose"])}


class Stretch(NamedTuple):
    """What an episode is set. As the options of `reset`, its `_asdict()` sets the same again."""
    rover: str
    soil: str
    start_m: Floats
    goal_m: Floats
    heading_deg: float


def _seed_from(generator: np.random.Generator) -> int:
    return int(generator.integers(2**63))


def _observation_space(task: Traverse) -> gymnasium.Space[Any]:
    values = gymnasium.spaces.Box(-task.largest_value, task.largest_value, (task.observation_size(),), np.float32)
    if (camera := task.camera()) is None:
        return values
    name, rows, columns = camera
    picture = (gymnasium.spaces.Box(0, task.farthest_m, (rows, columns, 1), np.float32) if name == "depth"
               else gymnasium.spaces.Box(0, 255, (rows, columns, 1), np.uint8))
    return gymnasium.spaces.Dict({name: picture, "motion": values})


def _row_of(observations: Observation, index: int) -> Observation:
    if isinstance(observations, dict):
        return {name: rows[index] for name, rows in observations.items()}
    return observations[index]


class TraverseV1VectorEnv(gymnasium.vector.VectorEnv[Observation, Action, NDArray[Any]]):
    """Drive to a goal among boulders and craters. docs/learning.md lists the options."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 10}

    def __init__(self, num_envs: int, scenario: PathLike | None = None, overrides: Mapping[str, Any] | None = None, *,
                 dem: PathLike = "", package_paths: Folders = (), reward: Reward | None = None,
                 autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP, threads: int | None = None,
                 render_mode: str | None = None, **options: Any) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode is {render_mode!r}; give 'rgb_array' or None")
        self.render_mode = render_mode
        try:
            mode = AutoresetMode(autoreset_mode)
        except ValueError:
            names = ", ".join(known.value for known in AUTORESET_MODES)
            raise InputError(f"autoreset_mode is {autoreset_mode!r}; give one of {names}") from None
        changes = assignments(overrides or {})
        for option, (key, names_drawn) in DRAWN.items():
            if scenario is None and not any(change.startswith(f"{key}=") for change in changes):
                options.setdefault(option, names_drawn)
        self._reward = reward if callable(reward) else None
        if reward is not None and not callable(reward):
            options["reward"] = reward
        self._task = Traverse(os.fspath(scenario or "boulders"), changes, os.fspath(dem),
                              folders(package_paths), assignments(options), num_envs,
                              AUTORESET_MODES.index(mode), threads or 0)

        self.metadata = {**self.metadata, "autoreset_mode": mode, "render_fps": 1 / options.get("step_s", 0.1)}
        self.num_envs = num_envs
        self.single_action_space = gymnasium.spaces.Box(-1.0, 1.0, (self._task.action_size(),), np.float32)
        self.single_observation_space = _observation_space(self._task)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._seeded = np.zeros(num_envs, dtype=bool)

    def reset(self, *, seed: int | Sequence[int | None] | None = None,
              options: Mapping[str, Any] | None = None) -> tuple[Observation, Info]:
        """Environment i gets seed + i. options["reset_mask"] says which to reset."""
        choices = dict(options or {})
        chosen = flags_of("reset_mask", choices.pop("reset_mask", None), self.num_envs)
        seeds: list[int | None]
        if isinstance(seed, (int, np.integer)):
            super().reset(seed=int(seed))
            seeds = [int(seed) + index for index in range(self.num_envs)]
        else:
            seeds = [None] * self.num_envs if seed is None else list(seed)
        if len(seeds) != self.num_envs or not all(own is None or 0 <= own < 2**64 for own in seeds):
            raise InputError(f"give one seed or a list of {self.num_envs}, from 0 to 2^64 - 1")
        seeds = [_seed_from(self.np_random) if own is None and not seeded else own
                 for own, seeded in zip(seeds, self._seeded)]
        observations, _, _, _, statuses = self._task.reset(chosen, seeds, assignments(choices))
        self._seeded |= chosen
        return self._observations(*observations), self._info(statuses)

    def step(self, actions: ArrayLike) -> tuple[Observation, Floats, Flags, Flags, Info]:
        if np.shape(actions) != self.action_space.shape:
            raise InputError(f"give actions of the shape {self.action_space.shape}, not {np.shape(actions)}")
        observations, finals, terms, rewards, statuses = self._task.step(actions)
        if self._reward is not None:
            rewards = self._own_rewards(self._reward, dict(zip(Traverse.terms, terms.T)))
        info, ended = self._info(statuses), statuses != RUNNING
        if self.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP and ended.any():
            final_obs, rows = np.full(self.num_envs, None, dtype=object), self._observations(*finals)
            for index in np.flatnonzero(ended):
                final_obs[index] = _row_of(rows, int(index))
            final_info = {"outcome": info["outcome"], "_outcome": ended}
            info.update(final_obs=final_obs, _final_obs=ended, final_info=final_info, _final_info=ended)
        return self._observations(*observations), rewards, ended & (statuses != TIME), statuses == TIME, info

    def render(self) -> tuple[Picture, ...] | None:
        return tuple(self._task.render(index) for index in range(self.num_envs)) if self.render_mode else None

    def state(self) -> States:
        """The truth, with a row for each."""
        return self._task.state()

    def stretch(self, index: int) -> Stretch:
        return Stretch(*self._task.stretch(index))

    def _observations(self, values: NDArray[np.float32], pictures: NDArray[np.uint8]) -> Observation:
        if not isinstance(self.observation_space, gymnasium.spaces.Dict):
            return values
        return {name: values if name == "motion" else pictures.view(space.dtype).reshape(space.shape or ())
                for name, space in self.observation_space.spaces.items()}

    def _own_rewards(self, reward: Callable[[dict[str, Floats]], ArrayLike], terms: dict[str, Floats]) -> Floats:
        rewards = np.asarray(reward(terms), dtype=np.float64)
        if rewards.shape not in ((), (self.num_envs,)):
            raise InputError(f"reward gave the shape {rewards.shape}; give one number for each environment")
        # A step that only resets takes no time, and earns nothing.
        return np.where(terms["time_s"] + terms["failure"] > 0, rewards, 0.0)

    def _info(self, statuses: NDArray[np.int64]) -> Info:
        return {"outcome": STATUSES[statuses], "_outcome": np.ones(self.num_envs, dtype=bool)}


class TraverseV1Env(gymnasium.Env[Observation, Action]):
    """One of those, with the same options and the same results."""

    metadata = TraverseV1VectorEnv.metadata

    def __init__(self, scenario: PathLike | None = None, overrides: Mapping[str, Any] | None = None,
                 **options: Any) -> None:
        if "autoreset_mode" in options:
            raise InputError("autoreset_mode is for a vector environment; leave it out")
        self._vector = TraverseV1VectorEnv(1, scenario, overrides, autoreset_mode=AutoresetMode.DISABLED, **options)
        self.action_space = self._vector.single_action_space
        self.observation_space = self._vector.single_observation_space
        self.render_mode = self._vector.render_mode
        self.metadata = {**self.metadata, "render_fps": self._vector.metadata["render_fps"]}

    def reset(self, *, seed: int | None = None, options: Mapping[str, Any] | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        return _row_of(self._vector.reset(seed=seed, options=options)[0], 0), {"outcome": "running"}

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, Info]:
        observations, rewards, terminated, truncated, info = self._vector.step(np.asarray(action)[np.newaxis])
        return (_row_of(observations, 0), float(rewards[0]), bool(terminated[0]), bool(truncated[0]),
                {"outcome": info["outcome"][0]})

    def render(self) -> Picture | None:
        pictures = self._vector.render()
        return pictures[0] if pictures else None

    def state(self) -> States:
        """The truth, as arrays of one row."""
        return self._vector.state()

    def stretch(self) -> Stretch:
        return self._vector.stretch(0)
