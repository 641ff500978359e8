"""hadley/Traverse-v1 for Stable-Baselines3, whose vector interface is not Gymnasium's."""
from typing import Any, Sequence

import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.vec_env import VecEnv

from hadley._batch import Flags
from hadley._simulation import Floats
from hadley._traverse import Action, Info, Observation, Picture, TraverseV1VectorEnv


class TraverseVecEnv(VecEnv):
    """It takes the arguments of make_vec, and steps all its environments in one call."""

    def __init__(self, num_envs: int, **options: Any) -> None:
        self.env = TraverseV1VectorEnv(num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options)
        super().__init__(num_envs, self.env.single_observation_space, self.env.single_action_space)

    def reset(self) -> Observation:
        if any(options != self._options[0] for options in self._options):
            raise ValueError("set_options takes one dict for all the environments")
        observations, _ = self.env.reset(seed=self._seeds, options=self._options[0])
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: Action) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, Floats, Flags, list[Info]]:
        observations, rewards, terminated, truncated, info = self.env.step(self._actions)
        ended = terminated | truncated
        infos: list[Info] = [{} for _ in range(self.num_envs)]
        for index in np.flatnonzero(ended):
            outcome = info["outcome"][index]
            infos[index] = {"outcome": outcome, "is_success": outcome == "goal",
                            "terminal_observation": info["final_obs"][index], "TimeLimit.truncated": truncated[index]}
        return observations, rewards, ended, infos

    def get_images(self) -> Sequence[Picture | None]:
        return self.env.render() or [None] * self.num_envs

    def close(self) -> None:
        self.env.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise NotImplementedError("the environments are not Python objects; give options when you make them")

    def env_method(self, method_name: str, *arguments: Any, **keywords: Any) -> list[Any]:
        raise NotImplementedError("the environments are not Python objects; call the methods of `env`")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
