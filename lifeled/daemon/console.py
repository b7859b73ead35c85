"""The table in a terminal: its keys, and the caption under its picture, which takes in the log."""

import contextlib
import logging
import os
import re
import termios
import tty
from collections import deque
from collections.abc import Sequence

from lifeled.client.messages import lesson_line
from lifeled.daemon.clocks import Clock
from lifeled.daemon.daemon import Daemon
from lifeled.daemon.loop import LoopHook
from lifeled.displays.base import Caption
from lifeled.show.commands.handlers import Command

_LOG = logging.getLogger("lifeled")
_WARNINGS_KEPT = 10
QUIT = Command("quit")
_PAN = 2
KEYS = {
    b"f": Command("fill"),
    b" ": Command("toggle"),
    b"p": Command("toggle"),
    b"g": Command("glider"),
    b"v": Command("next-scene"),
    b"x": Command("off", {"resumes": True}),
    b"d": Command("next-brightness"),
    b"s": Command("step"),
    b".": Command("step"),
    b"b": Command("back"),
    b",": Command("back"),
    b"u": Command("undo"),
    b"r": Command("redo"),
    b"l": Command("lesson"),
    b"n": Command("next"),
    b"c": Command("clear"),
    b"k": Command("keep"),
    b"+": Command("faster"),
    b"=": Command("faster"),
    b"-": Command("slower"),
    b"]": Command("brighter"),
    b"[": Command("dimmer"),
    b"m": Command("next-look", {"name": "colors"}),
    b"h": Command("next-look", {"name": "palette"}),
    b"q": QUIT,
    b"i": Command("zoom", {"value": "in"}),
    b"o": Command("zoom", {"value": "out"}),
    b"t": Command("follow"),
}
_ARROWS = {
    b"A": Command("pan", {"dy": -_PAN}),
    b"B": Command("pan", {"dy": _PAN}),
    b"C": Command("pan", {"dx": _PAN}),
    b"D": Command("pan", {"dx": -_PAN}),
}
# An underscore is a space at which the line does not break.
KEY_HELP = (
    "f_fill  space_pause  g_glider  v_scene  x_off  d_dim  s_step  b_back  u_r_undo_redo  n_next_pattern  "
    "l_lesson  c_clear  k_keep  +_-_speed  ]_[_brightness  m_colors  h_palette  q_quit"
)
CAMERA_HELP = "  arrows_pan  i_o_zoom  t_follow"
_KEY = re.compile(rb"\x1b[\[O][0-?]*[ -/]*([@-~]?)|.", re.DOTALL)
_MOST_AT_ONCE = 8  # more is a paste, not typing


def commands_in(typed: bytes) -> list[Command]:
    """An escape sequence is taken whole, so that its letters are not read as keys."""
    found = (_ARROWS.get(key[1]) or KEYS.get(key[0].lower()) for key in _KEY.finditer(typed))
    return [command for command in found if command][:_MOST_AT_ONCE]


def _keyboard(from_terminal: bool) -> int | None:
    """Return standard input if it has keys, or else, `from_terminal`, standard output."""
    descriptor = 0 if os.isatty(0) else 1 if from_terminal else None
    with contextlib.suppress(OSError):
        if descriptor is not None and os.tcgetpgrp(descriptor) != os.getpgrp():
            return None  # a background job is stopped if it touches the terminal
    return descriptor


class Console(LoopHook, logging.Handler):
    """Make it before the display opens, give it the `daemon`, and `give_back` the terminal afterward.

    A display that does not draw `in_terminal` may still have keys, and ignores the caption.
    """

    daemon: Daemon

    def __init__(self, clock: Clock, in_terminal: bool) -> None:
        super().__init__()
        self._clock, self._last_line = clock, ""
        self._captioned: object = None
        self._held: deque[logging.LogRecord] = deque(maxlen=_WARNINGS_KEPT)
        has_screen = in_terminal and os.isatty(1)
        self._keys = _keyboard(has_screen)
        self._readers = [] if self._keys is None else [self._keys]
        if self._keys is not None:
            self._modes = termios.tcgetattr(self._keys)
            tty.setcbreak(self._keys, termios.TCSANOW)
            modes = termios.tcgetattr(self._keys)
            # Ctrl-Z would hand the shell a terminal that is still ours, and Ctrl-S would freeze the picture.
            modes[tty.CC][termios.VSUSP] = bytes([os.fpathconf(self._keys, "PC_VDISABLE")])
            modes[tty.IFLAG] &= ~termios.IXON
            termios.tcsetattr(self._keys, termios.TCSANOW, modes)
        self.is_needed = in_terminal or self._keys is not None
        _LOG.addHandler(self)
        _LOG.propagate = not (has_screen and os.isatty(2))  # or its lines would spoil the picture

    def give_back(self) -> None:
        """Restore the terminal, and pass on the last warnings that were held."""
        if self._keys is not None:
            with contextlib.suppress(termios.error):
                termios.tcsetattr(self._keys, termios.TCSANOW, self._modes)
        _LOG.removeHandler(self)
        _LOG.propagate = True
        for record in self._held:
            _LOG.handle(record)

    def emit(self, record: logging.LogRecord) -> None:
        self._last_line = record.getMessage()
        if record.levelno >= logging.WARNING and not _LOG.propagate:
            self._held.append(record)

    def readers(self) -> Sequence[int]:
        return self._readers

    def attend(self, ready: Sequence[int], now: float) -> None:
        if self._keys is None or self._keys not in ready:
            return
        try:
            typed = os.read(self._keys, 1024)
        except OSError:
            typed = b""
        if not typed:
            self._readers = []
        for command in commands_in(typed):
            if command == QUIT:
                self._clock.stopped = True
            elif not self.daemon.catch_press():
                self.daemon.press(command)
                self.daemon.table.gauge = None  # no key is ever seen to come up

    def saw_frame(self, now: float) -> None:
        display, state = self.daemon.output.display, (self.daemon.progress, self._last_line)
        self._clock.stopped |= display.is_gone
        if state == self._captioned:
            return
        self._captioned = state
        status = self.daemon.status()
        parts = [
            *([] if status["on"] else ["OFF"]),
            f"{'PAUSED at ' if status['paused'] else ''}generation {status['generation']:,}",
            f"{status['population']:,} alive",
            f"{status['speed']:g}/s",
            status["rule"] + " (borrowed)" * ("rule" in status["borrowed"]),
            f"{status['colors']} {status['brightness']:g}%",
            *([f"zoom 1:{status['camera']['zoom']}"] if status["camera"] else []),
        ]
        keys = KEY_HELP + (CAMERA_HELP if status["camera"] else "") if self._readers else ""
        message = lesson_line(status) or f"{status['playing']}   {self._last_line}"
        display.caption = Caption("   ".join(parts), message, keys, status["rows"])
