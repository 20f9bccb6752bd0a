"""Each text's language, and stopping a run whose texts the weights can't read."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from spacy_admul.doc.tokenizer import check_language
from spacy_admul.errors import AdmulError
from spacy_admul.jobs.batch import Result
from spacy_admul.lexical.language import ANY_LANGUAGE, guess_language, name_language
from spacy_admul.reading.entries import Text

logger = logging.getLogger(__name__)

# One foreign book may fill the first batch of an English folder.
_TEXTS_TO_JUDGE = 20
# Up to this share of the first texts may lack a tokeniser, and the run goes on without them.
_STRAY_SHARE = 0.1
_CODE = re.compile(r"([a-z]{2,3})(?:[-_]\w+)?")


def language_code(typed: str) -> str:
    """The language of a tag such as "en-GB"."""
    if match := _CODE.fullmatch(typed.strip().lower()):
        return check_language(match[1])
    raise AdmulError(f"--lang is a language's code, such as en or es, not {typed!r}.")


def check_named(named: str | None, own: str) -> None:
    """`own` is the weights' language."""
    if named and own not in (named, ANY_LANGUAGE):
        raise AdmulError(
            f"These weights are for the language {own!r}, and can't tag --lang {named}. "
            "Tag other languages with --weights multilingual."
        )


def find_languages(texts: Sequence[Text], own: str, result: Result) -> list[str]:
    """A text's language depends on that text alone. `result.foreign` gets the doubtful ones too,
    if together they are plainly foreign: a table may have only short rows.
    """
    if own == ANY_LANGUAGE:
        return [name_language(text.text) for text in texts]
    guesses = [guess_language(text.text, own) for text in texts]
    others = [(text, g) for text, g in zip(texts, guesses, strict=True) if g.lang != own]
    doubtful = " ".join(text.text for text, guess in others if not guess.is_sure)
    all_count = bool(doubtful) and guess_language(doubtful, own).is_sure
    for text, guess in others:
        if guess.is_sure or all_count:
            result.foreign.setdefault(guess.lang, []).append(text.id)
    return [guess.lang if guess.is_sure else own for guess in guesses]


def unless_foreign(results: Iterable[Result], own: str) -> Iterator[Result]:
    """Hold back a run's first results while most of their texts are foreign."""
    results, held = _unless_uncut(results), []
    n_texts, foreign = 0, Counter[str]()
    for result in results:
        held.append(result)
        n_texts += result.totals.counts["texts"] - result.totals.counts["empty"]
        foreign.update({lang: len(ids) for lang, ids in result.foreign.items()})
        if n_texts >= _TEXTS_TO_JUDGE:
            break
        if 2 * foreign.total() <= n_texts:
            yield from held
            held = []
    if 2 * foreign.total() > n_texts:
        [(lang, _)] = foreign.most_common(1)
        ids = [id_ for result in held for id_ in result.foreign.get(lang, [])]
        raise AdmulError(_refusal(foreign.total(), n_texts, ids[:1], lang, own))
    yield from held
    yield from results


def _unless_uncut(results: Iterable[Result]) -> Iterator[Result]:
    """A lacking tokeniser stops a run only at its start. Later, it is named when first missed."""
    said: set[str] = set()
    for number, result in enumerate(results):
        n_uncut, n_texts = sum(map(len, result.uncut.values())), result.totals.counts["texts"]
        if number == 0 and n_uncut > _STRAY_SHARE * n_texts:
            lines = (f"{advice} (Text {ids[0]} needs it.)" for advice, ids in result.uncut.items())
            raise AdmulError("\n".join(lines))
        for advice in sorted(result.uncut.keys() - said):
            logger.warning(f"Text {result.uncut[advice][0]} is left untagged. {advice}")
            said.add(advice)
        yield result


def _refusal(n_foreign: int, n_texts: int, example: list[str], lang: str, own: str) -> str:
    which = "".join(f" ({id_})" for id_ in example)
    found = (
        f"The text{which} is in the language {lang!r}"
        if n_texts == 1
        else f"{n_foreign:,} of the first {n_texts:,} texts are in other languages, such as "
        f"{lang!r}{which}"
    )
    return (
        f"{found}, and these weights are for {own!r}. Use --weights multilingual, with "
        f"--lang {lang} if every text is in it. If the texts are in {own!r} after all, pass "
        f"--lang {own}."
    )
