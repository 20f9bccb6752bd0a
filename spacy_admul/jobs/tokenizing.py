"""Texts to Docs, each in its own language; and which texts must be left untagged."""

import gc
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc

from spacy_admul.doc.remembering import settle
from spacy_admul.doc.segmenters import NoTokenizerError
from spacy_admul.doc.tokenizer import TextTokenizer, make_tokenizer
from spacy_admul.jobs.batch import Result
from spacy_admul.jobs.languages import check_named, find_languages
from spacy_admul.jobs.passages import passages
from spacy_admul.jobs.recording import new_record
from spacy_admul.lexical.dictionaries import has_dictionary
from spacy_admul.lexical.language import ANY_LANGUAGE
from spacy_admul.reading.entries import Text
from spacy_admul.records.record import Record

MAX_VOCABULARY = 200_000
_UNTAGGED = "left untagged and out of the rates, "
_UNSURE = "given the language xx, as none was likely: --lang names it"
_NO_LEMMAS = "with each word as its own lemma, for lack of a lemmatiser"


class DocMaker:
    """`own` is the weights' language, and `named` that of every text, if the user has said."""

    def __init__(self, own: str, named: str | None) -> None:
        check_named(named, own)
        self._own, self._named = own, named
        self._tokenizers: dict[str, TextTokenizer] = {}
        self._lacking: dict[str, str] = {}

    def records(self, texts: Sequence[Text], result: Result) -> tuple[list[Record], list[bool]]:
        """A new record for each text, and whether it can be tagged. `result` is told why not."""
        named = self._named
        langs = [named] * len(texts) if named else find_languages(texts, self._own, result)
        records = list(map(new_record, texts, langs, strict=True))
        return records, [self._admit(*pair, result) for pair in zip(texts, langs, strict=True)]

    def _admit(self, text: Text, lang: str, result: Result) -> bool:
        if self._own not in (lang, ANY_LANGUAGE):
            reason = "being in another language"
        elif not text.make_doc and self._lacks_tokenizer(lang):
            reason = f"for lack of a tokeniser. {self._lacking[lang].removesuffix('.')}"
            result.uncut.setdefault(self._lacking[lang], []).append(text.id)
        else:
            return True
        result.totals.counts["untagged"] += 1
        result.totals.account.add("text", _UNTAGGED + reason, 1, [f"{text.id}: {lang}"])
        return False

    def _lacks_tokenizer(self, lang: str) -> bool:
        if lang not in self._tokenizers:
            self._tokenizer(lang)
        return lang in self._lacking

    def docs(self, text: Text, lang: str, *, whole: bool = False) -> Iterator[tuple[Doc, int]]:
        """With their offsets in the text. Unless it must stay `whole`, a book makes several."""
        if text.make_doc:
            parts = iter([(text.make_doc(self._tokenizer(lang).vocab), 0)])
        else:
            cut = [(0, text.text)] if whole else passages(text.text, self._tokenizer(lang))
            parts = ((self._tokenizer(lang)(passage), offset) for offset, passage in cut)
        for doc, offset in parts:
            settle(doc, lang)
            yield doc, offset

    def note_limits(self, record: Record, doc: Doc, result: Result) -> None:
        """Call it with the first Doc of each tagged text."""
        lang, account = record["lang"], result.totals.account
        if lang == "en" or not record["n_words"]:
            return
        if lang == ANY_LANGUAGE and not self._named:
            account.add("text", _UNSURE, 1, [record["id"]])
        if not (has_dictionary(lang) or doc.has_annotation("LEMMA")):
            account.add("text", f"{_NO_LEMMAS} ({lang})", 1, [])

    def _tokenizer(self, lang: str) -> TextTokenizer:
        """A vocabulary never forgets a word, so start another when it is large.

        `nlp.memory_zone` would bound it too, but turns off the tokenizer's cache.
        """
        if lang in self._tokenizers and len(self._tokenizers[lang].vocab.strings) > MAX_VOCABULARY:
            del self._tokenizers[lang]
            gc.collect()  # Old vocabularies are in cycles, and Python can't see how large they are.
        if lang not in self._tokenizers and lang not in self._lacking:
            try:
                self._tokenizers[lang] = make_tokenizer(lang)
            except NoTokenizerError as error:
                self._lacking[lang] = str(error)
        # A file of tokens holds untagged texts too.
        return self._tokenizer(ANY_LANGUAGE) if lang in self._lacking else self._tokenizers[lang]
