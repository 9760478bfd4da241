"""A build hook that vendors GraphiQL into the package, so that the console works offline.

package.json pins the versions. If npm is missing or fails, the build continues and the console
loads the same files from a CDN (api/web/static/console/cdn.html).
"""

import json
import shutil
import subprocess
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

VENDOR_PATH = "api/web/static/vendor"
NPM_TIMEOUT_SECONDS = 90

# GraphiQL 4 and React 18 are the last major versions with prebuilt browser bundles, which both
# this hook and the CDN page need. Bundling GraphiQL 6 would add about 100 npm packages (250 MB)
# to every install, instead of three archives.
VENDORED_FILES = {  # package name -> path in its archive -> file name in VENDOR_PATH
    "graphiql": {
        "graphiql.min.js": "graphiql.min.js",
        "graphiql.min.css": "graphiql.min.css",
        "LICENSE": "graphiql.LICENSE.txt",
    },
    "react": {"umd/react.production.min.js": "react.min.js", "LICENSE": "react.LICENSE.txt"},
    "react-dom": {"umd/react-dom.production.min.js": "react-dom.min.js"},
}


def download_assets(versions: dict[str, str]) -> dict[str, bytes]:
    """Return the content of each vendored file, keyed by file name."""
    npm_path = shutil.which("npm")
    if npm_path is None:
        raise FileNotFoundError("npm is not on PATH")
    package_specs = [f"{package}@{versions[package]}" for package in VENDORED_FILES]
    assets = {}
    with TemporaryDirectory() as download_directory:
        # `npm pack` downloads no dependencies and runs no install scripts.
        subprocess.run(
            [npm_path, "pack", "--fetch-retries=0", *package_specs],
            cwd=download_directory,
            check=True,
            capture_output=True,
            timeout=NPM_TIMEOUT_SECONDS,
        )
        for package, file_names in VENDORED_FILES.items():
            archive_path = Path(download_directory, f"{package}-{versions[package]}.tgz")
            with tarfile.open(archive_path) as archive:
                for member_path, file_name in file_names.items():
                    member = archive.extractfile(f"package/{member_path}")
                    assert member is not None
                    assets[file_name] = member.read()
    return assets


def vendor_assets(project_root: Path) -> None:
    """Download the pinned versions into VENDOR_PATH, unless it already contains them."""
    versions = json.loads((project_root / "package.json").read_bytes())["dependencies"]
    vendor_directory = project_root / VENDOR_PATH
    versions_path = vendor_directory / "versions.json"
    if versions_path.exists() and json.loads(versions_path.read_bytes()) == versions:
        return
    assets = download_assets(versions)
    vendor_directory.mkdir(exist_ok=True)
    for file_name, content in assets.items():
        (vendor_directory / file_name).write_bytes(content)
    versions_path.write_text(json.dumps(versions))


class ConsoleAssetsHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            vendor_assets(Path(self.root))
        except (OSError, subprocess.SubprocessError, tarfile.TarError) as error:
            self.app.display_warning(f"The console will load GraphiQL from a CDN: {error}")
        # Hatchling omits Git-ignored paths from the wheel unless they are listed as artifacts.
        build_data["artifacts"].append(f"/{VENDOR_PATH}")
