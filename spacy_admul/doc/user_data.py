"""Direct access to where spaCy keeps extensions' values, at a tenth of the cost of `token._`."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc


def stored_values(doc: Doc) -> dict[Any, Any]:
    """spaCy's stubs allow only strings as keys, though it keeps extensions under tuples."""
    return doc.user_data


def keys_of(doc: Doc, names: Sequence[str]) -> list[Any]:
    ours = {("._.", name) for name in names}
    return [key for key in doc.user_data if isinstance(key, tuple) and key[:2] in ours]


def reset(doc: Doc, first_values: dict[str, Any], also: Sequence[str] = ()) -> None:
    """Clear these fields, but for one value each: `Doc.to_json` refuses a field that has none."""
    for key in keys_of(doc, [*first_values, *also]):
        del doc.user_data[key]
    for name, value in first_values.items():
        stored_values(doc)["._.", name, 0 if len(doc) else None, None] = value
