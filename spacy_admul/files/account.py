"""The account that ends a run: what was left out or empty, how much of it, and why.

A reader calls `note`, and a command gathers the notes inside `with keeping() as account`.

A note made while an entry is parsed may be made on a worker, and a resumed run doesn't make it
again. So each batch keeps an account of its own, which travels and is saved with its results. A
note made while files are found or cut into entries is made again by a resumed run, so it stays in
the command's account and isn't saved. `Account.update` adds the two at the end.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field
from typing import TypedDict, cast

logger = logging.getLogger(__name__)

_PLACES_SHOWN = 3


class SavedItem(TypedDict):
    unit: str
    reason: str
    count: int
    places: list[str]


@dataclass
class _Item:
    unit: str
    reason: str
    count: int = 0
    places: list[str] = field(default_factory=list)
    """The first few, and one more to show that the list goes on."""

    def __str__(self) -> str:
        line = f"{self.count:,} {self.unit}{'' if self.count == 1 else 's'} {self.reason}"
        places = self.places[:_PLACES_SHOWN] + ["…"] * (len(self.places) > _PLACES_SHOWN)
        return f"{line} ({'; '.join(places)})." if places else f"{line}."


class Account:
    """Its size depends on the number of reasons, and not on the size of the input."""

    def __init__(self) -> None:
        self._items: dict[tuple[str, str], _Item] = {}

    def __bool__(self) -> bool:
        return bool(self._items)

    def add(self, unit: str, reason: str, count: int, places: list[str]) -> None:
        item = self._items.setdefault((unit, reason), _Item(unit, reason))
        item.count += count
        item.places = list(dict.fromkeys(item.places + places))[: _PLACES_SHOWN + 1]

    def update(self, other: Account) -> None:
        for item in other.to_json():
            self.add(**item)

    def lines(self) -> list[str]:
        return [str(item) for item in self._items.values()]

    def to_json(self) -> list[SavedItem]:
        return [cast(SavedItem, asdict(item)) for item in self._items.values()]

    @classmethod
    def from_json(cls, items: list[SavedItem]) -> Account:
        account = cls()
        for item in items:
            account.add(**item)
        return account


_current: ContextVar[Account | None] = ContextVar("account", default=None)


def current() -> Account:
    """The account that is being kept, or else an empty one."""
    account = _current.get()
    return Account() if account is None else account


def note(unit: str, reason: str, place: str | None = None, count: int = 1) -> None:
    """`note("row", "passed over above the header", "a.csv", 2)` gives the line
    "2 rows passed over above the header (a.csv)."

    Notes with the same unit and reason add up, so what varies belongs in `place`. Where no account
    is being kept, the line is logged at once.
    """
    if not count:
        return
    places = [place] if place else []
    if (account := _current.get()) is not None:
        account.add(unit, reason, count, places)
    else:
        logger.warning(str(_Item(unit, reason, count, places)))


@contextmanager
def keeping() -> Iterator[Account]:
    """Gather this thread's notes. Those that an inner `keeping` gathers don't reach this one, which
    also suits a first look at a file that will be read again. Don't yield from inside it.
    """
    account = Account()
    token = _current.set(account)
    try:
        yield account
    finally:
        _current.reset(token)


@contextmanager
def reporting() -> Iterator[Account]:
    """`keeping`, for a whole command: the account is logged at the end, after a failure too."""
    with keeping() as account:
        try:
            yield account
        finally:
            for line in account.lines():
                logger.warning(line)
