"""The workflow's files, which travel inside the package."""

import shutil
from pathlib import Path

from spacy_admul.errors import AdmulError


def project_folder() -> Path:
    """Holds project.yml and configs/: inside an installed package, and above it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "project" if (package / "project").is_dir() else package.parent


def copy_project(folder: Path) -> None:
    for name in ("project.yml", "configs"):
        if (folder / name).exists():
            raise AdmulError(f"{folder / name} already exists. Choose a new folder.")
    shutil.copytree(project_folder() / "configs", folder / "configs")
    shutil.copyfile(project_folder() / "project.yml", folder / "project.yml")
