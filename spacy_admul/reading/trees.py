"""What HTML, XML and Word share: a tree within limits, and the paragraphs in a tree."""

import html.entities
import re
from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.plain_values import too_deep

_NOT_PLAIN = re.compile(r"<|&(?!#|(?:amp|lt|gt|quot|apos);)")
_JOINT = "\0"  # No XML holds it.


class Role(Enum):
    BLOCK = auto()
    INLINE = auto()
    SPACE = auto()
    """Inline, with a space on either side."""
    WORD = auto()
    """Inline, with a space before it."""
    JOINT = auto()
    """Inline, and takes away the space after it, or around it if it is empty."""
    SKIP = auto()


def paragraphs(root: Element, role_of: Callable[[Element, Element], Role]) -> list[str]:
    """`role_of` is given an element and its parent. It works on lxml's trees too."""
    blocks: list[list[str]] = [[root.text or ""]]
    # Not recursive, since HTML may nest more deeply than Python can.
    stack = [(root, iter(root), Role.INLINE)]
    while stack:
        parent, children, _ = stack[-1]
        element = next(children, None)
        if element is None:
            element, _, role = stack.pop()
            edge = element.tail if stack else ""
            role = Role.INLINE if role is Role.WORD else role
        elif (role := role_of(element, parent)) is Role.SKIP:
            edge = element.tail
        else:
            stack.append((element, iter(element), role))
            edge = element.text
            role = Role.INLINE if role is Role.JOINT and edge else role
        if role is Role.BLOCK and blocks[-1]:
            blocks.append([])
        elif role in (Role.SPACE, Role.WORD, Role.JOINT):
            blocks[-1].append(_JOINT if role is Role.JOINT else " ")
        if edge:
            blocks[-1].append(edge)
    return [text for block in blocks if (text := _tidy("".join(block)))]


def _tidy(text: str) -> str:
    return "".join(" ".join(part.split()) for part in text.split(_JOINT))


def parse_xml(content: str, name: str) -> Element:
    """Names lose their prefixes. Expat opens no other file or address, so no DTD is read."""
    limits.check_elements(content, name)
    builder, parser = TreeBuilder(), expat.ParserCreate()
    depth = size = 0

    def refuse(problem: str) -> NoReturn:
        raise AdmulError(f"{name}, line {parser.CurrentLineNumber}: {problem}")

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.MAX_NESTING:
            raise too_deep(f"{name}, line {parser.CurrentLineNumber}")
        named = {_local(key): x for key, x in attributes.items() if not key.startswith("xmlns")}
        grow(sum(map(len, named.values())))
        builder.start(_local(tag), named)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(_local(tag))

    def data(text: str) -> None:
        grow(len(text))
        builder.data(text)

    def grow(n_characters: int) -> None:
        nonlocal size
        size += n_characters
        if size > len(content) + limits.MAX_ROW_CHARACTERS:
            refuse(
                f"its entities add more than the limit of {limits.MAX_ROW_CHARACTERS:,} "
                "characters. Split it into smaller files."
            )

    def declare(entity: str, is_parameter: bool, value: str | None, *_: str | None) -> None:
        longest = limits.MAX_ENTITY_CHARACTERS
        if value and not is_parameter and (len(value) > longest or _NOT_PLAIN.search(value)):
            refuse(
                f"the entity &{entity}; is past the limit, which is plain text of {longest:,} "
                "characters. Save the file with its entities written out."
            )

    def undeclared(entity: str, is_parameter: bool) -> None:
        # Older corpora leave &mdash; and its like to a DTD, whose names are those of HTML.
        if not is_parameter:
            data(html.entities.html5.get(f"{entity};") or elsewhere(entity))

    def elsewhere(entity: str | None, *_: str | None) -> NoReturn:
        refuse("an entity stands for another file's text, which isn't fetched. Write the text in.")

    parser.buffer_text = parser.specified_attributes = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = data, declare
    parser.SkippedEntityHandler, parser.ExternalEntityRefHandler = undeclared, elsewhere
    stripped = content.lstrip()
    try:
        parser.Parse(stripped, True)
    except expat.ExpatError as error:
        line = error.lineno + content.count("\n", 0, len(content) - len(stripped))
        raise AdmulError(
            f"{name}, line {line}, character {error.offset + 1}: not well-formed XML. Look there "
            "for a bare & or <, an unknown entity, a tag left open, or a second outermost element."
        ) from None
    return builder.close()


@lru_cache(maxsize=4096)
def _local(name: str) -> str:
    return name.rpartition(":")[2]
