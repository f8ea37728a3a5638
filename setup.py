"""Builds the library and the program with make, and puts them and their data in the package."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

BINARIES = ["bin/skirmish", "lib/libskirmish.so"]


class BuildWithMake(build_py):
    def run(self) -> None:
        super().run()
        native = Path("python" if self.editable_mode else self.build_lib, "skirmish", "_native")
        shutil.rmtree(native, ignore_errors=True)
        with tempfile.TemporaryDirectory() as stage:
            make = ["make", f"-j{os.cpu_count()}", "install", "PREFIX=/usr", f"DESTDIR={stage}"]
            subprocess.run(make, check=True)
            # A wheel can't hold symbolic links, so these follow them.
            for name in [*BINARIES, "share/skirmish"]:
                source, target = Path(stage, "usr", name), native / name
                target.parent.mkdir(parents=True, exist_ok=True)
                (shutil.copytree if source.is_dir() else shutil.copy)(source, target)
        subprocess.run(
            ["strip", "--strip-debug", *(native / name for name in BINARIES)], check=True
        )


class PlatformDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


setup(
    version=re.findall(r'SK_VERSION "(.*)"', Path("include/skirmish/base.h").read_text())[0],
    cmdclass={"build_py": BuildWithMake},
    distclass=PlatformDistribution,
    options={"build": {"build_base": "build/python"}},
)
