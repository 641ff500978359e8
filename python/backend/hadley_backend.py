"""pip's build backend (PEP 517): zips what CMake installs. It runs in the root of the source tree."""
import base64
import hashlib
import re
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path
from typing import Mapping

Settings = Mapping[str, str] | None

VERSION, = re.findall(r"project\(hadley VERSION (\S+)", Path("CMakeLists.txt").read_text("utf-8"))
NAME = f"hadley-{VERSION}"
PYTHON = "cp" + sysconfig.get_config_var("py_version_nodot")
TAG = f"{PYTHON}-{PYTHON}{sys.abiflags}-{re.sub(r'[-.]', '_', sysconfig.get_platform())}"


def _metadata() -> str:
    template = Path(__file__).with_name("METADATA").read_text("utf-8")
    return template.format(version=VERSION, readme=Path("README.md").read_text("utf-8"))


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Settings = None) -> str:
    """With this, pip resolves the requirements before the long build, and not after it."""
    info = Path(metadata_directory, f"{NAME}.dist-info")
    info.mkdir(parents=True)
    (info / "METADATA").write_text(_metadata(), "utf-8")
    (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: hadley\nRoot-Is-Purelib: false\nTag: {TAG}\n")
    (info / "LICENSE").write_bytes(Path("LICENSE").read_bytes())
    return info.name


def _zip_wheel(wheel: Path, folders: Mapping[str, Path]) -> None:
    """Each folder's files go under its name, and RECORD lists them all."""
    record = f"{NAME}.dist-info/RECORD"
    lines = []
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for place, folder in folders.items():
            for path in sorted(path for path in folder.rglob("*") if path.is_file()):
                name, content = f"{place}/{path.relative_to(folder)}", path.read_bytes()
                digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
                lines.append(f"{name},sha256={digest},{len(content)}\n")
                archive.write(path, name)
        archive.writestr(record, "".join(lines) + f"{record},,\n")


def build_wheel(wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None) -> str:
    """The setting `build-dir` names CMake's folder, which is kept for the next build."""
    build = (config_settings or {}).get("build-dir", "")
    wheel = Path(wheel_directory, f"{NAME}-{TAG}.whl")
    with tempfile.TemporaryDirectory() as stage:
        if status := subprocess.run(["bash", "scripts/stage-wheel", sys.executable, stage, build]).returncode:
            sys.exit(status)
        package, = Path(stage).glob("python/lib/*/*/hadley")
        info = prepare_metadata_for_build_wheel(stage)
        _zip_wheel(wheel, {"hadley": package, f"{NAME}.data/scripts": Path(stage, "program/bin"),
                           f"{NAME}.data/data/share": Path(stage, "program/share"), info: Path(stage, info)})
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    """Holds the last commit."""
    sdist = Path(sdist_directory, f"{NAME}.tar.gz").absolute()
    with tempfile.TemporaryDirectory() as folder:
        info = Path(folder, "PKG-INFO")
        info.write_text(_metadata(), "utf-8")
        subprocess.run(["git", "archive", f"--prefix={NAME}/", f"--add-file={info}", "-o", sdist, "HEAD"], check=True)
    return sdist.name
