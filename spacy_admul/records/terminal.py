"""Showing users' text in a terminal, where it must not act as commands."""

import os
import re

from spacy_admul.records.record import Record

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e]")
_RESET = "\x1b[0m"


def printable(text: str) -> str:
    """Spell out control characters, such as the start of an escape sequence."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def highlight(record: Record, *, with_id: bool, only_vivid: bool = False) -> str:
    """The text with its metaphors bold and underlined, and coloured unless NO_COLOR is set."""
    style = "\x1b[1;4m" if os.environ.get("NO_COLOR") else "\x1b[1;4;35m"
    text, position = record["text"], 0
    parts = [f"\x1b[2m{printable(record['id'])}{_RESET}  "] if with_id else []
    for metaphor in record["metaphors"]:
        if only_vivid and not metaphor["vivid"]:
            continue
        parts += [printable(text[position : metaphor["start"]]), style]
        parts += [printable(metaphor["text"]), _RESET]
        if plain := metaphor.get("paraphrases"):
            parts.append(f"\x1b[2m [{printable(', '.join(plain))}]{_RESET}")
        position = metaphor["end"]
    return "".join(parts) + printable(text[position:]).rstrip()
