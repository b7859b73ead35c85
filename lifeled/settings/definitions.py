"""The settings that every display shares: each one's key in the file, default, reader, flag and help."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from lifeled.errors import LifeledError
from lifeled.lettering.font import read_words
from lifeled.life.engines import ENGINE_NAMES
from lifeled.life.fills.fill import SYMMETRIES, Fill, parse_fill_code
from lifeled.life.rule import LIFE, Rule, parse_rule
from lifeled.settings import shape, values
from lifeled.settings.customization import Customization, read_name
from lifeled.settings.palettes import PALETTES, SCHEMES
from lifeled.settings.spec import NOTHING, Declared, setting
from lifeled.settings.timetable import SUN_TIMES, TimetableEntry, read_timetable
from lifeled.settings.values import choice, listed, number, optional, whole

EDGES = ("wrap", "dead", "infinite")
WIRINGS = ("serpentine", "progressive")
CORNERS = ("top-left", "top-right", "bottom-left", "bottom-right")
DIRECTIONS = ("rows", "columns")
MIN_SPEED, MAX_SPEED = 0.1, 1000

Own = TypeVar("Own", bound=Declared)


def _button(name: str, default: int | None = None) -> Any:
    help = f"GPIO pin of the {name} button."
    return setting(f"buttons.{name}", default, optional(values.pin), "", help, live=False)


# fmt: off
class Settings(Declared):
    """The value of every setting at one moment. None means off, or that it follows from other settings."""

    size: tuple[int, int] = setting("matrix.size", values.Size(16, 16), values.size, "WxH",
        "Cells across and down as you face the matrix, 1 to 256 a side.", live=False)
    wiring: str | None = setting("matrix.wiring", None, choice(WIRINGS), "serpentine|progressive",
        "Whether the strip turns back at the end of each line. Default: serpentine, or progressive for ddp.")
    first_corner: str = setting("matrix.first_corner", "top-left", choice(CORNERS), "CORNER",
        "Where a panel's first LED is, seen from the front: top-left, bottom-right and so on.")
    direction: str = setting("matrix.direction", "rows", choice(DIRECTIONS), "rows|columns",
        "Which way the strip runs.")
    color_order: str = setting("matrix.color_order", "GRB", values.color_order, "ORDER",
        "The order in which the LEDs take colors, with W for RGBW.", live=False)
    rotate: int = setting("matrix.rotate", 0, values.rotation, "0|90|180|270",
        "How far the whole matrix is turned clockwise as it hangs.")
    mirror: bool = setting("matrix.mirror", False, values.switch, "on|off",
        "Swap left and right, for a matrix that is seen from behind.")
    skip: int = setting("matrix.skip", 0, whole(0, 10_000), "N",
        "Unused LEDs before the first cell.", live=False)
    gap: int = setting("matrix.gap", 0, whole(0, 1000), "N",
        "Unused LEDs at each turn of the strip.", live=False)
    leds_per_cell: int | values.Size = setting("matrix.leds_per_cell", 1, shape.read_leds_per_cell, "N|WxH",
        "LEDs along the strip that make one cell, or a block of them.", live=False)
    led_map: Path | None = setting("matrix.led_map", None, values.path, "FILE",
        "A ledmap.json as WLED takes it, for a round or irregular piece.", live=False)

    panel_size: tuple[int, int] | None = setting("panels.size", None, values.size, "WxH",
        "Size of one of several chained panels, as mounted.")
    panel_wiring: str = setting("panels.wiring", "progressive", choice(WIRINGS), "serpentine|progressive",
        "Whether the chain turns back at the end of each line of panels.")
    panel_first_corner: str = setting("panels.first_corner", "top-left", choice(CORNERS), "CORNER",
        "Where the first panel is.")
    panel_direction: str = setting("panels.direction", "rows", choice(DIRECTIONS), "rows|columns",
        "Which way the chain runs.")
    panel_rotations: tuple[int, ...] = setting("panels.rotations", (), listed(values.rotation), "DEG,DEG",
        "How far each panel, in chain order, is turned clockwise.")

    rule: Rule = setting("life.rule", LIFE, parse_rule, "RULE",
        "A rule such as B36/S23, or a name such as HighLife. Default: the pattern's, else B3/S23.")
    edges: str = setting("life.edges", "wrap", choice(EDGES), "wrap|dead|infinite",
        "What lies beyond the matrix. Default: those of a saved board, else wrap.")
    speed: float = setting("life.speed", 8.0, number(MIN_SPEED, MAX_SPEED), "N",
        "Generations a second.")
    engine: str | None = setting("life.engine", None, choice(ENGINE_NAMES), "NAME",
        "The algorithm. Default: bitboard, or quicklife on the open plane.")
    camera: str = setting("life.camera", "follow", choice(("follow", "fixed")), "follow|fixed",
        "Whether the matrix follows the action on the open plane.")
    seed: int | None = setting("life.seed", None, whole(-(2**63), 2**64), "N",
        "Makes fills and gliders repeatable. Default: random.")
    pattern: str | None = setting("life.pattern", None, values.text, "NAME_OR_FILE",
        "Start with a library name, a file, an apgcode, some RLE, or - for standard input.")
    soup: Fill | None = setting("life.soup", None, parse_fill_code, "CODE",
        "Start with the fill that has this code.")
    scene: str | None = setting("life.scene", None, optional(read_name), "NAME",
        "Play a scene: a named set of settings, such as embers.")
    text: str = setting("life.text", "", read_words, "WORDS",
        "Show words in place of fills, and let them dissolve.")
    font: Path | None = setting("life.font", None, values.path, "FILE",
        "A BDF font for text and notices, which comes before the built-in one.", live=False)
    clock: int | None = setting("life.clock", None, values.clock_hours, "[12|24]",
        "Show the time each minute, and let it dissolve.")
    hold: float | None = setting("life.hold", None, optional(number(0, 3600)), "SECONDS",
        "How long each start stands still. Default: text, the time and patterns in turn until they are seen.")
    paused: bool = setting("life.paused", False, values.switch, "on|off",
        "Start paused.", live=False)
    start_at: int = setting("life.start_at", 0, whole(0, 10**18), "N",
        "Start at this generation.", live=False)
    when_settled: str | None = setting("life.when_settled", None, choice(("refill", "glider", "keep")),
        "refill|glider|keep",
        "What follows an ending. Default: refill after random fills, keep what somebody chose or drew.")
    gliders: str = setting("life.gliders", "aimed", choice(("aimed", "random")), "aimed|random",
        "Whether the glider button picks the launch that leaves the board liveliest.")
    linger: float = setting("life.linger", 3.0, number(0, 3600), "SECONDS",
        "How long a final cycle stays before a refill or a glider.")
    refill_after: float = setting("life.refill_after", 600.0, number(1, 10**7), "SECONDS",
        "When to refill a board for which no ending is found.")
    return_after: float | None = setting("life.return_after", None, values.optional(number(0, 10**7)),
        "SECONDS", "Untouched time after which what was loaded or drawn gives way to the show. Default: off.")
    lookahead: int | None = setting("life.lookahead", None, whole(100, 10**7), "N",
        "Look for the ending at N generations a second, plus 8 times the speed. Default: 1% of the time.")

    density: float | None = setting("fills.density", None, number(1, 99, "%"), "PERCENT",
        "Share of live cells in a fill. Default: what suits the rule, 37.5 for Life.")
    symmetry: str = setting("fills.symmetry", "none", choice(SYMMETRIES), "|".join(SYMMETRIES),
        "Symmetry of fills.")
    audition: bool = setting("fills.audition", True, values.switch, "on|off",
        "Try thousands of fills and play the liveliest.")
    tend: bool = setting("fills.tend", True, values.switch, "on|off",
        "Send gliders into the quiet parts of a fill of more than 1,024 cells.")

    pattern_folder: Path | None = setting("patterns.folder", None, values.path, "DIR",
        "Your own patterns, and where keep puts them. Default: lifeled/patterns in your data folder.",
        live=False)
    playlist: tuple[str, ...] = setting("patterns.playlist", (), values.playlist, "A,fill,B:30",
        'Scenes, patterns, "fill" or "tour" to show in turn, each with an optional :SECONDS.')
    playlist_seconds: float = setting("patterns.playlist_seconds", 60.0, number(1, 10**6), "SECONDS",
        "How long a playlist entry with no time of its own is shown.")

    brightness: float = setting("light.brightness", 40.0, number(0, 100, "%"), "PERCENT",
        "Brightness as the eye sees it.")
    max_milliamps: int | None = setting("light.max_milliamps", None, whole(1, 10**7, "mA"), "N",
        "The most that the LEDs may draw. Default: 500 above idle, or no limit for simulated LEDs.")
    gamma: float = setting("light.gamma", 2.2, number(1, 3), "N",
        "The curve from colors and brightness to LED levels.")
    white_balance: values.Color = setting("light.white_balance", values.Color(255, 255, 255),
        shape.read_white_balance, "COLOR", "The color to send for white, such as #ffb0f0.")
    colors: str = setting("light.colors", "lineage", choice(SCHEMES), "|".join(SCHEMES),
        "What color shows.")
    palette: str = setting("light.palette", "aurora", choice(tuple(PALETTES)), "NAME",
        f"Which colors: {', '.join(PALETTES)}, or your own.")
    color: tuple[int, int, int] | None = setting("light.color", None, values.color, "COLOR",
        "The plain scheme's color, such as red or #ff8000. Given alone, it chooses that scheme.")
    fade: float = setting("light.fade", 80.0, number(0, 100, "%"), "PERCENT",
        "Share of a generation that births and deaths take to fade, up to a quarter of a second.")
    trails: float = setting("light.trails", 0.0, number(0, 60), "SECONDS",
        "How long dead cells glow.")
    flash_guard: bool = setting("light.flash_guard", True, values.switch, "on|off",
        "Calm the light when much of it would flash over three times a second.", live=False)

    night: tuple[int, int] | None = setting("night.hours", None, optional(values.time_range), "HH:MM-HH:MM",
        "When the table is dim or dark, in local time.")
    night_brightness: float = setting("night.brightness", 5.0, number(0, 100, "%"), "PERCENT",
        "Brightness at night; 0 is dark.")
    night_wake: float = setting("night.wake", 300.0, number(1, 86_400), "SECONDS",
        "How long a button wakes the table at night.")
    timetable: tuple[TimetableEntry, ...] = setting("timetable", (), read_timetable, "",
        "Days and hours at which the table is off, or has another brightness, scene or playlist.")
    latitude: float | None = setting("place.latitude", None, number(-90, 90), "DEGREES",
        "How far north the table is, for sunrise and sunset. South is negative.")
    longitude: float | None = setting("place.longitude", None, number(-180, 180), "DEGREES",
        "How far east the table is. West is negative.")

    # system/config.py gives this one its choices, from the list of display kinds.
    display: str = setting("display.type", "terminal", values.text, "KIND",
        "Where frames go.", live=False)
    fps: float | None = setting("display.fps", None, number(0.1, 1000), "N",
        "Frames a second. Default: 60, or what the display can carry.")

    gpio: str = setting("buttons.gpio", "auto", choice(("auto", "on", "off")), "auto|on|off",
        "Read buttons on the Pi's pins; auto does so with the neopixel display, and else where it can.",
        live=False)
    polarity: str = setting("buttons.polarity", "low", choice(("low", "high")), "low|high",
        "The level of a pressed button: low if it connects to ground, high if to 3.3 V.", live=False)
    lesson_chord: bool = setting("buttons.lesson_chord", False, values.switch, "on|off",
        "Whether holding fill and glider together starts the lesson.", live=False)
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

    state_dir: Path | None = setting("daemon.state_dir", None, values.path, "DIR",
        "Where to save the board, so that it comes back after a restart.", live=False)
    socket: Path | None = setting("daemon.socket", None, values.path, "PATH",
        "The control socket, or none. Default: in the service's or your runtime folder.", live=False)
    socket_group: str | None = setting("daemon.socket_group", None, values.text, "GROUP",
        "The group that may use the control socket.", live=False)

    others: Mapping[str, Any] = NOTHING  # the values given for displays' own settings
    customization: Customization = Customization()  # the file's own palettes and scenes
    config_file: Path | None = None  # the file that was read
    sources: Mapping[str, str] = NOTHING  # of the values that are not defaults

    def source_of(self, name: str) -> str:
        """Return where a setting's value comes from: "default", "file", "scene", "flag" or "live"."""
        return self.sources.get(name, "default")

    def is_fixed(self, name: str) -> bool:
        """Whether a flag or the file gives the value. A pattern cannot borrow another rule or edges then."""
        return self.source_of(name) in ("file", "flag")

    @property
    def flagged(self) -> set[str]:
        return {name for name, source in self.sources.items() if source == "flag"}

    def changed(self, **changes: Any) -> "Settings":
        """Return a copy with new values for some settings, a display's own included."""
        others = {name: changes.pop(name) for name in list(changes) if not hasattr(Settings, name)}
        return Settings(**{**vars(self), "others": {**self.others, **others}, **changes})

    def own(self, declared: type[Own]) -> Own:
        """Return the values of the settings that a display declares in a class of its own."""
        return declared(**{name: self.others[name] for name in declared.specs if name in self.others})

    @property
    def fixed_rule(self) -> Rule | None:
        return self.rule if self.is_fixed("rule") else None

    @property
    def cell_count(self) -> int:
        return self.size[0] * self.size[1]

    @property
    def grid_size(self) -> values.Size:
        """The matrix in LEDs, before it is turned."""
        return shape.as_built(self, self.size)

    @property
    def led_count(self) -> int:
        """The LEDs on the wire, unused ones included."""
        return shape.count_leds(self)

    @property
    def button_pins(self) -> dict[str, int]:
        pins = {name: getattr(self, f"button_{name}") for name in BUTTON_NAMES}
        return {name: pin for name, pin in pins.items() if pin is not None}
# fmt: on


SPECS = Settings.specs
BUTTON_NAMES = tuple(name.removeprefix("button_") for name in SPECS if name.startswith("button_"))


def check_together(settings: Settings) -> None:
    """Refuse settings that are each valid but cannot hold together."""
    width, height = settings.size
    wide, high = settings.panel_size or settings.size
    if width % wide or height % high:
        raise LifeledError(
            f"{wide}x{high} panels do not tile a {width}x{height} matrix",
            "set matrix.size to the whole and panels.size to one panel",
        )
    panels = settings.cell_count // (wide * high)
    if settings.panel_rotations and len(settings.panel_rotations) != panels:
        raise LifeledError(
            f"panels.rotations has {len(settings.panel_rotations)} entries for {panels} panels",
            "give one for each panel",
        )
    needs_sun = any(time in SUN_TIMES for entry in settings.timetable for time in entry.hours)
    if needs_sun and None in (settings.latitude, settings.longitude):
        raise LifeledError(
            "the timetable goes by the sun, and the table does not know where it is",
            "give latitude and longitude under [place]",
            "give the latitude and the longitude first",
        )
    if settings.pattern and settings.soup:
        raise LifeledError("both a pattern and a fill code are given", "use --pattern or --soup, not both")
    for first, second in (("scene", "playlist"), *product(("text", "clock"), ("pattern", "soup"))):
        are_given_together = settings.source_of(first) == settings.source_of(second) in ("file", "flag")
        if are_given_together and getattr(settings, first) and getattr(settings, second):
            raise LifeledError(
                f"both --{first} and --{second} are given", "keep one, or let a playlist show them in turn"
            )
