"""cibuildwheel's Linux steps for one CPython, without its container. run.sh calls this.

It builds, repairs, installs in a bare environment, and runs the test command.
The oldest CPython builds with the oldest tools that pyproject.toml allows.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import tomllib

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
SETTINGS = PROJECT["tool"]["cibuildwheel"]


def pins_for(python):
    version = subprocess.check_output([python, "--version"], text=True)
    if PROJECT["project"]["requires-python"].removeprefix(">=") + "." not in version:
        return ""
    tools = PROJECT["build-system"]["requires"]
    return "\n".join(re.sub(r">=([\d.]+).*", r"==\1", tool) for tool in tools)


def check(python, folder):
    project, scripts = (
        folder / "project",
        [folder / "bare/bin", Path(sys.executable).parent],
    )
    left_out = shutil.ignore_patterns(".*", "build", "*.so", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, project, ignore=left_out)
    path = os.pathsep.join([*map(str, scripts), os.environ["PATH"]])
    variables = {**os.environ, **SETTINGS["environment"], "CIBUILDWHEEL": "1", "PATH": path}
    run = partial(subprocess.run, check=True, cwd=folder, env=variables)

    run([python, "-m", "venv", "bare"])
    pip = ["python", "-m", "pip", "-q"]
    run([*pip, "install", "pip>=25.3"])
    (folder / "pins.txt").write_text(pins_for(python))
    run([*pip, "wheel", "--no-deps", "--build-constraint=pins.txt", "-w", "built", project])
    run(["auditwheel", "repair", "-w", "repaired", *folder.glob("built/*.whl")])
    groups = [
        f"--group={project}/pyproject.toml:{each}" for each in SETTINGS["test-groups"]
    ]
    run(
        [
            *pip,
            "install",
            *folder.glob("repaired/*.whl"),
            *groups,
            *SETTINGS["test-requires"],
        ]
    )
    run(
        " && ".join(SETTINGS["test-command"]).replace("{project}", str(project)), shell=True
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        check(sys.argv[1], Path(name))
