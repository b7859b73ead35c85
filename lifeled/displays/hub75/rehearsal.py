"""Opens a driver in a child process first, since both libraries answer some faults by exiting or crashing."""

import os
import signal

from lifeled.displays.hub75.drivers import PanelDriver

_LONGEST_SECONDS = 20


def rehearse(driver: PanelDriver, black: bytes) -> None:
    """Raise RuntimeError, with the driver's last words, unless it opens, takes a frame and closes."""
    hear, say = os.pipe()
    if not (child := os.fork()):
        _try_out(driver, black, say)
    os.close(say)
    with open(hear, errors="replace") as output:
        words = output.read().strip("*= \n")
    if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
        ending = f"its driver ended by {signal.Signals(-status).name}" if status < 0 else "its driver gave up"
        raise RuntimeError(f"{ending}: {words}" if words else ending)


def _try_out(driver: PanelDriver, black: bytes, say: int) -> None:
    status = 1
    try:
        os.dup2(say, 1)
        os.dup2(say, 2)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(_LONGEST_SECONDS)
        driver.open()
        driver.write(black)
        driver.close()
        status = 0
    except Exception as error:
        os.write(say, str(error).encode(errors="replace"))
    finally:
        os._exit(status)
