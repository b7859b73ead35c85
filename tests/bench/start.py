"""How soon commands start, beside a Python that only imports their libraries."""

import compileall
import os
import sys
from functools import partial

from lifeled.places import user_config, user_socket
from tests.bench.release import CONFIG, STARTS, command_seconds, compare, empty_home, first_frame
from tests.bench.report import conclude, heading
from tests.support.daemons import daemon
from tests.support.system import LIFELED, ROOT


def importing(modules):
    return partial(command_seconds, sys.executable, "-c", f"import {modules}")


def main():
    heading("CPU time against that of importing click, and for a first frame numpy too")
    compileall.compile_dir(ROOT / "lifeled", quiet=1)  # as an installation does
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as lifeled does: idle threads would add to the peer's time
    with empty_home() as folder:
        user_config().parent.mkdir()
        user_config().write_text(CONFIG)
        with daemon("--state-dir", folder / "state", path=user_socket()):
            for words in ("ctl pause", "--help"):
                ours = partial(command_seconds, *LIFELED, *words.split())
                compare(words, ours, importing("click"), STARTS, 1.6)
        for label, flags in (("a new fill", ()), ("a saved board", ("--state-dir", folder / "state"))):
            ours = partial(first_frame, ROOT, *flags)
            compare(f"run to its first lit frame, {label}", ours, importing("numpy, click"), STARTS, 1.5)
    conclude()


if __name__ == "__main__":
    main()
