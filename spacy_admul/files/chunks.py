"""Grouping a stream by size."""

from collections.abc import Callable, Iterable, Iterator


def batched[T](items: Iterable[T], size: Callable[[T], int], target: int) -> Iterator[list[T]]:
    """Lists of consecutive items, each closed as soon as its sizes add up to `target`."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= target:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
