"""The chosen board that the show last replaced. One undo brings it back, however many fills have passed."""

from lifeled.show.game import Game
from lifeled.show.runs import Moment


class ReplacedBoard:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._moment: Moment | None = None
        self._edits = 0  # the game's count, for as long as only the show has changed the board

    def remember(self) -> None:
        self._moment, self._edits = self._game.moment(), self._game.edits

    def note_own_edit(self) -> None:
        self._edits += 1

    def bring_back(self) -> bool:
        """Return False if no board was replaced, or somebody has changed the board since."""
        game, moment = self._game, self._moment
        if moment is None or game.edits != self._edits:
            return False
        self._moment = None
        while game.run is not moment.run and game.history.can_undo:
            game.undo()
        if moment.run.start.population and not moment.world.population:
            game.begin(moment.run, "cut")  # it had died, so its start is what is worth seeing
        elif game.run is not moment.run:  # the history does not reach that far
            game.alter(moment, "cut")
        return True
