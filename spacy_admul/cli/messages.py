"""What a command says on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from spacy_admul.errors import AdmulError
from spacy_admul.files.account import reporting
from spacy_admul.records.terminal import printable


@contextmanager
def messages() -> Iterator[None]:
    """Show messages above any bar, and end with the account. They quote users' files, so they
    are defused.
    """
    from tqdm import tqdm

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            tqdm.write(printable(record.getMessage()), file=sys.stderr)

    logger, handler = logging.getLogger("spacy_admul"), Handler()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        with reporting():
            yield
    except AdmulError as error:
        raise AdmulError(printable(str(error))) from error
    finally:
        logger.removeHandler(handler)
