"""Nothing that somebody drew is lost."""

import random
import shutil

import pytest

from lifeled import read_pattern
from lifeled.library.folders import MAX_RECENT
from lifeled.life.work import finish
from lifeled.patterns.packing import pack_pattern
from lifeled.places import user_patterns
from lifeled.show.commands.handlers import Command
from tests.support.daemons import daemon
from tests.support.system import lifeled
from tests.support.tables import VirtualTable, cells_of, trace

BLOCK = {(1, 1), (1, 2), (2, 1), (2, 2)}


def draw(table, cells):
    table.do("clear")
    for cell in cells:
        table.do("draw", add=[list(cell)])


def recent(table):
    """Return the cells that each recent drawing puts on a table."""
    finish(table.table.library.in_background(int))
    viewer, boards = VirtualTable(), []
    for entry in table.table.library.entries():
        if entry.kind == "recent":
            viewer.do("load", pattern=pack_pattern(read_pattern(entry.name)))
            boards.append(viewer.cells)
    return boards


@pytest.mark.parametrize("seed", range(12))
def test_a_drawing_comes_back_whatever_is_done_after_it(seed, tmp_path):
    chance, flags = random.Random(seed), {"state_dir": str(tmp_path), "fps": 1, "return_after": 5}
    cells = {(chance.randrange(16), chance.randrange(16)) for _ in range(12)}
    table = VirtualTable(**flags)
    draw(table, cells)
    for _ in range(chance.randrange(15)):
        deed = chance.choice(
            ["fill", "clear", "glider", "undo", "next", "wait", "stroke", "scene", "stop", "kill"]
        )
        if deed in ("stop", "kill"):
            finish(table.table.library.in_background(int))
            if deed == "stop":
                table.save()
                table.table.library.close()
            table = VirtualTable(**flags, **chance.choice([{}, {"scene": "maze"}, {"text": "HI"}]))
            table.table.library.load()
        elif deed == "scene":
            table.do("set", key="life.scene", value="embers")
        elif deed in ("wait", "stroke"):
            table.run(chance.choice([1, 40]))
            if deed == "stroke":
                table.do("draw", add=[[0, 0]])
        else:
            table.daemon.press(Command(deed))
    table.do("fill")
    assert cells in recent(table)


def test_the_list_has_whole_drawings_the_newest_first_and_each_once():
    table = VirtualTable()
    drawings = [{(x % 16, x // 16), (5, 5)} for x in range(MAX_RECENT + 2)]
    for cells in [*drawings, drawings[-2]]:
        draw(table, cells)
    assert recent(table)[0] == drawings[-1]  # the one on the table is not replaced yet
    table.do("fill")
    assert recent(table) == [drawings[-2], drawings[-1], *drawings[-3:1:-1]]


def test_strokes_on_a_running_board_do_not_crowd_out_the_list():
    table = VirtualTable(fps=2).run(1)
    for x in range(10):
        table.run(0.5).do("draw", add=[[x, 0]])
    table.do("fill")
    assert len(recent(table)) == 1


def test_a_pattern_that_is_kept_as_recent_keeps_its_name():
    table = VirtualTable(pattern="glider")
    table.do("keep", name="recent")
    draw(table, BLOCK)
    table.do("fill")
    assert recent(table) == [BLOCK]
    assert (len(read_pattern("recent").cells), len(read_pattern("recent-2").cells)) == (5, 4)


def test_the_real_daemon_with_no_state_folder_keeps_a_drawing_through_a_kill():
    with daemon("--audition", "off", "--paused") as table:
        table.ask("clear")
        table.ask("draw", add=list(map(list, BLOCK)))
        table.ask("about")
        table.process.kill()
    with daemon("--audition", "off", "--paused") as table:
        assert lifeled("ctl", "--socket", table.path, "load", "recent").returncode == 0
        assert cells_of(table.status()["rows"]) == BLOCK


def test_a_drawing_that_only_the_saved_state_has_is_kept_when_a_new_scene_replaces_it(tmp_path):
    table = VirtualTable(state_dir=str(tmp_path))
    draw(table, BLOCK)
    table.save()
    table.table.library.close()
    shutil.rmtree(user_patterns())
    assert recent(VirtualTable(state_dir=str(tmp_path), scene="embers")) == [BLOCK]


def test_a_folder_that_cannot_be_written_is_reported_and_the_table_goes_on(tmp_path, caplog):
    (tmp_path / "file").touch()
    table = VirtualTable(pattern_folder=str(tmp_path / "file" / "patterns"))
    draw(table, BLOCK)
    table.table.library.close()
    assert (table.cells, "is not kept among the recent ones" in caplog.text) == (BLOCK, True)


def test_simulate_writes_nothing_to_the_users_folder():
    trace("--seconds 3 --press 0.5:clear --press 1:glider --press 2:fill")
    assert not user_patterns().exists()


def test_load_says_when_the_tables_rule_overrules_the_patterns():
    glider = pack_pattern(read_pattern("glider"))
    assert VirtualTable().do("load", pattern=glider) is None
    assert (
        "is for Life, but runs under Seeds" in VirtualTable(rule="seeds").do("load", pattern=glider)["remark"]
    )
