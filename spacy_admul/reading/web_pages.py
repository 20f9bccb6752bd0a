"""HTML: the text that a page shows, and the main text among it."""

import re
import warnings
from functools import partial

from lxml import etree, html

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.account import note
from spacy_admul.files.problems import reading_as
from spacy_admul.reading.trees import Role, paragraphs

_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3"),
    *("h4", "h5", "h6", "header", "hr", "li", "main", "nav", "ol", "p", "pre", "section"),
    *("summary", "table", "td", "th", "tr", "ul"),
}
# Those of trafilatura's result.
_MAIN_BLOCKS = {"p", "head", "item", "list", "quote", "cell", "row", "table", "div"}
_UNSEEN = (
    "head",
    "title",
    "script",
    "style",
    "template",
    "noscript",
    "svg",
    "math",
    "rt",
    "iframe",
)
_CONTROLS = ("select", "button", "textarea", "iframe", "code", "kbd", "samp", "del")
_FURNITURE_TAGS = ("nav", "aside", "footer")
_FURNITURE_NAME = re.compile(
    r"(?:^| )(?:(?:site|page|main|top)[-_]?)?(?:nav|navbar|navigation|menu|footer|sidebar|banner"
    r"|contentinfo|complementary|breadcrumbs?|comments|cookies?(?:[-_][a-z]{1,20})?)(?= |$)"
)
# Browsers go on after these, and libxml2 doesn't.
_PAGE_END = re.compile(r"</(?:html|body) ?>", re.IGNORECASE)
_HIDDEN = re.compile(r"display: ?none")
# Under this, there is too little text for trafilatura to tell the article from the rest.
_SHORT_PAGE = 1000
_MATCHED_CHARACTERS = 40
_DEEPEST = 256  # libxml2's own limit, at which it stops reading.


def shown_text(markup: str, name: str) -> str:
    """All of a piece of HTML that is inside another document."""
    root = _parse(markup, name)
    return "" if root is None else _text(root)


def main_text(markup: str, name: str) -> str:
    root = _parse(markup, name)
    if root is None:
        return ""
    n_words = len(_text(root).split())
    _drop_furniture(root)
    blocks = paragraphs(root, partial(_role, _BLOCKS))
    if sum(map(len, blocks)) > _SHORT_PAGE:
        with reading_as("HTML", name):
            blocks = _article(root, blocks)
    text = "\n\n".join(blocks)
    n_left_out = max(0, n_words - len(text.split()))
    note("word", "of HTML left out as menus, code or matter around the text", name, n_left_out)
    return text


def _parse(markup: str, name: str) -> html.HtmlElement | None:
    limits.check_elements(markup, name)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    with reading_as("HTML", name):
        root = etree.fromstring(_PAGE_END.sub("", markup).encode() or b" ", parser)
    for error in parser.error_log.filter_from_fatals():
        raise AdmulError(
            f"{name}, line {error.line}: past the limit of {_DEEPEST} nested elements, or of "
            "10,000,000 bytes in one of them. Open it in a browser, and save it as text."
        )
    if root is not None:
        for element in root.xpath("//*[@hidden or @style]"):
            is_hidden = "hidden" in element.attrib or _HIDDEN.search(element.get("style"))
            # A page may be hidden whole until its script has run.
            if is_hidden and element.tag not in ("html", "body"):
                element.tag = "template"
        etree.strip_elements(root, *_UNSEEN, with_tail=False)
    return root


def _role(blocks: set[str], element: html.HtmlElement, parent: html.HtmlElement) -> Role:
    if element.tag in ("br", "lb"):
        # Two in a row are how many pages part their paragraphs.
        following = element.getnext()
        is_double = following is not None and following.tag == element.tag
        return Role.BLOCK if is_double and not (element.tail or "").strip() else Role.SPACE
    return Role.BLOCK if element.tag in blocks else Role.INLINE


def _text(root: html.HtmlElement) -> str:
    return "\n\n".join(paragraphs(root, partial(_role, _BLOCKS)))


def _drop_furniture(root: html.HtmlElement) -> None:
    """What the page itself marks as such, and blocks that hold nothing but links."""
    whole = _length(root)
    mains = set(root.xpath("//main | //*[@role='main']") or root.xpath("//article"))
    if sum(map(_length, mains)) < whole / 5:  # Teasers are marked as articles too.
        mains.clear()
    holds_main = {ancestor for main in mains for ancestor in (main, *main.iterancestors())}
    stack = [(child, False) for child in root]
    while stack:
        element, in_main = stack.pop()
        is_needed = element in holds_main or element.tag in ("body", "h1")
        if not is_needed and ((mains and not in_main) or _is_furniture(element, in_main, whole)):
            element.tag = "template"
        else:
            stack += [
                (child, in_main or element in mains or element.tag == "h1") for child in element
            ]
    etree.strip_elements(root, "template", with_tail=False)


def _is_furniture(element: html.HtmlElement, in_main: bool, whole: int) -> bool:
    tag = element.tag
    if tag in _FURNITURE_TAGS or tag in _CONTROLS:
        return True
    if tag == "pre":
        return bool(element.get("class")) or element.find(".//span[@class]") is not None  # Code.
    if tag == "sup":
        return element.find("a") is not None  # The mark of a footnote.
    if tag not in _BLOCKS:
        return False
    if tag == "header" and not in_main and element.find(".//a") is not None:
        return True
    names = " ".join(element.get(key, "") for key in ("id", "class", "role")).lower()
    if _FURNITURE_NAME.search(names) and _length(element) < 0.6 * whole:
        return True
    is_links = len(element) and all(child.tag == "a" and child.get("href") for child in element)
    between = "".join([element.text or "", *(child.tail or "" for child in element)])
    return bool(is_links) and tag[0] != "h" and not any(map(str.isalpha, between))


def _length(element: html.HtmlElement) -> int:
    return int(element.xpath("string-length(normalize-space())"))


def _article(root: html.HtmlElement, blocks: list[str]) -> list[str]:
    """trafilatura says where it starts and ends. Its own text lacks repeats and some headings."""
    headlines = {_text(headline) for headline in root.iter("h1")}
    # It warns of a library that only its downloader needs, which we never call.
    with warnings.catch_warnings(action="ignore"):
        from trafilatura import bare_extraction

    found = bare_extraction(root, fast=True, favor_recall=True, include_comments=False)
    chosen = paragraphs(found.body, partial(_role, _MAIN_BLOCKS)) if found else []  # type: ignore[union-attr]
    starts = {block[:_MATCHED_CHARACTERS] for block in chosen}
    kept = [n for n, block in enumerate(blocks) if block[:_MATCHED_CHARACTERS] in starts]
    if not kept:
        return blocks
    above = [n for n in range(kept[0] + 1) if blocks[n] in headlines]
    article = blocks[above[-1] if above else kept[0] : kept[-1] + 1]
    # On a page that is no article, such as a book or a list, it can pick a single part.
    return article if sum(map(len, article)) > sum(map(len, blocks)) / 3 else blocks
