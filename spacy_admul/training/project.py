"""The workflow's files, which travel inside the package."""

import shutil
from pathlib import Path

from spacy_admul.errors import AdmulError

_FOLDERS = ("configs", "labels")


def project_folder() -> Path:
    """Holds project.yml: inside an installed package, and above it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "project" if (package / "project").is_dir() else package.parent


def copy_project(folder: Path) -> None:
    for name in ("project.yml", *_FOLDERS):
        if (folder / name).exists():
            raise AdmulError(f"{folder / name} already exists. Choose a new folder.")
    for name in _FOLDERS:
        shutil.copytree(project_folder() / name, folder / name)
    shutil.copyfile(project_folder() / "project.yml", folder / "project.yml")
