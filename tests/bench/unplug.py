"""Unplug the real process's serial port 100 times: python -m tests.bench.unplug"""

import tempfile
from pathlib import Path

from tests.bench.report import conclude, figure, heading
from tests.displays.serial.unplugging import unplug_repeatedly

TIMES = 100


def main():
    heading(f"{TIMES} unplugs and returns of a pty, at seeded random moments")
    with tempfile.TemporaryDirectory() as folder:
        returns, _ = unplug_repeatedly(Path(folder, "tty"), TIMES)
    slowest = max(each.seconds_to_first_frame for each in returns)
    figure("longest wait for a whole frame", f"{slowest:.2f} s", "within 5 s", slowest <= 5)
    for name in ("descriptors", "threads"):
        counts = [getattr(each, name) for each in returns]
        figure(name, f"{min(counts)} to {max(counts)}", "constant", min(counts) == max(counts))
    first, middle, last = (returns[at].resident_bytes / 1e6 for at in (0, TIMES // 2, -1))
    value = f"{first:.1f} MB at the first return, {middle:.1f} at the middle one, {last:.1f} at the last"
    figure("resident memory", value, "grows by under 1 MB", last - first < 1)
    conclude()


if __name__ == "__main__":
    main()
