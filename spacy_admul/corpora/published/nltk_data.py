"""NLTK's readers on the project's own copies of its corpora."""

from pathlib import Path
from typing import Any

from spacy_admul.errors import AdmulError


def corpus_root(folder: Path, name: str) -> Any:
    import nltk

    archive = folder.absolute() / "corpora" / f"{name}.zip"
    if not archive.is_file():
        raise AdmulError(f"{archive} is missing. Run `spacy project run fetch`.")
    # NLTK reads only under these roots.
    if str(folder.absolute()) not in nltk.data.path:
        nltk.data.path.insert(0, str(folder.absolute()))
    try:
        return nltk.data.find(f"corpora/{name}.zip/{name}/", paths=[str(folder.absolute())])
    except (LookupError, OSError, UnboundLocalError) as error:
        raise AdmulError(
            f"NLTK refuses {archive}. It must be your own file, not a link, "
            "and neither it nor its folders may be writable by others."
        ) from error


def open_semcor(folder: Path) -> Any:
    from nltk.corpus.reader import SemcorCorpusReader

    return SemcorCorpusReader(corpus_root(folder, "semcor"), r"brown./tagfiles/br-.*\.xml", None)


def open_wordnet(folder: Path) -> Any:
    import warnings

    from nltk.corpus.reader import WordNetCorpusReader

    with warnings.catch_warnings(action="ignore"):  # that the multilingual data is absent
        return WordNetCorpusReader(corpus_root(folder, "wordnet"), None)
