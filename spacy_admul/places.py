"""Where downloads are kept."""

from pathlib import Path

# The environment variable that names a folder to copy corpora from, in place of downloading them.
LOCAL_COPIES = "ADMUL_ASSETS"


def cache_folder() -> Path:
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(HF_ASSETS_CACHE) / "spacy-admul"
