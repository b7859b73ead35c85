"""Keys for the same commands as the buttons."""

import contextlib
import os
import re
import termios
import tty

from lifeled.show.commands.handlers import Command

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


class Keyboard:
    """The terminal's keys, unbuffered and unechoed until it is closed."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor: int | None = descriptor
        self._terminal = descriptor
        self._modes = termios.tcgetattr(descriptor)
        tty.setcbreak(descriptor, termios.TCSANOW)
        modes = termios.tcgetattr(descriptor)
        # Ctrl-Z would hand the shell a terminal that is still ours, and Ctrl-S would freeze the picture.
        modes[tty.CC][termios.VSUSP] = bytes([os.fpathconf(descriptor, "PC_VDISABLE")])
        modes[tty.IFLAG] &= ~termios.IXON
        termios.tcsetattr(descriptor, termios.TCSANOW, modes)

    def read(self) -> list[Command]:
        """Call this only when the descriptor is readable."""
        try:
            typed = os.read(self._terminal, 1024)
        except OSError:
            typed = b""
        if not typed:
            self.descriptor = None
        return commands_in(typed)

    def close(self) -> None:
        with contextlib.suppress(termios.error):
            termios.tcsetattr(self._terminal, termios.TCSANOW, self._modes)


def open_keyboard(from_terminal: bool) -> Keyboard | None:
    """Return the keys on standard input, or, `from_terminal`, on standard output's terminal."""
    descriptor = 0 if os.isatty(0) else 1 if from_terminal else None
    if descriptor is None:
        return None
    with contextlib.suppress(OSError):
        if os.tcgetpgrp(descriptor) != os.getpgrp():
            return None  # a background job is stopped if it touches the terminal
    return Keyboard(descriptor)
