"""The glider button: the board waits, dimmed, while a glider is aimed, and then the glider stands out."""

import logging
import math
import random

from lifeled.errors import LifeledError
from lifeled.life.aim.launches import SHORT_FLIGHT, Launch, LaunchFinder, LaunchGroup
from lifeled.life.aim.search import Aim
from lifeled.life.board import MAX_SIDE, Cell
from lifeled.life.geometry import Box
from lifeled.life.ships import ship_for
from lifeled.life.work import Work
from lifeled.render.view import View
from lifeled.settings.definitions import Settings
from lifeled.settings.store import Store
from lifeled.show.game import Game
from lifeled.show.reserve import chance_for
from lifeled.world.base import FixedWorld, World
from lifeled.world.make import open_plane

log = logging.getLogger(__name__)

_AIMING_SECONDS = 0.14  # then the best so far will do, so a slow computer tries less
_LAST_CALL = 0.185  # seconds, after which the launch no longer waits for spare time
_HOLD_SECONDS = 0.5
_SPOTLIGHT_SECONDS = 0.9
_HOLD_AGAIN_AFTER = 2.0  # so that one press after another cannot freeze the board
_SPOTLIT_GENERATIONS = 8
MIN_SIDE = 5  # on a smaller board a glider runs into itself
_OPEN_MARGIN = 12  # cells around the matrix, which stand in for the rest of the plane
_WIDEST_ZOOMED = 64  # cells


class LaunchArea:
    """The part of a world in which ships are launched, as a board on which launches can be tried."""

    def __init__(self, world: World, chance: random.Random) -> None:
        view = world.view()
        height, width = view.density.shape
        if min(width, height) < MIN_SIDE:
            raise LifeledError(
                f"a {width}x{height} board is too small", f"a glider needs {MIN_SIDE}x{MIN_SIDE}"
            )
        self._left = self._top = margin = 0
        if isinstance(world, FixedWorld):
            board = world.board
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
        cells = [self._in_view(cell, view) for launch in group for cell in finder.cells(launch)]
        cleared = [self._in_view(cell, view) for launch in group for cell in finder.cleared(launch)]
        dying = {self._in_view(at, view): state for each in group for at, state in finder.dying(each).items()}
        game.add_glider(cells, cleared, dying)

    def flight_path(self, launch: Launch, view: View) -> frozenset[Cell]:
        """Return the LEDs over which a ship starts its flight."""
        cells = {cell for later in range(SHORT_FLIGHT + 1) for cell in self.finder.cells(launch, later)}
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


class _Aiming:
    """The search for one press of the button. `board` has the edit count and generation that it is for."""

    def __init__(self, game: Game, settings: Settings) -> None:
        chance = chance_for(f"glider {game.edits}", settings)
        self.board = game.edits, game.generation
        self.area = LaunchArea(game.world, chance)
        self.aim = Aim(self.area.finder, chance, is_random=settings.gliders == "random")
        self.search = self.aim.search()
        self.refusal: LifeledError | None = None


class Gliders:
    def __init__(self, store: Store, game: Game) -> None:
        self._store, self._game = store, game
        self._aiming: _Aiming | None = None
        self._aimed_for = 0.0
        self._since_launch = self._since_hold = math.inf
        self._notice: str | None = None
        self._flight_path: frozenset[Cell] = frozenset()
        self._lit_board, self._lit_until = self._framing, 0

    @property
    def is_aiming(self) -> bool:
        return self._aiming is not None

    @property
    def holds_board(self) -> bool:
        return self.is_aiming or (self._since_hold < _HOLD_SECONDS and self.spotlight is not None)

    @property
    def spotlight(self) -> frozenset[Cell] | None:
        """The LEDs that stay bright while the rest are dimmed, or None if nothing is dimmed."""
        is_lit = (
            self._since_launch < _SPOTLIGHT_SECONDS
            and self._lit_board == self._framing
            and self._game.generation <= self._lit_until
        )
        return self._flight_path if is_lit else frozenset() if self.is_aiming else None

    @property
    def notice(self) -> str | None:
        """Why the glider that was just launched will not fly, if it will not."""
        return self._notice if self._lit_board[0] == self._game.edits else None

    def press(self) -> Work[None]:
        """Start aiming. The work ends at the launch, which happens even if the work is dropped."""
        self.launch_now()
        self._aiming, self._aimed_for = _Aiming(self._game, self._store.settings), 0
        return self._work(self._aiming)

    def play(self, seconds: float) -> None:
        self._since_launch += seconds
        self._since_hold += seconds
        self._aimed_for += seconds
        if self._aimed_for >= _LAST_CALL:
            self.launch_now()

    def work(self) -> bool:
        """Do one slice of aiming, or return False if there is none to do."""
        if self._aiming is None:
            return False
        is_time = self._aimed_for >= _AIMING_SECONDS and self._aiming.aim.best
        if is_time or next(self._aiming.search, None) is None:
            self.launch_now()
        return True

    def launch_now(self) -> None:
        """Launch the best so far, if a glider is being aimed."""
        aiming, self._aiming = self._aiming, None
        if aiming is None:
            return
        is_current = aiming.board == (self._game.edits, self._game.generation)
        try:
            self._launch(aiming if is_current else _Aiming(self._game, self._store.settings))
        except LifeledError as error:
            aiming.refusal = error

    def _work(self, aiming: _Aiming) -> Work[None]:
        while self._aiming is aiming:
            self.work()
            yield 0
        if aiming.refusal:
            raise aiming.refusal

    def _launch(self, aiming: _Aiming) -> None:
        while (launch := aiming.aim.best) is None:
            next(aiming.search, None)
        game = self._game
        aiming.area.launch(game, (launch,))
        rule, self._notice = game.world.rule, None
        if launch.course.rule != rule:
            cause = f"no spaceship is known under {rule}"
            if ship_for(rule):
                cause = f"the spaceship of {rule} needs a larger board"
            self._notice = f"{cause}, so that was Life's glider."
            log.info("%s", self._notice)
        self._flight_path = aiming.area.flight_path(launch, game.view)
        self._lit_board, self._lit_until = self._framing, game.generation + _SPOTLIT_GENERATIONS
        if self._since_launch >= _HOLD_AGAIN_AFTER:
            self._since_hold = 0
        self._since_launch = 0

    @property
    def _framing(self) -> tuple[int, int, int, int]:
        """What must stay the same for the spotlight to be on the glider."""
        view = self._game.view
        return self._game.edits, view.left, view.top, view.zoom
