"""The tables of the pages. Each stands between <!-- table NAME --> and <!-- end -->."""

import re
from collections.abc import Callable, Iterable

from hardware.tools import case, diagrams
from hardware.tools.builds import PANELS
from hardware.tools.sheet import Sheet
from hardware.tools.sizing import (
    DESIGN_BRIGHTNESS,
    DESIGN_METERS,
    WIRE_AMPS,
    drop_volts,
    fill_draw,
    plan,
    white_draw,
    wire_name,
)
from lifeled.settings.definitions import Settings

SIZES = (*PANELS, (32, 16), (32, 32))
Rows = Iterable[Iterable[object]]


def _draw() -> Rows:
    levels = (Settings.brightness, DESIGN_BRIGHTNESS, 100)
    yield "Matrix", "Dark", *(f"White fill at {level:g}%" for level in levels), "All white at 100%"
    for width, height in SIZES:
        leds = width * height
        draws = (
            white_draw(leds, 0, 0),
            *(fill_draw(leds, level) for level in levels),
            white_draw(leds, leds, 100),
        )
        yield f"{width}x{height}", *(f"{draw / 1000:.2f} A" for draw in draws)


def _supply() -> Rows:
    yield "Matrix", "5 V supply", "Fuses", "Supply to fuses", "Fuses to LEDs", "`max_milliamps`"
    for width, height in SIZES:
        found = plan(width * height)
        parts = f"{found.supply_amps} A", f"{found.feeds} x {found.fuse_amps} A"
        yield (
            f"{width}x{height}",
            *parts,
            f"{found.trunk_awg} AWG",
            f"{found.feed_awg} AWG",
            found.max_milliamps,
        )


def _wire() -> Rows:
    yield "Wire", "Most current", f"Loss at 3 A over {DESIGN_METERS:g} m and back"
    for awg, amps in WIRE_AMPS.items():
        yield wire_name(awg), f"{amps} A", f"{drop_volts(awg, 3, DESIGN_METERS):.2f} V"


def _joints(sheet: Sheet) -> Rows:
    yield "Joint", "Connect together"
    for number, net in enumerate((net for net in sheet.nets() if len(net) > 1), 1):
        yield number, ", ".join(net)


def _case() -> Rows:
    yield "Panel", "Outside, mm", "Pieces", "Diffuser, mm", "M3 bolts with nuts", "M3 x 10 screws"
    for columns, rows in PANELS:
        panel = {"columns": columns, "rows": rows}
        sizes = case.measure(panel)
        bolts = "{} of {} mm".format(*sizes["frame_bolts"]) + (", 2 of 12 mm" if sizes["halves"] else "")
        outside, diffuser = (" x ".join(f"{mm:g}" for mm in sizes[name]) for name in ("outside", "diffuser"))
        yield f"{columns}x{rows}", outside, len(case.pieces(panel)), diffuser, bolts, sizes["lid_screws"]


TABLES: dict[str, Callable[[], Rows]] = {
    "draw": _draw,
    "supply": _supply,
    "wire": _wire,
    "pi-direct": lambda: _joints(diagrams.pi_direct()),
    "pi-nano": lambda: _joints(diagrams.pi_with_nano()),
    "case": _case,
}


def _markdown(rows: Rows) -> str:
    heading, *body = ([str(cell) for cell in row] for row in rows)
    return "".join(f"| {' | '.join(row)} |\n" for row in (heading, ["---"] * len(heading), *body))


def with_tables(page: str) -> str:
    """Return a page with its tables computed anew."""
    return re.sub(
        r"(<!-- table (\S+) -->\n).*?(<!-- end -->)",
        lambda found: f"{found[1]}\n{_markdown(TABLES[found[2]]())}\n{found[3]}",
        page,
        flags=re.DOTALL,
    )
