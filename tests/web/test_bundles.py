"""`npm run build` and the freshness check of the committed bundles."""

import shutil
import subprocess

import pytest

from tests.support.processes import ROOT


@pytest.fixture
def web_directory(tmp_path):
    """Return a copy of api/web that can import esbuild."""
    if not (shutil.which("node") and (ROOT / "node_modules/esbuild").is_dir()):
        pytest.skip("esbuild is not installed: run `npm install`")
    shutil.copy(ROOT / "package.json", tmp_path)
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    ignore = shutil.ignore_patterns("vendor", "__pycache__")
    return shutil.copytree(ROOT / "api/web", tmp_path / "web", ignore=ignore)


def run_build(web_directory, *arguments):
    command = ["node", "build.js", *arguments]
    return subprocess.run(command, cwd=web_directory, capture_output=True, text=True)


def test_committed_bundles_are_up_to_date(web_directory):
    result = run_build(web_directory, "--check")
    assert (result.returncode, result.stderr) == (0, "")


def test_check_reports_stale_and_missing_bundles_until_they_are_rebuilt(web_directory):
    with (web_directory / "src/widget/client.js").open("a") as source_file:
        source_file.write('console.log("changed");\n')
    (web_directory / "static/demo/main.js").unlink()

    result = run_build(web_directory, "--check")
    assert result.returncode == 1
    reported_paths = {line.split()[0] for line in result.stderr.splitlines()}
    assert reported_paths == {"static/widget/element.js", "static/demo/main.js"}
    assert not (web_directory / "static/demo/main.js").exists()

    assert run_build(web_directory).returncode == 0
    assert run_build(web_directory, "--check").returncode == 0
