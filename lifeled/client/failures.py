"""Turns a failure to reach the daemon into an error that gives the cause and the fix."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from lifeled.errors import DeviceError, printable

ANSWER_SECONDS = 60.0
GREETING_SECONDS = 3.0  # after which a daemon that says nothing at all is taken for hung


@contextlib.contextmanager
def explaining_failures(path: Path) -> Iterator[None]:
    """Raise any OSError from the use of the socket at `path` as a DeviceError."""
    shown = printable(str(path))
    try:
        yield
    except PermissionError:
        raise DeviceError(
            f"you may not use {shown}; join its group (for the service: sudo usermod -aG lifeled $USER) "
            "and log in again, or use sudo."
        ) from None
    except (FileNotFoundError, ConnectionRefusedError):
        raise DeviceError(f"no lifeled is running on {shown}; start one, or name its --socket.") from None
    except OSError as error:
        raise DeviceError(
            f"the table on {shown} did not answer: {_cause(error)}; check that it runs, and its log."
        ) from None


def _cause(error: OSError) -> str:
    if isinstance(error, TimeoutError):
        return f"it was silent for {ANSWER_SECONDS:g} seconds"
    return os.strerror(error.errno) if error.errno else str(error)
