"""The terminal display: simulated LEDs in a terminal, or plain text once a second where there is none."""

import contextlib
import os
import sys
import textwrap
from collections.abc import Iterable

from lifeled.displays.base import Caption, Display, Frame
from lifeled.displays.device import ThreadedDisplay
from lifeled.displays.kind import DisplayKind
from lifeled.errors import DeviceError, printable
from lifeled.pi.findings import Finding

_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l"  # the other screen, no cursor, no wrapping
_LEAVE = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"
_CLEAR_LINE, _BACKGROUND = "\x1b[2K", "\x1b[48"  # a line of the picture covers the old one by itself
_LOOK_SECONDS = 0.1  # how soon a new caption or window size shows on a still picture
_PLAIN_SECONDS = 1.0
_MAX_FPS = 30
_STDOUT = 1


class TerminalDisplay(ThreadedDisplay):
    def __init__(self, kind: DisplayKind) -> None:
        super().__init__(kind)
        self.is_terminal = os.isatty(_STDOUT) and os.environ.get("TERM") != "dumb"
        self._half_blocks = "utf" in (getattr(sys.stdout, "encoding", None) or "").lower()
        self._true_color = os.environ.get("TERM_PROGRAM") != "Apple_Terminal" or "COLORTERM" in os.environ
        self._frame: Frame | None = None
        self.thread.start()

    def show(self, frame: Frame) -> None:
        self._frame = frame
        super().show(frame)

    def carry(self) -> None:
        try:
            (self._draw_until_closed if self.is_terminal else self._print_until_closed)()
        except OSError:  # the window was closed, or the pipe's reader has had enough
            self.is_gone = True

    def close(self) -> None:
        # There are no LEDs to darken, so a reader that has stalled is not worth an error.
        with contextlib.suppress(DeviceError):
            super().close()

    def _print_until_closed(self) -> None:
        printed = None
        while not self.closing.wait(_PLAIN_SECONDS if printed else _LOOK_SECONDS):
            caption = self.caption
            if caption.rows and (caption.rows, caption.status) != printed:
                printed = caption.rows, caption.status
                self._write("\n".join((*caption.rows, caption.status, "\n")))

    def _draw_until_closed(self) -> None:
        drawn = drawn_with = None
        screen, size = [""], None
        self._write(_ENTER)
        try:
            for _ in self.frames(_LOOK_SECONDS):
                frame, window = self._frame, os.get_terminal_size(_STDOUT)
                if frame is None or (frame is drawn and (self.caption, window) == drawn_with):
                    continue
                drawn = frame
                drawn_with = (self.caption, window)
                lines = self._compose(frame, self.caption, window.columns or 80, window.lines or 24)
                resized = (window, len(lines)) != size
                changed = (
                    f"\x1b[{number + 1};1H{'' if _BACKGROUND in line else _CLEAR_LINE}{line}"
                    for number, line in enumerate(lines)
                    if resized or line != screen[number]
                )
                self._write(("\x1b[2J" if resized else "") + "".join(changed))
                screen, size = lines, (window, len(lines))
                self.closing.wait(1 / _MAX_FPS)
        finally:
            with contextlib.suppress(OSError):
                self._write(_LEAVE)

    def _compose(self, frame: Frame, caption: Caption, columns: int, rows: int) -> list[str]:
        from lifeled.render.ansi import fit, leds_per_pixel, to_lines
        from lifeled.render.picture import to_screen

        settings = self.kind.settings
        keys = [line.replace("_", " ") for line in textwrap.wrap(caption.keys, columns)]
        texts = [printable(text, 1000)[:columns] for text in (caption.status, caption.message, *keys)]
        # The picture comes first: in a small window the keys go, then the message, then the status.
        texts = texts[: max(min(1, rows - 1), rows - (settings.size[1] + 1) // 2)]
        shared = leds_per_pixel(*settings.size, columns, rows - len(texts), self._half_blocks)
        if shared > 1 and texts:
            texts[0] = f"SHRUNK 1:{shared}, enlarge the window   {texts[0]}"[:columns]
        pixels = fit(to_screen(frame.as_seen()), columns, rows - len(texts), self._half_blocks)
        faint = [f"\x1b[2m{text}\x1b[0m" for text in texts[1:]]
        return [*to_lines(pixels, self._true_color), *texts[:1], *faint]

    def _write(self, text: str) -> None:
        data = text.encode("utf-8" if self._half_blocks else "ascii", "replace")
        while data:
            data = data[os.write(_STDOUT, data) :]


class TerminalKind(DisplayKind):
    has_leds = False
    uses_terminal = True
    gpio_buttons = "unlikely"

    def open(self) -> Display:
        return TerminalDisplay(self)

    def check(self) -> Iterable[Finding]:
        fix = "for real LEDs, run: lifeled setup"
        yield Finding("display", "warning", "it is the terminal, so there are no LEDs to check", fix)
