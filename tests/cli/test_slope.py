import csv
import math

from support import ProgramTest, overrides


class Slope(ProgramTest):
    def test_the_lrv_on_plain_soil(self):
        result = self.hadley("slope", "lrv", "--soil", "lunar-sourcebook", "--out", "slopes.html",
                             "--set", "rover.tyres.rolling_resistance=0.012")
        # One wheel at that slip pulls a share of its load that is the slope's tangent. Ruts add a little.
        (wheel,) = self.hadley("wheel", "--load-n", 240, "--slip", 0.6, "--soil", "lunar-sourcebook",
                               "--stiffness-n-m", 5700)["rows"]
        alone_deg = math.degrees(math.atan(wheel["drawbar_pull_n"] / 240))
        self.assertTrue(alone_deg - 1 < result["max_slope_deg"] < alone_deg + 2, (result["max_slope_deg"], alone_deg))
        self.assertGreater(result["model_error_deg"], 0)
        self.assertIn("Model error", (self.folder / "slopes.html").read_text())

        uphill = [row for row in result["rows"] if row["course"] == "uphill"]
        for key in "slope_deg", "slip", "peak_torque_n_m", "energy_j_m":
            self.assertEqual([row[key] for row in uphill], sorted(row[key] for row in uphill), key)
        for row in uphill:
            lifted_j_m = 700 * 1.62 * math.sin(math.radians(row["slope_deg"]))
            self.assertGreater(row["energy_j_m"] * 0.55 * (1 - row["slip"]), lifted_j_m)
        across = [row for row in result["rows"] if row["course"] == "across"]
        self.assertEqual(across[0]["drift_deg"], 0)
        self.assertEqual([row["drift_deg"] for row in across], sorted(row["drift_deg"] for row in across))

    def test_its_table_agrees_with_a_run_on_the_torque_that_a_climb_takes(self):
        self.hadley("slope", "viper", "--soil", "asphalt", "--out", "rows.csv")
        with open(self.folder / "rows.csv", newline="") as table:
            row = next(row for row in csv.DictReader(table) if float(row["slope_deg"]) == 10)
        run = self.hadley("run", "flat", *overrides(
            rover__model="viper", terrain__soil="asphalt", terrain__slope_deg=10, world__step_s=0.01, duration_s=60))
        self.assertAlmostEqual(run["rms_torque_n_m"] / float(row["peak_torque_n_m"]), 1, delta=0.1)
        self.assertGreater(run["peak_torque_n_m"], run["rms_torque_n_m"])
        # A quarter of the weight's pull down the slope, at the rim.
        self.assertGreater(run["rms_torque_n_m"], 430 * 1.62 * math.sin(math.radians(10)) / 4 * 0.22)

    def test_firmer_soil_climbs_steeper(self):
        result = self.hadley("slope", "lrv", "--out", "slopes.svg")
        limits = {(row["soil"], row["course"]): row["max_slope_deg"] for row in result["limits"]}
        for course in "uphill", "across":
            loose, nominal, firm = (limits[soil, course] for soil in ("lunar-loose", "lunar", "lunar-firm"))
            self.assertTrue(0 < loose < nominal < firm, (course, loose, nominal, firm))
        self.assertEqual(result["max_slope_deg"], limits["lunar", "uphill"])
        self.assertGreater(result["rolling_slope_deg"], result["max_slope_deg"])
        low, high = result["range_deg"]
        self.assertLess(low, limits["lunar-loose", "uphill"])
        self.assertGreater(high, limits["lunar-firm", "uphill"])
        self.assertIn("<svg", (self.folder / "slopes.svg").read_text())

    def test_the_lrv_uses_what_apollo_did_on_its_own_ground(self):
        dem = self.shared("data/dem/apollo15_dune_2m.tif")
        summary = self.hadley("run", "--dem", dem, "--set", "rover.levelling=false")
        self.assertTrue(50 < 1000 * summary["energy_wh"] / summary["distance_m"] < 80, summary)

    def test_the_range_of_energy_covers_drives_on_the_ends_of_the_soil(self):
        def run(soil):
            return self.hadley("run", "flat", "--set", "terrain.slope_deg=8", "--set", f"terrain.soil={soil}")

        low, high = run("lunar")["energy_range_wh"]
        self.assertTrue(0.5 * high < low < run("lunar-firm")["energy_wh"] < run("lunar-loose")["energy_wh"] < high)
        self.assertIsNone(run("asphalt")["energy_range_wh"])
