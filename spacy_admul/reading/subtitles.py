"""What is said in SRT and WebVTT subtitles."""

import re
from itertools import pairwise

import webvtt

from spacy_admul.errors import AdmulError
from spacy_admul.files.account import note

_SOUND = re.compile(r"\[[^\[\]]{0,80}\]|\([A-Z][A-Z ,'-]{1,80}\)|^\([^()]{0,80}\)$|[♪♫]")
_STYLE = re.compile(r"\{\\[^{}]{0,200}\}")
_NEW_SPEAKER = re.compile(r"(?:>>+|[-–](?![-\d])) ?")
_LABEL = re.compile(r"([A-Z][\w.'’-]{0,30}(?: [A-Z\d(][\w.'’)-]{0,30}){0,3}):(?: |$)")
_PAUSE_SECONDS = 5


def read_subtitles(content: str, name: str) -> str:
    """A change of speaker or a long pause starts a paragraph. A new cue doesn't."""
    captions = _captions(content, name)
    cues = [[x for line in c.text.split("\n") if (x := " ".join(line.split()))] for c in captions]
    cues = _without_rolling(cues)
    # A meeting's transcript has a name before each cue. Elsewhere, names are in capitals.
    all_named = sum(bool(cue and _LABEL.match(cue[0])) for cue in cues) > max(1, 0.6 * len(cues))
    turns: list[list[str]] = [[]]
    speaker, end = None, 0.0
    for caption, cue in zip(captions, cues, strict=True):
        if caption.start_in_seconds - end >= _PAUSE_SECONDS or caption.voice not in (None, speaker):
            turns.append([])
        speaker, end = caption.voice or speaker, caption.end_in_seconds
        for line in cue:
            line = _STYLE.sub("", line)
            if dash := _NEW_SPEAKER.match(line):
                line = line[dash.end() :]
                turns.append([])
            if (label := _LABEL.match(line)) and (all_named or label[1].isupper()):
                line = line[label.end() :]
                turns += [[]] * (label[1] != speaker)
                speaker = label[1]
            turns[-1] += _SOUND.sub(" ", line).split()
    return "\n\n".join(" ".join(words) for words in turns if words)


def _captions(content: str, name: str) -> list[webvtt.Caption]:
    if not content.strip():
        return []
    lines = content.split("\n")
    first = next(n for n, line in enumerate(lines) if line.strip())
    kind = "vtt" if lines[first].startswith("WEBVTT") else "srt"
    try:
        parsed = webvtt.from_buffer(lines[first:], format=kind)
    except webvtt.errors.MalformedFileError:
        raise AdmulError(
            f"{name}, line {first + 1}: subtitles begin with WEBVTT, or with a number and then "
            "times such as 00:00:01,000 --> 00:00:03,000. For plain text, use --input-format text."
        ) from None
    for issue in parsed.parse_issues:
        place = f"{name}, line {first + issue.line}"
        note("block", "of subtitles left out for having no readable times", place)
    return parsed.captions


def _without_rolling(cues: list[list[str]]) -> list[list[str]]:
    """Rolling captions, such as YouTube's, show each line again above the next."""
    shown = [cue for cue in cues if cue]
    overlaps = [_overlap(before, cue) for before, cue in pairwise(shown)]
    n_rolled = sum(0 < n < len(cue) for n, cue in zip(overlaps, shown[1:], strict=True))
    if not n_rolled or 3 * sum(map(bool, overlaps)) < len(overlaps):
        return cues
    repeated = iter([0, *overlaps])
    return [cue and cue[next(repeated) :] for cue in cues]


def _overlap(before: list[str], cue: list[str]) -> int:
    return next((n for n in (3, 2, 1) if n <= len(cue) and before[-n:] == cue[:n]), 0)
