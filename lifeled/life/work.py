"""Long work is a generator, so that the frame loop can do it in slices between frames.

Each slice is well under a millisecond's work where it can be, and yields the number of generations that it
computed. So no thread is needed, and work is given up by dropping its generator.
"""

from collections.abc import Callable, Generator, Iterable
from typing import TypeAlias, TypeVar

Result = TypeVar("Result")
Work: TypeAlias = Generator[int, None, Result]
Report: TypeAlias = Callable[[int], None]  # is told how many generations are done


def finish(work: Work[Result], report: Report | None = None) -> Result:
    """Run all the slices of `work` at once and return its result."""
    generations = 0
    while True:
        try:
            generations += next(work)
        except StopIteration as done:
            result: Result = done.value
            return result
        if report:
            report(generations)


def collect(items: Iterable[Result], per_slice: int = 1) -> Work[list[Result]]:
    """Return a list of what a generator gives, taking so many items in each slice."""
    found = []
    for item in items:
        found.append(item)
        if len(found) % per_slice == 0:
            yield 0
    return found


def begin(work: Work[None], slices: int = 16) -> Work[None] | None:
    """Run the first few slices at once. Return None if that was all, or else the rest of the work."""
    return work if all(next(work, None) is not None for _ in range(slices)) else None
