"""Commands for the lesson."""

from dataclasses import replace

from lifeled.errors import LifeledError, one_of
from lifeled.show.commands.boards import fill
from lifeled.show.lesson import CHOICES, READABLE_SPEED, ROWS, run_of_row
from lifeled.show.table import Table


def lesson(table: Table, row: int | str = "next", by_button: bool = False) -> None:
    """Put a row on the table, paused. After the last row, or at "end", the table goes back to its fills."""
    question = table.lesson.question
    if row == "next":
        row = question.row + 1 if question else ROWS[0]
    if isinstance(row, int) and row in ROWS:
        table.schedule.begin(replace(run_of_row(table.settings, row), by_button=by_button))
        table.lesson.ask(row)
        table.pause()
        if not question:
            table.lesson.speed = min(READABLE_SPEED, table.settings.speed)
    elif question:
        fill(table)
    else:
        raise LifeledError("there is no lesson to end.")


def guess(table: Table, value: str) -> None:
    question = table.lesson.question
    if not question:
        raise LifeledError("there is no question to guess at; start the lesson first.")
    if question.is_answered:
        raise LifeledError("the answer is already out; choose the row again to guess afresh.")
    question.guess = value


def read_row(value: object) -> int | str:
    word = str(value).strip().lower()
    if word not in ("next", "end", *map(str, ROWS)):
        raise ValueError(f"use a row of {ROWS[0]} to {ROWS[-1]} cells, next or end")
    return int(word) if word.isdecimal() else word


def read_guess(value: object) -> str:
    word = " ".join(str(value).lower().replace("-", " ").replace("_", " ").split())
    if word not in CHOICES:
        raise ValueError(f"use {one_of([choice.replace(' ', '-') for choice in CHOICES])}")
    return word
