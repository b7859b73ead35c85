"""Runs a lifeled command for only as long as its parent lives: tether PIPE FOLDER ARGUMENT...

The kernel closes the parent's end of the pipe however the parent ends, even by SIGKILL.
"""

import logging
import os
import shutil
import signal
import sys
import threading

from lifeled.cli import main


def _stop_at_end_of(pipe: int) -> None:
    os.read(pipe, 1)
    os.kill(os.getpid(), signal.SIGTERM)


def _run(pipe: str, folder: str, *arguments: str) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # until the daemon takes the signal over
    logging.disable(logging.INFO)  # the terminal is showing the link
    sys.argv[1:] = arguments
    try:
        threading.Thread(target=_stop_at_end_of, args=[int(pipe)], daemon=True).start()
        main()
    finally:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _run(*sys.argv[1:])
