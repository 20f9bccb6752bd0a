"""XML: TEI and corpora like it, files of records, and any other document."""

import io
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache
from typing import IO
from xml.etree.ElementTree import Element

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.account import note
from spacy_admul.files.decoding import BAD_BYTE
from spacy_admul.reading.documents import declared_decoding
from spacy_admul.reading.entries import Entry, ReadOptions, Source, Text
from spacy_admul.reading.rows import ID_NAMES, TEXT_NAMES
from spacy_admul.reading.trees import Role, paragraphs, parse_xml

_TEI_ROOTS = ("TEI", "TEI.2", "bncDoc")
_TEI_COLUMNS = {
    "title": "teiHeader/fileDesc/titleStmt/title",
    "author": "teiHeader/fileDesc/titleStmt/author",
    "date": "teiHeader/fileDesc/sourceDesc//date",
}
_BLOCKS = {
    *("p", "ab", "head", "div", "lg", "sp", "u", "item", "cell", "list", "table"),
    *("para", "paragraph", "sec", "section", "li"),
}
_RUNNING_TEXT = {"p", "ab", "head", "u", "l", "s", "item", "cell", "para", "paragraph"}
_INLINE = {
    *("w", "c", "pc", "mw", "seg", "hi", "name", "rs", "choice", "corr", "reg", "expan", "orig"),
    *("sic", "abbr", "subst", "add", "app", "lem", "pb", "cb", "milestone", "gap"),
    *("b", "i", "em", "strong", "span", "a", "sub", "sup", "italic", "bold"),
}
_SPACED = {"l", "lb", "br", "s", "pause"}
_NOT_THE_TEXT = {
    *("teiHeader", "facsimile", "standOff", "note", "fw", "del", "speaker", "figDesc", "desc"),
    *("formula", "rdg", "code", "script", "style"),
}
_AS_FOUND = ("sic", "orig", "abbr")


def split(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    data = limits.read_whole(stream, source.name, limits.MAX_XML_BYTES)
    decoding = declared_decoding(data, options.decoding)
    with decoding.open(io.BytesIO(data), source.name) as file:
        content = file.read()
    root = parse_xml(decoding.mend(content, source.name), source.name)
    documents = list(_outermost(root, {tag.lower() for tag in _TEI_ROOTS}))
    if documents and not options.text_column:
        found = [_tei(document) for document, _ in documents]
    else:
        found = _records(root, source, options)
    n_kept = 0
    for number, (text, columns) in enumerate(found, 1):
        n_kept += len(text) - text.count(" ") - text.count("\n")
        key = _id_column(columns, options, source) if len(found) > 1 or options.id_column else None
        fallback = source.id if len(found) == 1 else source.row_id(number)
        identifier = (key and columns.pop(key)) or fallback
        repaired = number == 1 and BAD_BYTE in content
        yield Entry.ready(source, Text(identifier, text, columns, repaired), number / len(found))
    n_others = sum(len("".join(text.split())) for text in root.itertext()) - n_kept
    reason = "of XML outside the texts, in headers, notes, labels and columns"
    note("character", reason, source.name, n_others)


def _prose(root: Element) -> str:
    # These are asked of a parent once for each of its children.
    @cache
    def is_running_text(parent: Element) -> bool:
        own = (parent.text, *(child.tail for child in parent))
        return parent.tag in _RUNNING_TEXT or any(text and text.strip() for text in own)

    @cache
    def has_edition(parent: Element) -> bool:
        return parent.tag == "choice" and any(child.tag not in _AS_FOUND for child in parent)

    @cache
    def lacks_spaces(parent: Element) -> bool:
        """Most corpora keep the spaces between their words' tags, or inside them."""
        return not any(" " in text or "\n" in text for text in parent.itertext())

    def role_of(element: Element, parent: Element) -> Role:
        tag = element.tag
        if tag in _NOT_THE_TEXT or (tag in _AS_FOUND and has_edition(parent)):
            return Role.SKIP
        if element.get("break") == "no" or element.get("join") in ("right", "both"):
            return Role.JOINT
        if tag in _SPACED:
            return Role.SPACE
        if tag == "w" and parent.tag != "w" and lacks_spaces(parent):
            return Role.WORD
        is_inline = tag in _INLINE or (tag not in _BLOCKS and is_running_text(parent))
        return Role.INLINE if is_inline else Role.BLOCK

    return "\n\n".join(paragraphs(root, role_of))


def _tei(document: Element) -> tuple[str, dict[str, str]]:
    columns = {"id": document.get("id", "")} if "id" in document.attrib else {}
    for name, path in _TEI_COLUMNS.items():
        field = document.find(path)
        columns[name] = "" if field is None else field.get("when") or _value(field)
    return _prose(document), columns


def _value(element: Element) -> str:
    return " ".join((_prose(element) if len(element) else element.text or "").split())


def _outermost(root: Element, tags: Collection[str]) -> Iterator[tuple[Element, Element]]:
    """Each with its parent."""
    stack = [(root, Element(""))]
    while stack:
        element, parent = stack.pop()
        if element.tag.lower() in tags:
            yield element, parent
        else:
            stack += [(child, element) for child in reversed(element)]


def _records(
    root: Element, source: Source, options: ReadOptions
) -> list[tuple[str, dict[str, str]]]:
    """A text for each element that is named as a column of texts would be, or else just one."""
    tag = options.text_column.lower() if options.text_column else _text_tag(root)
    found = list(_outermost(root, [tag])) if tag else [(root, Element(""))]
    if not found:
        tags = ", ".join(tag for tag, _ in Counter(e.tag for e in root.iter()).most_common(12))
        raise AdmulError(
            f"{source.name} has no element {options.text_column!r}. Its commonest are {tags}. "
            "Choose one with --text-column."
        )
    n_texts = Counter(parent for _, parent in found)
    records = []
    for element, parent in found:
        columns = dict(parent.attrib)
        if n_texts[parent] == 1:
            fields = [field for field in parent if field is not element]
            n_fields = Counter(field.tag for field in fields)
            columns |= {field.tag: _value(field) for field in fields if n_fields[field.tag] == 1}
        else:
            # What several texts share can't be the id of one.
            columns = {f"{parent.tag}_{key}": value for key, value in columns.items()}
        records.append((_prose(element), columns | element.attrib))
    return records


def _text_tag(root: Element) -> str | None:
    """Of those names, the first that holds much of the file, or fields of records that do."""
    present = {element.tag.lower() for element in root.iter()}
    least = _size(root) / 2
    for tag in filter(present.__contains__, TEXT_NAMES):
        found = list(_outermost(root, [tag]))
        parents = {parent for _, parent in found}
        is_field = len(parents) == len(found) and not any(p.find("p") is not None for p in parents)
        size = sum(_size(element) for element, _ in found)
        if size > least or (is_field and size > least / 5 and sum(map(_size, parents)) > least):
            return tag
    return None


def _size(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())


def _id_column(columns: dict[str, str], options: ReadOptions, source: Source) -> str | None:
    names = {name.lower(): name for name in columns}
    if options.id_column and options.id_column.lower() not in names:
        raise AdmulError(
            f"{source.name}: a text has no attribute or field {options.id_column!r} for "
            f"--id-column. It has {', '.join(columns) or 'none'}."
        )
    wanted = [options.id_column.lower()] if options.id_column else ID_NAMES
    return next((names[name] for name in wanted if name in names), None)
