"""Tagging on a Dask cluster. Batches carry their data, so workers need no shared disk."""

import logging
import pickle
import threading
import uuid
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

import dask
from distributed import Client, Future, KilledWorker
from distributed.comm import resolve_address

from spacy_admul import __version__
from spacy_admul.errors import AdmulError
from spacy_admul.jobs.batch import Batch, Plan, Result
from spacy_admul.jobs.tagging import Tagger

logger = logging.getLogger(__name__)

_CONNECT_SECONDS = 10
_BATCHES_PER_THREAD = 3
# Workers may differ in hardware, but not in these.
_SHARED_SETTINGS = ("version", "weights_hash", "threshold", "paraphrase")

# A worker process keeps one model: that of the latest run.
_taggers: dict[str, Tagger] = {}
_tagger_lock = threading.Lock()


class ClusterTagger:
    """Stands in for a Tagger. Results come back in the order of the batches."""

    def __init__(self, client: Client, plan: Plan) -> None:
        self._client = client
        self._run = uuid.uuid4().hex
        if not client.nthreads():
            logger.warning("Waiting for the cluster's first worker.")
        # As a task's result, and unlike scattered data, the plan outlives any worker.
        self._plan = client.submit(bytes, pickle.dumps(plan), pure=False)
        self.settings = self._submit(_describe).result()
        if self.settings["version"] != __version__:
            raise AdmulError(
                f"The workers have spacy-admul {self.settings['version']}, not {__version__}."
            )

    def tag_all(self, batches: Iterable[Batch]) -> Iterator[Result]:
        pending: deque[Future] = deque()
        window = 0
        for batch in batches:
            # Pickled, so that Dask doesn't search the rows for tasks.
            pending.append(self._submit(_tag, pickle.dumps(batch), self.settings))
            if len(pending) >= window:
                window = _BATCHES_PER_THREAD * max(1, sum(self._client.nthreads().values()))
            while pending and (len(pending) >= window or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def _submit(self, task: Any, *arguments: Any) -> Future:
        return self._client.submit(task, self._run, self._plan, *arguments, pure=False)


@contextmanager
def connect(address: str, plan: Plan) -> Iterator[ClusterTagger]:
    # It would log a traceback for a lost scheduler, which is reported below.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        # A Client with a malformed address takes long to give up, and prints a traceback.
        resolve_address(address)
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise AdmulError(f"Can't reach a Dask scheduler at {address}: {error}") from error
    # Batches are meant to travel in their tasks, however large a PDF may be.
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        try:
            yield ClusterTagger(client, plan)
        except KilledWorker as error:
            raise AdmulError(
                "Several workers died on the same batch. They may need more memory."
            ) from error
        except CancelledError as error:
            raise AdmulError(f"The cluster at {address} dropped the work: {error}") from error
        except ModuleNotFoundError as error:
            raise AdmulError(
                f"Each worker needs the same packages as this machine: {error}"
            ) from error


def _worker_tagger(run: str, plan: bytes) -> Tagger:
    if run not in _taggers:
        _taggers.clear()
        _taggers[run] = Tagger(pickle.loads(plan))
    return _taggers[run]


def _describe(run: str, plan: bytes) -> dict[str, Any]:
    with _tagger_lock:
        return _worker_tagger(run, plan).settings


def _tag(run: str, plan: bytes, batch: bytes, expected: dict[str, Any]) -> Result:
    with _tagger_lock:
        tagger = _worker_tagger(run, plan)
        for name in _SHARED_SETTINGS:
            if tagger.settings[name] != expected[name]:
                raise AdmulError(
                    f"The workers differ in {name}: {tagger.settings[name]} and {expected[name]}."
                )
        return tagger.tag(pickle.loads(batch))
