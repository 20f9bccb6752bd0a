"""Keeping the encoder busy: Python's share of the work happens beside it, not between."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial


def overlapped[Item, Outcome](
    items: Iterator[Item], work: Callable[[Item], object], finish: Callable[[Item], Outcome]
) -> Iterator[Outcome]:
    """`finish` each item after `work` on it, in order.

    `work` is the long step, so it stays in this thread, where Ctrl-C can stop it. Meanwhile
    another thread finishes the item before and draws the item after.
    """
    # So that the notes that are made while an item is drawn reach the caller's account.
    draw = partial(copy_context().run, partial(next, items, None))
    with ThreadPoolExecutor(1) as background:
        coming: Future = background.submit(draw)
        finishing: list[Future] = []
        while coming.exception() is None and (item := coming.result()) is not None:
            coming = background.submit(draw)
            work(item)
            yield from (future.result() for future in finishing)
            finishing = [background.submit(finish, item)]
        # What came before a broken item still counts.
        yield from (future.result() for future in finishing)
        coming.result()
