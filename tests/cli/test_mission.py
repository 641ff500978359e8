"""`hadley mission`, and the plan's own scenarios."""
import csv
import json
import math
import re
import tomllib

from support import ProgramTest, overrides

# At the equator, 7 h before sunrise. The work at the first station would take the battery below its reserve by then.
BEFORE_DAWN = """
world = { site_lat_lon_deg = [0, 0], time_utc = 2027-01-14T22:00:00Z }
terrain = { source = "plane", size_m = 160, detail = false }
rover = { model = "viper", start_m = [0, 0], battery_share = 0.5 }
driver = { waypoints_m = [[30, 0], [30, 20]], dwells_s = [[1, 36000]] }
mission = { draws = 2, days = 5 }
"""
HILL = '<terrain format="1"><relief><hill x_m="0" y_m="0" diameter_m="60" height_m="3.5"/></relief></terrain>'


class Mission(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("dawn.toml", BEFORE_DAWN)

    def plan(self, *args, **keys):
        return self.hadley("mission", "dawn.toml", *args, *overrides(**keys))

    def assert_energy_is_as_driven(self, result):
        self.assertAlmostEqual(result["energy_wh"] / result["driven"]["energy_wh"][1], 1, delta=0.1)

    def test_it_waits_for_the_sun_and_its_files_drive_as_planned(self):
        result = self.plan("--out", "plan")
        self.assertEqual((result["feasible"], result["reason"], result["success_share"]), (True, "", 1))
        self.assertGreater(result["waiting_h"], 1)
        self.assertGreaterEqual(result["min_battery_share"], 0.25)
        self.assertAlmostEqual(result["distance_m"], 50, delta=3)
        self.assert_energy_is_as_driven(result)
        self.assertLess(self.hadley("run", "dawn.toml", *overrides(world__step_s=0.01))["min_battery_share"], 0.2)

        whole = self.hadley("run", "plan/plan.toml", "--out", "whole")
        self.assertEqual(whole["outcome"], "goal")
        self.assertAlmostEqual(whole["sim_s"] / 3600, result["duration_h"], delta=0.02)
        self.assertAlmostEqual(whole["min_battery_share"], result["min_battery_share"], delta=0.01)
        self.assertAlmostEqual(whole["energy_by_use_wh"]["stations"], 1500, delta=0.1)
        self.assertAlmostEqual(sum(whole["energy_by_use_wh"].values()), whole["energy_wh"], delta=1e-6)
        self.assertTrue(self.hadley("replay", "whole/run.mcap")["matches"])
        self.assertIn("Energy by use", (self.folder / "whole/report.html").read_text())

        with open(self.folder / "plan/plan.csv") as table:
            last = [row for row in csv.DictReader(table) if row["what"].startswith("leg")][-1]
        name = f"plan/{last['what'].replace(' ', '-')}.toml"
        leg = tomllib.loads((self.folder / name).read_text())
        self.assertEqual(f"{leg['world']['time_utc']:%FT%TZ}", last["start_utc"])
        driven = self.hadley("run", name, *overrides(world__step_s=0.01))
        self.assertEqual(driven["outcome"], "goal")
        self.assertAlmostEqual(driven["battery_share"], float(last["battery_share"]), delta=0.002)
        self.assertIn("succeeded in 2 of 2 draws", (self.folder / "plan/report.html").read_text())

        self.assertFalse(self.plan("--out", "plan", rover__battery_share=0.1)["feasible"])
        self.assertEqual([path.name for path in (self.folder / "plan").iterdir()], ["report.html"])

    def test_stations_from_a_file_keep_their_names_and_times_and_go_back_to_a_gis(self):
        self.write("stations.csv", 'Name,x_m,y_m,Dwell (h)\n"Drill, deep",30,0,1.5\n=Rim,30,20,0.5\n')
        keys = dict(driver__route="stations.csv", world__time_utc="2027-01-17T00:00:00Z", mission__draws=0)
        result = self.plan("--out", "plan", **keys, driver__departures_s=[[2, 86400]])
        self.assertEqual([(step["what"], step["name"]) for step in result["schedule"]], [
            ("leg 1", ""), ("station 1", "Drill, deep"), ("leg 2", ""), ("station 2", "=Rim"), ("wait", "")])
        self.assertEqual((result["duration_h"], result["schedule"][1]["duration_h"]), (24, 1.5))

        lon_lat = [math.degrees(metres / 1737400) for metres in (30, 20)]
        features = json.loads((self.folder / "plan/plan.geojson").read_text())["features"]
        with open(self.folder / "plan/plan.csv", newline="") as table:
            row = list(csv.DictReader(table))[3]
        self.assertEqual((features[3]["properties"]["name"], row["name"]), ("=Rim", "'=Rim"))
        for place in (features[2]["geometry"]["coordinates"][-1], features[3]["geometry"]["coordinates"],
                      [float(row["lon_deg"]), float(row["lat_deg"])]):
            self.assertLess(math.dist(place[:2], lon_lat), 2e-7)
        self.assert_refused(["mission", "dawn.toml", *overrides(**keys, driver__departures_s=[[3, 9]])], "only 2")

    def test_a_night_that_it_cannot_outlast_is_given_in_watt_hours(self):
        reason = self.plan(driver__dwells_s="[]", driver__departures_s=[[2, 32 * 86400]], mission__days=33,
                           mission__step_h=2, mission__cell_m=40, mission__reach_m=5,
                           world__time_utc="2027-01-17T00:00:00Z")["reason"]
        night_wh, spare_wh = map(float, re.search(r"not stay until .* takes (\d+) Wh.* has (\d+) Wh", reason).groups())
        # Half a month of idling and heating, and four fifths of the battery.
        self.assertAlmostEqual(night_wh / (29.53 * 12 * (60 + 48)), 1, delta=0.03)
        self.assertEqual(spare_wh, 0.8 * 5420)

    def test_at_the_south_pole_it_succeeds_with_waits_where_driving_at_once_fails(self):
        site = ["--dem", self.shared("data/dem/south_pole.tif"), *overrides(
            terrain__surround=self.shared("data/dem/south_polar_400m.tif"), world__time_utc="2027-10-01T00:00:00Z",
            rover__model="viper", rover__start_m=[100, 100], rover__battery_share=0.6,
            driver__waypoints_m=[[200, 50], [150, 100]], driver__dwells_s=[[1, 72000]])]
        at_once = self.hadley("run", *site, *overrides(world__step_s=0.01))
        self.assertEqual((at_once["outcome"], at_once["reason"]), ("stuck", "the battery is empty"))
        result = self.hadley("mission", *site, *overrides(mission__draws=2))
        self.assertEqual(result["success_share"], 1)
        self.assertGreater(result["waiting_h"], 10)
        self.assert_energy_is_as_driven(result)
        self.assertAlmostEqual(result["min_battery_share"], result["driven"]["min_battery_share"][1], delta=0.02)

    def test_any_number_of_jobs_gives_the_same_result_and_the_draws_differ(self):
        one, two = (self.plan("--jobs", jobs, driver__dwells_s="[]") for jobs in (1, 2))
        self.assertEqual(one, two)
        self.assertLess(*one["driven"]["energy_wh"][::2])

    def test_a_rover_without_panels_gets_a_plan_whose_energy_is_as_driven(self):
        result = self.hadley("mission", "mare", *overrides(driver__goal_m=[150, -60], mission__draws=3))
        self.assertEqual((result["waiting_h"], result["success_share"]), (0, 1))
        self.assert_energy_is_as_driven(result)

    def test_so_does_one_that_rolls_downhill_where_nearly_all_goes_on_bumps_and_steering(self):
        keys = overrides(terrain__slope_deg=6, terrain__detail="true", terrain__rock_scale=1,
                         driver__kind="autopilot", driver__goal_m=[-120, 10], mission__draws=3)
        self.assert_energy_is_as_driven(self.hadley("mission", "flat", *keys))

    def test_it_keeps_the_lander_in_view(self):
        self.write("hill.xml", HILL)
        keys = dict(terrain__features="hill.xml", rover__model="lrv", rover__start_m=[-50, 15], driver__goal_m=[50, 15],
                    link__lander_m=[0, -45], link__lander_height_m=1)
        self.assertGreater(self.hadley("run", "dawn.toml", *overrides(**keys))["link"]["lost_m"], 20)
        self.assertEqual(self.plan(**keys, mission__blind_m=3, mission__cell_m=8)["success_share"], 1)

    def test_a_plan_with_no_margin_says_so_and_its_draws_may_fail(self):
        result = self.plan(driver__dwells_s="[]", rover__battery_share=0.22)
        self.assertTrue(any("no margin" in warning for warning in result["warnings"]))
        stuck = self.plan(events='[{time_s=20, do="lock_wheel", wheel="all"}]', driver__dwells_s="[]")
        self.assertEqual((stuck["feasible"], stuck["success_share"]), (True, 0))
        self.assertIn("draw 2: ", stuck["driven"]["failures"][1])

    def test_without_a_plan_it_gives_the_reason(self):
        self.write("pit.xml", HILL.replace('diameter_m="60" height_m="3.5"', 'diameter_m="40" height_m="30"')
                   .replace('x_m="0"', 'x_m="40"'))
        for keys, *parts in [
            (dict(rover__battery_share=0.1), "starts below its reserve"),
            (dict(world__time_utc="2027-01-13T00:00:00Z", driver__dwells_s="[[1, 60000]]"),
             "station 1 at [30, 0]", "16.7 h of work"),
            (dict(world__time_utc="2027-01-13T00:00:00Z", rover__battery_share=0.2005), "in shadow until 2027-01-1"),
            (dict(mission__days=0.2), "raise mission.days"),
            (dict(world__site_lat_lon_deg=[0, 180], link__to="earth", driver__dwells_s="[]"), "the Earth in view"),
            (dict(terrain__features="pit.xml"), "no route to station 1"),
            (dict(rover__model="lrv", rover__battery__capacity_wh=2), "no panels"),
        ]:
            with self.subTest(keys):
                result = self.plan(**keys)
                self.assertEqual((result["feasible"], result["duration_h"], result["success_share"]), (False, None, 0))
                for part in parts:
                    self.assertIn(part, result["reason"])

    def test_a_soil_file_in_its_way_is_refused_before_anything_is_written(self):
        (self.folder / "plan").mkdir()
        self.write("plan/soil.toml", "# My own\n")
        result = self.call("mission", "dawn.toml", "--out", "plan", *overrides(soil__friction_deg=40))
        self.assertEqual(result.returncode, 2)
        self.assertIn("soil.toml exists", result.stderr)
        self.assertEqual([path.name for path in (self.folder / "plan").iterdir()], ["soil.toml"])

    def test_what_is_no_mission_is_refused(self):
        self.assert_refused(["mission", "mare"], "needs stations", "driver.route")
        self.assert_refused(["mission", "lesson"], "one rover")
        self.assert_refused(["mission", "dawn.toml", *overrides(rover__cold_start="true")], "rover.cold_start")
        self.assert_refused(["mission", "dawn.toml", *overrides(duration_s=9)], "mission.days")
        self.assert_refused(["run", "mare", *overrides(mission__days=9)], "hadley mission")
