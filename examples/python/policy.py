"""Runs a plain policy in four Gymnasium environments at once."""
import gymnasium
import numpy as np

import hadley.gym  # noqa: F401 (registers the environment)

envs = gymnasium.make_vec("hadley/Traverse-v0", num_envs=4, scenario="flat", goal_distance_m=15)
observations, _ = envs.reset(seed=1)
goals = 0
for _ in range(300):
    bearings_rad = np.arctan2(observations[:, 1], observations[:, 0])
    actions = np.stack([np.full(4, 0.8), np.clip(2 * bearings_rad, -1, 1)], axis=1)
    observations, rewards, terminated, truncated, info = envs.step(actions)
    goals += int(np.sum(info["outcome"] == "goal"))
envs.close()
print(f"{goals} goals reached")
