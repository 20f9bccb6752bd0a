"""What the user sees: records that no file takes, a bar during the run, and the counts after it."""

import io
import json
import logging
import sys
import time
from collections import Counter
from collections.abc import Sequence

from tqdm import tqdm

from spacy_admul.jobs.batch import Result
from spacy_admul.reading.entries import Source
from spacy_admul.records.terminal import highlight

logger = logging.getLogger(__name__)


class ProgressBar(tqdm):
    """Measured in bytes of input, whose total is known without reading it."""

    def __init__(self, total: int, start: int, show: bool | None) -> None:
        layout = "{percentage:3.0f}%|{bar}| {elapsed}, {remaining} left" if total else "{elapsed}"
        super().__init__(
            total=total or None,
            initial=start,
            disable=None if show is None else not show,
            delay=0 if show else 1,
            miniters=0,
            leave=False,
            bar_format=layout + "{postfix}",
        )
        self._started = time.perf_counter()
        self._words = 0

    def advance(self, result: Result) -> None:
        self._words += result.totals.counts["words"]
        rate = self._words / (time.perf_counter() - self._started)
        self.set_postfix_str(f"{rate:,.0f} words/s", refresh=False)
        self.update(result.position - self.n)


def print_records(records: bytes, sources: Sequence[Source], words: str) -> None:
    """A terminal shows what `words` selects. A pipe gets results, which hold every mark."""
    if sys.stdout.isatty():
        with_id = len(sources) > 1 or sources[0].format != "text"
        lines = (
            highlight(json.loads(line), with_id=with_id, only_vivid=words == "vivid")
            for line in io.BytesIO(records)
        )
        records = "".join(f"{line}\n" for line in lines).encode(sys.stdout.encoding, "replace")
    sys.stdout.buffer.write(records)
    sys.stdout.buffer.flush()


def report_counts(counts: Counter[str]) -> None:
    found = (_number(counts[f"{noun}s"], noun) for noun in ("metaphor", "word", "text"))
    logger.info("Found {} in {} of {}.".format(*found))


def _number(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
