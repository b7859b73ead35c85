"""The part of a world in which ships are launched, as a board on which launches can be tried."""

import random
from typing import cast

from lifeled.errors import LifeledError
from lifeled.life.aim.launches import SHORT_FLIGHT, Launch, LaunchFinder, LaunchGroup
from lifeled.life.board import MAX_SIDE, Cell
from lifeled.life.geometry import Box
from lifeled.render.view import View
from lifeled.show.game import Game
from lifeled.world.base import World
from lifeled.world.fixed import FixedWorld
from lifeled.world.make import open_plane

MIN_SIDE = 5  # on a smaller board a glider runs into itself
_OPEN_MARGIN = 12  # cells around the matrix, which stand in for the rest of the plane
_WIDEST_ZOOMED = 64  # cells


class LaunchArea:
    def __init__(self, world: World, chance: random.Random) -> None:
        view = world.view()
        height, width = view.density.shape
        if min(width, height) < MIN_SIDE:
            raise LifeledError(
                f"a {width}x{height} board is too small", f"a glider needs {MIN_SIDE}x{MIN_SIDE}"
            )
        self._left = self._top = margin = 0
        if not world.is_open:
            board = cast(FixedWorld, world).board
        else:
            left, top, width, height = _region(view, chance)
            margin = min(_OPEN_MARGIN, (MAX_SIDE - max(width, height)) // 2)
            self._left, self._top = left - margin, top - margin
            width, height = width + 2 * margin, height + 2 * margin
            board = open_plane(world).board_of(Box(self._left, self._top, width, height))
        self.finder = LaunchFinder(board, margin)

    def launch(self, game: Game, group: LaunchGroup) -> None:
        """Add the ships to the game, as one edit."""
        finder, view = self.finder, game.view
        game.add_glider(
            [self._in_view(cell, view) for launch in group for cell in finder.cells(launch)],
            [self._in_view(cell, view) for launch in group for cell in finder.cleared(launch)],
            {
                self._in_view(cell, view): state
                for each in group
                for cell, state in finder.dying(each).items()
            },
        )

    def flight_path(self, launch: Launch, view: View) -> frozenset[Cell]:
        """Return the LEDs over which a ship starts its flight."""
        cells = {
            cell for generation in range(SHORT_FLIGHT + 1) for cell in self.finder.cells(launch, generation)
        }
        return frozenset((x // view.zoom, y // view.zoom) for x, y in (self._in_view(c, view) for c in cells))

    def _in_view(self, cell: Cell, view: View) -> Cell:
        return cell[0] + self._left - view.left, cell[1] + self._top - view.top


def _region(view: View, chance: random.Random) -> tuple[int, int, int, int]:
    """Return the left, top, width and height of what a view shows, or of a part with some life in it."""
    rows, columns = view.alive.nonzero()
    pick = chance.randrange(len(rows)) if len(rows) else None
    spans = []
    for first, leds, lit in ((view.left, view.alive.shape[1], columns), (view.top, len(view.alive), rows)):
        shown = leds * view.zoom
        length = min(shown, max(leds, _WIDEST_ZOOMED))
        middle = shown // 2 if pick is None else int(lit[pick]) * view.zoom + view.zoom // 2
        spans.append((first + min(max(0, middle - length // 2), shown - length), length))
    (left, width), (top, height) = spans
    return left, top, width, height
