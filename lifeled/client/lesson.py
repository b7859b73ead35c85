"""The lesson in a line of text, for a terminal."""

from typing import Any


def lesson_line(status: dict[str, Any]) -> str:
    """Return the question, then the answer once it is out, or "" if the row is not on the board."""
    lesson = status.get("lesson")  # after an upgrade, the old daemon runs on until it is restarted
    if not lesson or not lesson["on_board"]:
        return ""
    return (
        f"Row of {lesson['row']}: {lesson['answer']['summary']}" if lesson["answer"] else lesson["question"]
    )
