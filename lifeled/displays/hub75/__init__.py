"""The hub75 display: chains of RGB panels on the Pi's own pins, and the checks that a Pi can drive them."""

from collections.abc import Iterator

from lifeled.displays.base import Cells, Display, Encoder
from lifeled.displays.hub75.panels import FLICKER_HERTZ, FOLDINGS, PINOUTS, Chain, Hub75Settings, check_chain
from lifeled.displays.kind import Changes, DisplayKind, FrameLimit, LightLeds, Questions
from lifeled.errors import LifeledError
from lifeled.pi import findings
from lifeled.pi.boot import silencing_audio
from lifeled.pi.computer import Computer, Needs
from lifeled.pi.findings import PIO_DEVICE, Finding
from lifeled.pi.pins import check_pins
from lifeled.settings.definitions import Settings
from lifeled.settings.shape import block_of
from lifeled.settings.values import Size

PIOMATTER, RGBMATRIX = "adafruit_blinka_raspberry_pi5_piomatter", "rgbmatrix"
_PACKAGE = "Adafruit-Blinka-Raspberry-Pi5-Piomatter==1.0.0"
_GET_RGBMATRIX = "hardware/install.sh builds it from github.com/hzeller/rpi-rgb-led-matrix; see docs/hub75.md"
# Against flicker, hzeller's library lets its thread have all of the fourth core, at full speed.
_TUNABLES = ("/proc/sys/kernel/sched_rt_runtime_us", "/sys/devices/system/cpu/cpu3/cpufreq/scaling_governor")
_CLOCKWISE = ("top-left", "top-right", "bottom-right", "bottom-left", "top-left")


def _defaults(settings: Settings, chain: Chain) -> Changes:
    """Each chain is one upright 64x32 panel, which takes its cable on the right as you face it."""
    block = block_of(settings)
    chains = chain.own.parallel
    wide, high = (32 * chains, 64) if settings.rotate % 180 else (64, 32 * chains)
    fill, pause, glider = chain.pinout.buttons
    return {
        "size": Size(wide // block.width, high // block.height),
        "color_order": "RGB",
        "panel_first_corner": "top-right",
        "button_fill": fill,
        "button_pause": pause if chains == 1 else 26,  # a second chain takes GPIO 20
        "button_glider": glider,
    } | ({"gpio": "off"} if chains == 3 else {})  # and a third takes all the rest


class Hub75Kind(Hub75Settings, DisplayKind):
    """To setup and the layout each panel is a progressive strip. The first has the Pi's cable."""

    connection = "to this Pi by a 16-pin ribbon: HUB75 panels"
    needs_pi = True
    fixed_grid = True
    tolerated = ("pins",)

    def __init__(self, settings: Settings, computer: Computer) -> None:
        super().__init__(settings, computer)
        self.chain = chain = Chain(settings)
        self.defaults = _defaults(settings, chain)
        self.pins = chain.pins()
        self.power = chain.power()
        self.frame_form = chain.columns, chain.panel, [getattr(self, name) for name in self.specs]
        is_pi5 = computer.generation >= 5
        self.extras = ["hub75" if is_pi5 else RGBMATRIX]
        # The option that PioMatter cannot follow, if there is one.
        self._beyond = "" if self.multiplexing in FOLDINGS else f"--multiplexing {self.multiplexing}"
        if self.row_address_type:
            self._beyond = f"--row-address-type {self.row_address_type}"
        # A Pi 5 takes hzeller's library only if that is there, and PioMatter is missing or will not do.
        will_do = computer.has_module(PIOMATTER) and not self._beyond
        self.by_piomatter = is_pi5 and (will_do or not computer.has_module(RGBMATRIX))
        pio = (PIO_DEVICE,) if is_pi5 else ()
        as_root = Needs(root=True, realtime=True, devices=(*pio, "/dev/mem"), tunables=_TUNABLES)
        self.needs = (Needs(devices=pio) if self.by_piomatter else as_root).with_gpio(computer)
        # The driver sets these low as it opens. A button can take one back afterwards.
        unused = chain.pinout.colors[len(chain.color_pins) :] if self.by_piomatter else ()
        use = 'a pin that PioMatter drives low for display.pinout "regular"'
        self.other_driven_pins = dict.fromkeys(unused, use)

    def check_settings(self) -> None:
        check_chain(self.chain)
        if "W" in self.color_order:
            raise LifeledError("HUB75 panels have no white LEDs", 'set matrix.color_order to "RGB"')

    def cell_of_led(self) -> Cells:
        from lifeled.displays.layout import cell_of_led

        settings = self.chain.settings
        if self.chain.is_on_its_side and settings.direction == "rows":  # so take it for turned clockwise
            corner = _CLOCKWISE[_CLOCKWISE.index(settings.first_corner) + 1]
            settings = settings.changed(direction="columns", first_corner=corner)
        return cell_of_led(settings, "progressive")

    def encoder(self) -> Encoder:
        from lifeled.displays.encoder import LevelEncoder
        from lifeled.displays.hub75.display import PanelFormat

        return LevelEncoder(self, PanelFormat(self.chain))

    def black(self) -> bytes:
        return self.chain.black()

    def open(self) -> Display:
        from lifeled.displays.hub75.display import Hub75Display

        return Hub75Display(self, "the HUB75 panels")

    def frame_limit(self) -> FrameLimit | None:
        limit = FrameLimit(self.chain.refresh_hertz(), "the panels' refresh", "use a shorter chain")
        return limit if self.by_piomatter else None

    def check(self) -> Iterator[Finding]:
        computer, settings = self.computer, self.settings
        yield self.check_library()
        if self.by_piomatter or computer.is_root():
            yield findings.check_gpio_access(computer)
        else:
            yield Finding("permissions", "fault", "hzeller's library needs root", "use sudo or the service.")
        shorted = self.other_driven_pins.keys() & settings.button_pins.values()
        if shorted and settings.polarity == "high" and settings.gpio != "off":
            text = f"PioMatter drives GPIO {min(shorted)} low at first, which a button to 3.3 V would short"
            yield Finding("buttons", "fault", text, 'wire them to ground, with buttons.polarity = "low".')
        others = check_pins(computer, settings.changed(gpio="off"), self.other_driven_pins, {})
        yield from (finding for finding in others if finding.level != "ok")
        if self.by_piomatter:
            yield findings.check_pio(computer)
            hertz = self.chain.refresh_hertz()
            text = f"the panels are refreshed {hertz:.0f} times a second"
            flicker = Finding("refresh", "warning", f"{text}, so they flicker", "use a shorter chain.")
            yield flicker if hertz < FLICKER_HERTZ else Finding("refresh", "ok", text)
        elif computer.has_loaded("snd_bcm2835") and 18 in self.chain.pinout.controls:
            text = "onboard audio has the pulse timer, so the panels flicker"
            yield findings.until_reboot("audio", text, silencing_audio(computer), "warning")

    def check_library(self) -> Finding:
        """Check that a library is there, and can drive these panels."""

        def fault(text: str, fix: str = _GET_RGBMATRIX) -> Finding:
            return Finding("libraries", "fault", text, fix)

        computer, beyond = self.computer, self._beyond
        if computer.generation >= 5 and self.row_address_type not in (0, 2):
            text = f"on a Pi 5, neither PioMatter nor hzeller's library does {beyond}"
            return fault(text, "use an older Pi.")
        if self.by_piomatter:
            if beyond:
                return fault(f"PioMatter cannot do {beyond}, but hzeller's library can")
            found = findings.check_libraries(computer, {PIOMATTER: _PACKAGE}, "hub75")
            return found._replace(text="PioMatter") if found.level == "ok" else found
        if not computer.has_module(RGBMATRIX):
            return fault("before the Pi 5, HUB75 panels need hzeller's library, which is missing")
        if self.panel_type == "fm6127" and self.parallel > 1:
            return fault("hzeller's library sets FM6127 chips up on its first chain only", "make one chain.")
        found = findings.check_libraries(computer, {RGBMATRIX: RGBMATRIX})
        return found._replace(text="hzeller's library") if found.level == "ok" else fault(found.text)

    def ask(self, dialog: Questions, before: Settings) -> Changes:
        self.check_installable()
        pinout, chains = self.pinout, self.parallel
        if "pinout" not in self.settings.flagged:
            labels = {name: each.label for name, each in PINOUTS.items()}
            pinout = dialog.choose("What is the ribbon plugged into?", labels, pinout)
        if "parallel" not in self.settings.flagged:
            question, counts = "How many ribbons leave the Pi?", {1: "one", 2: "two", 3: "three"}
            chains = dialog.choose(question, counts, chains) if pinout == "regular" else 1
        changes = {"pinout": pinout, "parallel": chains, "color_order": "RGB", "direction": "rows"}
        chosen = self.given(self.settings.changed(**changes))
        chosen.refuse_unready()
        if chosen.pins.keys() & self.settings.button_pins.values():
            defaults = chosen.defaults
            changes |= {name: defaults[name] for name in defaults if name.startswith(("button_", "gpio"))}
        return changes

    def find_panels(self, dialog: Questions, light: LightLeds) -> Settings:
        from lifeled.displays.hub75.setup import find_panels

        return find_panels(dialog, light, self)
