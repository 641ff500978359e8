import json
import shutil
import subprocess
import time

import numpy as np

from manual import lunar_geotiff
from pictures import read_pfm, read_png
from support import HADLEY, ProgramTest, overrides

SMALL = overrides(stereo__width=160, stereo__height=96, dataset__frames_per_place=3)
TINY = ["flat", *overrides(stereo__width=32, stereo__height=16, dataset__frames_per_place=2)]
ROCK, CRATER, SHADOW = 1, 2, 3


def decode(segmentation):
    """COCO's compressed runs."""
    runs, value, shift = [], 0, 0
    for code in (ord(letter) - 48 for letter in segmentation["counts"]):
        value, shift = value | (code & 31) << shift, shift + 5
        if code < 32:
            runs.append(value - (code >= 16) * (1 << shift) + (runs[-2] if len(runs) > 2 else 0))
            value = shift = 0
    return np.repeat(np.arange(len(runs)) % 2, runs).reshape(segmentation["size"], order="F")


class DatasetTest(ProgramTest):
    def make(self, out, frames, *args):
        return self.hadley("dataset", *args, "--frames", frames, "--out", out)

    def coco(self, out, name="annotations"):
        return json.loads((self.folder / out / f"{name}.json").read_text())

    def files(self, out):
        return {path.relative_to(self.folder / out): path.read_bytes() for path in (self.folder / out).rglob("*")
                if path.is_file()}

    def layer(self, image, key):
        return read_png(self.folder / "set" / image[key])[..., 0]

    def points_m(self, image):
        """What each pixel shows, in the world."""
        rows, columns = np.indices((image["height"], image["width"]))
        rays = np.dstack([(np.dstack([columns, rows]) - image["centre_px"]) / image["focal_px"], np.ones(rows.shape)])
        points_m = rays * read_pfm(self.folder / "set" / image["depth_file"])[..., None]
        *axis, w = image["orientation"]
        return image["position_m"] + points_m + 2 * np.cross(axis, np.cross(axis, points_m) + w * points_m)


class Labels(DatasetTest):
    def test_masks_match_the_pictures_to_the_pixel(self):
        result = self.make("set", 9, *SMALL, *overrides(terrain__rock_scale=3))
        coco = self.coco("set")
        self.assertEqual((result["frames"], len(coco["images"])), (9, 9))
        self.assertTrue(result["rocks"] > 20 and result["craters"] > 0 and result["shadows"] > 20, result)
        self.assertEqual([each["id"] for each in coco["annotations"]], list(range(1, result["annotations"] + 1)))
        for image in coco["images"]:
            labels, shadow, greys = (self.layer(image, key) for key in ("labels_file", "shadow_file", "file_name"))
            points_m, covered = self.points_m(image), np.zeros((4, *labels.shape), int)
            wide_shadows = np.zeros(labels.shape, bool)
            for each in (each for each in coco["annotations"] if each["image_id"] == image["id"]):
                mask = decode(each["segmentation"])
                rows, columns = np.nonzero(mask)
                self.assertEqual((each["area"], each["bbox"]),
                                 (len(rows), [columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1]))
                covered[each["category_id"]] += mask
                if each["iscrowd"]:
                    continue
                if each["category_id"] == SHADOW:
                    wide_shadows[rows, columns] = True
                    continue
                furthest_m = np.linalg.norm(points_m[rows, columns, :2] - each["centre_m"], axis=1).max()
                self.assertLess(furthest_m / each["diameter_m"], 0.501 if each["category_id"] == CRATER else 0.75)
            np.testing.assert_array_equal(covered[1:], [labels == 2, labels == 4, shadow == 255])
            np.testing.assert_array_equal(read_pfm(self.folder / "set" / image["depth_file"]) == 0, labels == 0)
            lit = (shadow == 0) & (labels != 0)
            if wide_shadows.any():
                self.assertLess(np.median(greys[wide_shadows]), 0.6 * np.median(greys[lit]))
            self.assertGreater(np.percentile(greys, 90), 30, "lamps light what the Sun does not")

    def test_pycocotools_opens_it_and_scores_its_own_labels_as_perfect(self):
        try:
            from pycocotools import mask
            from pycocotools.coco import COCO
            from pycocotools.cocoeval import COCOeval
        except ImportError:
            self.skipTest("needs pycocotools, built for this Python")
        self.make("set", 4, *SMALL)
        for name in "annotations", "train", "val":
            coco = COCO(self.folder / f"set/{name}.json")
            for each in coco.anns.values():
                again = mask.encode(coco.annToMask(each))
                self.assertEqual((again["counts"].decode(), mask.area(again), list(mask.toBbox(again))),
                                 (each["segmentation"]["counts"], each["area"], each["bbox"]))
            found = coco.loadRes([{**each, "score": 1} for each in coco.anns.values() if not each["iscrowd"]])
            evaluation = COCOeval(coco, found, "segm")
            evaluation.params.maxDets = [1, 10, 10_000]
            evaluation.evaluate()
            evaluation.accumulate()
            evaluation.summarize()
            self.assertAlmostEqual(evaluation.stats[2], 1)

    def test_frames_vary_and_the_splits_share_no_terrain(self):
        self.make("set", 12, "mare", *overrides(stereo__width=32, stereo__height=16, dataset__frames_per_place=4))
        whole, train, val = (self.coco("set", name) for name in ("annotations", "train", "val"))
        for key in "images", "annotations":
            self.assertEqual(sorted(train[key] + val[key], key=lambda each: each["id"]), whole[key])
        seeds = [{image["terrain_seed"] for image in split["images"]} for split in (train, val)]
        self.assertEqual((len(seeds[0]), len(seeds[1]), len(seeds[0] | seeds[1])), (2, 1, 3))
        for key, count in ("rock_scale", 3), ("sun_azimuth_deg", 12), ("lamps", 2), ("tracks", 2):
            self.assertEqual(len({image[key] for image in whole["images"]}), count, key)
        self.assertTrue(all(image["lamps"] for image in whole["images"] if image["sun_elevation_deg"] < 0))

    def test_on_a_plane_depth_meets_the_ground_or_the_tracks_below_it(self):
        self.make("set", 4, "flat", *SMALL, *overrides(dataset__tracks_share=0.5))
        for image in self.coco("set")["images"]:
            points_m = self.points_m(image)
            near = np.linalg.norm(points_m - image["position_m"], axis=2) < 20
            heights_m = points_m[near & (self.layer(image, "labels_file") == 1), 2]
            self.assertAlmostEqual(np.median(heights_m), 0, delta=0.002)
            self.assertEqual((heights_m < -0.003).sum() > 30, image["tracks"])
            self.assertAlmostEqual(image["rover_position_m"][2], 0.36, delta=0.05)

    def test_a_dem_keeps_a_strip_for_validation_and_its_holes_are_avoided(self):
        (self.folder / "site.tif").write_bytes(lunar_geotiff(height_m=lambda x, y: float("nan") if y < 100 else x / 50))
        result = self.make("set", 6, "--dem", "site.tif", *TINY[1:], *overrides(dataset__val_share=0.5))
        self.assertIn("not labelled", result["warnings"][-1])
        train_m, val_m = (np.array([image["rover_position_m"] for image in self.coco("set", name)["images"]])
                          for name in ("train", "val"))
        axis = np.argmax(np.abs(val_m.mean(axis=0) - train_m.mean(axis=0)))
        self.assertGreater(val_m[:, axis].min() - train_m[:, axis].max(), 50)
        self.assertLess(np.vstack([train_m, val_m])[:, 1].max(), 0)

    def test_it_uses_the_scenarios_cameras_and_its_sun(self):
        self.write("two.toml", 'world.sun_azimuth_elevation_deg = [40, 15]\n'
                               '[[cameras]]\nname = "mast"\nwidth = 48\nheight = 32\ncolour = true\n'
                               '[[cameras]]\nname = "rear"\nwidth = 20\nheight = 30\nsamples = 1\n')
        self.assertEqual([self.make("set", 2, "two.toml")[key] for key in ("frames", "images")], [2, 4])
        images = self.coco("set")["images"]
        self.assertEqual([(image["camera"], read_png(self.folder / "set" / image["file_name"]).shape)
                          for image in images], 2 * [("mast", (32, 48, 3)), ("rear", (30, 20, 1))])
        np.testing.assert_allclose([image["sun_elevation_deg"] for image in images], 15)
        keys = self.coco("set", "dataset")["scenario"]
        self.assertEqual([keys[f"cameras.{key}"] for key in ("0.samples", "0.motion_blur", "1.samples")], [4, True, 1])


class Resuming(DatasetTest):
    def test_the_bytes_do_not_depend_on_jobs_or_on_being_extended_moved_or_killed(self):
        args = ["mare", *TINY[1:]]
        self.make("whole", 6, *args, "--jobs", 1)
        self.make("part", 1, *args)
        shutil.copytree(self.folder / "part", self.folder / "moved", copy_function=shutil.copyfile)
        with subprocess.Popen([HADLEY, "dataset", *args, "--frames", "1000", "--out", "moved", "--jobs", "1"],
                              cwd=self.folder, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not (self.folder / "moved/images/000001.png").exists():
                time.sleep(0.001)
            self.assert_refused(["dataset", *args, "--out", "moved"], "another process")
            process.kill()
        (self.folder / "moved/labels/000000.png").unlink()
        self.write("moved/images/.12-3-000002.png", "cut short")
        self.make("moved", 6, *args, "--jobs", 5)
        whole, moved = self.files("whole"), self.files("moved")
        self.assertEqual([path for path in whole if moved[path] != whole[path]], [])
        self.assertEqual([path for path in moved if path.name.startswith(".")], [])
        self.assertEqual(self.make("moved", 6, *args)["new_frames"], 0)

    def test_other_settings_are_refused_and_fewer_frames_lose_nothing(self):
        self.make("set", 2, *TINY)
        before = self.files("set")
        for change, cause in [("seed=2", "seed = 1, not 2"), ("stereo.samples=1", "stereo.samples = 4, not 1"),
                              ("rover.model=rocker", "another rover"), ("terrain.soil=lunar-loose", "another soil")]:
            self.assert_refused(["dataset", *TINY, "--set", change, "--out", "set", "--force"], cause)
        self.assertEqual(self.files("set"), before)
        self.assertIn("further frames", self.make("set", 1, *TINY)["warnings"][0])
        self.assertEqual(self.make("set", 2, *TINY)["new_frames"], 0)
        self.assertEqual(self.files("set"), before)

    def test_a_damaged_record_is_made_again_by_force(self):
        self.make("set", 1, *TINY)
        before = self.files("set")
        for text in "[" * 100_000, '{"hadley_frame": 0, "views": 3}':
            self.write("set/frames/000000.json", text)
            self.assert_refused(["dataset", *TINY, "--frames", 1, "--out", "set"], "--force")
            self.make("set", 1, *TINY, "--force")
            self.assertEqual(self.files("set"), before)

    def test_bad_input_names_its_cause(self):
        for args, cause in [(["--frames", 0], "--frames"), (overrides(rover__start_m="[1,1]"), "draws the poses"),
                            (overrides(dataset__rockiness="[3,1]"), "low to high")]:
            result = self.call("dataset", *args, "--out", "set")
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)
        self.assert_refused(["run", "flat", "--set", "dataset.val_share=0"], "hadley dataset")
        self.assertFalse((self.folder / "set").exists())
