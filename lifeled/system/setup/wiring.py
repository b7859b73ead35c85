"""Find the way that the strip takes through a panel, the order of the panels, and how each is turned."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lifeled.displays.strip.layout import Route
from lifeled.settings.definitions import Settings
from lifeled.system.setup.dialog import Dialog
from lifeled.system.setup.lamp import LEVEL, Lamp

CLOCKWISE = ("top-left", "top-right", "bottom-right", "bottom-left")
_MOST_FLOODED = 512  # LEDs; a bigger panel is marked by a scattering


def find_wiring(dialog: Dialog, lamp: Lamp, settings: Settings) -> Settings:
    """Return `settings`, which hold the sizes and the color order, with the rest of the layout."""
    lamp.use(settings)
    wide, high = settings.panel_size or settings.size
    across, down = settings.size[0] // wide, settings.size[1] // high
    per_panel, panels = wide * high, across * down

    def light(leds: Sequence[int] = (), flooded: Sequence[int] = ()) -> None:
        rgb = lamp.dark_strip()
        for panel in flooded:
            rgb[panel * per_panel : (panel + 1) * per_panel : per_panel // _MOST_FLOODED | 1, 2] = LEVEL // 4
        rgb[list(leds)] = (LEVEL, 0, 0)
        lamp.show_strip(rgb)

    def first_led_of(panel: int) -> str:
        if panels == 1:
            light([0])
            return _ask_corner(dialog, "One LED is red. Where is it?", wide, high)
        light([panel * per_panel], [panel])
        question = f"Panel {panel + 1} of {panels} is blue, with a red LED. Where in that panel is the LED?"
        return _ask_corner(dialog, question, wide, high)

    route = _find_route(dialog, light, "LEDs", first_led_of(0), wide, high)
    settings = replace(
        settings, wiring=route.wiring, first_corner=route.first_corner, direction=route.direction
    )
    if panels == 1:
        return settings

    light(flooded=[0])
    corner = _ask_corner(dialog, "One panel is lit. Where is it in the whole matrix?", across, down)
    chain = _find_route(dialog, lambda lit: light(flooded=lit), "panels", corner, across, down)
    start = CLOCKWISE.index(route.first_corner)
    turns = [0] + [(CLOCKWISE.index(first_led_of(panel)) - start) % 4 for panel in range(1, panels)]
    # An oblong panel can only be upside down, which for one line of LEDs looks like a quarter turn.
    rotations = tuple(90 * turn if wide == high else 180 * bool(turn) for turn in turns)
    return replace(
        settings,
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
    dialog: Dialog, light: Callable[[Sequence[int]], None], things: str, corner: str, across: int, down: int
) -> Route:
    if 1 in (across, down):
        return Route("progressive", corner, "rows" if down == 1 else "columns")
    light([0, 1])
    options = {"rows": "side by side", "columns": "one above the other"}
    direction = dialog.choose(f"Two {things} are lit. How do they lie?", options)
    light([0, across if direction == "rows" else down])
    lined_up = "in the same column" if direction == "rows" else "in the same row"
    progressive = dialog.confirm(f"One of the two lit {things} has moved. Are they now {lined_up}?")
    return Route("progressive" if progressive else "serpentine", corner, direction)
