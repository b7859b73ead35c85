"""How a strip of LEDs is built into the matrix, found by lighting one or two and asking what is seen.

The color order comes first, from single bytes, since it also tells whether an LED takes three bytes or four.
Then come the way that the strip takes through a panel, the order of the panels, and how each is turned.
"""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from lifeled.displays.kind import kind_of
from lifeled.displays.layout import NO_CELL, Route
from lifeled.errors import LifeledError, one_of
from lifeled.pi.computer import Computer
from lifeled.settings.definitions import CORNERS, DIRECTIONS, WIRINGS, Settings
from lifeled.settings.led_map import read_led_map
from lifeled.settings.shape import as_built
from lifeled.system.config import check_settings
from lifeled.system.setup.dialog import Dialog, words_of
from lifeled.system.setup.lamp import LEVEL, Lamp, describe

CLOCKWISE = ("top-left", "top-right", "bottom-right", "bottom-left")
_MOST_FLOODED = 512  # LEDs; a bigger panel is marked by a scattering
NAMES = {"R": "red", "G": "green", "B": "blue", "W": "white"}
_CHANNEL_OF_WORD = {word: channel for channel, name in NAMES.items() for word in (name, channel.lower())}
_NOTHING_LIT = (
    "check that the LEDs have 5 V, that their ground is joined to the controller's, and that the cable "
    "goes to their input: DIN, not DOUT.\nFor another pin, pinout, port or speed, press Ctrl-C; "
    "lifeled setup --help has the flags"
)


def find_matrix(
    dialog: Dialog, lamp: Lamp, computer: Computer, settings: Settings, is_wired: bool
) -> Settings:
    """Find the type of panel and, unless the controller knows them, the colors and the wiring."""
    check_settings(settings)
    settings = kind_of(settings, computer).find_panels(dialog, lamp.show_leds)
    if is_wired or not kind_of(settings).has_wiring:
        return settings
    if kind_of(settings).one_bit:
        _await_light(dialog, lamp, settings)
    else:
        settings = _until_possible(dialog, lambda: _find_color_order(dialog, lamp, settings))
    if not settings.led_map:
        return _until_possible(dialog, lambda: _find_wiring(dialog, lamp, settings))
    return _try_wirings(dialog, lamp, settings) if read_led_map(settings.led_map).is_gap_list else settings


def _try_wirings(dialog: Dialog, lamp: Lamp, settings: Settings) -> Settings:
    """A gap list leaves the wiring open, and may have no corner to light. So each wiring is tried."""
    dialog.say(f"\n{describe(settings)}")
    for wiring, direction, corner in product(WIRINGS, DIRECTIONS, CORNERS):
        trial = settings.changed(wiring=wiring, direction=direction, first_corner=corner)
        lamp.show_picture(trial)
        if dialog.confirm(f"Is that the picture, with {wiring} {direction} from the {corner}?"):
            return trial
    return settings


def _until_possible(dialog: Dialog, find: Callable[[], Settings]) -> Settings:
    """Ask the same questions again while the answers describe what this kind of display cannot be."""
    while True:
        settings = find()
        try:
            check_settings(settings)
        except LifeledError as error:
            dialog.say(f"That cannot be, since {error.cause}. Look again.")
        else:
            return settings


def _find_color_order(dialog: Dialog, lamp: Lamp, settings: Settings) -> Settings:
    if not kind_of(settings).receiver_orders_colors:
        return settings.changed(color_order=_read_order(dialog, lamp, settings.changed(color_order="RGB")))
    while (order := _read_order(dialog, lamp, settings)) != "RGB":
        seen = ", ".join(NAMES[channel] for channel in order)
        dialog.ask(
            f"The receiver shows red, green, blue as {seen}, and only it can mend that. Set the LED\n"
            "type and color order in its sketch, or in WLED under Config, LED & Hardware. Then press Enter.",
            str,
        )
    return settings


def _await_light(dialog: Dialog, lamp: Lamp, settings: Settings) -> None:
    """For LEDs of one color, there is only to see that they obey."""
    lamp.show_leds(settings, [0])
    while not dialog.confirm("Is just one LED lit?"):
        dialog.say(
            f"If none or all are, {_NOTHING_LIT}.\nIf a few are, the chain is longer than the size you gave."
        )


def _read_order(dialog: Dialog, lamp: Lamp, settings: Settings) -> str:
    # Past the unused LEDs, at the start of an LED whether each takes three bytes or four.
    start = 12 * min(-(-settings.skip // 3), (settings.led_count - 2) // 4)

    def look(question: str, lit_bytes: list[int], possible: list[set[str]]) -> set[str]:
        def read(answer: str) -> set[str]:
            words = words_of(answer)
            if "nothing" in words:
                raise ValueError(_NOTHING_LIT)
            if not words or not set(words) <= _CHANNEL_OF_WORD.keys():
                raise ValueError(f"type {one_of([*NAMES.values(), 'nothing'])}")
            seen = {_CHANNEL_OF_WORD[word] for word in words}
            if seen not in possible:
                raise ValueError("that does not fit what was sent; look again, or press Ctrl-C to start over")
            return seen

        rgb = np.zeros((settings.led_count, 3), np.uint8)
        rgb.reshape(-1)[[start + byte for byte in lit_bytes]] = LEVEL
        lamp.show_strip(settings, rgb)
        return dialog.ask(question, read)

    question = "One LED is lit. What color is it? (red, green, blue, white or nothing)"
    (first,) = look(question, [0], [{channel} for channel in NAMES])
    others = [channel for channel in NAMES if channel != first]
    # Byte 4 is the second LED's second channel if LEDs take three bytes, and its first if they take four.
    as_rgb = [{channel} for channel in others if "W" not in (first, channel)]
    question = "Now two LEDs are lit. What colors are they? (such as: blue blue, or: red green)"
    seen = look(question, [1, 4], as_rgb + [{first, channel} for channel in others])
    (second,) = seen - {first}
    others.remove(second)
    if first not in seen:
        return first + second + others[0]
    (third,) = look("One LED is lit again. What color is it now?", [2], [{channel} for channel in others])
    others.remove(third)
    return first + second + third + others[0]


def _find_wiring(dialog: Dialog, lamp: Lamp, settings: Settings) -> Settings:
    """Return `settings`, which hold the sizes and the color order, with the rest of the layout."""
    settings = settings.changed(rotate=0, mirror=False)  # the wiring is found as the matrix hangs
    kind = kind_of(settings)
    wide, high = as_built(settings, settings.panel_size or settings.size)
    across, down = settings.grid_size.width // wide, settings.grid_size.height // high
    per_panel, panels = wide * high, across * down

    def light(places: Sequence[int], direction: str, flooded: Sequence[int] = ()) -> None:
        lined = settings.changed(direction=direction)  # a line's length says where the unused LEDs are
        rgb = np.zeros((lined.led_count, 3), np.uint8)
        leds = np.flatnonzero(kind_of(lined).cell_of_led() != NO_CELL).reshape(panels * per_panel, -1)
        for panel in flooded:
            rgb[leds.reshape(panels, per_panel, -1)[panel, :: per_panel // _MOST_FLOODED | 1], 2] = LEVEL // 4
        rgb[leds[list(places)]] = (LEVEL, 0, 0)
        lamp.show_strip(lined, rgb)

    def first_led_of(panel: int) -> str:
        marked = panels > 1 and not kind.one_bit
        light([panel * per_panel], settings.direction, [panel] * marked)
        question = f"One LED is {'lit' if kind.one_bit else 'red'}. Where is it?"
        if panels > 1:
            sight = "is blue, with a red LED" if marked else "has one lit LED"
            question = f"Panel {panel + 1} of {panels} {sight}. Where in that panel is the LED?"
        return _ask_corner(dialog, question, wide, high)

    route = _find_route(dialog, light, "LEDs", first_led_of(0), wide, high, not kind.fixed_grid)
    settings = settings.changed(
        wiring=route.wiring, first_corner=route.first_corner, direction=route.direction
    )
    if panels == 1:
        return settings

    def flood(lit: Sequence[int], _: str = "") -> None:
        light((), route.direction, lit)

    flood([0])
    corner = _ask_corner(dialog, "One panel is lit. Where is it in the whole matrix?", across, down)
    chain = _find_route(dialog, flood, "panels", corner, across, down)
    start = CLOCKWISE.index(route.first_corner)
    turns = [0] + [(CLOCKWISE.index(first_led_of(panel)) - start) % 4 for panel in range(1, panels)]
    # An oblong panel can only be upside down, which for one line of LEDs looks like a quarter turn.
    rotations = tuple(90 * turn if wide == high else 180 * bool(turn) for turn in turns)
    return settings.changed(
        panel_wiring=chain.wiring,
        panel_first_corner=chain.first_corner,
        panel_direction=chain.direction,
        panel_rotations=rotations if any(rotations) else (),
    )


def _ask_corner(dialog: Dialog, question: str, across: int, down: int) -> str:
    if across == down == 1:
        return "top-left"
    if down == 1:
        return dialog.choose(question, {"top-left": "left", "top-right": "right"})
    if across == 1:
        return dialog.choose(question, {"top-left": "top", "bottom-left": "bottom"})
    return dialog.choose(question, {corner: corner.replace("-", " ") for corner in CLOCKWISE})


def _find_route(
    dialog: Dialog,
    light: Callable[[Sequence[int], str], None],
    things: str,
    corner: str,
    across: int,
    down: int,
    may_turn_back: bool = True,
) -> Route:
    if 1 in (across, down):
        return Route("progressive", corner, "rows" if down == 1 else "columns")
    light([0, 1], "rows")
    options = {"rows": "side by side", "columns": "one above the other"}
    direction = dialog.choose(f"Two {things} are lit. How do they lie?", options)
    if not may_turn_back:
        return Route("progressive", corner, direction)
    light([0, across if direction == "rows" else down], direction)
    lined_up = "in the same column" if direction == "rows" else "in the same row"
    progressive = dialog.confirm(f"One of the two lit {things} has moved. Are they now {lined_up}?")
    return Route("progressive" if progressive else "serpentine", corner, direction)
