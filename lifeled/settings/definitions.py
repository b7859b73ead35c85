"""Every setting, once: its key in the file, its flag, its reader, its default and its help."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from lifeled.life.engines import ENGINE_NAMES
from lifeled.life.fills.fill import SYMMETRIES, Fill, parse_fill_code
from lifeled.life.rule import Rule, parse_rule
from lifeled.render.layout import CORNERS, DIRECTIONS, WIRINGS, Layout, Route
from lifeled.render.power import DEFAULT_HEADROOM, IDLE_MILLIAMPS
from lifeled.settings import values
from lifeled.settings.palettes import PALETTES, SCHEMES
from lifeled.settings.values import choice, listed, number, optional, whole

DISPLAYS = ("terminal", "neopixel", "serial", "ddp")
EDGES = ("wrap", "dead", "infinite")
MIN_SPEED, MAX_SPEED = 0.1, 1000
DEFAULT_BAUD = {"adalight": 115_200, "lifeled": 500_000}


@dataclass(frozen=True)
class Spec:
    """How a setting is written. `value` names the flag's value, and is empty if there is no flag."""

    key: str
    read: values.Reader
    value: str
    help: str


def _setting(key: str, default: object, read: values.Reader, value: str, help: str) -> Any:
    return field(default=default, metadata={"spec": Spec(key, read, value, help)})


def _button(name: str, default: int | None = None) -> Any:
    return _setting(f"buttons.{name}", default, optional(values.pin), "", f"GPIO pin of the {name} button.")


# fmt: off
@dataclass(frozen=True)
class Settings:
    """None means that the value follows from other settings or from the pattern."""

    size: tuple[int, int] = _setting("matrix.size", (16, 16), values.size, "WxH",
        "LEDs across and down, 1 to 256 a side.")
    wiring: str | None = _setting("matrix.wiring", None, choice(WIRINGS), "serpentine|progressive",
        "Whether the strip turns back at the end of each line. Default: serpentine, or progressive for ddp.")
    first_corner: str = _setting("matrix.first_corner", "top-left", choice(CORNERS), "CORNER",
        "Where a panel's first LED is, seen from the front: top-left, bottom-right and so on.")
    direction: str = _setting("matrix.direction", "rows", choice(DIRECTIONS), "rows|columns",
        "Which way the strip runs.")
    color_order: str = _setting("matrix.color_order", "GRB", values.color_order, "ORDER",
        "The order in which the LEDs take colors, with W for RGBW.")

    panel_size: tuple[int, int] | None = _setting("panels.size", None, values.size, "WxH",
        "Size of one of several chained panels, as mounted.")
    panel_wiring: str = _setting("panels.wiring", "progressive", choice(WIRINGS), "serpentine|progressive",
        "Whether the chain turns back at the end of each line of panels.")
    panel_first_corner: str = _setting("panels.first_corner", "top-left", choice(CORNERS), "CORNER",
        "Where the first panel is.")
    panel_direction: str = _setting("panels.direction", "rows", choice(DIRECTIONS), "rows|columns",
        "Which way the chain runs.")
    panel_rotations: tuple[int, ...] = _setting("panels.rotations", (), listed(values.rotation), "DEG,DEG",
        "How far each panel, in chain order, is turned clockwise.")

    rule: Rule | None = _setting("life.rule", None, parse_rule, "RULE",
        "A rule such as B36/S23, or a name such as HighLife. Default: the pattern's, else B3/S23.")
    edges: str | None = _setting("life.edges", None, choice(EDGES), "wrap|dead|infinite",
        "What lies beyond the matrix. Default: those of a saved board, else wrap.")
    speed: float = _setting("life.speed", 8.0, number(MIN_SPEED, MAX_SPEED), "N",
        "Generations a second.")
    engine: str | None = _setting("life.engine", None, choice(ENGINE_NAMES), "NAME",
        "The algorithm. Default: bitboard, or quicklife on the open plane.")
    camera: str = _setting("life.camera", "follow", choice(("follow", "fixed")), "follow|fixed",
        "Whether the matrix follows the action on the open plane.")
    seed: int | None = _setting("life.seed", None, whole(-(2**63), 2**64), "N",
        "Makes fills and gliders repeatable. Default: random.")
    pattern: str | None = _setting("life.pattern", None, values.text, "NAME_OR_FILE",
        "Start with a library name, a file, an apgcode, some RLE, or - for standard input.")
    soup: Fill | None = _setting("life.soup", None, parse_fill_code, "CODE",
        "Start with the fill that has this code.")
    start_at: int = _setting("life.start_at", 0, whole(0, 10**18), "N",
        "Start at this generation.")
    when_settled: str | None = _setting("life.when_settled", None, choice(("refill", "keep")), "refill|keep",
        "What follows an ending. Default: refill after random fills, keep what somebody chose or drew.")
    linger: float = _setting("life.linger", 3.0, number(0, 3600), "SECONDS",
        "How long a final cycle stays before a refill.")
    refill_after: float = _setting("life.refill_after", 600.0, number(1, 10**7), "SECONDS",
        "When to refill a board for which no ending is found.")
    lookahead: int = _setting("life.lookahead", 2000, whole(100, 10**7), "N",
        "Generations a second spent looking for the ending, on top of 8 times the speed.")

    density: float = _setting("fills.density", 37.5, number(1, 99, "%"), "PERCENT",
        "Share of live cells in a fill.")
    symmetry: str = _setting("fills.symmetry", "none", choice(SYMMETRIES), "|".join(SYMMETRIES),
        "Symmetry of fills.")
    audition: bool = _setting("fills.audition", True, values.switch, "on|off",
        "Try thousands of fills and play the liveliest.")

    pattern_folder: Path | None = _setting("patterns.folder", None, values.path, "DIR",
        "Your own patterns, and where keep puts them. Default: lifeled/patterns in your data folder.")
    playlist: tuple[str, ...] = _setting("patterns.playlist", (), listed(values.text), "A,fill,B:30",
        'Patterns and "fill" to show in turn, each with an optional :SECONDS.')
    playlist_seconds: float = _setting("patterns.playlist_seconds", 60.0, number(1, 10**6), "SECONDS",
        "How long a playlist entry with no time of its own is shown.")

    brightness: float = _setting("light.brightness", 40.0, number(0, 100, "%"), "PERCENT",
        "Brightness as the eye sees it.")
    max_milliamps: int | None = _setting("light.max_milliamps", None, whole(1, 10**7, "mA"), "N",
        "The most that the LEDs may draw. Default: 500 above idle, or no limit for simulated LEDs.")
    gamma: float = _setting("light.gamma", 2.2, number(1, 3), "N",
        "The curve from colors and brightness to LED levels.")
    colors: str = _setting("light.colors", "lineage", choice(SCHEMES), "|".join(SCHEMES),
        "What color shows.")
    palette: str = _setting("light.palette", "aurora", choice(tuple(PALETTES)), "NAME",
        f"Which colors: {', '.join(PALETTES)}.")
    color: tuple[int, int, int] | None = _setting("light.color", None, values.color, "COLOR",
        "The plain scheme's color, such as red or #ff8000. Given alone, it chooses that scheme.")
    fade: float = _setting("light.fade", 80.0, number(0, 100, "%"), "PERCENT",
        "Share of a generation that births and deaths take to fade, up to a quarter of a second.")
    trails: float = _setting("light.trails", 0.0, number(0, 60), "SECONDS",
        "How long dead cells glow.")

    night: tuple[int, int] | None = _setting("night.hours", None, optional(values.time_range), "HH:MM-HH:MM",
        "When the table is dim or dark, in local time.")
    night_brightness: float = _setting("night.brightness", 5.0, number(0, 100, "%"), "PERCENT",
        "Brightness at night; 0 is dark.")
    night_wake: float = _setting("night.wake", 300.0, number(1, 86_400), "SECONDS",
        "How long a button wakes the table at night.")

    display: str = _setting("display.type", "terminal", choice(DISPLAYS), "|".join(DISPLAYS),
        "Where frames go.")
    fps: float | None = _setting("display.fps", None, number(0.1, 1000), "N",
        "Frames a second. Default: 60, or what the display can carry.")
    pin: int = _setting("display.pin", 18, values.pin, "GPIO",
        "The neopixel display's data pin.")
    port: str = _setting("display.port", "auto", values.text, "PORT",
        "The serial port; auto takes the only likely one.")
    baud: int | None = _setting("display.baud", None, whole(300, 12_000_000), "N",
        "Serial speed. Default: 115,200 for adalight, 500,000 for lifeled.")
    protocol: str = _setting("display.protocol", "adalight", choice(tuple(DEFAULT_BAUD)), "adalight|lifeled",
        "What the serial receiver speaks.")
    host: str | None = _setting("display.host", None, values.text, "HOST[:PORT]",
        "The WLED controller that the ddp display sends to.")

    gpio: str = _setting("buttons.gpio", "auto", choice(("auto", "on", "off")), "auto|on|off",
        "Read buttons on the Pi's pins; auto does so with the neopixel display, and else where it can.")
    polarity: str = _setting("buttons.polarity", "low", choice(("low", "high")), "low|high",
        "The level of a pressed button: low if it connects to ground, high if to 3.3 V.")
    button_fill: int | None = _button("fill", 17)
    button_pause: int | None = _button("pause", 27)
    button_glider: int | None = _button("glider", 22)
    button_step: int | None = _button("step")
    button_back: int | None = _button("back")
    button_clear: int | None = _button("clear")
    button_next: int | None = _button("next")
    button_keep: int | None = _button("keep")
    button_faster: int | None = _button("faster")
    button_slower: int | None = _button("slower")
    button_brighter: int | None = _button("brighter")
    button_dimmer: int | None = _button("dimmer")

    state_dir: Path | None = _setting("daemon.state_dir", None, values.path, "DIR",
        "Where to save the board, so that it comes back after a restart.")
    socket: Path | None = _setting("daemon.socket", None, values.path, "PATH",
        "The control socket, or none. Default: in the service's or your runtime folder.")
    socket_group: str | None = _setting("daemon.socket_group", None, values.text, "GROUP",
        "The group that may use the control socket.")

    config_file: Path | None = None  # the file that was read
    flagged: frozenset[str] = frozenset()  # the settings that flags gave
    given: frozenset[str] = frozenset()  # those that flags or the file gave

    @property
    def led_count(self) -> int:
        return self.size[0] * self.size[1]

    @property
    def baud_rate(self) -> int:
        return self.baud or DEFAULT_BAUD[self.protocol]

    @property
    def power_budget(self) -> int | None:
        """The limit in milliamps. Only simulated LEDs can go without one."""
        if self.max_milliamps is not None or self.display == "terminal":
            return self.max_milliamps
        return self.led_count * IDLE_MILLIAMPS + DEFAULT_HEADROOM

    @property
    def button_pins(self) -> dict[str, int]:
        pins = {name: getattr(self, f"button_{name}") for name in BUTTON_NAMES}
        return {name: pin for name, pin in pins.items() if pin is not None}

    @cached_property
    def layout(self) -> Layout:
        wiring = self.wiring or ("progressive" if self.display == "ddp" else "serpentine")
        route = Route(wiring, self.first_corner, self.direction)
        chain = Route(self.panel_wiring, self.panel_first_corner, self.panel_direction)
        return Layout(*self.size, route, self.panel_size, chain, self.panel_rotations)


SPECS: dict[str, Spec] = {each.name: each.metadata["spec"] for each in fields(Settings) if each.metadata}
BUTTON_NAMES = tuple(name.removeprefix("button_") for name in SPECS if name.startswith("button_"))
