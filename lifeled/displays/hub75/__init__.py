"""The hub75 display: chains of RGB panels on the Pi's own pins, and the checks that a Pi can drive them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from lifeled.displays.base import Cells, Display, Encoder
from lifeled.displays.hub75 import display, panels
from lifeled.displays.hub75.display import PIOMATTER, RGBMATRIX, other_driven_pins, uses_piomatter
from lifeled.displays.hub75.setup import find_panels
from lifeled.displays.kind import Changes, FrameLimit, LightLeds, PowerModel, Questions, StripKind
from lifeled.errors import LifeledError
from lifeled.pi import findings
from lifeled.pi.boot import silencing_audio
from lifeled.pi.computer import Computer, Needs
from lifeled.pi.findings import PIO_DEVICE, Finding
from lifeled.pi.pins import check_pins
from lifeled.settings.definitions import Settings
from lifeled.settings.shape import block_of
from lifeled.settings.values import Size

_PACKAGE = "Adafruit-Blinka-Raspberry-Pi5-Piomatter==1.0.0"
_GET_RGBMATRIX = "hardware/install.sh builds it from github.com/hzeller/rpi-rgb-led-matrix; see docs/hub75.md"
# Against flicker, hzeller's library lets its thread have all of the fourth core, at full speed.
_TUNABLES = ("/proc/sys/kernel/sched_rt_runtime_us", "/sys/devices/system/cpu/cpu3/cpufreq/scaling_governor")
_CLOCKWISE = ("top-left", "top-right", "bottom-right", "bottom-left", "top-left")


def _check_library(computer: Computer, settings: Settings) -> Finding:
    """Check that a library is there, and can drive these panels."""

    def fault(text: str, fix: str = _GET_RGBMATRIX) -> Finding:
        return Finding("libraries", "fault", text, fix)

    own, beyond = settings.own(panels.Hub75Settings), display.beyond_piomatter(settings)
    if computer.generation >= 5 and own.row_address_type not in (0, 2):
        return fault(f"on a Pi 5, neither PioMatter nor hzeller's library does {beyond}", "use an older Pi.")
    if uses_piomatter(computer, settings):
        if beyond:
            return fault(f"PioMatter cannot do {beyond}, but hzeller's library can")
        found = findings.check_libraries(computer, {PIOMATTER: _PACKAGE}, "hub75")
        return replace(found, text="PioMatter") if found.level == "ok" else found
    if not computer.has_module(RGBMATRIX):
        return fault("before the Pi 5, HUB75 panels need hzeller's library, which is missing")
    if own.panel_type == "fm6127" and own.parallel > 1:
        return fault("hzeller's library sets FM6127 chips up on its first chain only", "make one chain.")
    found = findings.check_libraries(computer, {RGBMATRIX: RGBMATRIX})
    return replace(found, text="hzeller's library") if found.level == "ok" else fault(found.text)


class Hub75Kind(StripKind):
    """To setup and the layout each panel is a progressive strip. The first has the Pi's cable."""

    connection = "to this Pi by a 16-pin ribbon: HUB75 panels"
    own_settings = panels.Hub75Settings
    needs_pi = True
    fixed_grid = True
    tolerated = ("pins",)

    def defaults(self, settings: Settings) -> Changes:
        """Each chain is one upright 64x32 panel, which takes its cable on the right as you face it."""
        block, chains = block_of(settings), settings.own(panels.Hub75Settings).parallel
        wide, high = (32 * chains, 64) if settings.rotate % 180 else (64, 32 * chains)
        fill, pause, glider = panels.pinout_of(settings).buttons
        return {
            "size": Size(wide // block.width, high // block.height),
            "color_order": "RGB",
            "panel_first_corner": "top-right",
            "button_fill": fill,
            "button_pause": pause if chains == 1 else 26,  # a second chain takes GPIO 20
            "button_glider": glider,
        } | ({"gpio": "off"} if chains == 3 else {})  # and a third takes all the rest

    def check_settings(self, settings: Settings) -> None:
        panels.check_chain(settings)
        if "W" in settings.color_order:
            raise LifeledError("HUB75 panels have no white LEDs", 'set matrix.color_order to "RGB"')

    def encoder(self, settings: Settings) -> Encoder:
        from lifeled.displays.hub75.encoder import Hub75Encoder

        return Hub75Encoder(settings, self)

    def cell_of_led(self, settings: Settings) -> Cells:
        settings = panels.with_panel_size(settings)
        is_on_its_side = panels.panel_as_built(settings) != panels.panel_of(settings)
        if is_on_its_side and settings.direction == "rows":  # so take it for turned clockwise
            corner = _CLOCKWISE[_CLOCKWISE.index(settings.first_corner) + 1]
            settings = settings.changed(direction="columns", first_corner=corner)
        return super().cell_of_led(settings)

    def open(self, settings: Settings) -> Display:
        return display.Hub75Display(self, settings, "the HUB75 panels", panels.chain_of(settings).black)

    def frame_form(self, settings: Settings) -> object:
        return panels.chain_of(settings), panels.panel_of(settings), settings.own(panels.Hub75Settings)

    def frame_limit(self, computer: Computer, settings: Settings) -> FrameLimit | None:
        hertz = panels.refresh_hertz(panels.chain_of(settings))
        limit = FrameLimit(hertz, "the panels' refresh", "use a shorter chain")
        return limit if uses_piomatter(computer, settings) else None

    def power(self, settings: Settings) -> PowerModel:
        return panels.power_of(panels.chain_of(settings))

    def pins(self, settings: Settings) -> Mapping[int, str]:
        return panels.panel_pins(settings)

    def extras(self, computer: Computer) -> Sequence[str]:
        return ["hub75" if computer.generation >= 5 else RGBMATRIX]

    def needs(self, computer: Computer, settings: Settings) -> Needs:
        pio = (PIO_DEVICE,) if computer.generation >= 5 else ()
        as_root = Needs(root=True, realtime=True, devices=(*pio, "/dev/mem"), tunables=_TUNABLES)
        return (Needs(devices=pio) if uses_piomatter(computer, settings) else as_root).with_gpio(computer)

    def check(self, computer: Computer, settings: Settings) -> Iterator[Finding]:
        by_piomatter, driven = uses_piomatter(computer, settings), other_driven_pins(computer, settings)
        yield _check_library(computer, settings)
        if by_piomatter or computer.is_root():
            yield findings.check_gpio_access(computer)
        else:
            yield Finding("permissions", "fault", "hzeller's library needs root", "use sudo or the service.")
        shorted = driven.keys() & settings.button_pins.values()
        if shorted and settings.polarity == "high" and settings.gpio != "off":
            text = f"PioMatter drives GPIO {min(shorted)} low at first, which a button to 3.3 V would short"
            yield Finding("buttons", "fault", text, 'wire them to ground, with buttons.polarity = "low".')
        others = check_pins(computer, settings.changed(gpio="off"), driven, {})
        yield from (finding for finding in others if finding.level != "ok")
        if by_piomatter:
            yield findings.check_pio(computer)
            hertz = panels.refresh_hertz(panels.chain_of(settings))
            text = f"the panels are refreshed {hertz:.0f} times a second"
            flicker = Finding("refresh", "warning", f"{text}, so they flicker", "use a shorter chain.")
            yield flicker if hertz < panels.FLICKER_HERTZ else Finding("refresh", "ok", text)
        elif computer.has_loaded("snd_bcm2835") and 18 in panels.pinout_of(settings).controls:
            text = "onboard audio has the pulse timer, so the panels flicker"
            yield findings.until_reboot("audio", text, silencing_audio(computer), "warning")

    def ask(self, dialog: Questions, computer: Computer, before: Settings, chosen: Settings) -> Changes:
        self.check_installable(computer, chosen)
        own = chosen.own(panels.Hub75Settings)
        pinout, chains = own.pinout, own.parallel
        if "pinout" not in chosen.flagged:
            labels = {name: each.label for name, each in panels.PINOUTS.items()}
            pinout = dialog.choose("What is the ribbon plugged into?", labels, pinout)
        if "parallel" not in chosen.flagged:
            question, counts = "How many ribbons leave the Pi?", {1: "one", 2: "two", 3: "three"}
            chains = dialog.choose(question, counts, chains) if pinout == "regular" else 1
        changes = {"pinout": pinout, "parallel": chains, "color_order": "RGB", "direction": "rows"}
        chosen = chosen.changed(**changes)
        self.refuse_unready(computer, chosen)
        if self.pins(chosen).keys() & chosen.button_pins.values():
            defaults = self.defaults(chosen)
            changes |= {name: defaults[name] for name in defaults if name.startswith(("button_", "gpio"))}
        return changes

    def find_panels(
        self, dialog: Questions, light: LightLeds, computer: Computer, settings: Settings
    ) -> Settings:
        def can_drive(trial: Settings) -> bool:
            fits = panels.chain_of(trial).multiplexing == trial.own(panels.Hub75Settings).multiplexing
            return fits and _check_library(computer, trial).level == "ok"

        return find_panels(dialog, light, panels.with_panel_size(settings), can_drive)


KIND = Hub75Kind()
