"""The C++ library, as a stranger uses it: installed, and found by a project outside the tree."""
import json
import os
import shutil
import subprocess
from pathlib import Path

from support import HADLEY, ROOT, ProgramTest


class CppPackage(ProgramTest):
    def do(self, *words):
        result = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, timeout=600)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def test_the_example_builds_against_an_installed_hadley_and_reaches_its_goal(self):
        if os.environ.get("HADLEY_SANITIZE"):
            self.skipTest("a plain program cannot link a sanitized library")
        self.do("cmake", "--install", Path(HADLEY).parents[1], "--prefix", "installed")
        # A package must not depend on where it was first put.
        (self.folder / "installed").rename(self.folder / "moved")
        example = Path(shutil.copytree(ROOT / "examples/cpp", self.folder / "example"))
        self.assertLess(len((example / "drive_to_goal.cpp").read_text().splitlines()), 30)
        # With wider vectors than the library's, which must not change the layout of its structs.
        self.do("cmake", "-S", example, "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={self.folder / 'moved'}",
                "-DCMAKE_CXX_FLAGS=-march=native -Wall -Werror")
        self.do("cmake", "--build", "build")

        *progress, summary = self.do("build/drive_to_goal").splitlines()
        summary = json.loads(summary)
        self.assertEqual(summary["outcome"], "goal")
        self.assertLess(abs(complex(summary["final"]["x_m"] - 30, summary["final"]["y_m"] - 10)), 2)
        last_x_m = float(progress[-1].split("at")[1].split(",")[0])
        self.assertAlmostEqual(last_x_m, summary["final"]["x_m"], delta=5)
