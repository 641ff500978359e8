"""Changing a rover's keys, and searching for the best design."""
import csv
import math

import robots
from support import ROOT, ProgramTest, overrides

SEARCH = """scenario = "flat"
designs = 12
minimise = "energy_wh"
set = { duration_s = 0.5, world.step_s = 0.01 }
[search]
rover.wheels.radius_m = { from = 0.2, to = 0.6 }
rover.battery.idle_power_w = [5000, 0, 1000]
[require]
mass_kg = { min = 698 }
"""


class Changes(ProgramTest):
    def info(self, model, **keys):
        info = self.hadley("rover", "info", model, "--links", *overrides(**{f"rover__{k}": v for k, v in keys.items()}))
        return info | {"links": {link["name"]: link for link in info["links"]}}

    def state(self, scenario="flat", *options, **keys):
        return self.hadley("run", scenario, *options, *overrides(duration_s=0.2, **keys))["state_hash"]

    def test_grousers_that_are_in_a_wheels_mesh_count_once(self):
        vertices, faces = robots.drum(0.14, 0.1, 48)
        for i in range(16):
            x, z, first = math.cos(i * math.pi / 8), math.sin(i * math.pi / 8), len(vertices)
            vertices += [(radius * x, y, radius * z) for radius in (0.14, 0.155) for y in (-0.05, 0.05)]
            faces += [(first, first + 1, first + 2), (first + 1, first + 3, first + 2)]
        self.write("lugged.stl", robots.stl(vertices, faces))
        self.write("smooth.stl", robots.stl(*robots.drum(0.14, 0.1, 48)))
        cylinder = robots.shape('<cylinder radius="0.155" length="0.1"/>', rpy=(1.57, 0, 0), uses=["collision"])
        for wheel, keys, radius_m in [
            (robots.shape(robots.mesh("lugged.stl")), {}, 0.155),
            (robots.shape(robots.mesh("lugged.stl")), {"grousers__height_m": 0.015}, 0.14),
            (robots.shape(robots.mesh("lugged.stl")), {"grousers__height_m": 0.03}, 0.14),
            (robots.shape(robots.mesh("smooth.stl")), {"grousers__height_m": 0.015}, 0.14),
            (robots.shape(robots.mesh("lugged.stl"), uses=["visual"]) + cylinder, {"grousers__height_m": 0.015}, 0.155),
        ]:
            model = self.write("cart.urdf", robots.cart(robots.disc_mass(2, 0.14, 0.1) + wheel))
            self.assertAlmostEqual(self.info(model, **keys)["tyres"][0]["radius_m"], radius_m, places=4)

    def test_a_search_can_limit_the_torque_and_the_top_of_the_range_of_energy(self):
        study = SEARCH.replace("designs = 12", "designs = 2") + "peak_torque_n_m.max = 99\nenergy_range_wh.high.max = 9"
        best = self.hadley("search", self.write("limits.toml", study.replace("698", "1")), "--out", "out")["best"]
        self.assertGreater(best["peak_torque_n_m"], 0)
        self.assertGreater(best["energy_range_wh.high"], best["energy_wh"])

    def test_a_wheels_mass_and_inertia_follow_its_size(self):
        big = self.info("lrv", wheels__radius_m=0.82, wheels__width_m=0.46)
        self.assertEqual({(tyre["radius_m"], tyre["width_m"]) for tyre in big["tyres"]}, {(0.82, 0.46)})
        # Twice the size is four times the area, at four times the squared distance from the hub.
        wheel = big["links"]["rear_right_wheel"]
        self.assertAlmostEqual(wheel["mass_kg"], 4 * 5.5)
        for found, stated in zip(wheel["inertia_kg_m2"], [0.3, 0.55, 0.3]):
            self.assertAlmostEqual(found, 16 * stated)
        self.assertAlmostEqual(big["mass_kg"], 700 + 4 * 3 * 5.5)
        squashed_m = 3 * 5.5 * 1.62 / 5700  # by each wheel's added weight
        self.assertAlmostEqual(big["clearance_m"], self.info("lrv")["clearance_m"] + 0.41 - squashed_m)
        self.assertIn("the wheels' mass", " ".join(big["assumed"]))
        weighed = self.info("lrv", wheels__width_m=0.46, wheels__mass_kg=11)
        self.assertAlmostEqual(weighed["links"]["front_left_wheel"]["inertia_kg_m2"][1], 2 * 0.55)
        self.assertNotIn("the wheels' mass", " ".join(weighed["assumed"]))

    def test_the_whole_mass_is_made_up_by_all_but_the_wheels(self):
        links = self.info("lrv", mass_kg=361)["links"]
        self.assertAlmostEqual(links["chassis"]["mass_kg"], 320)
        self.assertAlmostEqual(links["chassis"]["inertia_kg_m2"][1], 200)
        self.assertEqual(links["front_left_wheel"]["mass_kg"], 5.5)
        for model in self.hadley("list")["rovers"]:
            self.assertEqual(self.info(model["name"], mass_kg=250, wheels__radius_m=0.12)["mass_kg"], 250)

    def test_a_link_goes_by_its_name(self):
        info = self.info("lrv", links__Chassis__mass_kg=320, links__wheel__shapes__0__length_m=0.3,
                         links__drill='{ parent = "chassis", mass_kg = 20, position_m = [1, 0, 0] }')
        self.assertAlmostEqual(info["links"]["chassis"]["inertia_kg_m2"][0], 85)
        self.assertEqual((info["mass_kg"], info["tyres"][0]["width_m"]), (400, 0.3))
        self.assertAlmostEqual(info["centre_of_mass_m"][0], 0.05)

    def test_a_urdf_is_changed_as_it_was_read(self):
        self.write("cart.urdf", robots.cart())
        plain = self.info("cart.urdf")
        radius_m = plain["tyres"][0]["radius_m"] / 2
        small = self.info("cart.urdf", wheels__radius_m=radius_m, motors__power_w=7)
        self.assertEqual({tyre["radius_m"] for tyre in small["tyres"]}, {radius_m})
        self.assertLess(small["mass_kg"], plain["mass_kg"])
        self.assertEqual(small["motors"], plain["motors"] | {"power_w": 7})
        self.assertIn("power_w", " ".join(plain["assumed"]))
        self.assertNotIn("power_w", " ".join(small["assumed"]))
        self.write("heavy.toml", 'urdf = "cart.urdf"\nmass_kg = 90')
        self.assertEqual(self.info("heavy.toml")["mass_kg"], 90)
        self.write("backwards.toml", 'urdf = "cart.urdf"\nforward = "-x"')
        self.assertEqual(self.info("cart.urdf", forward="-x")["tyres"], self.info("backwards.toml")["tyres"])

    def test_every_way_to_give_a_change_drives_alike(self):
        changed = self.state(rover__motors__torque_n_m=2, rover__levelling__force_n=100, rover__levelling="false")
        self.assertNotEqual(changed, self.state())
        lrv = (ROOT / "assets/rovers/lrv.toml").read_text()
        weak = lrv.replace("torque_n_m = 108", "torque_n_m = 2")
        self.write("copy.toml", weak.replace("force_n = 500", "force_n = 100"))
        (self.folder / "rovers").mkdir()
        self.write("rovers/weak.toml", 'extends = "lrv"\n[motors]\ntorque_n_m = 2')
        self.write("rovers/both.toml", 'extends = "weak.toml"\nlevelling.force_n = 100')
        for model in "copy.toml", "rovers/both.toml":
            self.assertEqual(self.state(rover__model=model), changed, model)
        flat = (ROOT / "assets/scenarios/flat.toml").read_text().replace("levelling = false", "")
        self.write("site.toml", flat + "\n[rover.motors]\ntorque_n_m = 50\n[rover.levelling]\nforce_n = 100\n")
        self.assertEqual(self.state("site.toml", rover__motors__torque_n_m=2, rover__levelling="false"), changed)
        self.assertEqual(self.state(rover__wheels__radius_m=0.41, rover__mass_kg=700), self.state())

    def test_a_recording_holds_the_changed_rover(self):
        self.write("mine.toml", 'extends = "rocker"\n[[links]]\nname = "chassis"\nmass_kg = 300')
        self.write("two.toml", '[terrain]\nsource = "plane"\n[driver]\nscript = [[0, 1, 0]]\n[[others]]\nname = "b"\n'
                               'rover = { start_m = [0, 9], mass_kg = 500 }\ndriver.script = [[0, 1, 0]]')
        keys = {"rover__model": "mine.toml", "rover__wheels__radius_m": 0.333}
        state = self.state("two.toml", "--out", "run", others__0__rover__wheels__width_m=0.1, **keys)
        self.assertNotEqual(state, self.state("two.toml", **keys))
        (self.folder / "mine.toml").unlink()
        self.assertTrue(self.hadley("replay", "run/run.mcap")["matches"])
        self.assertIn(b'"radius_m":0.333', (self.folder / "run/run.mcap").read_bytes(), "the cockpit's scene")

    def test_each_mistake_is_named(self):
        for change, *parts in [("mas_kg=1", "rover.mass_kg?"), ("motors.powr_w=1", "rover.motors.power_w?"),
                               ("wheels.radius_m=-1", "rover.wheels.radius_m is -1"), ("mass_kg=20", "weigh 22 kg"),
                               ("wheels.radius_m=1.2", "overlap"), ("links.chasis.mass_kg=1", "chassis?"),
                               ("links.chassis=1", "name a link and its key"), ("forward=-x", "URDF"),
                               ("links.chassis.mass=1", "rover.links.chassis.mass_kg?"), ("modl=lrv", "rover.model?"),
                               ("grousers.count=9", "no effect"), ("articulation.stroke_force_n=9", "no effect")]:
            self.assert_refused(["run", "flat", "--set", f"rover.{change}"], *parts)
        self.assert_refused(["slope", "lrv", "--set", "mass_kg=1"], "rover.mass_kg")
        self.write("a.toml", 'extends = "lrv"\n\nmotors.power_w = -1')
        self.assert_refused(["rover", "info", "a.toml"], "a.toml line 3: motors.power_w is -1")
        self.write("a.toml", 'extends = "a.toml"')
        self.assert_refused(["rover", "info", "a.toml"], "circle")
        self.write("study.toml", 'scenario = "flat"\n[vary]\nrover.wheels.radius = [0.3, 0.4]')
        self.assert_refused(["sweep", "study.toml", "--out", "out"], "study.toml line 3", "rover.wheels.radius_m?")

    def test_a_sweep_gives_mass_and_energy_per_kilometre(self):
        self.write("study.toml", 'scenario = "flat"\nset.duration_s = 1\n[vary]\nrover.mass_kg = [400, 800]')
        self.hadley("sweep", "study.toml", "--out", "out")
        light, heavy = csv.DictReader((self.folder / "out/results.csv").read_text().splitlines())
        self.assertEqual((float(light["mass_kg"]), float(heavy["mass_kg"])), (400, 800))
        self.assertAlmostEqual(float(light["energy_wh_per_km"]),
                               1000 * float(light["energy_wh"]) / float(light["distance_m"]))
        self.assertGreater(float(heavy["energy_wh_per_km"]), float(light["energy_wh_per_km"]))


class Search(ProgramTest):
    def search(self, text, out, *options):
        self.write("search.toml", text)
        return self.hadley("search", "search.toml", "--out", out, *options)

    def table(self, name):
        return list(csv.DictReader((self.folder / name).read_text().splitlines()))

    def test_finds_the_same_best_whatever_the_jobs_or_a_pause(self):
        found = self.search(SEARCH, "whole", "--jobs", 2)
        designs = self.table("whole/designs.csv")
        for design in designs:
            self.assertEqual(design["feasible"] == "true", float(design["mass_kg"]) >= 698)
        feasible = [design for design in designs if design["feasible"] == "true"]
        self.assertEqual((found["designs"], found["feasible"]), (12, len(feasible)))
        best = found["best"]
        self.assertEqual(best["energy_wh"], min(float(design["energy_wh"]) for design in feasible))
        self.assertEqual((best["rover.battery.idle_power_w"], found["pareto"][0]), (0, best))
        alone = self.hadley("run", "flat", *overrides(duration_s=0.5, world__step_s=0.01,
                                                      rover__wheels__radius_m=best["rover.wheels.radius_m"]))
        self.assertEqual(alone["energy_wh"], best["energy_wh"])
        self.assertIn("energy_wh against mass_kg", (self.folder / "whole/report.html").read_text())

        self.search(SEARCH.replace("designs = 12", "designs = 9"), "paused", "--jobs", 1)
        self.assertEqual(self.search(SEARCH, "paused", "--jobs", 1), found)
        self.assertEqual(sum(path.read_text().count("\n") for path in self.folder.glob("paused/rows/*.jsonl")), 12)
        self.assertEqual(self.table("paused/designs.csv"), designs)
        self.write("search.toml", SEARCH.replace("698", "699"))
        self.assert_refused(["search", "search.toml", "--out", "whole"], "different study")

    def test_a_real_trade_off_is_drawn_as_a_front(self):
        heavier = SEARCH.replace("rover.wheels.radius_m = { from = 0.2, to = 0.6 }", "rover.mass_kg = [700, 800, 900]")
        self.search(heavier.replace("designs = 12", "designs = 9"), "out")
        self.assertIn("Pareto front", (self.folder / "out/report.html").read_text())

    def test_an_objective_is_the_mean_of_the_cases_and_a_limit_holds_in_the_worst(self):
        text = SEARCH.replace("designs = 12", "designs = 1") + "mean_slip.max = -1\n[vary]\nterrain.slope_deg = [0, 10]"
        found = self.search(text, "out")
        self.assertEqual((found["runs"], found["best"], found["pareto"]), (2, None, []))
        self.assertIn("no design is feasible", " ".join(found["warnings"]))
        (design,), runs = self.table("out/designs.csv"), self.table("out/results.csv")
        self.assertAlmostEqual(float(design["energy_wh"]), sum(float(run["energy_wh"]) for run in runs) / 2)
        self.assertEqual(float(design["highest.mean_slip"]), max(float(run["mean_slip"]) for run in runs))

    def test_a_design_with_the_wrong_outcome_is_not_feasible(self):
        found = self.search(SEARCH.replace("designs = 12", "designs = 2") + 'outcome = "goal"', "out")
        self.assertIsNone(found["best"])
        self.assertEqual({design["reason"] for design in self.table("out/designs.csv")}, {"a run ended with time"})

    def test_each_mistake_is_named(self):
        for old, new, *parts in [('"energy_wh"', '"energy_per_km"', "line 3", "energy_wh_per_km?"),
                                 ('"energy_wh"', '"wall_s"', "no measure"), ('minimise = "energy_wh"', "", "objective"),
                                 ("{ min = 698 }", "698", "line 9", "{ max = 700 }"), ("radius_m", "radius", "line 6"),
                                 ("to = 0.6", "to = 0.1", "low to high"),
                                 ("{ min = 698 }", "{ min = 2, max = 1 }", "swap"),
                                 ("mass_kg = { min = 698 }", 'outcome = "gaol"', "goal?")]:
            self.write("search.toml", SEARCH.replace(old, new))
            self.assert_refused(["search", "search.toml", "--out", "out"], *parts)
        self.assert_refused(["sweep", "search.toml", "--out", "out"], "hadley search")
