"""Paraphrases in a run, whose texts need not all be in English."""

from collections.abc import Iterable

from spacy.language import Language
from spacy.tokens import Doc

from spacy_admul.doc.paraphrases import has_paraphrases
from spacy_admul.errors import AdmulError
from spacy_admul.jobs.batch import Result
from spacy_admul.lexical.language import ANY_LANGUAGE
from spacy_admul.records.record import Record

# Batches are this many times smaller, so that progress still shows and a crash loses little.
SLOWER = 20
_PASSED_OVER = "left without paraphrases, not being known to be in English"


def selection(words: str) -> str:
    """Which marks are paraphrased in a run with this `--words`."""
    return "content" if words == "content" else "vivid"


class Paraphrasing:
    def __init__(self, nlp: Language, words: str, lang: str | None, prefix: str = "") -> None:
        """`lang` is the language of every text, if the user has named it."""
        language = lang or ("en" if nlp.lang == ANY_LANGUAGE else nlp.lang)
        if language != "en":
            raise AdmulError(
                f"Paraphrases are for English only, not '{language}'. Leave out that option."
            )
        from spacy_admul.pipeline.paraphrases import ParaphrasePipe

        self._pipe = ParaphrasePipe(nlp, "admul_paraphrase", words)
        self._prefix = prefix
        # What is missing should show before any work is done.
        self._pipe.least_vividness()
        self.settings = {"words": words, "hash": self._pipe.paraphraser.digest}

    def __call__(self, tagged: Iterable[tuple[Record, Doc]]) -> None:
        english = [doc for record, doc in tagged if record["lang"] == "en"]
        self._pipe.annotate([doc for doc in english if not has_paraphrases(doc, self._prefix)])

    def note_limits(self, record: Record, result: Result) -> None:
        """Call it once for each tagged text."""
        if record["lang"] != "en" and record["n_words"]:
            result.totals.account.add(
                "text", _PASSED_OVER, 1, [f"{record['id']}: {record['lang']}"]
            )
