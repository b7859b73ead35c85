"""The terminal display: simulated LEDs, for trying lifeled without hardware."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from lifeled.displays.strip.kind import StripKind
from lifeled.pi.computer import Computer
from lifeled.pi.findings import Finding
from lifeled.settings.definitions import Settings

if TYPE_CHECKING:
    from lifeled.displays.base import Display


class TerminalKind(StripKind):
    has_leds = False
    uses_terminal = True
    gpio_buttons = "unlikely"

    def open(self, settings: Settings) -> Display:
        from lifeled.displays.terminal.display import TerminalDisplay

        return TerminalDisplay(settings)

    def check(self, computer: Computer, settings: Settings) -> Iterable[Finding]:
        fix = "for real LEDs, run: lifeled setup"
        yield Finding("display", "warning", "it is the terminal, so there are no LEDs to check", fix)


KIND = TerminalKind()
