"""What the user sees on standard error: a bar during the run, and the counts after it."""

import logging
import time
from collections import Counter

from tqdm import tqdm

from spacy_admul.jobs.tagging import Plan, Result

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
        self._words += result.counts["words"]
        rate = self._words / (time.perf_counter() - self._started)
        self.set_postfix_str(f"{rate:,.0f} words/s", refresh=False)
        self.update(result.position - self.n)


def report_counts(counts: Counter[str], plan: Plan) -> None:
    if counts["repaired"]:
        logger.warning(f"Replaced bad bytes in {_number(counts['repaired'], 'row')}.")
    if counts["skipped"]:
        logger.warning(f"Skipped {_number(counts['skipped'], 'broken row')}.")
    if plan.match:
        searched = _number(counts["texts"] + counts["unmatched"], "text")
        logger.info(f"--match kept {counts['texts']:,} of {searched}.")
    if counts["without_meta"]:
        lacking = _number(counts["without_meta"], "text")
        logger.warning(f"The --meta table has no row for {lacking}, whose columns are blank.")
    found = (_number(counts[f"{noun}s"], noun) for noun in ("metaphor", "word", "text"))
    logger.info("Found {} in {} of {}.".format(*found))


def _number(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
