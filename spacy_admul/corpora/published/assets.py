"""Fetching and verifying the corpora. `spacy project assets` reports failures but exits 0."""

import hashlib
import os
import shutil
import tempfile
import urllib.request
import zipfile
from collections.abc import Callable
from pathlib import Path

import srsly

from spacy_admul.errors import AdmulError
from spacy_admul.files.staging import staged
from spacy_admul.places import LOCAL_COPIES

# Copies of NLTK's archives get zipped anew, so these sums cover their contents.
_NLTK_SUMS = {
    "semcor": "ed958c20b606a14b7c303af5f37765ee",
    "wordnet": "86977fb7af6a8dc0fec5e811d509a293",
    "framenet_v17": "fcae6ec32b06740817dbad7a8d224731",
    "masc_tagged": "8f1af3fbcddcdf89e8b8b3968cb300a3",
    "state_union": "7189ef14f25b471dbaacf380815f9ea0",
    "gutenberg": "44edab0985a176faa339aa040b302496",
}


def fetch_assets(project: Path, folders: list[str] | None, to: Path | None = None) -> None:
    """Fetch the assets of project.yml: all, or those in these folders of `assets/`.

    `assets/` is in the project, or else in the folder `to`.
    """
    assets: list[dict[str, str]] = srsly.read_yaml(project / "project.yml")["assets"]  # type: ignore
    known = sorted({Path(asset["dest"]).parts[1] for asset in assets})
    if unknown := set(folders or ()).difference(known):
        raise AdmulError(f"project.yml lists {', '.join(known)}, but no '{unknown.pop()}'.")
    for asset in assets:
        relative = Path(asset["dest"]).relative_to("assets")
        if folders is None or relative.parts[0] in folders:

            def download(target: Path, url: str = asset["url"]) -> None:
                with urllib.request.urlopen(url, timeout=30) as response:
                    target.write_bytes(response.read())

            _fetch(to or project, relative, asset["checksum"], _file_sum, download)


def fetch_nltk(project: Path, names: list[str]) -> None:
    for name in names:
        if name not in _NLTK_SUMS:
            raise AdmulError(f"'{name}' isn't among the NLTK corpora: {', '.join(_NLTK_SUMS)}.")

        def download(target: Path, name: str = name) -> None:
            import nltk

            with tempfile.TemporaryDirectory(dir=target.parent) as folder:
                nltk.download(name, folder, quiet=True, raise_on_error=True)
                shutil.copyfile(Path(folder, "corpora", f"{name}.zip"), target)

        relative = Path("nltk_data", "corpora", f"{name}.zip")
        _fetch(project, relative, _NLTK_SUMS[name], _contents_sum, download)


def _fetch(
    project: Path,
    relative: Path,
    expected: str,
    checksum: Callable[[Path], str],
    download: Callable[[Path], None],
) -> None:
    target = project / "assets" / relative
    if target.is_file() and checksum(target) == expected:
        return
    # NLTK refuses files and folders that a group may write to, whatever the umask allowed.
    for folder in reversed(relative.parents):
        (project / "assets" / folder).mkdir(0o755, parents=True, exist_ok=True)
    local = Path(os.environ.get(LOCAL_COPIES) or os.devnull) / relative
    try:
        with staged(target) as draft:
            if local.is_file():
                shutil.copyfile(local, draft)
            else:
                download(draft)
            if (found := checksum(draft)) != expected:
                raise ValueError(f"its checksum is {found}, and should be {expected}")
        target.chmod(0o644)
    except (OSError, ValueError) as error:
        raise AdmulError(f"Can't fetch {relative}: {error}") from error


def _file_sum(path: Path) -> str:
    return hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()


def _contents_sum(path: Path) -> str:
    """A sum of the members' names and CRCs. Each member is checked against its CRC when read."""
    try:
        with zipfile.ZipFile(path) as archive:
            # Some copies come with a reader script, which we never use.
            data = [m for m in archive.infolist() if not m.filename.endswith(("/", ".py"))]
            members = sorted((member.filename, member.CRC) for member in data)
    except zipfile.BadZipFile:
        return "that of a damaged archive"
    return hashlib.md5(repr(members).encode(), usedforsecurity=False).hexdigest()
