"""What is playing, in one plain sentence. The terminal, ctl, the page and Home Assistant all show it."""

import math

from lifeled.life.rule import LIFE, name_key, rule_name
from lifeled.settings.scenes import TOUR
from lifeled.show.runs import ClockFace, Drawing, LessonRow, Loaded, Words
from lifeled.show.table import Table


def what_is_playing(table: Table) -> str:
    """Return a sentence such as "Tour: Brian's Brain, 40 s left"."""
    run, settings = table.game.run, table.settings
    if table.notices and table.is_on:
        return f'Notice: "{table.notices[0].words}"'
    parts = [_board(table)]
    if run.turn.program.is_playlist and not run.is_chosen:
        is_tour = all(entry.lower().partition(":")[0].strip() == TOUR for entry in settings.playlist)
        parts = [f"{'Tour' if is_tour else 'Playlist'}: {parts[0]}"]
        if (left := math.ceil(table.show.terms.turn_lasts - table.show.elapsed.turn - 1e-6)) > 0:
            parts.append(f"{left} s left" if left < 100 else f"{round(left / 60)} min left")
    if settings.clock and settings.source_of("clock") != "scene" and not run.is_chosen:
        parts += [] if isinstance(run.subject, ClockFace) else ["with the clock"]
    parts += ["switched off"] if not table.is_on else ["paused"] if table.paused else []
    sentence = ", ".join(parts)
    return sentence[0].upper() + sentence[1:]


def _board(table: Table) -> str:
    """Name the cells, and the rule that they really follow unless it goes without saying."""
    run, scene, rule = table.game.run, table.store.playing.scene, table.game.world.rule
    under = "" if rule == LIFE else f" under {rule_name(rule)}"
    match run.subject:
        case ClockFace(name):
            return f"the time, {name.removeprefix('clock ')}"
        case Words(name):
            return f'the words "{name.removeprefix("text ")}"'
        case LessonRow(name):
            return f"lesson: {name.lower()}{under}"
        case Loaded(name):
            return name + under
        case Drawing():
            return ("a drawing" if run.start.population else "an empty board") + under
    if run.is_chosen:
        return f"fill {run.code}{under}"
    if not scene or "clock" in scene.values:
        return f"a random fill{under}"
    if under and name_key(scene.name) in name_key(rule_name(rule)):
        return rule_name(rule)
    if scene.values.get("rule", rule) != rule:  # it is overruled, so even Life is worth naming
        under = f" under {rule_name(rule)}"
    return scene.name.replace("-", " ").capitalize() + under
