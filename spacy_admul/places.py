"""Where weights and downloads are found."""

from pathlib import Path

# The environment variable that names a folder to copy corpora from, in place of downloading them.
LOCAL_COPIES = "ADMUL_ASSETS"
# Before the name of shipped weights, it rules out a folder of that name.
SHIPPED_PREFIX = "shipped:"
DEFAULT_WEIGHTS = SHIPPED_PREFIX + "fast"


def cache_folder() -> Path:
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(HF_ASSETS_CACHE) / "spacy-admul"
