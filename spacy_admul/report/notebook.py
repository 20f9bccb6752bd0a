"""A tagged Doc, drawn in a notebook. Styles are inline, since notebooks strip stylesheets."""

# Or inspecting `show`'s signature would look for spaCy's classes, which aren't imported.
from __future__ import annotations

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

from spacy_admul.errors import AdmulError

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

# Translucent amber under the notebook's own ink reads on a light page and on a dark one.
_MARK = (
    "background:rgba(240,160,20,{:.2f});color:inherit;padding:.1em .15em;border-radius:.2em;"
    "border-bottom:2px solid rgb(220,140,10)"
)
_LABEL = "font-size:.65em;font-weight:600;letter-spacing:.04em;margin-inline-start:.35em"
_FAINTEST, _STRONGEST = 0.1, 0.5


@dataclass(frozen=True)
class Drawing:
    html: str
    plain: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.plain


def show(doc: Doc | Span, *, extension_prefix: str = "") -> Drawing:
    """Draw a tagged Doc or Span: its marks, shaded by vividness, each with its source domain."""
    whole = getattr(doc, "doc", doc)
    if getattr(getattr(whole, "_", None), extension_prefix + "metaphor_rate", None) is None:
        raise AdmulError(
            f"`show` needs a Doc that the `admul` component has tagged, and this "
            f"{type(doc).__name__} isn't one. Add the component, and call show(nlp(text))."
        )
    html, plain = [], []
    for token in doc:
        if token._.get(extension_prefix + "is_metaphor"):
            mark = _Mark.of(token, extension_prefix)
            html.append(mark.html() + token.whitespace_)
            plain.append(mark.plain() + token.whitespace_)
        else:
            html.append(escape(token.text_with_ws))
            plain.append(token.text_with_ws)
    # `plaintext` gives each paragraph its own direction. The class keeps MathJax off "$5 to $6".
    return Drawing(
        '<div class="tex2jax_ignore mathjax_ignore" dir="auto" style="white-space:pre-wrap;'
        f'unicode-bidi:plaintext;line-height:2;max-width:52em">{"".join(html)}</div>',
        "".join(plain),
    )


@dataclass(frozen=True)
class _Mark:
    word: str
    domain: str
    scores: dict[str, float]
    paraphrases: list[str]

    @classmethod
    def of(cls, token: Token, prefix: str) -> _Mark:
        values = {
            name: getattr(token._, f"{prefix}metaphor_{name}", None)
            for name in ("domain", "score", "vividness", "novelty")
        }
        domain = values.pop("domain") or ""
        scores = {name: value for name, value in values.items() if value}
        return cls(
            token.text, domain, scores, getattr(token._, f"{prefix}metaphor_paraphrases", [])
        )

    def html(self) -> str:
        strength = _FAINTEST + (_STRONGEST - _FAINTEST) * self.scores.get("vividness", 0.0)
        details = ", ".join(f"{name} {value:.2f}" for name, value in self.scores.items())
        if self.paraphrases:
            details += escape(f"; paraphrases: {', '.join(self.paraphrases)}")
        label = f'<bdi style="{_LABEL}">{escape(self.domain)}</bdi>' if self.domain else ""
        style = _MARK.format(strength)
        return f'<mark title="{details}" style="{style}">{escape(self.word)}{label}</mark>'

    def plain(self) -> str:
        return f"[{self.word} {self.domain}]" if self.domain else f"[{self.word}]"
