"""A key that would have no effect is refused, or given its plain meaning."""
import csv

from support import ROOT, ProgramTest, overrides

DEM = "ncols 20\nnrows 20\nxllcorner 1000\nyllcorner 1000\ncellsize 2\n" + "7.5 " * 400
BRIEF = overrides(duration_s=0.05)


class IdleKeys(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("dem.asc", DEM)

    def end_of(self, *args):
        summary = self.hadley("run", *args, *BRIEF)
        self.assertEqual(summary["warnings"], [])
        return summary["state_hash"]

    def test_a_path_means_that_dem(self):
        self.write("plain.toml", "")
        self.write("named.toml", 'terrain.path = "dem.asc"')
        on_dem = self.end_of("plain.toml", "--dem", "dem.asc")
        self.assertNotEqual(self.end_of("plain.toml"), on_dem)
        self.assertEqual(self.end_of("named.toml"), on_dem)
        self.assertEqual(self.end_of("mare", "--set", "terrain.path=dem.asc"), on_dem)

    def test_a_slope_means_a_plane_and_a_script_a_scripted_driver(self):
        keys = "terrain.slope_deg = 10\ndriver.script = [[0, -1, 1]]\n"
        self.write("short.toml", keys)
        self.write("long.toml", keys + 'terrain.source = "plane"\ndriver.kind = "script"')
        self.assertEqual(self.end_of("short.toml"), self.end_of("long.toml"))

    def test_a_goal_replaces_the_files_route(self):
        ground = 'terrain = { source = "plane", detail = false, rock_scale = 0 }\n'
        self.write("route.toml", ground + "driver.waypoints_m = [[20, 20]]")
        summary = self.hadley("run", "route.toml", *overrides(driver__goal_m=[0.5, 0], duration_s=3))
        self.assertEqual(summary["outcome"], "goal")

    def test_a_route_replaces_a_built_in_script_unless_the_driver_is_named(self):
        self.write("route.csv", "x_m,y_m\n5,5\n0,12\n")
        for route in {"driver__route": "route.csv"}, {"driver__waypoints_m": [[5, 5], [0, 12]]}:
            self.assertEqual(self.hadley("run", "flat", *overrides(**route))["outcome"], "goal")
            scripted = overrides(**route, driver__kind="script", duration_s=30)
            self.assertEqual(self.hadley("run", "flat", *scripted)["outcome"], "time")

    def test_an_override_that_would_have_no_effect_is_refused(self):
        self.write("base.xml", '<terrain format="1"><base source="plane" size_m="50"/></terrain>')
        for args, key, cure in [
            (["mare"], "terrain.slope_deg=10", 'terrain.source = "plane"'),
            (["flat", "--dem", "dem.asc"], "terrain.slope_deg=10", "terrain.source"),
            (["flat", "--dem", "dem.asc"], "terrain.size_m=20", "terrain.window_m"),
            (["flat", "--set", "terrain.source=plane"], "terrain.path=dem.asc", '"dem"'),
            (["flat"], "terrain.window_m=20", '"dem"'),
            (["flat"], "terrain.cell_m=2", '"dem"'),
            (["flat", "--set", "terrain.features=base.xml"], "terrain.rock_scale=3", "<base>"),
            (["mare"], "track.lanes=2", "level plane"),
            (["lesson"], "driver.script=[[0,1,0]]", "driver.kind"),
            (["lesson"], "others.0.driver.goal_m=[1,1]", "others.0.driver.waypoints_m"),
            (["lesson"], "events.0.within_m=5", "near_m"),
            (["mare", "--set", "driver.waypoints_m=[[9,9]]"], "driver.goal_m=[1,1]", "keep one"),
            (["flat"], "driver.speed_m_s=1", "[[0, 1, 0]]"),
            (["flat"], "driver.planner=arcs", "autopilot"),
            (["flat"], "driver.step_s=0.1", "external"),
            (["flat"], "rover.auto_inchworm=true", "free axles"),
            (["flat", "--set", "rover.model=car"], "rover.levelling=true", "cannot level"),
            (["flat"], "world.delay_s=1.3", "hadley drive"),
            (["flat"], "handle.law=paper", "hadley drive"),
            (["flat"], "stereo.width=64", "stereo.enabled"),
            (["flat"], "lidar.noise_m=0.1", "lidar.enabled"),
            (["flat", "--set", "imu.enabled=false"], "imu.gyro_noise=0.1", "imu.enabled"),
            (["flat"], "motion.predictive.caution=2", "washout"),
            (["flat", "--realtime"], "motion.washout.tilt_rad_s=2", "predictive"),
            (["flat", "--set", "motion.algorithm=off"], "motion.gain=2", "off"),
        ]:
            with self.subTest(key):
                self.assert_refused(["run", *args, *BRIEF, "--set", key], key.split("=")[0] + " has no effect", cure)

    def test_so_is_one_of_another_command(self):
        self.write("trace.csv", "time_s,ax,ay,az,wx,wy,wz\n0,0,0,9.8,0,0,0\n0.1,1,0,9.8,0,0,0\n")
        stored = ROOT / "tests/formats/0.1.0"
        for args in [
            ["cue", "trace.csv", "--set", "motion.washout.tilt_rad_s=2"],
            ["cue", "trace.csv", "--algorithm", "washout", "--preview-s", 1],
            ["capture", "--set", "stand_in.lag_ms=9"],
            ["capture", "--loopback", "--set", "loop.delay_ms=9"],
            ["capture", *overrides(arm__floating="false", arm__station_mass_kg=1000)],
            ["report", stored / "capture.mcap", "--out", "a.html", "--set", "pass.goal=true"],
            ["replay", stored / "caravan.mcap", "--dem", "dem.asc"],
            ["terrain", "export", "flat", "--out", "a.xml", "--cell-m", 1],
        ]:
            with self.subTest(args):
                self.assert_refused(args, "has no effect")

    def test_what_asks_for_nothing_or_was_the_files_is_let_be(self):
        self.end_of("bumps", *overrides(driver__kind="human", rover__model="car", rover__levelling="false",
                                        world__delay_s=0))
        self.end_of("lane-change", "--dem", "dem.asc", *overrides(terrain__slope_deg=0))

    def test_a_files_own_choice_stands_with_a_warning(self):
        self.write("both.toml", 'terrain = { source = "plane", path = "dem.asc" }\ndriver.kind = "human"')
        summary = self.hadley("run", "both.toml", *BRIEF)
        self.assertLess(summary["final"]["z_m"], 2)
        self.assertIn("terrain.path has no effect", summary["warnings"][0])

    def test_a_study_is_refused_if_a_key_has_no_effect_in_any_run(self):
        for scenario, key, levels in [("mare", "terrain.slope_deg", [0, 10, 20]), ("flat", "driver.speed_m_s", [2, 1]),
                                      ("lane-change", "soil.friction_deg", [30, 40]),
                                      ("flat", "world.delay_s", [0, 1])]:
            self.write("study.toml", f'scenario = "{scenario}"\n[set]\nduration_s = 3\n[vary]\n"{key}" = {levels}')
            self.assert_refused(["sweep", "study.toml", "--out", "out"], f"line 5: {key} has no effect")
        self.write("people.toml", "[conditions.level]\n[conditions.steep]\nset.terrain.slope_deg = 10")
        self.assert_refused(["experiment", "people.toml", "--out", "out"], "line 3: terrain.slope_deg has no effect")
        self.assertFalse((self.folder / "out").exists())

    def test_a_key_that_is_idle_in_some_runs_is_named_in_their_rows(self):
        self.write("study.toml", 'scenario = "flat"\n[set]\nduration_s = 0.05\nterrain.slope_deg = 10\n'
                                 '[vary]\nterrain.source = ["fractal", "plane"]')
        result = self.hadley("sweep", "study.toml", "--out", "out", "--jobs", 1)
        with open(self.folder / "out/results.csv", newline="") as file:
            fractal, plane = csv.DictReader(file)
        self.assertIn("terrain.slope_deg has no effect", fractal["warnings"])
        self.assertEqual((plane["warnings"], result["failed"]), ("", 0))
        self.assertIn("springs and dampers", plane["assumed"])
        self.assertIn("terrain.slope_deg has no effect", result["warnings"][0])
        self.assertIn("terrain.slope_deg has no effect", (self.folder / "out/report.html").read_text())

    def test_a_sweep_says_when_nothing_that_it_varies_has_mattered(self):
        self.write("study.toml", 'scenario = "flat"\nset.duration_s = 0.05\nvary.rover.headlights = [false]\n'
                                 'vary.imu.gyro_noise = [0, 0.1]')
        self.assertIn("same result", self.hadley("sweep", "study.toml", "--out", "out", "--jobs", 1)["warnings"][0])
