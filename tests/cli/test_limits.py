"""Input just past a limit of docs/limits.md is refused, by a message that names the limit, in under 1 GB."""
import os
import resource
import struct
import subprocess

import robots
from support import HADLEY, ProgramTest, overrides

MIB = 1 << 20
TRACE_HEADER = "time_s,ax,ay,az,wx,wy,wz\n"
RAMP = "driver = {kind = 'script', script_ramps = true, script = [[0, 0, 0], [6667, 1, 0]]}\n"


def cap_memory():
    if not os.environ.get("HADLEY_SANITIZE"):
        resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))


def empty_tiff(columns, rows, tile):
    """Of 32-bit floats, in square tiles of which none is written."""
    tiles = -(-columns // tile) * -(-rows // tile)
    tags = {256: columns, 257: rows, 258: 32, 262: 1, 322: tile, 323: tile, 324: None, 325: None, 339: 3}
    entries = [struct.pack("<HHII", tag, 4, *((1, value) if value else (tiles, 8 * (tiles > 1))))
               for tag, value in tags.items()]
    return b"II*\0" + struct.pack(f"<I{4 * tiles}xH", 8 + 4 * tiles, len(tags)) + b"".join(entries) + bytes(4)


class Limits(ProgramTest):
    def call(self, *args):
        return subprocess.run([HADLEY, *map(str, args)], cwd=self.folder, capture_output=True, text=True, timeout=500,
                              preexec_fn=cap_memory)

    def blank(self, name, size):
        """It takes no room on the disk."""
        os.truncate(self.write(name, ""), size)
        return name

    def refuses(self, command, name, content, *parts):
        with self.subTest(parts[0]):
            (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
            self.assert_refused([*command, name], name, *parts)

    def test_a_run_fits_under_the_cap(self):
        self.assertEqual(self.hadley("run", "flat", *overrides(duration_s=0.1))["outcome"], "time")

    def test_file_sizes(self):
        for command, name, most in ((["run"], "a.toml", 8 * MIB),
                                    (["rover", "info"], "a.urdf", 8 * MIB),
                                    (["sweep", "--out", "out"], "study.toml", 8 * MIB),
                                    (["experiment", "--out", "out"], "people.toml", MIB),
                                    (["statistics"], "people.csv", 16 * MIB),
                                    (["cue", "--out", "out.csv"], "trace.csv", 256 * MIB)):
            with self.subTest(name):
                self.assert_refused([*command, self.blank(name, most + 1)], name, f"is {most}")
        self.assert_refused(["run", *overrides(terrain__features=self.blank("a.xml", 10**8 + 1))], "is 100000000")

    def test_settings(self):
        for content, *parts in (("a" + ".a" * 16 + " = 1", "more than 16 deep"),
                                ("a = " + "[" * 17 + "]" * 17, "more than 16 deep"),
                                ("[[a]]\n" * 100_001, "100000 tables"),
                                ("a = [" + "0," * 2_000_000 + "]", "2000000 values"),
                                ("[[events]]\n" * 1001, "events", "the limit is 1000"),
                                ("[[others]]\n" * 16, "others", "the limit is 15"),
                                ("terrain.rock_scale = 101", "rock_scale", "from 0 to 100"),
                                ("".join(f"[[others]]\nname = '{name}'\n{RAMP}" for name in "abc"),
                                 "2000000 commands")):
            self.refuses(["run"], "a.toml", content, *parts)

    def test_rasters(self):
        info = ["terrain", "info", "--cell-m", 1]
        self.refuses(info, "wide.tif", empty_tiff(4_194_305, 2, 256), "4194304 a side")
        self.refuses(info, "vast.tif", empty_tiff(316_228, 316_228, 1024), "1e+11 in all")
        self.refuses(info, "block.tif", empty_tiff(8208, 8208, 8208), "67108864 cells")
        self.refuses(info, "hollow.tif", empty_tiff(31_623, 31_623, 4096), "100000 cells to a byte")
        self.blank("a.tif.aux.xml", 16 * MIB + 1)
        self.refuses(info, "a.tif", empty_tiff(2, 2, 16), "a.tif.aux.xml is over the limit of 16 MiB")

    def test_exports(self):
        for name, side, most in ("a.tif", 4097, 4097**2), ("a.stl", 2049, 2049**2):
            self.assert_refused(["terrain", "export", "flat", "--out", name, "--cell-m", 1,
                                 *overrides(terrain__size_m=side)], f"limit of {most}")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_feature_trees(self):
        hill = '<hill x_m="0" y_m="0" diameter_m="1" height_m="1"/>'
        for branch, content, part in (("rocks", "<rock/>" * 400_001, "400000 craters and rocks"),
                                      ("relief", hill * 10_001, "10000 hills"),
                                      ("rocks", "<a/>" * 5_000_000, "5000000 tags")):
            with self.subTest(part):
                tree = self.write("a.xml", f'<terrain format="1"><{branch}>{content}</{branch}></terrain>')
                self.assert_refused(["run", *overrides(terrain__features=tree)], "a.xml", part)

    def test_robots(self):
        info = ["rover", "info"]
        self.refuses(info, "a.urdf", robots.robot(*(robots.link(f"a{i}") for i in range(501))), "the limit is 500")
        self.refuses(info, "a.urdf", robots.cart(more="<a>" * 33 + "</a>" * 33), "more than 32 deep")

    def test_tables(self):
        cue = ["cue", "--out", "out.csv"]
        self.refuses(cue, "a.csv", TRACE_HEADER + "0,0\n" * 2_000_001, "over 2000000 rows")
        self.refuses(cue, "a.csv", "a," * 994 + TRACE_HEADER, "over 1000 columns")
        self.refuses(cue, "a.csv", "a" * (256 * 1024 + 1), "over 262144 bytes")
        self.refuses(cue, "a.csv", TRACE_HEADER + "".join(f"{i / 4},0,0,1.62,0,0,0\n" for i in range(57_602)),
                     "the limit is 14400 s")
        self.assert_refused(["run", "flat", *overrides(
            driver__kind="autopilot", driver__route=self.write("a.csv", "x_m,y_m\n" + "1,1\n" * 10_001))], "over 10000")

    def test_studies(self):
        sweep = ["sweep", "--out", "out"]
        self.refuses(sweep, "a.toml", "[vary]\nseed = {from = 0, to = 1000, step = 1}\n"
                     "duration_s = {from = 1, to = 1000, step = 1}", "1000000 runs")
        self.refuses(sweep, "a.toml", "vary.seed = [" + "1," * 100_001 + "]", "100000 values")
        self.refuses(sweep, "a.toml", "vary.seed = [" + "1," * 400_000 + "]", "400000 values")
        self.assert_refused(["report", *"abcdefghi", "--out", "a.html"], "the limit is 8")
        self.assertFalse((self.folder / "out").exists())
