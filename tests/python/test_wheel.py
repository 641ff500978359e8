"""pip installs the checkout into an environment of the user's own, with no index."""
import base64
import csv
import hashlib
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from support import HADLEY, ROOT, ProgramTest


class Wheel(ProgramTest):
    def do(self, *words):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        result = subprocess.run(words, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=1000)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def test_it_gives_the_command_and_the_typed_package(self):
        if os.environ.get("HADLEY_SANITIZE"):
            self.skipTest("a plain Python cannot load a sanitized module")
        build = Path(HADLEY).parents[1]
        self.do(sys.executable, "-m", "venv", "--system-site-packages", "own")
        self.do("own/bin/pip", "wheel", "--no-index", "--no-deps", f"--config-settings=build-dir={build}", ROOT)
        wheel, = self.folder.glob("hadley-*.whl")
        with zipfile.ZipFile(wheel) as archive:
            record, = (name for name in archive.namelist() if name.endswith("/RECORD"))
            digests = {name: digest for name, digest, _ in csv.reader(archive.read(record).decode().splitlines())}
            self.assertCountEqual(digests, archive.namelist())
            self.assertEqual(base64.urlsafe_b64decode(digests["hadley/gym.py"].removeprefix("sha256=") + "="),
                             hashlib.sha256((ROOT / "python/hadley/gym.py").read_bytes()).digest())
        self.do("own/bin/pip", "install", "--no-index", wheel)

        summary = json.loads(self.do("own/bin/hadley", "run", "flat", "--set", "duration_s=1", "--json"))
        package, version, distance_m, maps = self.do("own/bin/python", "-c", """
import hadley, importlib.metadata
print(*hadley.__path__, importlib.metadata.version("hadley"), hadley.run("flat", {"duration_s": 1})["distance_m"],
      repr(open("/proc/self/maps").read()), sep="\\n")""").splitlines()
        self.assertEqual(float(distance_m), summary["distance_m"])
        self.assertEqual(self.do("own/bin/hadley", "--version").split(), ["hadley", version])
        self.assertTrue(Path(package).is_relative_to(self.folder / "own"))
        self.assertTrue(Path(package, "py.typed").exists() and Path(package, "_engine.pyi").exists())
        self.assertNotIn(str(build / "python"), maps)
        self.assertTrue((self.folder / "own/share/doc/hadley/examples/rigs").is_dir())

        self.do("own/bin/pip", "uninstall", "--yes", "hadley")
        self.assertEqual([path for path in (self.folder / "own").rglob("*hadley*") if path.is_file()], [])
