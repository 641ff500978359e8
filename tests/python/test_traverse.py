"""hadley/Traverse-v1."""
import importlib.util
import math
import unittest

import hadley
import numpy as np
from support import ProgramTest

if importlib.util.find_spec("gymnasium"):
    import gymnasium
    import hadley.gym
    from gymnasium.utils.env_checker import check_env

SMALL = {"pool_m": 64}
EAST = {"start_m": [0, 0], "goal_m": [20, 0], "heading_deg": 0}
GRID_M = 1.5 * np.array([(row, column - 3) for row in range(7) for column in range(7)])


def make(**options):
    return gymnasium.make("hadley/Traverse-v1", **{**SMALL, **options}).unwrapped


def make_vec(count, **options):
    return gymnasium.make_vec("hadley/Traverse-v1", count, **{**SMALL, **options})


def blind(observations):
    return np.stack([np.ones(len(observations)), 2 * observations[:, 12]], axis=1)


def seeing(observations):
    """Takes the direction with the least hazard along it, for the least turn from the goal."""
    angles = np.radians(np.arange(-60, 61, 10))
    ahead, left = GRID_M[:, :1], GRID_M[:, 1:]
    along, aside = ahead * np.cos(angles) + left * np.sin(angles), ahead * np.sin(angles) - left * np.cos(angles)
    in_the_way = np.clip(1.5 - np.abs(aside) / 1.5, 0, 1) * (along > 0) / (1 + along / 5)
    before_goal = np.hypot(*GRID_M.T) < np.hypot(observations[:, :1], observations[:, 1:2]) + 1
    costs = (2 * (observations[:, 62:]**2 * before_goal) @ in_the_way + 0.6 * np.abs(angles - observations[:, 12:13])
             + 0.15 * np.abs(angles))
    return np.stack([np.full(len(observations), 0.7), 3 * angles[costs.argmin(axis=1)]], axis=1)


def run_episode(env, action, options=EAST):
    env.reset(seed=0, options=options)
    total = 0
    while True:
        _, reward, terminated, truncated, info = env.step(action)
        total += reward
        if terminated or truncated:
            return info["outcome"], terminated, total


@unittest.skipUnless(importlib.util.find_spec("gymnasium"), "needs gymnasium")
class Traverse(ProgramTest):
    def with_rock(self, x_m, y_m, height_m=0.8, overrides=None, **options):
        path = self.folder / "rock.xml"
        path.write_text(f'<terrain format="1"><rocks><rock x_m="{x_m}" y_m="{y_m}" diameter_m="1.2" width_m="1.2" '
                        f'height_m="{height_m}" shape="round"/></rocks></terrain>')
        return make(scenario="flat", overrides={"terrain.features": path, **(overrides or {})}, **options)

    def test_it_passes_the_checker(self):
        for options in {}, {"action": "wheels", "observation": "lidar"}, {"observation": "none"}:
            check_env(make(**options), skip_render_check=bool(options))
        for observation in "camera", "depth":
            check_env(make(scenario="flat", observation=observation, camera_width=20), skip_render_check=True)

    def test_pictures_show_a_rock_where_it_is(self):
        size = {"camera_width": 80, "camera_height": 48}
        sun = {"world.sun_azimuth_elevation_deg": [0, 15]}
        (depth, _), (grey, _) = (self.with_rock(8, 2, overrides=sun, observation=name, **size).reset(options=EAST)
                                 for name in ("depth", "camera"))
        depths_m, greys = depth["depth"][..., 0], grey["camera"][..., 0]
        self.assertEqual((depths_m.shape, greys.dtype, grey["motion"].shape), ((48, 80), np.uint8, (13,)))
        np.testing.assert_array_equal(depths_m[0], 50)
        rows, columns = np.nonzero(depths_m < 0.9 * depths_m[:, -1:])
        np.testing.assert_allclose(np.median(depths_m[rows, columns]), 6, atol=0.5)
        np.testing.assert_allclose(columns.mean(), 39.5 - 40 * 1.85 / 6.4, atol=2)
        self.assertLess(greys[0].mean(), 20)
        right_of_it = greys[rows.min():rows.max() + 3, 33:37]
        self.assertLess(right_of_it.min(), 0.5 * np.median(greys[-10:]), "its shadow falls there")

    def test_a_vector_gives_the_pictures_of_single_environments(self):
        options = {"observation": "camera", "camera_width": 24, "camera_height": 16, "episode_s": 0.1}
        envs, single = make_vec(2, autoreset_mode="SameStep", threads=2, **options), make(**options)
        first, _ = envs.reset(seed=4)
        following, _, _, _, info = envs.step(np.ones((2, 2)))
        self.assertTrue(first in envs.observation_space and info["final_obs"][1] in envs.single_observation_space)
        alone = single.reset(seed=5)[0], single.step([1, 1])[0], single.reset()[0]
        np.testing.assert_array_equal([first["camera"][1], info["final_obs"][1]["camera"], following["camera"][1]],
                                      [each["camera"] for each in alone])

    def test_the_default_needs_the_terrain(self):
        envs = make_vec(60, pool_m=256, step_s=0.2)
        shares = []
        for policy in blind, seeing:
            observations, info = envs.reset(seed=0)
            first = info["outcome"]
            while (first == "running").any():
                observations, _, _, _, info = envs.step(policy(observations))
                first = np.where(first == "running", info["outcome"], first)
            shares.append(np.mean(first == "goal"))
        self.assertLess(shares[0], 0.6)
        self.assertGreater(shares[1], 0.8)

    def test_a_vector_gives_the_bits_of_single_environments_on_any_number_of_threads(self):
        actions = np.random.default_rng(1).uniform(-0.5, 1, (17, 5, 2))
        single, alone = make(episode_s=0.5), []
        for index in range(5):
            steps, ended = [(single.reset(seed=7 + index)[0], 0)], False
            for action in actions[:, index]:
                observation, reward, _, ended, _ = (single.reset()[0], 0, 0, 0, 0) if ended else single.step(action)
                steps.append((observation, reward))
            alone.append([np.append(*step) for step in steps])
        for threads in 1, 3:
            envs = make_vec(5, episode_s=0.5, threads=threads)
            steps = [(envs.reset(seed=7)[0], np.zeros(5)), *(envs.step(rows)[:2] for rows in actions)]
            np.testing.assert_array_equal(np.swapaxes([np.column_stack(step) for step in steps], 0, 1), alone)

    def test_each_reset_draws_a_stretch_a_rover_and_a_soil(self):
        envs = make_vec(48)
        observations, _ = envs.reset(seed=1)
        stretches = [envs.stretch(index) for index in range(48)]
        self.assertEqual(len({(stretch.rover, stretch.soil) for stretch in stretches}), 6)
        self.assertEqual(len({tuple(stretch.start_m) for stretch in stretches}), 48)
        np.testing.assert_allclose(np.hypot(observations[:, 0], observations[:, 1]), 30, atol=0.3)
        np.testing.assert_allclose(observations[:, 12], 0, atol=math.radians(47))
        np.testing.assert_allclose(observations[:, 2:5], 0, atol=0.06)
        self.assertFalse(envs.state().airborne.any())
        np.testing.assert_allclose(envs.reset(options=stretches[5]._asdict())[0][0], observations[5], atol=1e-4)

    def test_the_soil_that_is_drawn_is_the_one_driven_on(self):
        env = make(scenario="flat", soils=["lunar-firm", "lunar-loose"])
        sunk_m = [env.reset(options={"soil": soil})[0][11] for soil in ("lunar-loose", "lunar-firm", "lunar-loose")]
        self.assertGreater(sunk_m[0], 1.2 * sunk_m[1])
        self.assertAlmostEqual(sunk_m[0], sunk_m[2], delta=1e-4)

    def test_a_partial_reset_leaves_the_others_alone(self):
        envs = make_vec(3, autoreset_mode="Disabled", episode_s=0.2)
        self.assertRaisesRegex(hadley.InputError, "reset it first", envs.step, np.zeros((3, 2)))
        envs.reset(seed=1)
        before = envs.step(np.ones((3, 2)))[0]
        after, _ = envs.reset(options={"reset_mask": np.array([False, True, False])})
        self.assertEqual((before == after).all(axis=1).tolist(), [True, False, True])
        self.assertEqual(envs.step(np.ones((3, 2)))[3].tolist(), [True, False, True])
        self.assertRaisesRegex(hadley.InputError, "environment 0 has ended", envs.step, np.ones((3, 2)))

    def test_a_reset_in_the_same_step_keeps_the_final_observation(self):
        same, following = (make_vec(2, autoreset_mode=mode, episode_s=0.1) for mode in ("SameStep", "NextStep"))
        for envs in same, following:
            envs.reset(seed=3)
        observations, _, _, truncated, info = same.step(np.ones((2, 2)))
        self.assertTrue(truncated.all())
        np.testing.assert_array_equal(np.stack(info["final_obs"]), following.step(np.ones((2, 2)))[0])
        np.testing.assert_array_equal(observations, following.step(np.ones((2, 2)))[0])

    def test_episodes_end_at_the_goal_a_hazard_or_the_time(self):
        outcome, terminated, total = run_episode(self.with_rock(10, 3), [1, 0])
        self.assertEqual((outcome, terminated), ("goal", True))
        self.assertAlmostEqual(total, 18 + 10, delta=0.25)
        env = self.with_rock(10, 0, step_s=5)
        outcome, terminated, total = run_episode(env, [1, 0])
        self.assertEqual((outcome, terminated), ("collision", True))
        self.assertAlmostEqual(total, (10 - 0.6 - 1.56) - 10, delta=0.25)
        self.assertEqual(run_episode(self.with_rock(10, 0, height_m=0.1), [1, 0])[0], "goal")
        self.assertEqual(run_episode(self.with_rock(5, 0, end_on_collision=False), [0.3, 0])[0], "stuck")
        self.assertEqual(run_episode(make(episode_s=1), [0, 0], None)[:2], ("time", False))

    def test_the_reward_is_the_users_own(self):
        weighted = make(scenario="flat", episode_s=3, reward={"progress_m": 0, "energy_wh": -2, "time_s": 1})
        total = run_episode(weighted, [1, 0])[2]
        self.assertAlmostEqual(total, 3 - 2 * weighted.state().energy_wh[0])
        called = make(scenario="flat", episode_s=3, reward=lambda terms: terms["time_s"] - 2 * terms["energy_wh"])
        self.assertAlmostEqual(run_episode(called, [1, 0])[2], total)

    def test_each_wheel_takes_its_own_speed(self):
        env = make(scenario="flat", action="wheels", episode_s=4)
        wheels = hadley.Simulation("flat").vehicles[0]
        shares = [0.1, 0.2, 0.3, 0.4]
        run_episode(env, [*shares, 0])
        spins_rad_s = env.state().joint_velocity[0][[i for i, name in enumerate(wheels.joints) if "wheel" in name]]
        np.testing.assert_allclose(0.41 * np.abs(spins_rad_s), 2 * np.array(shares), rtol=0.1)

    def test_relief_shows_a_slope_and_a_hazard(self):
        observation, _ = make(scenario="flat", overrides={"terrain.slope_deg": 5}).reset(options={**EAST,
                                                                                                  "heading_deg": 90})
        np.testing.assert_allclose(observation[13:62], -GRID_M[:, 1] * math.tan(math.radians(5)), atol=0.01)
        np.testing.assert_allclose(observation[[0, 1, 12]], [0, -20, -math.pi / 2], atol=0.1)
        observation, _ = self.with_rock(6, 1.5).reset(options=EAST)
        gaps_m = np.hypot(*(GRID_M - [6, 1.5]).T) - 0.6
        np.testing.assert_allclose(observation[62:], np.clip(1 - gaps_m / 1.5, 0, 1), atol=0.02)

    def test_the_lidar_meets_the_ground_and_a_rock(self):
        env = self.with_rock(0, 6, observation="lidar")
        level_m, dipped_m = env.reset(options=EAST)[0][13:].reshape(2, 31)
        np.testing.assert_array_equal(level_m[:29], 10)
        self.assertAlmostEqual(level_m[30], 6 - 0.5, delta=0.15)
        eye_m = 1.35 + env.state().position_m[0, 2]
        np.testing.assert_allclose(dipped_m, math.hypot(5, 1.35 + 0.41) * eye_m / (1.35 + 0.41), atol=0.1)

    def test_a_picture_shows_the_rover_the_goal_and_hazards_in_their_places(self):
        env = self.with_rock(10, 6, render_mode="rgb_array")
        env.reset(options=EAST)
        picture = env.render().astype(int)
        for channel, place_m in enumerate([(10, 6), (20, 0), (-0.3, 0)]):
            rows, columns = np.nonzero(picture[..., channel] > picture.mean(axis=2) + 50)
            found_m = (10 + (columns.mean() - 191.5) / 8, (191.5 - rows.mean()) / 8)
            np.testing.assert_allclose(found_m, place_m, atol=0.2)

    def test_bad_input_names_its_cause(self):
        env = make()
        env.reset()
        for cause, call in [("episode_s", lambda: make(episode=5)),
                            ("progress_m", lambda: make(reward={"progress": 1})),
                            ("lidar", lambda: make(observation="radar")),
                            ("no effect", lambda: make(camera_width=32)),
                            ("camera_width", lambda: make(observation="depth", overrides={"stereo.width": 32})),
                            ("render_mode", lambda: make_vec(1, render_mode="ansi")),
                            ("autoreset_mode", lambda: make_vec(1, autoreset_mode="never")),
                            ("num_envs", lambda: make_vec(0)),
                            ("multiple of world.step_s", lambda: make(step_s=0.015)),
                            ("does not fit", lambda: make(goal_distance_m=100)),
                            ("ghost", lambda: make(rovers=["ghost"])),
                            ("not both", lambda: make(rovers=["lrv"], overrides={"rover.model": "car"})),
                            ("options of reset", lambda: make(overrides={"rover.start_m": [1, 1]})),
                            ("one rover", lambda: make(scenario="caravan")),
                            ("motor in each wheel", lambda: make(rovers=["shrew"], action="wheels")),
                            ("number of wheels", lambda: make(rovers=["lrv", "rocker-bogie"], action="wheels")),
                            ("found no start", lambda: make(overrides={"terrain.boulders_per_ha": 2000}).reset(seed=1)),
                            ("goal_m", lambda: env.reset(options={"goal": [1, 1]})),
                            ("start_m", lambda: env.reset(options={"start_m": [1e6, 0]})),
                            ("no rover", lambda: env.reset(options={"rover": "car"})),
                            ("shape", lambda: env.step([1, 0, 0])),
                            ("NaN", lambda: env.step([math.nan, 0]))]:
            with self.subTest(cause):
                self.assertRaisesRegex(hadley.InputError, cause, call)

    @unittest.skipUnless(importlib.util.find_spec("stable_baselines3"), "needs stable-baselines3")
    def test_stable_baselines_gets_the_end_of_each_episode(self):
        from hadley.sb3 import TraverseVecEnv
        envs, single = TraverseVecEnv(2, episode_s=0.1, **SMALL), make(episode_s=0.1)
        envs.seed(4)
        np.testing.assert_array_equal(envs.reset()[1], single.reset(seed=5)[0])
        _, _, ended, infos = envs.step(np.ones((2, 2)))
        self.assertTrue(ended.all() and infos[1]["TimeLimit.truncated"])
        np.testing.assert_array_equal(infos[1]["terminal_observation"], single.step([1, 1])[0])
