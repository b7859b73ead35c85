"""The hub75 display: a chain of RGB panels on the Pi's own pins."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from lifeled.displays.base import Display, Encoder
from lifeled.displays.hub75 import display, panels
from lifeled.displays.kind import Changes, FrameLimit, PowerModel, Questions
from lifeled.displays.strip import StripKind
from lifeled.errors import LifeledError
from lifeled.pi.computer import Computer, Needs, gpio_needs
from lifeled.pi.findings import PIO_DEVICE, Finding, refuse_faults
from lifeled.settings.definitions import Settings
from lifeled.settings.shape import block_of
from lifeled.settings.values import Size

if TYPE_CHECKING:
    from lifeled.displays.layout import Cells

# Against flicker, hzeller's library lets its thread have all of the fourth core, at full speed.
_TUNABLES = ("/proc/sys/kernel/sched_rt_runtime_us", "/sys/devices/system/cpu/cpu3/cpufreq/scaling_governor")
_CLOCKWISE = {
    "top-left": "top-right",
    "top-right": "bottom-right",
    "bottom-right": "bottom-left",
    "bottom-left": "top-left",
}


class Hub75Kind(StripKind):
    """To setup and the layout each panel is a progressive strip. The first has the Pi's cable."""

    connection = "to this Pi by a 16-pin ribbon: HUB75 panels"
    own_settings = panels.Hub75Settings
    examples = MappingProxyType({"slowdown": 2})
    needs_pi = True
    fixed_grid = True

    def defaults(self, settings: Settings) -> Changes:
        """They describe one upright 64x32 panel, which takes its cable on the right as you face it."""
        block, (wide, high) = block_of(settings), (32, 64) if settings.rotate % 180 else (64, 32)
        size = Size(wide // block.width, high // block.height)
        buttons = zip(
            ("button_fill", "button_pause", "button_glider"), panels.pinout_of(settings).buttons, strict=True
        )
        return {"size": size, "color_order": "RGB", "panel_first_corner": "top-right", **dict(buttons)}

    def check_settings(self, settings: Settings) -> None:
        panels.check_chain(settings)
        if "W" in settings.color_order:
            raise LifeledError("HUB75 panels have no white LEDs", 'set matrix.color_order to "RGB"')

    def encoder(self, settings: Settings) -> Encoder:
        from lifeled.displays.hub75.encoder import Hub75Encoder

        return Hub75Encoder(settings, self)

    def cell_of_led(self, settings: Settings) -> Cells:
        if (
            panels.is_on_its_side(settings) and settings.direction == "rows"
        ):  # so take it for turned clockwise
            settings = settings.changed(direction="columns", first_corner=_CLOCKWISE[settings.first_corner])
        return super().cell_of_led(settings)

    def open(self, settings: Settings) -> Display:
        return display.Hub75Display(settings)

    def frame_form(self, settings: Settings) -> object:
        return panels.chain_of(settings)

    def frame_limit(self, computer: Computer, settings: Settings) -> FrameLimit | None:
        if display.library_of(computer) != display.PIOMATTER:
            return None
        return FrameLimit(
            panels.refresh_hertz(panels.chain_of(settings)), "the panels' refresh", "use a shorter chain"
        )

    def power(self, settings: Settings) -> PowerModel:
        chain = panels.chain_of(settings)
        idle, white = chain.idle_milliamps, chain.white_milliamps
        return PowerModel(idle, idle + white, idle + -(-2 * white // panels.FULL_LEVEL))

    def pins(self, settings: Settings) -> Mapping[int, str]:
        return display.panel_pins(settings)

    def extras(self, computer: Computer) -> Sequence[str]:
        return ("hub75",) if computer.generation >= 5 else ()

    def needs(self, computer: Computer, settings: Settings) -> Needs:
        pio = Needs(devices=(PIO_DEVICE,)) if computer.generation >= 5 else Needs()
        memory = Needs(root=True, realtime=True, devices=("/dev/mem",), tunables=_TUNABLES)
        return (
            gpio_needs(computer)
            | pio
            | (Needs() if display.library_of(computer) == display.PIOMATTER else memory)
        )

    def check(self, computer: Computer, settings: Settings) -> Iterable[Finding]:
        yield from display.check_needs(computer, settings)
        yield from display.check_interference(computer, settings)

    def check_installable(self, computer: Computer, settings: Settings) -> None:
        refuse_faults([display.check_library(computer)])

    def ask(self, dialog: Questions, computer: Computer, before: Settings, chosen: Settings) -> Changes:
        refuse_faults([display.check_library(computer)])
        pinout = chosen.own(panels.Hub75Settings).pinout
        if "pinout" not in chosen.flagged:
            labels = {name: each.label for name, each in panels.PINOUTS.items()}
            pinout = dialog.choose("What is the ribbon plugged into?", labels, pinout)
        chosen = chosen.changed(pinout=pinout)
        refuse_faults(display.check_needs(computer, chosen))
        changes: dict[str, object] = {"pinout": pinout, "color_order": "RGB", "direction": "rows"}
        if display.panel_pins(chosen).keys() & chosen.button_pins.values():
            changes |= {
                name: pin for name, pin in self.defaults(chosen).items() if name.startswith("button_")
            }
        return changes


KIND = Hub75Kind()
