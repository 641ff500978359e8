import json
import math
import os
import re
import signal
import socket
import subprocess
import time

from support import HADLEY, ROOT, ProgramTest, overrides


def distance(first, second=None):
    second = second or {"x_m": 0, "y_m": 0}
    return math.hypot(first["x_m"] - second["x_m"], first["y_m"] - second["y_m"])


class Traverse(ProgramTest):
    def assert_crosses(self, *args):
        summary = self.hadley("run", *args, "--out", "out")
        self.assertEqual(summary["outcome"], "goal")
        self.assertGreater(distance(summary["final"]), 100)
        self.assertGreater(summary["mean_sinkage_m"], 0.009)
        self.assertTrue(0.05 < summary["motion"]["max_leg_use"] < 1)
        self.assertEqual(json.loads((self.folder / "out/summary.json").read_text()), summary)
        self.assertIn("<svg", (self.folder / "out/report.html").read_text())
        replayed = self.hadley("replay", "out/run.mcap")
        self.assertEqual((replayed["matches"], replayed["state_hash"]), (True, summary["state_hash"]))
        return summary

    def test_apollo_15(self):
        self.assert_crosses("--dem", self.shared("data/dem/apollo15_dune_2m.tif"))

    def test_south_pole(self):
        summary = self.assert_crosses("--dem", self.shared("data/dem/south_pole.tif"))
        self.assertTrue(467 < summary["final"]["z_m"] < 594)

    def test_mare_twice_gives_one_hash_and_another_seed_another(self):
        first = self.assert_crosses()["state_hash"]
        self.assertEqual(self.hadley("run", "mare")["state_hash"], first)
        self.assertNotEqual(self.hadley("run", *overrides(seed=2))["state_hash"], first)

    def test_a_default_start_gives_way_to_a_boulder_or_a_pit(self):
        for feature in ('<rocks><rock x_m="0" y_m="0" diameter_m="1.5"/></rocks>',
                        '<craters><crater x_m="0" y_m="0" diameter_m="60"/></craters>'):
            with self.subTest(feature):
                features = self.write("site.xml", f'<terrain format="1">{feature}</terrain>')
                out = feature[1:6]
                summary = self.hadley("run", *overrides(terrain__features=features), "--out", out)
                self.assertEqual(summary["outcome"], "goal")
                self.assertGreater(summary["distance_m"], 100)
                self.assertTrue(self.hadley("replay", f"{out}/run.mcap")["matches"])
        insisted = self.hadley("run", *overrides(terrain__features=features, rover__start_m=[0, 0]))
        self.assertLess(distance(insisted["final"]), 30)

    def test_goals_behind_beside_and_far(self):
        for x, y in (-30, 5), (0, 3), (400, -150):
            with self.subTest(goal=(x, y)):
                summary = self.hadley("run", *overrides(driver__goal_m=[x, y]))
                self.assertEqual(summary["outcome"], "goal")
                self.assertLessEqual(distance(summary["final"], {"x_m": x, "y_m": y}), 1)


class Plane(ProgramTest):
    def flat(self, **values):
        return self.hadley("run", "flat", *overrides(**values))

    def test_slips_little_on_the_level(self):
        summary = self.flat()
        self.assertEqual((summary["outcome"], summary["sim_s"]), ("time", 30))
        self.assertLess(1 - summary["final"]["speed_m_s"] / 2, 0.06)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_climbs_18_degrees_and_not_28(self):
        self.assertGreater(self.flat(terrain__slope_deg=18)["final"]["x_m"], 15)
        steep = self.flat(terrain__slope_deg=28)
        self.assertEqual(steep["outcome"], "stuck")
        self.assertLess(steep["final"]["x_m"], 0.1)

    def test_halving_the_step_hardly_moves_the_end(self):
        bends = [[0, 2, 0], [10, 2, 0.3], [25, 1, -0.6], [40, -1, 0], [48, 2.5, 0.1]]
        for args in (["flat", *overrides(duration_s=60, driver__script=bends, terrain__slope_deg=5)],
                     ["bumps", *overrides(terrain__rock_scale=0)]):
            with self.subTest(args[0]):
                whole, halved = (self.hadley("run", *args, *overrides(world__substeps=n)) for n in (1, 2))
                self.assertNotEqual(whole["state_hash"], halved["state_hash"])
                self.assertLess(distance(whole["final"], halved["final"]), 0.01 * whole["distance_m"])

    def test_says_what_befell_the_rover(self):
        self.assertEqual(self.flat(terrain__size_m=40)["outcome"], "off_map")
        tripped = self.flat(terrain__slope_deg=50, rover__heading_deg=90, terrain__rock_scale=30,
                            driver__script=[[0, 0, 0]])
        self.assertEqual(tripped["outcome"], "rollover")
        walled = self.flat(terrain__slope_deg=24, driver__kind="Autopilot", driver__goal_m=[50, 0])
        self.assertEqual(walled["outcome"], "no_route")
        self.assertIn("slopes over", walled["reason"])
        self.assertLess(walled["distance_m"], 0.01)

    def test_a_slow_rover_is_not_stuck_but_one_with_no_charge_is(self):
        lrv = (ROOT / "assets/rovers/lrv.toml").read_text()
        slow = self.write("slow.toml", re.sub(r"top_speed_m_s = \S+", "top_speed_m_s = 0.03", lrv))
        self.assertEqual(self.flat(rover__model=slow, duration_s=15)["outcome"], "time")
        weak = self.write("weak.toml", re.sub(r"capacity_wh = \S+", "capacity_wh = 0.1", lrv))
        drained = self.flat(rover__model=weak)
        self.assertEqual((drained["outcome"], drained["reason"]), ("stuck", "the battery is empty"))

    def test_levelling_steadies_the_ride(self):
        on, off = (self.hadley("run", "bumps", *overrides(rover__levelling=flag)) for flag in ("true", "false"))
        self.assertLess(on["tilt_rms_deg"], 0.6 * off["tilt_rms_deg"])


class BadInput(ProgramTest):
    def test_each_gets_one_message(self):
        self.assert_refused(["run", "absent.toml"], "absent.toml", "no such file")
        self.assert_refused(["run", "marr"], "marr", "mare")
        self.assert_refused(["run", "--dem", "absent.tif"], "absent.tif", "no such file")
        self.assert_refused(["replay", "absent.mcap"], "absent.mcap")
        self.assert_refused(["run", self.write("a.toml", "[driver]\nspead_m_s = 1\n")], "line 2", "driver.speed_m_s")
        self.assert_refused(["run", *overrides(world__gravity_m_s2=-1)], "world.gravity_m_s2", "from 0.01 to 30")
        self.assert_refused(["run", "flat", *overrides(rover__start_m=[900, 0])], "rover.start_m", "off the map", "250")
        self.assert_refused(["run", "flat", *overrides(driver__script=[[2, 1, 0], [1, 1, 0]])], "back in time")
        self.assert_refused(["run", *overrides(rover__model="lvr")], "rover.model", "lrv")
        self.assert_refused(["run", "--bogus"], "--bogus")

    def test_rovers_may_stand_close_but_not_in_one_another(self):
        def beside(x, y):
            return ["run", "flat", *overrides(duration_s=0.1, others=f'[{{name="b", rover.start_m=[{x}, {y}]}}]')]
        self.assert_refused(beside(2.6, 0), "on top of rover")
        self.hadley(*beside(0, 2.2))

    def test_every_built_in_scenario_is_judged(self):
        for name in (entry["name"] for entry in self.hadley("list")["scenarios"]):
            with self.subTest(name):
                keys = overrides(duration_s=0.02, pass__goal="false", pass__max_speed_m_s=50)
                self.assertEqual(self.hadley("run", name, *keys, "--out", name)["warnings"], [])
                report = self.hadley("report", name, "--out", "report.html")
                self.assertEqual((report["passed"], report["warnings"]), (True, []))

    def test_a_moved_folder_still_replays(self):
        (self.folder / "old").mkdir()
        features = self.write("old/site.xml", '<terrain format="1"><rocks><rock x_m="9" y_m="0" diameter_m="1"/>'
                                              '</rocks></terrain>')
        self.hadley("run", "flat", *overrides(duration_s=1, terrain__features=features), "--out", "old/out")
        (self.folder / "old").rename(self.folder / "new")
        self.assertTrue(self.hadley("replay", "new/out/run.mcap")["matches"])

    def test_a_port_in_use_leaves_nothing_behind(self):
        with socket.create_server(("127.0.0.1", 0)) as taken:
            port = taken.getsockname()[1]
            self.assert_refused(["drive", "flat", "--no-browser", "--port", port], str(port), "--port")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_recording_is_never_overwritten(self):
        args = ["run", "flat", *overrides(duration_s=1), "--out", "out"]
        self.hadley(*args)
        before = {file.name: file.read_bytes() for file in (self.folder / "out").iterdir()}
        self.assert_refused(args, "run.mcap")
        self.assertEqual({file.name: file.read_bytes() for file in (self.folder / "out").iterdir()}, before)

    def test_a_run_s_folder_stands_for_its_recording(self):
        summary = self.hadley("run", "flat", *overrides(duration_s=0.2), "--out", "first")
        self.assertEqual(self.hadley("replay", "first")["state_hash"], summary["state_hash"])
        self.hadley("export", "first", "--out", "track.geojson")
        self.assertTrue((self.folder / "track.geojson").exists())
        self.assert_refused(["export", "first", "--out", "first/run.mcap"], "run.mcap")

    def test_a_misspelt_command_gets_the_nearest(self):
        self.assert_refused(["drve", "flat"], "drve is no command", "did you mean drive")

    def test_paths_in_a_file_start_from_that_file(self):
        (self.folder / "site").mkdir()
        self.write("site/hard.toml", "kphi = 8200000\n")
        scenario = self.write("site/a.toml", 'duration_s = 1\n[terrain]\nsource = "Plane"\nsoil = "hard.toml"\n')
        self.assertLess(self.hadley("run", scenario)["mean_sinkage_m"], 0.01)


class Drive(ProgramTest):
    def start(self, *args, **environment):
        environment = {k: v for k, v in os.environ.items() if "DISPLAY" not in k} | environment
        drive = subprocess.Popen([HADLEY, "drive", *args, "--port", "0", "--json"], cwd=self.folder, env=environment,
                                 stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.enterContext(drive)
        self.addCleanup(drive.kill)
        self.assertTrue(any("http://127.0.0.1:" in line for line in drive.stderr))
        return drive

    def wait_for(self, ready):
        deadline = time.monotonic() + 60
        while not ready():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.1)

    def test_ends_at_the_goal_with_no_cockpit(self):
        drive = self.start("flat", *overrides(driver__kind="autopilot", driver__goal_m=[2, 0]))
        summary = json.loads(drive.communicate(timeout=120)[0])
        self.assertEqual((drive.returncode, summary["outcome"]), (0, "goal"))
        self.assertGreater(summary["wall_s"], 0.99 * summary["sim_s"])
        (run,) = (self.folder / "runs").iterdir()
        self.assertEqual({file.name for file in run.iterdir()},
                         {"run.mcap", "metadata.yaml", "summary.json", "report.html"})

    def test_opens_a_browser_and_ctrl_c_leaves_a_recording(self):
        self.write("xdg-open", f'#!/bin/sh\necho "$1" > {self.folder}/opened\n').chmod(0o755)
        drive = self.start("--out", "out", DISPLAY=":99", PATH=str(self.folder))
        self.wait_for(lambda: (self.folder / "opened").exists())
        drive.send_signal(signal.SIGINT)
        summary = json.loads(drive.communicate(timeout=120)[0])
        self.assertEqual((drive.returncode, summary["outcome"]), (0, "stopped"))
        self.assertIn("http://127.0.0.1:", (self.folder / "opened").read_text())
        self.assertTrue(self.hadley("replay", "out/run.mcap")["matches"])

    def test_under_wsl_it_opens_the_browser_of_windows_with_none_of_its_own_files(self):
        self.write("explorer.exe", f'#!/bin/sh\ncd {self.folder}; /bin/ls -l /proc/$$/fd > files; echo "$1" > opened\n')
        (self.folder / "explorer.exe").chmod(0o755)
        drive = self.start("--out", "out", WSL_DISTRO_NAME="Ubuntu", PATH=str(self.folder))
        self.wait_for(lambda: (self.folder / "opened").exists())
        drive.send_signal(signal.SIGINT)
        drive.communicate(timeout=120)
        self.assertIn("http://127.0.0.1:", (self.folder / "opened").read_text())
        self.assertNotRegex((self.folder / "files").read_text(), "socket:|run.mcap")

    def test_a_killed_drive_still_reports_and_replays(self):
        drive = self.start("--out", "out")
        self.wait_for(lambda: (self.folder / "out/run.mcap").stat().st_size > 300_000)
        drive.kill()
        drive.wait()
        reported = self.hadley("report", "out/run.mcap", "--out", "cut.html")
        self.assertFalse(reported["complete"])
        self.assertGreater(reported["sim_s"], 0.5)
        self.assertTrue(self.hadley("replay", "out/run.mcap")["matches"])

    def test_a_rigs_fault_is_told_and_fails_the_command_after_the_drive(self):
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as deaf:
            deaf.bind(("127.0.0.1", 0))
            drive = self.start("flat", *overrides(motion__algorithm="washout"), "--out", "out", "--engage",
                               "--rig", "moog", "--device", f"moog:127.0.0.1:{deaf.getsockname()[1]}")
            self.assertTrue(any("does not answer" in line for line in drive.stderr))
            drive.send_signal(signal.SIGINT)
            printed, said = drive.communicate(timeout=120)
        summary = json.loads(printed)
        self.assertEqual((drive.returncode, summary["device"]["faults"]), (1, 1))
        self.assertIn("does not answer", summary["device"]["fault"])
        self.assertIn("the rig had 1 fault, and one still stands: it does not answer", said)
        self.assertEqual(json.loads((self.folder / "out/summary.json").read_text()), summary)


class Tools(ProgramTest):
    def test_list_names_the_built_ins(self):
        listed = self.hadley("list")
        self.assertLessEqual({"mare", "flat", "bumps"}, {entry["name"] for entry in listed["scenarios"]})
        self.assertTrue(all(entry["description"] for entries in listed.values() for entry in entries))

    def test_bench_sets_each_figure_beside_its_baselines(self):
        result = self.hadley("bench", "flat", "--rounds", 1, "--chrono-step-us", 40)
        (tick,), (ratio,) = result["ticks"], result["ratios"]
        self.assertAlmostEqual(ratio["mean_to_chrono"], tick["mean_us"] / 40)
        self.assertAlmostEqual(ratio["mean_to_mujoco"], tick["mean_us"] / tick["mujoco_step_us"])
        self.assertGreater(tick["cpu_ms_per_sim_s"], 0)
