"""Questions on a terminal, asked again until the answer makes sense."""

import re
import select
import sys
import time
from collections.abc import Callable, Mapping
from typing import TypeVar

import click

from lifeled.errors import LifeledError, one_of, printable

T = TypeVar("T")

_LONGEST_ANSWER = 1000
_SAME_WORDS = {"upper": "top", "lower": "bottom", "y": "yes", "n": "no", "none": "nothing"}
_IDLE_WORDS = {"the", "and", "a", "it", "is", "are", "both", "corner"}


def words_of(answer: str) -> list[str]:
    words = re.findall(r"[^\W_]+", answer.lower())
    return [_SAME_WORDS.get(word, word) for word in words if word not in _IDLE_WORDS]


class NoAnswer(LifeledError):
    """The input has ended."""


class Dialog:
    def say(self, text: str = "") -> None:
        click.echo(text)

    def hear(self, prompt: str) -> str:
        click.echo(prompt, nl=False)
        line = sys.stdin.buffer.readline(_LONGEST_ANSWER) if sys.stdin else b""
        if not line or len(line) == _LONGEST_ANSWER:
            self.say()
            raise NoAnswer("setup got no answer, so nothing was written", "run it again in a terminal")
        return line.decode("utf-8-sig", "replace").strip()

    def wait(self, seconds: float) -> bool:
        """Let time pass, and return whether Enter was pressed."""
        if not sys.stdin.isatty():
            time.sleep(seconds)  # what is piped in is the answer to a later question
            return False
        return bool(select.select([sys.stdin], [], [], seconds)[0]) and self.hear("") is not None

    def ask(self, question: str, read: Callable[[str], T], default: str = "") -> T:
        """Return what `read` makes of the answer. It raises ValueError with advice to have it asked again."""
        self.say(f"\n{question}")
        while True:
            answer = self.hear(f"[{printable(default)}] > " if default else "> ") or default
            try:
                return read(answer)
            except (ValueError, LifeledError) as advice:
                text = str(advice).rstrip(".")
                self.say(f"{text[:1].upper()}{text[1:]}.")

    def choose(self, question: str, options: Mapping[T, str], default: T | None = None) -> T:
        """Return the option picked by its number, its initials or some of its words."""
        keys = list(options)

        def read(answer: str) -> T:
            words = words_of(answer)
            matches = [
                key
                for number, key in enumerate(keys, 1)
                if words == [str(number)] or (not answer.isdecimal() and _fits(words, words_of(options[key])))
            ]
            if len(matches) != 1:
                raise ValueError(f"type {one_of(str(number + 1) for number in range(len(keys)))}")
            return matches[0]

        menu = "".join(f"\n  {number}. {options[key]}" for number, key in enumerate(keys, 1))
        usual = next((str(number) for number, key in enumerate(keys, 1) if key == default), "")
        return self.ask(question + menu, read, usual)

    def confirm(self, question: str, default: str = "") -> bool:
        def read(answer: str) -> bool:
            if words_of(answer) not in (["yes"], ["no"]):
                raise ValueError("type yes or no")
            return words_of(answer) == ["yes"]

        return self.ask(f"{question} (yes or no)", read, default)


def _fits(words: list[str], label: list[str]) -> bool:
    initials = "".join(word[0] for word in label)
    return bool(words) and (set(words) <= set(label) or words in ([initials], ["".join(label)]))
