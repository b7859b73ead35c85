"""The rounds that a held button or a key goes through. Those of the buttons set the table's `gauge`."""

from collections.abc import Sequence
from contextlib import suppress

from lifeled.errors import LifeledError
from lifeled.settings.palettes import SCHEMES
from lifeled.settings.scenes import TOUR, tour_stops
from lifeled.settings.store import Layer, without
from lifeled.show.commands import playback, tuning
from lifeled.show.table import Table

_LEVELS = (80, 40, 20, 10)  # each gives about a fifth of the light of the one before


def next_scene(table: Table, takes_back: bool = False) -> None:
    """Play the round's next program. A hold `takes_back` its last step, so that one undo reverses it all."""
    usual, playing = (
        {name: value for name, value in program.named.items() if value}
        for program in (table.usual, table.game.run.turn.program)
    )
    scenes = {**dict(tour_stops(table.settings.size)), **table.settings.customization.own_scenes}
    stops: list[Layer] = [*({"scene": name} for name in scenes), {"playlist": (TOUR,)}, {}]
    if usual not in stops:  # the file's own playlist or text is never lost
        stops.insert(0, usual)
    if takes_back:
        playback.undo(table)
    after = stops.index(playing) + 1 if playing in stops else 0
    for named in stops[after:] + stops[:after]:
        with suppress(LifeledError):  # it does not go with the table's settings
            tuning.choose(table, table.usual if named == usual else tuning.read_chosen_program(table, named))
            table.gauge = (stops.index(named) + 1) / len(stops)
            return


def next_brightness(table: Table) -> None:
    """It goes down first, since whoever reaches for it is more often dazzled than in the dark."""
    own = table.store.preview(without(table.store.live, "brightness")).brightness
    levels = sorted({*_LEVELS, own} - {0})
    level = max([level for level in levels if level < table.settings.brightness] or levels)
    tuning.set_by_name(table, "brightness", level)
    table.gauge = (levels.index(level) + 1) / len(levels)


def next_look(table: Table, name: str) -> None:
    """Go on to the next of the "colors", or the next "palette"."""
    choices: Sequence[str] = SCHEMES if name == "colors" else list(table.settings.customization.palettes)
    tuning.set_by_name(table, name, choices[(choices.index(table.store.value(name)) + 1) % len(choices)])
