import dataclasses
import importlib.util
import itertools
import tomllib

from support import ProgramTest

SLIPS = [0, 0.05, 0.2, 0.5, 0.8]
WHEELS = [(0.08, 0.05, 10), (0.2, 0.12, 100), (0.41, 0.23, 283), (0.5, 0.3, 2000)]
SOILS = [
    {},
    {"n": 1.1, "kc": 990, "kphi": 1528430, "cohesion_pa": 1040, "friction_deg": 28, "shear_modulus_m": 0.01},
    {"n": 0.5, "kc": 13190, "kphi": 692150, "cohesion_pa": 4140, "friction_deg": 13, "shear_modulus_m": 0.001},
    {"n": 1.0, "kc": 1370, "kphi": 814000, "cohesion_pa": 800, "friction_deg": 37.2, "exit_ratio": 0.8},
    {"n": 1.6, "kc": 4370, "kphi": 1967200, "cohesion_pa": 1030, "friction_deg": 19.7, "a0": 0.2, "a1": 0.4},
]


class Wheel(ProgramTest):
    def reference(self):
        spec = importlib.util.spec_from_file_location("wong_reece", self.shared("reference/wong_reece.py"))
        reference = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(reference)
        return reference

    def test_agrees_with_the_slow_reference(self):
        reference = self.reference()
        for values, (radius, width, load) in itertools.product(SOILS, WHEELS):
            soil = reference.Soil(**values)
            file = self.write("soil.toml", "".join(f"{k} = {v}\n" for k, v in dataclasses.asdict(soil).items()))
            rows = self.hadley("wheel", "--radius-m", radius, "--width-m", width, "--load-n", load,
                               "--slip", ",".join(map(str, SLIPS)),
                               "--soil", file if values else "lunar-sourcebook")["rows"]
            for slip, row in zip(SLIPS, rows, strict=True):
                with self.subTest(soil=values, radius=radius, slip=slip):
                    truth = reference.steady(soil, radius, width, load, slip)
                    self.assertAlmostEqual(row["drawbar_pull_n"] / load, truth["drawbar_pull_n"] / load, delta=0.005)
                    self.assertAlmostEqual(row["sinkage_m"] / truth["sinkage_m"], 1, delta=0.005)
                    self.assertAlmostEqual(row["torque_n_m"] / truth["torque_n_m"], 1, delta=0.005)

    def test_fits_a_soil_that_predicts_the_reference(self):
        reference = self.reference()
        soil = reference.Soil(**SOILS[1])
        runs = [reference.steady(soil, 0.2, 0.12, 100, slip) for slip in SLIPS]
        rows = [runs[0].keys(), *map(dict.values, runs)]
        tests = self.write("tests.csv", "\n".join(",".join(map(str, row)) for row in rows))
        wheel = ["wheel", "--radius-m", 0.2, "--width-m", 0.12, "--load-n", 100]
        fit = self.hadley(*wheel, "--fit", tests, "--soil", "lunar-sourcebook", "--out", "fitted.toml")
        self.assertGreater(fit["rms_error_before"], 0.03)
        self.assertLess(fit["rms_error"], 0.001)
        row = self.hadley(*wheel, "--soil", "fitted.toml", "--slip", 0.35)["rows"][0]
        for name, truth in reference.steady(soil, 0.2, 0.12, 100, 0.35).items():
            self.assertAlmostEqual(row[name] / truth, 1, delta=0.01)
        self.assert_refused([*wheel, "--fit", tests, "--out", tests], "name a .toml file")

    def test_a_fit_finds_a_granular_soil_in_the_gravity_of_its_tests(self):
        truth = self.write("truth.toml", 'model = "granular"\ndensity_kg_m3 = 1700\nfriction_deg = 33')
        for gravity, load in (9.81, 200), (1.62, 35):
            wheel = ["wheel", "--radius-m", 0.2, "--width-m", 0.15, "--grouser-height-m", 0.01, "--load-n", load]
            runs = self.hadley(*wheel, "--soil", truth, "--gravity-m-s2", gravity)["rows"]
            rows = [runs[0].keys(), *map(dict.values, runs)]
            tests = self.write("tests.csv", "\n".join(",".join(map(str, row)) for row in rows))
            fit = self.hadley(*wheel, "--fit", tests, "--out", "fitted.toml")
            self.assertAlmostEqual(fit["gravity_m_s2"], gravity, delta=0.01)
            for row, value in zip(fit["rows"], (33, 1700), strict=True):
                self.assertTrue(0.95 * value < row["low"] < value < row["high"] < 1.05 * value, row)

    def test_gravity_slip_angle_and_stiffness_have_their_effects(self):
        def row(*options):
            return self.hadley("wheel", "--slip", 0.3, *options)["rows"][0]

        plain = row()
        self.assertEqual(plain["side_force_n"], 0)
        self.assertGreater(row("--slip-angle-deg", 10)["side_force_n"], 20)
        self.assertGreater(row("--gravity-m-s2", 9.81)["drawbar_pull_n"], plain["drawbar_pull_n"])
        self.assertLess(row("--stiffness-n-m", 6000)["sinkage_m"], 0.7 * plain["sinkage_m"])

    def test_a_fit_needs_its_wheel_and_load(self):
        tests = self.write("tests.csv", "slip,drawbar_pull_n\n0.1,8\n0.3,17\n0.5,21\n")
        given = {"--radius-m": 0.09, "--width-m": 0.1, "--load-n": 65}
        for missing in given:
            rest = [word for item in given.items() if item[0] != missing for word in item]
            self.assert_refused(["wheel", *rest, "--fit", tests, "--out", "fitted.toml"], missing)
        self.assertFalse((self.folder / "fitted.toml").exists())

    def test_a_fitted_soil_records_its_tests_and_says_when_it_is_used_far_from_them(self):
        tests = self.write("tests.csv", "slip,load_n,drawbar_pull_n\n0.1,50,7\n0.3,80,20\n0.5,60,20\n")
        wheel = ["wheel", "--radius-m", 0.09, "--width-m", 0.1]
        self.hadley(*wheel, "--fit", tests, "--out", "fitted.toml")
        self.assertEqual(tomllib.loads((self.folder / "fitted.toml").read_text())["fitted_to"], {
            "radius_m": 0.09, "width_m": 0.1, "grouser_height_m": 0, "grouser_count": 0, "load_n": [50, 80]})
        self.assertIn("width_m = 0.1\n", (self.folder / "fitted.toml").read_text())
        self.assertEqual(self.hadley(*wheel, "--soil", "fitted.toml", "--load-n", 70)["warnings"], [])
        self.assertIn("50 to 80 N", self.hadley(*wheel, "--soil", "fitted.toml", "--load-n", 20)["warnings"][0])
        assumed = self.hadley("check", "flat", "--set", "terrain.soil=fitted.toml")["assumed"]
        self.assertIn("fitted to a wheel of radius 0.09 m", assumed[-1])

    def test_refuses_what_cannot_be_tested(self):
        self.assert_refused(["wheel", "--slip", "0.1,nan"], "--slip", "from -1 to 1")
        self.assert_refused(["wheel", "--load-n", "900000"], "past its hub")
        self.assert_refused(["wheel", "--soil", "moon"], "moon", "lunar")
