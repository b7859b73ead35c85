"""A guest's private board: a table like the daemon's, with no LEDs, files or show."""

from collections.abc import Mapping, Sequence
from typing import Any

from lifeled.daemon.folders import PatternFolders
from lifeled.errors import LifeledError, one_of
from lifeled.life.board import FIXED_EDGES
from lifeled.life.rule import LIFE, parse_rule, rule_in_words
from lifeled.patterns.entry import Entry
from lifeled.render.view import text_rows
from lifeled.settings.definitions import SPECS, Settings, check_together
from lifeled.settings.store import Store
from lifeled.show.commands.boards import clear
from lifeled.show.commands.handlers import carry_out, read_command
from lifeled.show.playlist import Playlist
from lifeled.show.runs import Moment, Run
from lifeled.show.table import Table
from lifeled.world.make import empty_world

MIN_SIDE, MAX_SIDE = 8, 32  # any larger, and a finger on a phone cannot hit a cell
# None of these takes long, or reads or writes anything but the board. A count would make a step long.
_COMMANDS: dict[str, tuple[str, ...]] = {
    "draw": ("add", "erase", "gesture"),
    **dict.fromkeys(("step", "rewind", "undo", "redo", "clear", "fill", "toggle"), ()),
}


class _NoPatterns(PatternFolders):
    def entries(self) -> Sequence[Entry]:
        return ()


_NO_PATTERNS = _NoPatterns(Settings())


class PrivateBoard:
    """It takes its size, rule and edges from the status of the real table."""

    def __init__(self, status: Mapping[str, Any]) -> None:
        size = SPECS["size"].read([max(MIN_SIDE, min(side, MAX_SIDE)) for side in status["size"]])
        store = Store(SPECS, {}, {"size": size, "audition": False}, None, check_together)
        store.replace_live(_rule_and_edges_of(status))
        empty = empty_world(store.settings)
        first = Moment(empty, 0, Run(empty, chosen=True))
        self.table = Table(store, _NO_PATTERNS, Playlist(()), first, lambda _: 0, lambda: 0)
        self.table.pause()

    def obey(self, request: Mapping[str, Any], status: Mapping[str, Any] | None) -> None:
        """Carry out a command. A new start takes up the rule and edges that the real table has by then."""
        name = request["command"]
        if (
            not isinstance(name, str)
            or name not in _COMMANDS
            or request.keys() - {"command", *_COMMANDS[name]}
        ):
            raise LifeledError(f"a guest's board takes only a plain {one_of(_COMMANDS)}.")
        command = read_command(request)
        is_first_stroke = name == "draw" and self._is_empty
        if status and (name in ("clear", "fill") or is_first_stroke):
            self.table.store.replace_live(_rule_and_edges_of(status))
            if is_first_stroke and self.table.borrowed:
                clear(self.table)
        carry_out(self.table, command)
        if name in ("draw", "clear"):
            self.table.pause()

    def play(self) -> None:
        """Take one generation, unless paused. A board that dies out stops, so that the count says when."""
        if not self.table.paused:
            self.table.game.step()
            if self._is_empty:
                self.table.pause()

    @property
    def _is_empty(self) -> bool:
        world = self.table.game.world
        return not world.population and not world.dying()

    def sight(self) -> dict[str, Any]:
        """`edits` changes whenever the board does other than by its rule."""
        game = self.table.game
        return {
            "size": self.table.settings.size,
            "rows": game.view.rows(),
            "states": game.view.state_rows(),
            "neighbors": text_rows(game.view.neighbors(game.world.rule), b"012345678"),
            "next": text_rows(game.view.next_alive(game.world.rule)),
            "generation": game.generation,
            "population": game.world.population,
            "paused": self.table.paused,
            "rule": str(game.world.rule),
            "rule_words": rule_in_words(game.world.rule),
            "edges": game.world.edges,
            "edits": game.edits,
            "can_undo": game.history.can_undo,
            "can_redo": game.history.can_redo,
        }


def _rule_and_edges_of(status: Mapping[str, Any]) -> dict[str, Any]:
    """The lesson is always about Life. The open plane has no bound on memory, so a guest's board wraps."""
    rule, edges = LIFE if status["lesson"] else parse_rule(status["table_rule"]), status["table_edges"]
    return {"rule": rule, "edges": edges if edges in FIXED_EDGES else "wrap"}
