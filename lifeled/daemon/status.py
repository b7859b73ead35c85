"""The table's status, as lifeled ctl and the web give it. Its keys are public."""

from dataclasses import asdict
from typing import Any

from lifeled.daemon.daemon import Daemon
from lifeled.show.lesson import CHOICES, Lesson


def status(daemon: Daemon) -> dict[str, Any]:
    table, output = daemon.table, daemon.output
    game, settings = table.game, table.settings
    world, ending, camera = game.world, game.lookahead.ending, game.world.camera
    return {
        "run": game.number,
        "generation": game.generation,
        "paused": table.paused,
        "on": table.is_on,
        "population": world.population,
        "rows": game.view.rows(),
        "states": game.view.state_rows(),
        "size": list(settings.size),
        "rule": str(world.rule),
        "edges": world.edges,
        "borrowed": table.borrowed,
        "table_rule": str(settings.rule),
        "table_edges": settings.edges,
        "camera": camera and asdict(camera),
        "soup": game.run.fill and game.run.fill.code,
        "pattern": game.run.name or None,
        "scene": table.store.scene and table.store.scene.name,
        "text": settings.text or None,
        "ending": asdict(ending) if ending and not table.lesson.hides_answer else None,
        "lesson": _lesson(table.lesson),
        "speed": table.speed,
        "brightness": settings.brightness,
        "colors": settings.colors,
        "palette": settings.palette,
        "night": daemon.is_night,
        "fps": round(output.measured_fps, 1),
        "late_frames": output.late_frames,
        "milliamps": output.frame.milliamps,
        "max_milliamps": output.encoder.max_milliamps,
        "limiting": output.frame.limiting,
        "display": settings.display,
        "link": output.display.link,
        "notice": table.notice or table.gliders.notice,
        "warning": table.warning,
    }


def _lesson(lesson: Lesson) -> dict[str, Any] | None:
    """Anybody may see all of this: the answer is left out until the board has reached it."""
    if not (question := lesson.question):
        return None
    return {
        "number": question.number,
        "row": question.row,
        "question": f"How will a row of {question.row} end?",
        "choices": CHOICES,
        "guess": question.guess,
        "on_board": question is lesson.on_board,
        "answer": question.answer._asdict() if question.is_answered else None,
    }
