"""The search for how a table's board ends. It can say how far it is, and it stops in time."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lifeled.life.work import Work
from lifeled.show.table import Table
from lifeled.world.make import check_listable, open_plane

if TYPE_CHECKING:
    from lifeled.life.fate.search import Fate


class FateSearch:
    def __init__(self, table: Table, seconds: float) -> None:
        self._table, self._seconds = table, seconds
        self._began, self._generations = time.monotonic(), 0

    @property
    def progress(self) -> dict[str, float]:
        """The generations computed so far, and the share of its time that the search has used."""
        share = (time.monotonic() - self._began) / self._seconds
        return {"generations": self._generations, "share": min(share, 1)}

    def work(self) -> Work[dict[str, Any]]:
        from lifeled.life.fate.search import Fate, find_fate

        world, generation = self._table.game.world, self._table.game.generation
        surface = world.surface
        unfinished = Fate(world.rule, surface, [world.population], stopped_by="time")
        check_listable(world, "lifeled ctl save FILE, and then lifeled fate FILE")
        cells = open_plane(world).tiles() if world.is_open else world.cells()
        search = find_fate(cells, world.rule, surface, dying=world.dying())
        while time.monotonic() - self._began < self._seconds:
            try:
                computed = next(search)
            except StopIteration as done:
                return _counted_from(generation, done.value)
            self._generations += computed
            yield computed
        summary = f"No ending found in {self._seconds:g} seconds of looking ahead."
        return _counted_from(generation, unfinished) | {"summary": summary}


def _counted_from(generation: int, found: "Fate") -> dict[str, Any]:
    """Return the fate as JSON. The search counts from now, and people count as the table does."""
    answer: dict[str, Any] = found.as_json() | {"from_generation": generation}
    for counted in filter(None, (answer["peak"], answer["gave_up"])):
        counted["generation"] += generation
    if found.ending:
        answer["settles_at"] += generation
        if found.ending.settles_at:
            ending = replace(found.ending, settles_at=answer["settles_at"])
            answer["summary"] = replace(found, ending=ending).summary()
    return answer
