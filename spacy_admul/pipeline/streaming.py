"""`nlp.pipe` with the encoder kept busy: it runs while Docs are made, annotated and used.

Only the encoder leaves the caller's thread, since a stream may be bound to it, as a database
cursor is. As in spaCy, no Doc waits for input beyond its own batch.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np
from spacy.tokens import Doc

from spacy_admul.files.chunks import batched
from spacy_admul.pipeline.shim import AdmulShim
from spacy_admul.pipeline.values import Values
from spacy_admul.runtime.predictor import Predictions

if TYPE_CHECKING:
    from spacy_admul.pipeline.detector import MetaphorDetector

_PARTS_AHEAD = 2


def tag_overlapped(
    detector: MetaphorDetector, shim: AdmulShim, stream: Iterable[Doc], batch_size: int
) -> Iterator[Doc]:
    @contextmanager
    def handled(part: list[Doc]) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            detector.get_error_handler()(detector.name, detector, part, error)

    def finish(part: list[Doc], logits: Callable[[], np.ndarray]) -> list[Doc]:
        with handled(part):
            detector.set_annotations(part, Values(detector.description, logits(), part))
            return part
        return []

    docs = iter(stream)
    for first in docs:
        predictor = shim.predictor
        rest = islice(docs, batch_size - 1)
        started: deque[tuple[list[Doc], Callable[[], np.ndarray]]] = deque()
        with Predictions(predictor) as batch:
            for part in batched(chain([first], rest), len, predictor.engine.tokens_at_once):
                with handled(part):
                    started.append((part, shim.start_predicting(part, batch)))
                if len(started) > _PARTS_AHEAD:
                    yield from finish(*started.popleft())
            while started:
                yield from finish(*started.popleft())
