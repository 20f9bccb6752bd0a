"""The prose of Markdown."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from spacy_admul.files import limits
from spacy_admul.files.account import note
from spacy_admul.files.plain_values import too_deep

# A rule with prose under it looks the same, but doesn't go on with a key.
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+) *\n(?=[\w-]+ *[:=]|#).*?\n(?:\1|\.\.\.) *(?:\n|$)", re.DOTALL
)
_FOOTNOTE_MARK = re.compile(r"\[\^[\w-]{1,40}\]:?")
_EMBEDDED = re.compile(r"(?<=\]\()data:[\w/+;,=.-]+")


@cache
def _parser() -> MarkdownIt:
    options = {"maxNesting": limits.MAX_NESTING}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"])


def read_markdown(markdown: str, name: str) -> str:
    front_matter = _FRONT_MATTER.match(markdown)
    markdown = markdown[front_matter.end() if front_matter else 0 :]
    # The parser would take a footnote for a link, and some kinds of image for text.
    markdown = _EMBEDDED.sub("", _FOOTNOTE_MARK.sub("", markdown))
    blocks, n_code = [], 0
    for token in _parser().parse(markdown):
        if token.level >= limits.MAX_NESTING - 1:  # From here on it drops what it finds.
            raise too_deep(name)
        if token.type == "inline":
            blocks.append(" ".join("".join(_inline(token.children or [])).split()))
            n_code += sum(child.type == "code_inline" for child in token.children or [])
        elif token.type == "html_block":
            from spacy_admul.reading.web_pages import shown_text

            blocks.append(shown_text(token.content, name))
        elif token.type in ("fence", "code_block"):
            n_code += 1
    note("piece", "of code left out of Markdown, in backticks or indented", name, n_code)
    return "\n\n".join(filter(None, blocks))


def _inline(tokens: list[Token]) -> Iterator[str]:
    is_address = False
    for token in tokens:
        if token.markup == "autolink":
            is_address = token.type == "link_open"
        elif token.type == "text" and not is_address:
            yield token.content
        elif token.type.endswith("break") or token.content.lower().startswith("<br"):
            yield " "
