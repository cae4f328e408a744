"""Prints the lowest version that pyproject.toml allows of each dependency, for pip."""

import tomllib
from pathlib import Path

PYPROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"

project = tomllib.loads(PYPROJECT.read_text())["project"]
for group in [project["dependencies"], *project["optional-dependencies"].values()]:
    for requirement in group:
        print(requirement.replace(">=", "=="))
