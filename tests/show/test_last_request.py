"""Which value wins, among flags, the file, commands and saved state."""

import json
import logging
import random
import threading

import pytest

from lifeled.client.verbs import VERBS
from lifeled.errors import LifeledError
from lifeled.library.folders import Library
from lifeled.library.resolve import resolve_text
from lifeled.patterns.packing import pack_pattern
from lifeled.show.commands.handlers import HANDLERS
from lifeled.show.runs import Moment
from lifeled.show.saved_state import MAX_STATE_BYTES
from lifeled.world.make import world_of_cells
from tests.support.tables import VirtualTable

GLIDER = [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]
SEEDS_FILE = "x = 2, y = 1, rule = B2/S\n2o!"


def load(table, text, **arguments):
    table.do("load", pattern=pack_pattern(resolve_text(text, [])), **arguments)


def finish_work(table):
    while table.daemon.tasks.work():
        pass


@pytest.fixture
def start(tmp_path):
    """Start a table with a state folder, after saving the one that was started before."""
    tables = []

    def start(config="", **flags):
        if tables:
            tables[-1].save()
        path = tmp_path / "config.toml"
        path.write_text(config)
        tables.append(VirtualTable(config=path, state_dir=str(tmp_path), **flags))
        return tables[-1]

    return start


@pytest.mark.parametrize("asked", [{"rule": "Seeds"}, {"config": 'life.rule = "Seeds"'}])
@pytest.mark.parametrize("pattern", ["glider", "bo$2bo$3o!"])
def test_a_live_rule_beats_the_given_one_for_later_patterns(start, asked, pattern):
    table = start(**asked)
    table.do("rule", value="Life")
    load(table, pattern)
    table.do("step", count=4)
    assert (table.status["rule"], table.status["population"]) == ("B3/S23", 5)


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("ender", ["clear", "fill"])
def test_a_loan_ends_with_its_run(start, ender, restarts):
    table = start()
    load(table, SEEDS_FILE, edges="infinite")
    table = start() if restarts else table
    assert table.status["borrowed"] == ["rule", "edges"]
    table.do(ender)
    assert [table.status[key] for key in ("rule", "edges", "borrowed")] == ["B3/S23", "wrap", []]


def test_a_glider_drawn_after_a_seeds_file_and_clear_flies():
    table = VirtualTable()
    load(table, SEEDS_FILE)
    table.do("clear")
    table.do("draw", add=GLIDER)
    table.do("step", count=4)
    assert table.cells == {(x + 1, y + 1) for x, y in GLIDER}


@pytest.mark.parametrize(
    ("key", "value", "flags", "rule", "edges"),
    [
        ("life.rule", "B0/S8", {"edges": "infinite"}, "B3/S23", "infinite"),
        ("life.edges", "infinite", {"rule": "B0/S8"}, "B0/S8", "wrap"),
        ("life.engine", "abrash", {"edges": "infinite"}, "B3/S23", "infinite"),
        ("light.max_milliamps", 300, {"size": "32x32"}, "B3/S23", "wrap"),
        ("panels.size", "8x8", {"size": "20x20"}, "B3/S23", "wrap"),
        ("life.clock", 24, {"size": "8x8"}, "B3/S23", "wrap"),
    ],
)
def test_a_saved_setting_that_would_block_the_start_gives_way(start, caplog, key, value, flags, rule, edges):
    table = start()
    table.do("set", key=key, value=value)
    table.do("palette", value="ember")
    cells = table.cells
    table = start(**flags)
    assert f"The saved {key} is dropped" in caplog.text
    assert (table.status["rule"], table.status["edges"], table.status["palette"]) == (rule, edges, "ember")
    if "size" not in flags:
        assert table.status["population"] == len(cells)


def test_saved_edges_give_way_to_a_new_pattern_that_needs_the_open_plane(start):
    start(edges="infinite").do("edges", value="wrap")
    status = start(edges="infinite", pattern="gun").status
    assert (status["edges"], status["population"]) == ("infinite", 36)


def test_a_saved_pattern_gives_way_to_edges_that_were_set_after_it(start):
    table = start(edges="infinite")
    table.do("set", key="life.pattern", value="gun")
    table.do("edges", value="dead")
    assert start(edges="infinite").status["edges"] == "dead"


def test_a_board_follows_the_files_rule_once_a_flag_no_longer_hides_it(start):
    start('life.rule = "HighLife"', rule="Seeds")
    assert start('life.rule = "HighLife"').status["rule"] == "B36/S23"


def test_a_changed_color_beats_saved_colors_and_an_unchanged_one_does_not(start):
    start(color="red").do("colors", value="age")
    assert start(color="red").status["colors"] == "age"
    table = start(color="blue").run(1)
    assert table.status["colors"] == "plain"
    assert table.light.any(axis=(0, 1)).tolist() == [False, False, True]


def test_new_colors_beat_a_saved_color(start):
    start().do("set", key="light.color", value="red")
    assert start(colors="age").status["colors"] == "age"


@pytest.mark.parametrize(
    ("key", "value"), [("patterns.playlist", "toad"), ("life.pattern", "toad"), ("life.soup", None)]
)
@pytest.mark.parametrize("flag", ["pattern", "playlist"])
def test_a_new_pattern_or_playlist_beats_whatever_was_set_live(start, key, value, flag):
    table = start()
    table.do("set", key=key, value=value or table.status["soup"])
    assert start(**{flag: "blinker"}).status["pattern"].lower() == "blinker"


def test_a_playlist_flag_beats_the_files_pattern(start):
    assert start('life.pattern = "toad"', playlist="blinker").status["pattern"].lower() == "blinker"


@pytest.mark.parametrize(("flag", "key"), [("pattern", "life.pattern"), ("playlist", "patterns.playlist")])
def test_a_flags_files_are_here_and_the_configs_are_beside_it(tmp_path, monkeypatch, flag, key):
    config = tmp_path / "etc" / "config.toml"
    config.parent.mkdir()
    config.write_text(f'{key} = "mine.rle"')
    (config.parent / "mine.rle").write_text("3o!")
    (tmp_path / "mine.rle").write_text("2o$2o!")
    monkeypatch.chdir(tmp_path)
    assert len(VirtualTable(config=config).cells) == 3
    table = VirtualTable(config=config, **{flag: "mine.rle"})
    assert len(table.cells) == 4
    with pytest.raises(LifeledError, match="does not open files"):
        table.do("set", key=key, value=str(tmp_path / "mine.rle"))
    # Going back to the flag does not read its file again.
    table.do("set", key=key, value="glider")
    (tmp_path / "mine.rle").unlink()
    table.do("unset", key=key)
    assert len(table.cells) == 4


@pytest.mark.parametrize(("first", "arguments"), [("step", {"count": 1000}), ("next", {})])
@pytest.mark.parametrize("later", ["load", "fill", "clear", "glider"])
def test_the_rest_of_a_long_command_leaves_a_later_board_alone(first, arguments, later):
    table = VirtualTable()
    answer = table.ask(first, **arguments)
    table.ask(later, **({"pattern": pack_pattern(resolve_text("toad", []))} if later == "load" else {}))
    table.table.gliders.launch_now()
    before = table.status
    finish_work(table)
    assert table.status == before
    assert "a later command took over" in str(answer.exception(0))


def test_the_keep_thread_only_writes_the_file(monkeypatch):
    may_write, keep_pattern = threading.Event(), Library.keep
    monkeypatch.setattr(Library, "keep", lambda *given: may_write.wait(30) and keep_pattern(*given))
    table = VirtualTable()
    library = table.table.library
    entries = list(library.entries())
    answer = table.ask("keep")
    assert table.run(0.0).daemon.tasks.work()
    touches = table.table.touches
    may_write.set()
    library.close()  # waits for the thread
    assert (list(library.entries()), table.table.touches, answer.done()) == (entries, touches, False)
    finish_work(table)
    assert [entry.name for entry in library.entries()[len(entries) :]] == [answer.result(0)["kept"]]


def test_a_board_of_half_a_million_cells_comes_back(start, tmp_path):
    chance = random.Random(1)
    cells = {(x, y) for x in range(1000) for y in chance.sample(range(1000), 500)}
    table = start(edges="infinite")
    table.do("pause")
    world = world_of_cells(table.settings, cells, table.settings.rule, "infinite")
    table.game.alter(Moment(world, 7, table.game.run), "cut")
    game = start(edges="infinite").game
    assert (game.generation, game.world.population) == (7, 500_000)
    assert game.world.cells() == cells
    assert 2 * (tmp_path / "state.json").stat().st_size < MAX_STATE_BYTES  # room for a start as large


def test_unknown_and_missing_settings_do_not_make_a_state_file_damaged(tmp_path, caplog):
    table = VirtualTable(state_dir=str(tmp_path), palette="ember")
    table.do("speed", value=3)
    table.do("step", count=5)
    table.save()
    path = tmp_path / "state.json"
    state = json.loads(path.read_text())
    state["live"] |= {"light.sparkle": 3, "matrix.size": "4x4", "light.fade": "a lot"}
    state["given"] = {"file": {"light.sparkle": 1}, "flag": {}}
    path.write_text(json.dumps(state))
    with caplog.at_level(logging.WARNING):
        again = VirtualTable(state_dir=str(tmp_path), palette="ember")
    assert (again.cells, again.status["generation"], again.status["speed"]) == (table.cells, 5, 3)
    assert caplog.text.count("A saved setting is dropped") == 3
    assert "damaged" not in caplog.text


def test_every_verb_has_a_handler_that_reads_its_arguments():
    assert {name: tuple(handler.readers) for name, handler in HANDLERS.items()} == {
        name: verb.arguments for name, verb in VERBS.items()
    }
