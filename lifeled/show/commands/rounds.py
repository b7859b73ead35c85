"""The two rounds that a held button goes through: what plays, and how bright it is."""

from contextlib import suppress

from lifeled.errors import LifeledError
from lifeled.settings.scenes import TOUR, tour_stops
from lifeled.settings.store import Layer, without
from lifeled.show.commands import playback, tuning
from lifeled.show.program import Program
from lifeled.show.table import Table

_LEVELS = (80, 40, 20, 10)  # each gives about a fifth of the light of the one before


def next_scene(table: Table, takes_back: bool = False) -> None:
    """Play the round's next program. A hold `takes_back` its last step, so that one undo reverses it all."""
    stops, after = _stops(table)
    if takes_back:
        playback.undo(table)
    for named in stops[after:] + stops[:after]:
        with suppress(LifeledError):  # it does not go with the table's settings
            is_usual = named == _asked_for(table.usual)
            tuning.choose(table, table.usual if is_usual else tuning.read_chosen_program(table, named))
            return


def scene_gauge(table: Table) -> float:
    stops, after = _stops(table)
    return after / len(stops)


def _stops(table: Table) -> tuple[list[Layer], int]:
    """Return what names each program of the round, and how many of them end with the one that is playing."""
    settings = table.settings
    scenes = dict.fromkeys([*dict(tour_stops(settings.size)), *settings.customization.own_scenes])
    stops: list[Layer] = [*({"scene": name} for name in scenes), {"playlist": (TOUR,)}, {}]
    if (usual := _asked_for(table.usual)) not in stops:  # the file's own playlist or text is never lost
        stops.insert(0, usual)
    playing = _asked_for(table.game.run.turn.program)
    return stops, stops.index(playing) + 1 if playing in stops else 0


def _asked_for(program: Program) -> Layer:
    return {name: value for name, value in program.named.items() if value}


def next_brightness(table: Table) -> None:
    """It goes down first, since whoever reaches for it is more often dazzled than in the dark."""
    levels = _levels(table)
    dimmer = [level for level in levels if level < table.settings.brightness]
    tuning.set_by_name(table, "brightness", max(dimmer or levels))


def brightness_gauge(table: Table) -> float:
    levels = _levels(table)
    return sum(level <= table.settings.brightness for level in levels) / len(levels)


def _levels(table: Table) -> set[float]:
    """The table's own brightness is one of them, so that the round comes back to it."""
    own = table.store.preview(without(table.store.live, "brightness")).brightness
    return {*_LEVELS, own} - {0}
