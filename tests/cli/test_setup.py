"""Where ./run and pip take their packages from. Stand-ins for the installers only note how they were called."""
import os
import re
import shutil
import subprocess

from support import ROOT, ProgramTest


class Setup(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "scripts", self.folder / "scripts")
        (self.folder / "bin").mkdir()
        for name in "bash", "cat", "dirname", "env", "grep", "head", "readlink", "rm", "sed", "uname", "xargs", "echo":
            (self.folder / "bin" / name).symlink_to(shutil.which(name))
        self.stand_in("dpkg-query", "apt-get")
        self.stand_in("apt-cache", then='[[ $2 == *sphinx* ]] || echo "  Candidate: 1.0"')

    def stand_in(self, *names, then=""):
        for name in names:
            self.write(f"bin/{name}", f'#!{shutil.which("bash")}\necho {name} "$@" >> {self.folder}/calls\n{then}\n')
            (self.folder / "bin" / name).chmod(0o755)

    def provide(self, debian, administrator, then="", **variables):
        """Returns the result, and the calls of installers."""
        script = (f"set -euo pipefail; source scripts/setup.sh; has_apt_packages() {{ {str(debian).lower()}; }}; "
                  f"is_administrator() {{ {str(administrator).lower()}; }}; provide_packages build; {then}")
        self.write("calls", "")
        result = subprocess.run([shutil.which("bash"), "-c", script], cwd=self.folder, capture_output=True, text=True,
                                env={"PATH": str(self.folder / "bin"), **variables}, timeout=100)
        return result, re.findall(r"^(?:apt-get|\w*mamba|conda|pixi) .*", (self.folder / "calls").read_text(), re.M)

    def test_an_administrator_gets_apts_packages_and_not_those_that_it_lacks(self):
        self.stand_in("sudo", then='"$@"')
        self.stand_in("micromamba")
        result, calls = self.provide(debian=True, administrator=True)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual([call.split()[:2] for call in calls], [["apt-get", "update"], ["apt-get", "install"]])
        self.assertLessEqual({"libgdal-dev", "nodejs"}, set(calls[1].split()))
        self.assertNotIn("sphinx", calls[1])

    def test_anyone_else_gets_conda_forges_through_whichever_tool_is_there(self):
        self.stand_in("sudo")
        for tool, debian in ("pixi", False), ("conda", True), ("mamba", False), ("micromamba", True):
            with self.subTest(tool):
                self.stand_in(tool)
                result, (call,) = self.provide(debian, administrator=False, then='echo "$CXX"')
                self.assertRegex(call, f"^{tool} .*create .*--override-channels --channel conda-forge .* libgdal-core ")
                self.assertEqual(result.stdout.splitlines()[-1], f"{self.folder}/build/env/bin/g++")
                self.assertNotIn("sudo", (self.folder / "calls").read_text())

    def test_with_neither_it_says_how_to_get_one(self):
        for debian in True, False:
            result, calls = self.provide(debian, administrator=False)
            self.assertEqual((result.returncode, calls), (2, []))
            self.assertIn("Install micromamba", result.stdout)
            self.assertEqual("apt-get install" in result.stdout, debian)
        result, calls = self.provide(debian=False, administrator=False, HADLEY_PACKAGES="none")
        self.assertEqual((result.returncode, calls), (0, []))

    def test_an_active_conda_environment_is_kept_out_of_a_build_with_apts_packages(self):
        self.stand_in("sudo")
        for name in "bin", "conda-meta":
            (self.folder / "base" / name).mkdir(parents=True)
        result, _ = self.provide(True, True, 'echo "$PATH ${CXX:-} ${CONDA_PREFIX:-}"', CXX="conda-c++",
                                 CONDA_BUILD_SYSROOT="/", CONDA_PREFIX=str(self.folder / "base"),
                                 PATH=os.pathsep.join([f"{self.folder}/base/bin", f"{self.folder}/bin"]))
        self.assertEqual(result.stdout.splitlines()[-1].split(), [f"{self.folder}/bin"])

    def test_the_conda_recipe_has_the_same_libraries_and_version(self):
        recipe = (ROOT / "conda/recipe.yaml").read_text()
        host = re.findall(r"- (.*)", recipe.split("  host:")[1].split("  run:")[0])
        listed = subprocess.check_output(["bash", "-c", 'source scripts/packages.sh; echo "${CONDA_LIBRARIES[@]}"'],
                                         cwd=ROOT, text=True).split()
        self.assertCountEqual([name.replace(" >", ">").replace(" ", "=").removesuffix(".*") for name in host],
                              ["python", "pip", *listed])
        self.assertIn(f"version: {self.call('--version').stdout.split()[1]}\n", recipe)
