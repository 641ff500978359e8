"""Gymnasium environments. Importing this registers hadley/Traverse-v1, and v0, which is defined here."""
import math
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Mapping, Sequence

import gymnasium
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from hadley._arguments import PathLike
from hadley._engine import InputError
from hadley._simulation import Simulation

Observation = NDArray[np.float32]
Step = tuple[Observation, float, bool, bool, dict[str, Any]]

GOAL_RADIUS_M = 1.0
OUTCOME_REWARD = 10.0
LARGEST = 1000.0
MARGIN_M = 5.0
RELIEF_PLACES_M = np.array([(ahead, left) for ahead in range(-1, 8) for left in range(-3, 4)], dtype=np.float64)
# The goal (2), velocity (3), angular rate (3), roll and pitch, then the worst slip and sinkage.
MOTION_VALUES = 12


class TraverseEnv(gymnasium.Env[Observation, Observation]):
    """Drive to a goal. The action is a share of the cruise speed, and the steer; the reward is metres gained."""

    metadata: dict[str, Any] = {"render_modes": []}

    def __init__(self, scenario: PathLike | Simulation = "mare", overrides: Mapping[str, Any] | None = None, *,
                 step_s: float = 0.1, episode_s: float = 60.0, goal_distance_m: float = 30.0,
                 energy_cost_per_wh: float = 0.0, render_mode: None = None) -> None:
        if not (step_s >= 0.001 and episode_s > 0 and goal_distance_m > GOAL_RADIUS_M) or render_mode is not None:
            raise InputError("give step_s from 0.001, episode_s over 0, goal_distance_m over 1, and no render_mode")
        usual = {"driver.kind": "external", "motion.algorithm": "off", "duration_s": episode_s + step_s}
        self.simulation = (scenario.copy() if isinstance(scenario, Simulation)
                           else Simulation(scenario, {**usual, **(overrides or {})}))
        self.step_s, self.episode_s = step_s, episode_s
        self.goal_distance_m, self.energy_cost_per_wh = goal_distance_m, energy_cost_per_wh
        self.goal_m = np.zeros(2)
        self.action_space = gymnasium.spaces.Box(-1.0, 1.0, (2,), np.float32)
        self.observation_space = gymnasium.spaces.Box(-LARGEST, LARGEST, (MOTION_VALUES + len(RELIEF_PLACES_M),),
                                                      np.float32)
        self._start, self._start_s = self.simulation.snapshot(), self.simulation.time_s
        self._range_m = self._energy_wh = 0.0

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        """Back to the start, with the goal at options["goal_m"] or in a random direction."""
        super().reset(seed=seed)
        self.simulation.restore(self._start)
        bearing_rad = self.np_random.uniform(-math.pi, math.pi)
        drawn_m = self.simulation.state().position_m[:2] + self.goal_distance_m * np.array(
            [math.cos(bearing_rad), math.sin(bearing_rad)])
        west, south, east, north = self.simulation.bounds_m
        on_map_m = np.clip(drawn_m, (west + MARGIN_M, south + MARGIN_M), (east - MARGIN_M, north - MARGIN_M))
        self.goal_m = np.array((options or {}).get("goal_m", on_map_m), dtype=np.float64).reshape(2)
        return self._observe(), {"outcome": "running"}

    def step(self, action: Observation) -> Step:
        speed, steer = np.clip(action, -1.0, 1.0)
        range_m, energy_wh = self._range_m, self._energy_wh
        self.simulation.drive(speed * self.simulation.vehicles[0].cruise_m_s, steer)
        self.simulation.step(self.step_s)
        observation = self._observe()

        outcome = self.simulation.outcome
        if self._range_m <= GOAL_RADIUS_M:
            outcome = "goal"
        elif outcome in ("running", "goal"):
            # The scenario's own goal is not this episode's.
            outcome = "time" if self.simulation.time_s - self._start_s >= self.episode_s else "running"
        ended = outcome not in ("running", "time")
        reward = range_m - self._range_m - self.energy_cost_per_wh * (self._energy_wh - energy_wh)
        if ended:
            reward += OUTCOME_REWARD if outcome == "goal" else -OUTCOME_REWARD
        return observation, reward, ended, outcome == "time", {"outcome": outcome}

    def _observe(self) -> Observation:
        state = self.simulation.state()
        roll, pitch, yaw = state.roll_pitch_yaw_rad
        east, north = self.goal_m - state.position_m[:2]
        self._range_m, self._energy_wh = math.hypot(east, north), state.energy_wh
        goal = (east * math.cos(yaw) + north * math.sin(yaw), north * math.cos(yaw) - east * math.sin(yaw))
        wheels = (np.abs(state.wheel_slip).max(), state.wheel_sinkage_m.max())
        parts: list[ArrayLike] = [goal, state.velocity_m_s, state.angular_rate_rad_s, (roll, pitch), wheels,
                                  self.simulation.relief(RELIEF_PLACES_M)]
        observation: Observation = np.clip(np.concatenate(parts), -LARGEST, LARGEST).astype(np.float32)
        return observation


class TraverseVectorEnv(gymnasium.vector.VectorEnv[Observation, Observation, NDArray[Any]]):
    """Many of those on one terrain, stepped on threads. One that has ended is reset by its next step."""

    metadata: dict[str, Any] = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}

    def __init__(self, num_envs: int, scenario: PathLike = "mare", overrides: Mapping[str, Any] | None = None, *,
                 threads: int | None = None, **settings: Any) -> None:
        if num_envs < 1:
            raise InputError(f"num_envs is {num_envs}; give at least 1")
        first = TraverseEnv(scenario, overrides, **settings)
        self.envs = [first] + [TraverseEnv(first.simulation, **settings) for _ in range(num_envs - 1)]
        self.num_envs = num_envs
        self.single_action_space, self.single_observation_space = first.action_space, first.observation_space
        self.action_space = batch_space(first.action_space, num_envs)
        self.observation_space = batch_space(first.observation_space, num_envs)
        self._pool = ThreadPoolExecutor(threads or min(num_envs, len(os.sched_getaffinity(0))))
        self._ended: NDArray[np.bool_] = np.zeros(num_envs, dtype=bool)

    def reset(self, *, seed: int | Sequence[int] | None = None,
              options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        seeds: Sequence[int | None] = ([None] * self.num_envs if seed is None
                                       else range(seed, seed + self.num_envs) if isinstance(seed, int) else seed)
        observations = [env.reset(seed=own, options=options)[0] for env, own in zip(self.envs, seeds, strict=True)]
        self._ended[:] = False
        return np.stack(observations), self._infos(["running"] * self.num_envs)

    def step(self, actions: Observation) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any],
                                                  dict[str, Any]]:
        if np.shape(actions) != (self.num_envs, 2):
            raise InputError(f"give {self.num_envs} rows of speed and steer, not the shape {np.shape(actions)}")
        observations, rewards, ended, cut, infos = zip(*self._pool.map(self._step_one, self.envs, actions, self._ended))
        self._ended = np.logical_or(ended, cut)
        return (np.stack(observations), np.array(rewards), np.array(ended), np.array(cut),
                self._infos([info["outcome"] for info in infos]))

    def close_extras(self, **_: Any) -> None:
        self._pool.shutdown()

    def _infos(self, outcomes: list[str]) -> dict[str, Any]:
        return {"outcome": np.array(outcomes, dtype=object), "_outcome": np.ones(self.num_envs, dtype=bool)}

    @staticmethod
    def _step_one(env: TraverseEnv, action: Observation, ended: bool) -> Step:
        if not ended:
            return env.step(action)
        observation, info = env.reset()
        return observation, 0.0, False, False, info


gymnasium.register("hadley/Traverse-v0", entry_point=f"{__name__}:TraverseEnv",
                   vector_entry_point=f"{__name__}:TraverseVectorEnv")
gymnasium.register("hadley/Traverse-v1", entry_point="hadley._traverse:TraverseV1Env",
                   vector_entry_point="hadley._traverse:TraverseV1VectorEnv")
