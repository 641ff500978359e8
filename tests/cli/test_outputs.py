"""Each output of each command: on each of its inputs, on a stranger's file, on a full disk and on its own output."""
import os
import re
import shutil
import subprocess
from typing import NamedTuple

from support import HADLEY, ROOT, ProgramTest

STORED = ROOT / "tests/formats/0.1.0"
TEXTS = {
    "site.toml": 'duration_s = 0.25\n[terrain]\npath = "dem.asc"\nfeatures = "rocks.xml"\nsoil = "soil.toml"\n'
                 'detail = false\nrock_scale = 0\n[rover]\nmodel = "rover.toml"\nstart_m = [0, 0]\n'
                 '[driver]\nkind = "human"\nroute = "route.csv"\n[motion]\nrig = "rig.toml"\n'
                 '[stereo]\nenabled = true\nwidth = 32\nheight = 32\n',
    "dem.asc": "ncols 12\nnrows 12\nxllcorner 1000\nyllcorner 1000\ncellsize 2\n" + "0.5 " * 144,
    "rocks.xml": '<terrain format="1"><rocks><rock x_m="3" y_m="3" diameter_m="1"/></rocks></terrain>',
    "route.csv": "x_m,y_m\n4,0\n",
    "rig.toml": (ROOT / "assets/rigs/hexapod.toml").read_text(),
    "trace.csv": "time_s,ax,ay,az,wx,wy,wz\n" + "".join(f"{i / 50},{i / 40},0,9.8,0,0,0\n" for i in range(20)),
    "tests.csv": "slip,sinkage_m,drawbar_pull_n\n0.1,0.02,5\n0.3,0.021,15\n0.5,0.022,21\n",
    "people.csv": "participant,a,b\n1,1,2\n2,2,4\n3,4,5\n",
    "capture.toml": "duration_s = 0.02\n",
    "study.toml": 'scenario = "site.toml"\nvary.rover.heading_deg = [0]\n',
    "search.toml": 'scenario = "site.toml"\nminimise = "energy_wh"\nsearch.rover.mass_kg = [100]\n',
    "design.toml": 'scenario = "site.toml"\nparticipants = 1\n[conditions.a]\nset.driver.kind = "human"\n',
    "split.toml": (ROOT / "assets/scenarios/split-traction.toml").read_text(),
    "mesh.stl": "solid a\n" + "".join(
        "facet normal 0 0 0\nouter loop\n" + "".join(f"vertex {corner}\n" for corner in face) + "endloop\nendfacet\n"
        for corners in [["0 0 0", "0.2 0 0", "0 0.2 0", "0 0 0.2"]]
        for face in (corners[:i] + corners[i + 1:] for i in range(4))) + "endsolid a\n",
    "cart.urdf": '<robot name="cart"><link name="base"><collision><geometry><mesh filename="mesh.stl"/></geometry>'
                 '</collision></link>' + "".join(
                     f'<link name="wheel{i}"><collision><origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.1" '
                     f'length="0.05"/></geometry></collision></link><joint name="axle{i}" type="continuous"><parent '
                     f'link="base"/><child link="wheel{i}"/><origin xyz="{place} 0"/><axis xyz="0 1 0"/></joint>'
                     for i, place in enumerate(["0.3 0.3", "0.3 -0.3", "-0.3 0.3", "-0.3 -0.3"])) + "</robot>",
}
GROUND = ["site.toml", "dem.asc", "rocks.xml"]
SITE = [*GROUND, "soil.toml", "rover.toml", "route.csv", "rig.toml"]
RUN = ["o/summary.json", "o/report.html", "o/metadata.yaml"]
CUEING = ["trace.csv", "--rig", "rig.toml", "--settings", "cueing.toml"]
CUEING_FILES = ["trace.csv", "rig.toml", "cueing.toml"]


class Writer(NamedTuple):
    command: str
    args: list
    inputs: list[str]
    outputs: list[str]


def single(command, args, inputs, *names):
    return [Writer(command, [*args, "--out", f"o/{name}"], inputs, [f"o/{name}"]) for name in names]


WRITERS = [
    Writer("run", ["site.toml", "--set", "lidar.enabled=true", "--out", "o"], SITE, [*RUN, "o/obstacles.xml"]),
    Writer("drive", ["site.toml", "--out", "o", "--no-browser", "--port", 0], SITE, RUN),
    Writer("capture", ["capture.toml", "--out", "o"], ["capture.toml"], RUN),
    Writer("capture", ["capture.toml", "--sweep", "--out", "o"], ["capture.toml"], ["o/sweep.json", "o/sweep.html"]),
    Writer("sweep", ["study.toml", "--out", "o", "--jobs", 1], ["study.toml", *SITE],
           ["o/results.csv", "o/report.html"]),
    Writer("search", ["search.toml", "--out", "o", "--jobs", 1], ["search.toml", *SITE],
           ["o/designs.csv", "o/results.csv", "o/report.html"]),
    Writer("experiment", ["design.toml", "--out", "o", "--", "--no-browser", "--port", 0], ["design.toml", *SITE],
           ["o/P01/1-a/report.html"]),
    *single("report", ["capture.mcap"], ["capture.mcap"], "a.html"),
    Writer("report", ["class", "--out", "o/a.html", "--table", "o/a.csv"], ["class/a/run.mcap", "class/a/trial.json"],
           ["o/a.html", "o/a.csv"]),
    *single("export", ["class/a/run.mcap"], ["class/a/run.mcap"], "a.csv", "a.geojson"),
    *single("terrain export", ["site.toml"], GROUND, "a.tif", "a.png", "a.stl", "a.glb", "a.xml"),
    *single("terrain export", ["site.toml", "--layer", "sun", "--days", 0.1], GROUND, "a.tif"),
    *single("sky", ["site.toml", "--days", 1], GROUND, "a.svg", "a.html", "a.csv"),
    Writer("rover export", ["cart.urdf", "--out", "o/a.urdf"], ["cart.urdf", "mesh.stl"],
           ["o/a.urdf", "o/a-meshes/1.stl"]),
    *single("rover info", ["cart.urdf"], ["cart.urdf", "mesh.stl"], "a.png"),
    *single("slope", ["rover.toml", "--soil", "soil.toml"], ["rover.toml", "soil.toml"], "a.html"),
    *single("wheel", ["--fit", "tests.csv", "--soil", "soil.toml", "--radius-m", 0.2, "--width-m", 0.1,
                      "--load-n", 100], ["tests.csv", "soil.toml"], "a.toml"),
    Writer("cue", [*CUEING, "--out", "o/a.csv", "--report", "o/a.html"], CUEING_FILES, ["o/a.csv", "o/a.html"]),
    *single("cue", ["--live", "--listen", 0, "--duration-s", 0.1, *CUEING[1:]], CUEING_FILES[1:], "a.csv"),
    *single("tune", CUEING, CUEING_FILES, "a.toml"),
    Writer("plan", ["site.toml", "--from", "0,0", "--to", "5,0", "--out", "o/a.svg", "--obstacles", "o/a.xml"], SITE,
           ["o/a.svg", "o/a.xml"]),
    Writer("mission", ["site.toml", "--set", "mission={draws=1, reach_m=5}", "--out", "o"], SITE,
           ["o/report.html", "o/plan.csv", "o/plan.geojson", "o/draws.csv", "o/plan.toml", "o/leg-1.toml"]),
    Writer("dataset", ["site.toml", "--frames", 1, "--out", "o"], ["site.toml", "dem.asc"],
           ["o/dataset.json", "o/val.json", "o/frames/000000.json", "o/images/000000.png", "o/depth/000000.pfm"]),
    Writer("scan", ["site.toml", "--out", "o/a.csv", "--images", "o"], SITE,
           ["o/a.csv", "o/camera.json", "o/left.png", "o/right.png", "o/labels.png", "o/depth.pfm"]),
    *single("scan", ["site.toml"], ["route.csv"], "a.pcd", "a.pcap"),
    Writer("shrew split", ["split.toml", "--out", "o"], ["split.toml"], ["o/report.html"]),
    *single("contact", [], [], "a.html"),
    *single("statistics", ["people.csv"], ["people.csv"], "a.html"),
]
# These take seconds to reach their writing, so they do it only once.
SLOW = {"slope", "shrew split"}


class Outputs(ProgramTest):
    def setUp(self):
        super().setUp()
        for name, text in TEXTS.items():
            self.write(name, text)
        for name in "soil.toml", "rover.toml", "cueing.toml", "capture.mcap":
            shutil.copyfile(STORED / name, self.folder / name)
        shutil.copytree(STORED / "experiment/P01/1-dark", self.folder / "class/a")

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def clear(self, *outputs):
        shutil.rmtree(self.folder / "o", ignore_errors=True)
        for name in outputs:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)

    def attempt(self, writer, *options, room=None):
        return self.call(*writer.command.split(), *options, *writer.args, room=room)

    def assert_nothing_lost(self, status, cause, writer, *options, room=None):
        before = self.contents()
        result = self.attempt(writer, *options, room=room)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertRegex(result.stderr, cause)
        after = self.contents()
        self.assertEqual([path for path in before if after.get(path) != before[path]], [])

    def test_the_table_has_every_command_that_writes(self):
        def commands(*words):
            text = subprocess.run([HADLEY, *words, "--help"], capture_output=True, text=True).stdout
            if "Subcommands:" not in text:
                return [" ".join(words)] if re.search(r"^  --(out|force)\b", text, re.M) else []
            names = re.findall(r"^  ([a-z]+) ", text.split("Subcommands:")[1], re.M)
            return [command for name in names for command in commands(*words, name)]
        self.assertEqual(set(commands()), {writer.command for writer in WRITERS})

    def test_no_output_replaces_an_input_even_by_force(self):
        for writer in WRITERS:
            for output in writer.outputs:
                for name in writer.inputs:
                    with self.subTest(writer.command, output=output, input=name):
                        # The input's own name is a link to where the output would go.
                        self.clear(output)
                        (self.folder / name).rename(self.folder / output)
                        (self.folder / name).symlink_to(self.folder / output)
                        try:
                            self.assert_nothing_lost(2, "never overwritten", writer, "--force")
                        finally:
                            (self.folder / output).replace(self.folder / name)

    def test_an_input_is_known_by_any_name(self):
        os.link(self.folder / "rig.toml", self.folder / "hard.toml")
        (self.folder / "soft.toml").symlink_to("rig.toml")
        (self.folder / "here").symlink_to(".")
        for name in ("rig.toml", "./class/../rig.toml", self.folder / "rig.toml", "hard.toml", "soft.toml",
                     "here/rig.toml"):
            self.assert_refused(["tune", "trace.csv", "--rig", "rig.toml", "--out", name], "is the input")
        self.assert_refused(["plan", "site.toml", "--from", "0,0", "--to", "5,0", "--obstacles", "rocks.xml"],
                            "is the input")
        self.assert_refused(["scan", "site.toml", "--out", "route.csv"], "is the input")
        self.assert_refused(["cue", *CUEING, "--out", "a", "--report", "./a"], "two outputs")

    def test_no_output_takes_the_name_of_a_format_that_it_is_not_in(self):
        for writer in WRITERS:
            for output in set(writer.outputs) & set(writer.args):
                with self.subTest(writer.command, output=output):
                    args = ["o/a.xlsx" if word == output else word for word in writer.args]
                    self.assertEqual(self.attempt(writer._replace(args=args)).returncode, 2)
                    self.assertFalse((self.folder / "o/a.xlsx").exists())

    def test_a_strangers_file_is_replaced_only_by_force(self):
        for writer in WRITERS:
            for output in writer.outputs:
                with self.subTest(writer.command, output=output):
                    self.clear(output)
                    self.write(output, "mine")
                    self.assert_nothing_lost(2, "--force", writer)

    def test_a_file_of_the_same_kind_is_still_a_strangers(self):
        self.assert_refused(["wheel", "--fit", "tests.csv", "--radius-m", 0.2, "--width-m", 0.1, "--load-n", 100,
                             "--out", "rover.toml"], "--force")
        for name in "trace.csv", "route.csv", "people.csv":
            self.assert_refused(["export", "class/a/run.mcap", "--out", name], "--force")
        self.assert_refused(["terrain", "export", "flat", "--out", "rocks.xml"], "--force")
        self.assert_refused(["rover", "export", "lrv", "--out", "cart.urdf"], "--force")
        self.assert_refused(["contact", "--out", "capture.mcap", "--force"], "never overwritten")

    def test_an_output_that_someone_has_edited_is_theirs(self):
        self.hadley("contact", "--out", self.write("empty.html", ""))
        page = self.folder / "empty.html"
        if not os.listxattr(page):
            self.skipTest("needs a file system with extended attributes")
        page.write_text(page.read_text().replace("<h1>", "<h1>My "))
        self.assert_refused(["contact", "--out", page], "changed since Hadley wrote it")

    def test_a_full_disk_fails_and_force_replaces_and_hadleys_own_needs_none(self):
        for writer in WRITERS:
            with self.subTest(writer.command, outputs=writer.outputs):
                self.clear(*writer.outputs)
                for output in writer.outputs:
                    self.write(output, "mine")
                self.assert_nothing_lost(1, "File too large", writer, "--force", room=20)
                self.assertEqual([path for path in self.folder.rglob(".*") if path.name != ".lock"], [])
                if writer.command in SLOW:
                    continue

                result = self.attempt(writer, "--force")
                self.assertEqual(result.returncode, 0, result.stderr)
                # Copies have no extended attributes, as on a network disk, or from the first release.
                written = {output: (self.folder / output).read_bytes() for output in writer.outputs}
                self.assertNotIn(b"mine", written.values())
                for output, content in written.items():
                    (self.folder / output).unlink()
                    (self.folder / output).write_bytes(content)
                (self.folder / "o/run.mcap").unlink(missing_ok=True)
                result = self.attempt(writer)
                self.assertEqual(result.returncode, 0, result.stderr)
