"""The package, as a script uses it."""
import importlib.util
import math
import subprocess
import sys
import threading
import unittest

import hadley
import numpy as np
from support import ROOT, ProgramTest, overrides


class Simulation(ProgramTest):
    def test_stepping_gives_the_bits_of_run(self):
        simulation = hadley.Simulation("mare", {"duration_s": 6, "terrain": {"rock_scale": np.float32(2)}})
        while simulation.step(0.02):
            pass
        summary = self.hadley("run", "mare", *overrides(duration_s=6, terrain__rock_scale=2))
        self.assertEqual((simulation.outcome, simulation.time_s), ("time", 6))
        self.assertEqual(simulation.state_hash, summary["state_hash"])
        self.assertEqual(simulation.finish()["motion"], summary["motion"])

    def test_parked_days_give_the_same_bits_in_one_step_or_many(self):
        def parked(steps):
            simulation = hadley.Simulation("flat", {"rover.model": "viper", "driver.kind": "human", "duration_s": 1e7})
            simulation.drive(0)
            for _ in range(steps):
                simulation.step(20 * 86400 / steps)
            return simulation
        one, many = parked(1), parked(384)
        self.assertEqual((one.time_s, one.state_hash), (20 * 86400, many.state_hash))
        self.assertGreater(one.state().heating_wh, 1000)
        self.assertEqual(one.state().solar_wh, many.state().solar_wh)

    def test_a_mission_is_that_of_the_program(self):
        keys = {"driver.goal_m": [20, 5], "mission.draws": 2, "mission.reach_m": 10}
        self.assertEqual(hadley.mission("mare", keys, out=self.folder / "plan"),
                         self.hadley("mission", "mare", *overrides(**keys)))
        self.assertTrue((self.folder / "plan/leg-1.toml").exists())
        self.assertRaisesRegex(hadley.InputError, "needs stations", hadley.mission, "mare")

    def test_steps_that_are_no_whole_ticks_add_up(self):
        simulation = hadley.Simulation("flat")
        for count in range(1, 601):
            simulation.step(1 / 60)
            self.assertAlmostEqual(simulation.time_s, count / 60, delta=0.0005)
        self.assertEqual(simulation.time_s, 10)
        simulation.step(0.0014)
        copy = simulation.copy()
        for one in simulation, copy:
            one.step(0.0014)
            self.assertAlmostEqual(one.time_s, 10.003)

    def test_a_key_that_would_have_no_effect_is_refused(self):
        with self.assertRaisesRegex(hadley.InputError, "terrain.slope_deg has no effect"):
            hadley.Simulation("mare", {"terrain.slope_deg": 10})

    def test_one_folder_of_packages_needs_no_list(self):
        self.hadley("rover", "export", "rocker", "--out", "rocker.urdf")
        visual = '<visual><geometry><mesh filename="package://bot/absent.stl"/></geometry></visual></link>'
        model = self.write("bot.urdf", (self.folder / "rocker.urdf").read_text().replace("</link>", visual, 1))
        (self.folder / "packages/bot").mkdir(parents=True)
        for paths in (str(self.folder / "packages"), [self.folder / "packages"]):
            summary = hadley.run("flat", {"rover.model": model, "duration_s": 0.1}, package_paths=paths)
            self.assertIn("packages/bot/absent.stl", " ".join(summary["warnings"]))

    def test_a_command_holds_and_a_snapshot_holds_it(self):
        simulation = hadley.Simulation("bumps", {"events": [{"time_s": 3, "do": "fail_motor", "wheel": "all"}]})
        simulation.drive(1, 0.5)
        simulation.step(2.013)
        moment, copy = simulation.snapshot(), simulation.copy()
        self.assertEqual(simulation.state().mode, "human")
        self.assertGreater(simulation.state().velocity_m_s[0], 0.5)
        simulation.step(2)
        later = simulation.state_hash
        simulation.drive(-1)
        simulation.step(1)
        simulation.restore(moment)
        for again in (simulation, copy):
            for _ in range(20):
                again.step(0.1)
            self.assertEqual(again.state_hash, later)

    def test_an_emergency_stop_lets_go_of_what_was_held_before_and_during_it(self):
        for step_between in (0, 0.1):
            simulation = hadley.Simulation("flat", {"driver.kind": "external"})
            simulation.drive(1, 0)
            simulation.step(1)
            for name in ("emergency_stop", "power_off", "power_on", "start_rover"):
                simulation.drive(1, 0)
                simulation.command(name)
                if step_between:
                    simulation.step(step_between)
            simulation.step(3)
            self.assertLess(np.linalg.norm(simulation.state().velocity_m_s), 0.01)
            simulation.drive(1, 0)
            simulation.step(2)
            self.assertGreater(simulation.state().velocity_m_s[0], 0.5)

    def test_sensors_agree_with_a_known_slope(self):
        simulation = hadley.Simulation("flat", {"terrain.slope_deg": 10, "driver.kind": "external", "lidar.noise_m": 0,
                                                "rover.heading_deg": 90, "stereo.width": 32, "stereo.height": 24})
        simulation.step(0.5)
        rise = math.tan(math.radians(10))
        np.testing.assert_allclose(simulation.heights(-2, 0, 2, 3, 2), [[-2 * rise, 0, 2 * rise]] * 2, atol=1e-6)
        np.testing.assert_allclose(simulation.relief([[5, 0], [0, 5]]), [0, -5 * rise], atol=0.03)
        points_m = simulation.scan(world=True)
        ground_m = points_m[np.hypot(points_m[:, 0], points_m[:, 1]) > 4]
        ground_m = ground_m[np.hypot(ground_m[:, 0], ground_m[:, 1]) < 30]
        self.assertGreater(len(ground_m), 5000)
        np.testing.assert_allclose(ground_m[:, 2], rise * ground_m[:, 0], atol=0.01)
        np.testing.assert_allclose(np.linalg.norm(simulation.scan(), axis=1),
                                   np.linalg.norm(points_m - simulation.state().position_m, axis=1), atol=1e-6)
        self.assertAlmostEqual(np.linalg.norm(simulation.imu().specific_force_m_s2), 1.62, delta=0.03)
        self.assertLess(np.linalg.norm(simulation.odometry().place_m), 0.02)
        pair = simulation.stereo()
        self.assertEqual((pair.left.shape, pair.left.dtype, pair.depth_m.dtype), ((24, 32), np.uint8, np.float32))
        np.testing.assert_array_equal(pair.depth_m > 0, pair.labels > 0)

    def test_a_pairs_depth_lies_on_the_ground_by_its_pose(self):
        pair = hadley.Simulation("flat", {"stereo.width": 33, "stereo.height": 25, "terrain.rock_scale": 0}).stereo()
        x, y, z, w = pair.orientation
        up_in_camera = np.array([2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)])
        corner_m = pair.depth_m[24, 32] * np.array([16 / pair.focal_px, 12 / pair.focal_px, 1])
        self.assertAlmostEqual(pair.position_m[2] + up_in_camera @ corner_m, 0, delta=0.005)

    def test_a_further_camera_gives_colour_and_its_pose(self):
        down = {"name": "down", "colour": True, "width": 33, "height": 17, "roll_pitch_yaw_deg": [0, 90, 0],
                "position_m": [5, 0, 2]}
        simulation = hadley.Simulation("flat", {"cameras": [down]})
        picture = simulation.camera("down")
        self.assertEqual((picture.image.shape, picture.labels.shape), ((17, 33, 3), (17, 33)))
        self.assertGreater(picture.image[..., 0].mean(), picture.image[..., 2].mean())
        self.assertAlmostEqual(picture.depth_m[8, 16], picture.position_m[2], delta=0.002)
        with self.assertRaisesRegex(hadley.InputError, "none named up; they are: down"):
            simulation.camera("up")

    def test_other_threads_run_during_a_step(self):
        simulation = hadley.Simulation("flat")
        stepping, turns = threading.Event(), []

        def step():
            stepping.set()
            simulation.step(4)
            turns.append("stepped")

        # With the GIL never taken from it, only its release lets this thread go first.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(100)
        thread = threading.Thread(target=step)
        thread.start()
        stepping.wait()
        turns.append("meanwhile")
        thread.join()
        self.assertEqual(turns, ["meanwhile", "stepped"])

    def test_a_recording_replays(self):
        with hadley.Simulation("flat", record=self.folder / "run.mcap") as simulation:
            simulation.cmd_vel(1, 0.1)
            simulation.step(1.234)
            self.assertRaisesRegex(hadley.InputError, "back in time", simulation.restore, simulation.snapshot())
        replayed = self.hadley("replay", "run.mcap")
        self.assertEqual((replayed["state_hash"], replayed["matches"]), (simulation.state_hash, True))
        self.assertRaisesRegex(hadley.InputError, "finished", simulation.step)

    def test_a_driver_who_turns_for_home_has_not_reached_the_goal(self):
        lesson = {"driver.kind": "human", "driver.goal_m": [25, 0], "pass.goal": True}
        with hadley.Simulation("flat", lesson, record=self.folder / "run.mcap") as simulation:
            simulation.drive(1)
            simulation.step(1)
            simulation.command("return_to_base")
            simulation.step(5)
            self.assertEqual(simulation.outcome, "home")
        self.assertFalse(self.hadley("report", "run.mcap", "--out", "run.html")["passed"])

    def test_bad_input_is_a_value_error_with_its_cause(self):
        simulation = hadley.Simulation("flat")
        for cause, call in [("slope_deg", lambda: hadley.Simulation("flat", {"terrain.slop_deg": 1})),
                            ("None", lambda: hadley.Simulation("flat", {"seed": None})),
                            ("steer", lambda: simulation.drive(1, 2)),
                            ("speed_m_s", lambda: simulation.drive(math.nan)),
                            ("0.001", lambda: simulation.step(0)),
                            ("no wheel 4", lambda: simulation.command("lock_wheel", wheel=4)),
                            ("vehicle 1", lambda: simulation.state(1)),
                            ("rover", lambda: simulation.state("ghost")),
                            ("8 m", lambda: simulation.relief([[9, 0]])),
                            ("another scenario", lambda: simulation.restore(hadley.Simulation("flat").snapshot()))]:
            with self.subTest(cause):
                self.assertRaisesRegex(hadley.InputError, cause, call)


def run_example(name):
    return subprocess.run([sys.executable, ROOT / "examples/python" / name], capture_output=True, text=True,
                          check=True).stdout


class Examples(unittest.TestCase):
    def test_steer(self):
        self.assertRegex(run_example("steer.py"), r"^goal after .* sees \d{4,} points")

    def test_what_if(self):
        whole, failed, locked = (float(line.split()[1]) for line in run_example("what_if.py").splitlines())
        self.assertGreater(whole, failed)
        self.assertGreater(failed, locked)


@unittest.skipUnless(importlib.util.find_spec("gymnasium"), "needs gymnasium")
class Gymnasium(unittest.TestCase):
    def test_the_environment_passes_its_checker(self):
        import gymnasium
        import hadley.gym  # noqa: F401
        from gymnasium.utils.env_checker import check_env
        check_env(gymnasium.make("hadley/Traverse-v0").unwrapped)

    def test_a_batch_is_its_environments_one_by_one(self):
        import hadley.gym
        batch, single = hadley.gym.TraverseVectorEnv(3, episode_s=0.5), hadley.gym.TraverseEnv(episode_s=0.5)
        np.testing.assert_array_equal(batch.reset(seed=4)[0][2], single.reset(seed=6)[0])
        for actions in np.random.default_rng(1).uniform(-1, 1, (5, 3, 2)):
            together, alone = batch.step(actions), single.step(actions[2])
            for part in range(4):
                np.testing.assert_array_equal(together[part][2], alone[part])
        self.assertTrue(together[3].all())
        np.testing.assert_array_equal(batch.step(actions)[0][2], single.reset()[0])

    def test_policy_example(self):
        self.assertRegex(run_example("policy.py"), r"^[4-9] goals")
