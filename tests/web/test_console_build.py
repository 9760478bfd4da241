"""The build hook that vendors GraphiQL into the package."""

import os
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest

from tests.support.processes import ROOT

VENDOR_PREFIX = "thumbnote/_app/api/web/static/vendor/"


@pytest.fixture
def build_wheel(tmp_path):
    """Return a function that builds a wheel without existing assets and lists its paths."""
    source = tmp_path / "source"
    for directory in ("api", ".packaging"):
        ignore = shutil.ignore_patterns("vendor", "__pycache__")
        shutil.copytree(ROOT / directory, source / directory, ignore=ignore)
    for path in ROOT.iterdir():
        if path.is_file():
            shutil.copy(path, source)

    def run(path):
        arguments = [sys.executable, "-m", "hatchling", "build", "-t", "wheel"]
        subprocess.run(arguments, cwd=source, env=os.environ | {"PATH": str(path)}, check=True)
        with ZipFile(next(source.glob("dist/*.whl"))) as wheel:
            return wheel.namelist()

    return run


def test_wheel_contains_graphiql_and_its_license_with_npm(build_wheel):
    if not shutil.which("npm"):
        pytest.skip("npm is not installed")
    wheel_paths = build_wheel(os.environ["PATH"])
    for name in ("graphiql.min.js", "react-dom.min.js", "graphiql.LICENSE.txt"):
        assert VENDOR_PREFIX + name in wheel_paths


@pytest.mark.parametrize("npm", [None, "exit 1", "exit 0"], ids=["absent", "failing", "silent"])
def test_build_succeeds_without_working_npm(build_wheel, tmp_path, npm):
    if npm:
        (tmp_path / "npm").write_text(f"#!/bin/sh\n{npm}\n")
        (tmp_path / "npm").chmod(0o755)
    wheel_paths = build_wheel(tmp_path)
    assert "thumbnote/_app/api/web/static/dashboard/main.js" in wheel_paths
    assert not any(name.startswith(VENDOR_PREFIX) for name in wheel_paths)
