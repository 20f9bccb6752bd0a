"""Values from users' files, in a form that spaCy and every output format can hold."""

import datetime
import json
import math
import re
from typing import Any

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits

_SURROGATE = re.compile("[\ud800-\udfff]")


def valid_text(text: str) -> str:
    """Replace each lone surrogate, which UTF-8 can't hold. Offsets stay as they were."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def plain_value(value: Any, place: str, depth: int = 0) -> Any:
    """The value in strict JSON's types, with integers that fit 64 bits."""
    if isinstance(value, str):
        return valid_text(value)
    if value is None or (isinstance(value, int) and abs(value) < 2**63):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict | list | tuple):
        if depth >= limits.MAX_NESTING:
            raise too_deep(place)
        if isinstance(value, dict):
            return {valid_text(str(k)): plain_value(v, place, depth + 1) for k, v in value.items()}
        return [plain_value(item, place, depth + 1) for item in value]
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)


def too_deep(place: str) -> AdmulError:
    return AdmulError(f"{place}: nested deeper than the limit of {limits.MAX_NESTING} levels.")


def as_text(value: Any) -> str:
    """A plain value as a cell would show it."""
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
