"""Every use of chosen lemmas, marked or not, so that a reader can check what the model missed."""

import csv
import gzip
import importlib.util
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from spacy_admul.analysis.corpus import Corpus, positions
from spacy_admul.analysis.counting import lemma_key
from spacy_admul.analysis.topics import NOT_PROSE
from spacy_admul.files.account import note
from spacy_admul.lexical.dictionaries import has_dictionary, look_up
from spacy_admul.lexical.scripts import UNSPACED_LETTERS, has_unspaced_script

PLACES = {"doc": pl.Int32, "start": pl.Int32, "end": pl.Int32} | dict.fromkeys(
    ("word", "lemma", "pos"), pl.Categorical
)
# Accents and the vowel signs of Hebrew, Arabic and Indic scripts, which `\w` leaves out.
_SIGNS = "\u0300-\u036f\xad\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0df3\u200c"
_LETTER = f"(?:[^\\W_{UNSPACED_LETTERS}]|[{_SIGNS}])"
_SENTENCE_END = re.compile(r"[.!?。！？]+[\"'’”)]*\s+|\n\s*\n")
_SEARCH_CHARACTERS = 300


def all_uses(corpus: Corpus, every_mark: pl.DataFrame, lemmas: Sequence[str]) -> pl.DataFrame:
    """In the form of marks, with `marked` for those that are among the corpus's own."""
    wanted = lemma_key(pl.Series(lemmas)).to_list()
    spelt = every_mark["lemma"].unique()
    marks = every_mark.filter(
        pl.col("lemma").is_in(spelt.filter(lemma_key(spelt).is_in(wanted)).implode())
    )
    forms = _forms(corpus, marks, wanted)
    found = _occurrences(corpus, forms)
    # A form may be marked under another lemma: the noun "rose" among the uses of "rise".
    is_found = np.isin(positions(every_mark), np.union1d(positions(found), positions(marks)))
    marks = every_mark.filter(is_found)
    others = found.filter(~np.isin(positions(found), positions(marks)))
    uses = pl.concat([marks, unmarked_uses(corpus, others).select(marks.columns)])
    uses = uses.sort("doc", "start")
    listed = {*lemma_key(found["lemma"].unique()), *lemma_key(marks["lemma"].unique())}
    for lemma in wanted:
        note("lemma", "of --all-uses not found in the texts", lemma, lemma not in listed)
    return uses.with_columns(marked=np.isin(positions(uses), positions(corpus.marks)))


def unmarked_uses(
    corpus: Corpus, places: pl.DataFrame, *, guess_domains: bool = False
) -> pl.DataFrame:
    """Give `places` the other columns of marks. Where they lack a lemma, and for a domain, the
    commonest among the marks of the same word stands in."""
    key = pl.col("word").cast(pl.String).str.to_lowercase()
    details = ["lemma", "pos", "domain"]
    usual = (
        corpus.marks.group_by("word", *details, maintain_order=True)
        .len()
        .sort("len", descending=True, maintain_order=True)
        .select(key.alias("key"), *(pl.col(name).alias(f"usual_{name}") for name in details))
    )
    by_lemma = usual.with_columns(key=lemma_key(usual["usual_lemma"]))
    usual = pl.concat([usual, by_lemma]).unique("key", keep="first", maintain_order=True)
    places = places.with_columns(key=key).join(usual, "key", "left", maintain_order="left")
    places = places.with_columns(
        lemma=pl.coalesce("lemma", "usual_lemma", pl.col("key").cast(pl.Categorical))
    )
    if guess_domains:
        same_lemma = pl.DataFrame({"key": lemma_key(places["lemma"])})
        same_lemma = same_lemma.join(usual, "key", "left", maintain_order="left")
        places = places.with_columns(domain=pl.coalesce("usual_domain", same_lemma["usual_domain"]))
    first, last = _sentences(corpus, places)
    places = places.with_columns(sentence_start=first, sentence_end=last)
    return pl.concat([corpus.marks.clear(), places], how="diagonal_relaxed")


def _sentences(corpus: Corpus, places: pl.DataFrame) -> tuple[pl.Series, pl.Series]:
    if corpus.sentences is not None:
        rows = corpus.sentences[corpus.sentence_rows(places)]
        # A word that the tagger didn't count, such as a handle, may lie between sentences.
        inside = (rows["doc"] == places["doc"]) & (rows["end"] >= places["end"])
        start, end = (rows[edge].zip_with(inside, places[edge]) for edge in ("start", "end"))
        return start, end
    # Release 0.1.1 recorded only the sentences of marks. These bounds serve only for context.
    first, last = [], []
    for part, texts in corpus.with_texts(places):
        for text, start, end in zip(texts, part["start"], part["end"], strict=True):
            low, high = max(0, start - _SEARCH_CHARACTERS), min(len(text), end + _SEARCH_CHARACTERS)
            first.append(
                max((m.end() for m in _SENTENCE_END.finditer(text, low, start)), default=low)
            )
            last.append(after.end() if (after := _SENTENCE_END.search(text, end, high)) else high)
    return pl.Series(first, dtype=pl.Int32), pl.Series(last, dtype=pl.Int32)


def _forms(corpus: Corpus, marks: pl.DataFrame, lemmas: list[str]) -> dict[str, str]:
    """The lemma of each lower-case form."""
    marked = marks.select("word", "lemma").unique(maintain_order=True)
    forms = dict(zip(lemma_key(marked["word"]), lemma_key(marked["lemma"]), strict=True))
    for lang in corpus.texts["lang"].filter(~corpus.is_untagged).unique().fill_null("en").sort():
        forms |= _english_forms(lemmas) if lang == "en" else _found_forms(corpus, lemmas, lang)
    return forms | {lemma: lemma for lemma in lemmas}


def _english_forms(lemmas: list[str]) -> dict[str, str]:
    """From LemmInflect's table, which is read directly because importing it imports spaCy."""
    spec = importlib.util.find_spec("lemminflect")
    assert spec and spec.origin
    with gzip.open(
        Path(spec.origin).parent / "resources/infl_lu.csv.gz", "rt", encoding="utf-8"
    ) as file:
        rows = [row for row in csv.reader(file) if row[0] in lemmas]
    # A word that the table lacks is taken to be regular.
    rows += [
        [lemma, "", lemma + "s", *(lemma.removesuffix("e") + ending for ending in ("ed", "ing"))]
        for lemma in set(lemmas) - {row[0] for row in rows}
    ]
    return {form: row[0] for row in rows for cell in row[2:] for form in cell.split("/") if form}


def _found_forms(corpus: Corpus, lemmas: list[str], lang: str) -> dict[str, str]:
    if not has_dictionary(lang):
        return {}
    vocabulary: set[str] = set()
    for text in corpus.texts.filter(pl.col("lang") == lang)["text"]:
        vocabulary.update(re.findall(f"{_LETTER}+", text))
    pairs = (
        (word.lower(), look_up(word, "NOUN" if word.istitle() else "", lang).lower())
        for word in vocabulary
    )
    return {form: lemma for form, lemma in sorted(pairs) if lemma in lemmas}


def _occurrences(corpus: Corpus, forms: dict[str, str]) -> pl.DataFrame:
    forms = {
        unicodedata.normalize(n, f): lemma for f, lemma in forms.items() for n in ("NFC", "NFD")
    }
    spaced, unspaced = (
        "|".join(
            re.escape(f) for f in sorted(forms, key=len)[::-1] if has_unspaced_script(f) == kind
        )
        or "(?!)"
        for kind in (False, True)
    )
    word = f"((?<!@)(?<!{_LETTER})(?:{spaced})(?!{_LETTER})|{unspaced})"
    # Looking for a first letter spares most characters the rest of the pattern.
    initials = re.escape("".join({"h", "w", "<", *(form[0] for form in forms)}))
    pattern = re.compile(f"(?=[{initials}])(?:{NOT_PROSE}|{word})", re.IGNORECASE)
    texts = corpus.texts["text"]
    docs = texts.str.contains("(?i)" + "|".join(map(pl.escape_regex, forms))).arg_true()
    rows = [
        (doc, *match.span(), match[1], forms.get(match[1].lower()), None)
        for doc in docs.to_list()
        if not corpus.is_untagged[doc]
        for match in pattern.finditer(texts[doc])
        if match[1]
    ]
    return pl.DataFrame(rows, PLACES, orient="row")
