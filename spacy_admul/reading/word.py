"""Word documents, transitional and strict, which differ only in their namespaces."""

import email
import email.policy
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import IO
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.account import note
from spacy_admul.files.decoding import UTF8
from spacy_admul.files.problems import reading_as
from spacy_admul.reading import nexis
from spacy_admul.reading.documents import declared_decoding
from spacy_admul.reading.entries import Entry, ReadOptions, Source, Text
from spacy_admul.reading.trees import parse_xml

# What tracked changes removed, the copy of a text box that is kept for old programs, formulas,
# readings above Japanese words, and a paragraph's settings, where tabs are tab stops.
_UNSEEN = frozenset({"del", "moveFrom", "Fallback", "oMath", "rt", "pPr", "rPr"})
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A page break is no part of the text, unless it is all that parts two words.
_IDLE_PAGE_BREAK = re.compile(r"(?<![^\s])\f|\f(?=[^\S\f]|$)")
_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"


def split(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    data = limits.read_whole(stream, source.name, limits.MAX_DOCX_BYTES)
    if data.startswith(_OLD_OR_LOCKED):
        raise AdmulError(
            f"{source.name} is locked with a password, or is in Word's old format. "
            "Open it in Word, and save it as .docx without a password."
        )
    with reading_as("a Word document", source.name):
        paragraphs = _Document(data, source.name).paragraphs()
    articles = nexis.split_articles(paragraphs, source.name)
    if not articles:
        yield Entry.ready(source, Text(source.id, "\n\n".join(paragraphs)))
    for number, (text, columns) in enumerate(articles, 1):
        identifier = source.row_id(number) if len(articles) > 1 else source.id
        yield Entry.ready(source, Text(identifier, text, columns), number / len(articles))


class _Document:
    def __init__(self, data: bytes, name: str, *, is_inserted: bool = False) -> None:
        limits.check_unpacked_size(io.BytesIO(data), name, limits.MAX_DOCX_BYTES)
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._name, self._is_inserted = name, is_inserted
        links = self._links("").values()
        self._main = next(part for kind, part in links if kind.endswith("/officeDocument"))
        self._paragraphs: list[list[str]] = []
        self._insertions: dict[str, tuple[str, str]] = {}
        self._n_inserted_bytes = 0

    def paragraphs(self) -> list[str]:
        body = self._xml(self._main).find("body")
        if body is None:
            raise ValueError("Another kind of Office file.")
        has_insertions = body.find(".//altChunk") is not None
        self._insertions = self._links(self._main) if has_insertions else {}
        self._collect(body, [])
        if not self._is_inserted and body.find(".//footnoteReference") is not None:
            note("Word file", "read without footnotes", self._name)
        texts = (_IDLE_PAGE_BREAK.sub("", "".join(parts)) for parts in self._paragraphs)
        return [text.replace("\f", "\n") for text in texts if text.strip()]

    def _collect(self, parent: Element, parts: list[str]) -> None:
        for element in parent:
            if element.tag == "t":
                parts.append(element.text or "")
            elif element.tag == "br" and element.get("type") in ("page", "column"):
                parts.append("\f")
            elif element.tag in _SIGNS:
                parts.append(_SIGNS[element.tag])
            elif element.tag == "p":
                self._paragraphs.append([])
                self._collect(element, self._paragraphs[-1])
            elif element.tag == "altChunk":
                self._paragraphs.append([self._inserted(self._insertions[element.attrib["id"]][1])])
            elif element.tag not in _UNSEEN:
                self._collect(element, parts)

    def _inserted(self, part: str) -> str:
        """Programs that write Word files may put in a file for Word to convert on opening."""
        from spacy_admul.reading.web_pages import shown_text

        data, kind = self._read(part), posixpath.splitext(part)[1].lower()
        is_word = data.startswith(b"PK")
        # Each time, since one part can be put in many times over.
        self._n_inserted_bytes += _unpacked_size(data) if is_word else len(data)
        if self._n_inserted_bytes <= limits.MAX_DOCX_BYTES:
            if is_word and not self._is_inserted:
                return "\n\n".join(_Document(data, self._name, is_inserted=True).paragraphs())
            if kind in (".mht", ".mhtml"):
                message = email.message_from_bytes(data, policy=email.policy.default)
                if page := message.get_body(("html",)):
                    return shown_text(page.get_content(), self._name)
            if kind in (".htm", ".html", ".xhtml"):
                return shown_text(self._decoded(data), self._name)
            if kind == ".txt":
                return self._decoded(data).removeprefix("\ufeff").strip()
        raise AdmulError(
            f"{self._name} has text in an inserted file that only Word can convert. "
            "Open it in Word, and save it again."
        )

    def _read(self, part: str) -> bytes:
        # In pieces, since `ZipFile.read` unpacks all that is there before it looks at the size.
        with self._archive.open(part) as stream:
            return limits.read_whole(stream, self._name, limits.MAX_DOCX_BYTES)

    def _decoded(self, data: bytes) -> str:
        is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
        return data.decode("utf-16" if is_utf16 else declared_decoding(data, UTF8).encoding)

    def _xml(self, part: str) -> Element:
        content = self._decoded(self._read(part)).removeprefix("\ufeff")
        return parse_xml(content, f"{self._name}, part {part}")

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind of each link from a part, and the part that it leads to, by the link's id."""
        folder, name = posixpath.split(part)
        return {
            link.attrib["Id"]: (
                link.attrib["Type"],
                posixpath.normpath(posixpath.join("/", folder, unquote(link.attrib["Target"])))[1:],
            )
            for link in self._xml(posixpath.join(folder, "_rels", f"{name}.rels"))
        }


def _unpacked_size(data: bytes) -> int:
    return sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
