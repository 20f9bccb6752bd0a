"""CoNLL-U: sentences in with their tokens, and out with the marks in MISC."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO, Any

from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from spacy_admul.doc.sentences import sentence_bounds
from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.decoding import BAD_BYTE, Decoding
from spacy_admul.files.plain_values import as_text
from spacy_admul.outputs import STANDARD
from spacy_admul.reading.entries import Entry, ReadOptions, Source, Text

_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:\s+id\s*=(.*))?")
_MARK = "Metaphor"
# What a metaphor's record holds that the other columns say already.
_PLACE_KEYS = ("start", "end", "text", "lemma", "pos", "sentence")
_OWN_KEYS = {_MARK} | {_MARK + k.title() for o in STANDARD.values() for k in (o.key, o.flag) if k}
_OWN_KEYS |= {_MARK + "Paraphrases"}
_STRUCTURAL_COMMENTS = ("sent_id", "text", "newdoc", "newpar", "global.")
# Columns that we don't use are left as typed, which is several times quicker than parsing them.
_UNPARSED = dict.fromkeys(("xpos", "feats", "head", "deps", "misc"), list.__getitem__)


def split(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    lines: list[str] = []
    document = None
    number = n_read = size = 0
    has_tokens = False
    for line_number, line in enumerate(chain(options.decoding.lines(stream, source.name), [""]), 1):
        n_read += len(line)
        if line.strip():
            if not lines:
                first_line = line_number
            lines.append(line)
            size += len(line)
            if size > limits.MAX_ROW_CHARACTERS:
                limits.check_row_size(size, f"{source.name}, line {first_line}")
            if not line.startswith("#"):
                has_tokens = True
            elif match := _NEW_DOCUMENT.match(line):
                document = (match[1] or "").replace(BAD_BYTE, " ").strip()
        elif has_tokens:
            number += 1
            arguments = ("".join(lines), options.decoding, number, first_line, document)
            yield Entry(source, _parse, arguments, size // 10, source.share(n_read))
            lines, size, has_tokens = [], 0, False
        elif lines:
            lines.append("\n")  # Comments that stand apart belong to the next sentence.


def _parse(
    source: Source, raw: str, decoding: Decoding, number: int, first_line: int, document: str | None
) -> Text:
    from conllu import parse_token_and_metadata
    from conllu.exceptions import ParseException

    block = decoding.mend(raw, source.name, first_line)
    for line_number, line in enumerate(block.split("\n"), first_line):
        if line and not line.startswith("#") and len(line.strip().split("\t")) != 10:
            raise AdmulError(
                f"{source.name}, line {line_number}: a CoNLL-U line has ten columns, "
                "separated by tabs."
            )
    try:
        sentence = parse_token_and_metadata(block, field_parsers=dict(_UNPARSED))
    except ParseException:
        raise AdmulError(
            f"{source.name}, sentence at line {first_line}: each word's line begins with its "
            "number, such as 3, 3-4 or 3.1, and its columns are separated by single tabs."
        ) from None
    words, spaces, lemmas = _words(sentence)
    meta = {} if document is None else {"doc_id": document}
    for key, value in sentence.metadata.items():
        if not key.startswith(_STRUCTURAL_COMMENTS):
            meta[key] = value
    return Text(
        id=sentence.metadata.get("sent_id") or source.row_id(number),
        text="".join(word + " " * space for word, space in zip(words, spaces, strict=True)),
        meta=meta,
        repaired=BAD_BYTE in raw,
        make_doc=partial(_make_doc, words, spaces, lemmas),
        conllu=block,
    )


def _words(sentence: Any) -> tuple[list[str], list[bool], list[str]]:
    tokens = [token for token in sentence if isinstance(token["id"], int)]
    words = [token["form"] or "_" for token in tokens]
    spaces = ["SpaceAfter=No" not in token["misc"] for token in tokens]
    for fused in sentence:
        if isinstance(fused["id"], tuple) and fused["id"][1] == "-":
            first, _, last = fused["id"]
            inside = [i for i, token in enumerate(tokens) if first <= token["id"] <= last]
            # "do" and "n't" spell "don't", but "de" and "el" don't spell "del".
            spelled_out = "".join(words[i] for i in inside) == fused["form"]
            for i in inside:
                spaces[i] = (
                    "SpaceAfter=No" not in fused["misc"] if i == inside[-1] else not spelled_out
                )
    if spaces:
        spaces[-1] = False
    return words, spaces, ["" if token["lemma"] == "_" else token["lemma"] for token in tokens]


def _make_doc(words: list[str], spaces: list[bool], lemmas: list[str], vocab: Vocab) -> Doc:
    starts: list[Any] = [i == 0 for i in range(len(words))]
    return Doc(vocab, words=words, spaces=spaces, lemmas=lemmas, sent_starts=starts)


def to_conllu(text: Text, doc: Doc, record: dict[str, Any]) -> str:
    """The tagged text. One that was read from CoNLL-U changes in MISC only."""
    marks = {metaphor["start"]: _marks(metaphor) for metaphor in record["metaphors"]}
    if text.conllu is None:
        return _new_sentences(text, doc, marks)
    own = _OWN_KEYS | {mark.partition("=")[0] for found in marks.values() for mark in found}
    offsets = (token.idx for token in doc)
    lines = [line.strip() for line in text.conllu.split("\n") if line]
    for i, line in enumerate(lines):
        if line.partition("\t")[0].isdecimal():
            columns, _, misc = line.rpartition("\t")
            kept = [x for x in misc.split("|") if x != "_" and x.partition("=")[0] not in own]
            lines[i] = f"{columns}\t{'|'.join(kept + marks.get(next(offsets), [])) or '_'}"
    return "\n".join(lines) + "\n\n"


def _marks(metaphor: dict[str, Any]) -> list[str]:
    """`Metaphor=Yes`, and the likes of `MetaphorScore=0.9` for each output that has a value."""
    return [f"{_MARK}=Yes"] + [
        f"{_MARK}{key.title()}={_misc_value(value)}"
        for key, value in metaphor.items()
        if key not in _PLACE_KEYS and value is not False and value not in (None, "", [])
    ]


def _misc_value(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_misc_value, value))
    return "Yes" if value is True else "_".join(str(value).replace("|", " ").split())


def _new_sentences(text: Text, doc: Doc, marks: dict[int, list[str]]) -> str:
    lines = [f"# newdoc id = {_one_line(text.id)}"]
    lines += [_one_line(f"# meta::{key} = {as_text(x)}") for key, x in text.meta.items()]
    has_heads = doc.has_annotation("DEP", require_complete=True)
    number = 0
    for start, end in sentence_bounds(doc):
        tokens = [token for token in doc[start:end] if not token.is_space]
        if not tokens:
            continue
        number += 1
        lines.append(f"# sent_id = {'_'.join(text.id.split())}-{number}")
        lines.append(f"# text = {_one_line(text.text[tokens[0].idx : _end(tokens[-1])])}")
        numbers = {token.i: n for n, token in enumerate(tokens, 1)}
        for token in tokens:
            head = 0 if token.head == token else numbers.get(token.head.i, "_")
            attached = text.text[_end(token) : _end(token) + 1].strip()
            misc = ["SpaceAfter=No"] * len(attached) + marks.get(token.idx, [])
            columns = [numbers[token.i], token.text, token.lemma_, token.pos_, token.tag_]
            columns += [token.morph, head if has_heads else "", token.dep_, "", "|".join(misc)]
            lines.append("\t".join(_one_line(str(column)) or "_" for column in columns))
        lines.append("")
    # CoNLL-U has no way to write a text without tokens.
    return "\n".join(lines) + "\n" if number else ""


def _end(token: Token) -> int:
    return token.idx + len(token)


def _one_line(text: str) -> str:
    return " ".join(text.split())
