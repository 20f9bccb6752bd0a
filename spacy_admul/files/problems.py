"""Turning libraries' failures into messages that a user can act on."""

import errno
import importlib.util
from collections.abc import Iterator
from contextlib import contextmanager

from spacy_admul.errors import AdmulError

_NO_ROOM = "the disk is full, or the file is larger than is allowed. Make room, or write elsewhere"
_FORBIDDEN = "access was refused. Close it if another program has it open, or check its permissions"
_CAUSES = {
    errno.ENOENT: "there is no such file or folder. Check the name",
    errno.ENOTDIR: "a part of this path is a file, not a folder. Check the name",
    errno.EISDIR: "this is a folder, and a file is needed",
    errno.EEXIST: "a file of this name is in the way. Move it, or use another name",
    errno.ENAMETOOLONG: "the name is too long. Use a shorter one",
    errno.EINVAL: "the system refuses this. Check the name for characters such as ? * or :",
    errno.ELOOP: "its links lead in a circle. Name the file itself",
    errno.EROFS: "this disk is read-only. Write elsewhere",
    errno.EMFILE: "too many files are open. Close some programs, or raise the limit (ulimit -n)",
    errno.EIO: "the disk or network drive failed. Check it, and try again",
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EBUSY), _FORBIDDEN),
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), _NO_ROOM),
}


def describe_os_error(error: OSError) -> str:
    """The system's own words are kept only for a cause that we have none for."""
    cause = _CAUSES.get(error.errno or 0) or (error.strerror or str(error)).rstrip(".")
    path = error.filename2 or error.filename
    return f"{path}: {cause}." if path else f"{cause[:1].upper()}{cause[1:]}."


def require_extra(module: str, extra: str, purpose: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise AdmulError(f'{purpose} needs {module}. Run: pip install "spacy-admul[{extra}]"')


@contextmanager
def reading_as(kind: str, name: str) -> Iterator[None]:
    """Parsers fail on a damaged file with whatever exception they happen to meet."""
    try:
        yield
    except AdmulError:
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.filename:
            raise  # The file is missing or closed to us, which says nothing of its content.
        if isinstance(error, MemoryError):
            raise AdmulError(f"{name} is too large for the memory that is free.") from error
        raise AdmulError(
            f"{name} can't be read as {kind}. {_where(error)} Check its format, "
            "or save or download it again."
        ) from error


def _where(error: Exception) -> str:
    """The parsers of JSON, XML and YAML know the line."""
    mark = getattr(error, "problem_mark", None)
    line = mark.line + 1 if mark else getattr(error, "lineno", None)
    return f"It goes wrong at line {line}." if line else "It is damaged, or of another kind."
