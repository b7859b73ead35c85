"""The table in a terminal: its keys, and the caption under its picture."""

from collections.abc import Sequence

from lifeled.client.messages import lesson_line
from lifeled.daemon.clocks import Clock
from lifeled.daemon.daemon import Daemon
from lifeled.daemon.log import HeldLog
from lifeled.daemon.loop import LoopHook
from lifeled.displays.base import Caption
from lifeled.inputs.keyboard import CAMERA_HELP, KEY_HELP, QUIT, Keyboard


class Console(LoopHook):
    """A display that is not the terminal may still have keys, and ignores the caption."""

    def __init__(self, daemon: Daemon, clock: Clock, keyboard: Keyboard | None, held: HeldLog) -> None:
        self._daemon, self._clock, self._keyboard, self._held = daemon, clock, keyboard, held
        self._display = daemon.output.display
        self._captioned: object = None

    def readers(self) -> Sequence[int]:
        return () if not self._keyboard or self._keyboard.descriptor is None else (self._keyboard.descriptor,)

    def attend(self, ready: Sequence[int], now: float) -> None:
        for command in self._keyboard.read() if self._keyboard and self._keyboard.descriptor in ready else ():
            if command == QUIT:
                self._clock.stopped = True
            elif not self._daemon.catch_press():
                self._daemon.press(command)
                self._daemon.table.gauge = None  # no key is ever seen to come up

    def saw_frame(self, now: float) -> None:
        self._clock.stopped |= self._display.is_gone
        state = self._daemon.progress, self._held.last_line
        if state == self._captioned:
            return
        self._captioned = state
        status = self._daemon.status()
        parts = [
            *([] if status["on"] else ["OFF"]),
            f"{'PAUSED at ' if status['paused'] else ''}generation {status['generation']:,}",
            f"{status['population']:,} alive",
            f"{status['speed']:g}/s",
            status["rule"] + " (borrowed)" * ("rule" in status["borrowed"]),
            f"{status['colors']} {status['brightness']:g}%",
            *([f"zoom 1:{status['camera']['zoom']}"] if status["camera"] else []),
        ]
        keys = KEY_HELP + (CAMERA_HELP if status["camera"] else "") if self._keyboard else ""
        message = lesson_line(status) or f"{status['playing']}   {self._held.last_line}"
        self._display.caption = Caption("   ".join(parts), message, keys, status["rows"])
