"""Name, rename, delete and restore, through the commands of a running table."""

import unicodedata

import pytest

from lifeled import LifeledError, read_pattern
from lifeled.library.folders import Library
from lifeled.library.resolve import resolve_text
from lifeled.patterns.pattern import OWN_KIND, pattern_of
from tests.support.daemons import daemon
from tests.support.system import lifeled
from tests.support.tables import VirtualTable


@pytest.fixture
def table(tmp_path):
    table = VirtualTable(pattern_folder=str(tmp_path))
    table.do("pause")
    table.do("clear")
    table.do("draw", add=[[1, 1], [2, 1]])
    return table


def titles(table):
    """Return the user's patterns, which the table must list as a fresh look at the folder does."""
    listed, fresh = table.table.library.entries(), Library([table.settings.pattern_folder]).entries()
    assert list(listed) == fresh
    return [entry.title for entry in listed if entry.kind == OWN_KIND]


def test_spawned_gliders_are_kept_through_undo_a_new_rule_and_a_restart(tmp_path):
    flags = {"pattern": "block", "pattern_folder": str(tmp_path / "own"), "state_dir": str(tmp_path)}
    table = VirtualTable(**flags)

    def kept(table):
        return len(read_pattern(table.do("keep")["path"]).cells)

    table.do("step", count=3)
    table.do("glider")
    made = table.cells
    table.do("step", count=200)
    table.do("rule", value="HighLife")
    table.save()
    restarted = VirtualTable(**flags)
    assert kept(table) == kept(restarted) == len(made) == 9
    for _ in range(2):
        table.do("undo")
    assert kept(table) == 4


def test_unnamed_patterns_get_titles_that_differ(table):
    for _ in range(3):
        table.do("keep")
    assert sorted(titles(table)) == ["drawing", "drawing 2", "drawing 3"]


@pytest.mark.parametrize("name", ["Zo\u00eb's ship", "salt & pepper", "<b>x", "\u8a9e" * 40, "..x", "1"])
def test_a_name_is_the_title_and_finds_the_pattern(table, tmp_path, name):
    table.do("keep", name=name)
    assert titles(table) == [name]
    assert len(resolve_text(name, [tmp_path]).cells) == 2
    table.do("delete", name=name)
    assert titles(table) == []
    table.do("restore", name=name)
    assert titles(table) == [name]


@pytest.mark.parametrize("name", ["", "?!", "x" * 41, "a\x1b[2J", 7, "MINE", "Glider", "fill"])
def test_a_bad_or_taken_name_is_refused_and_nothing_changes(table, tmp_path, name):
    table.do("keep", name="mine")
    table.do("keep", name="other")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for command, arguments in (("keep", {"name": name}), ("rename", {"old": "other", "new": name})):
        with pytest.raises(LifeledError, match=r"up to 40 characters|already a pattern"):
            table.do(command, **arguments)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_renaming_keeps_all_but_the_name(table, tmp_path):
    (tmp_path / "old.cells").write_text("!Name: Old\n!Author: Me\n! A note\nOO.\n..O\n")
    before = read_pattern(tmp_path / "old.cells")
    for old, new in (("old", "new"), ("new", "NEW")):
        after = read_pattern(table.do("rename", old=old, new=new)["path"])
        assert (after.cells, after.author, after.comments) == (before.cells, "Me", ("A note",))
        assert titles(table) == [new]
    assert list(Library([tmp_path]).deleted()) == ["old"]


def test_every_delete_can_be_taken_back_and_replaces_nothing(table, tmp_path):
    for x in (3, 4):
        table.do("keep", name="mine")
        table.do("delete", name="mine")
        table.do("draw", add=[[x, 1]])
    table.do("keep", name="mine")
    restarted = VirtualTable(pattern_folder=str(tmp_path))
    restored = [restarted.do("restore", name="Mine") for _ in range(2)]
    assert [len(read_pattern(each["path"]).cells) for each in restored] == [3, 2]
    assert len(resolve_text("mine", [tmp_path]).cells) == 4
    with pytest.raises(LifeledError, match="no deleted pattern"):
        restarted.do("restore", name="mine")


def test_only_the_users_own_patterns_can_be_deleted(table, tmp_path):
    table.do("keep", name="rocket")
    refusals = {"glider": "classics", "rockte": 'did you mean "rocket"', "../x": "you have no pattern"}
    for name, cause in refusals.items():
        with pytest.raises(LifeledError, match=cause):
            table.do("delete", name=name)
    assert titles(table) == ["rocket"]


def test_ctl_says_how_to_take_a_delete_back(tmp_path):
    with daemon("--audition", "off", "--pattern-folder", tmp_path / "own") as table:
        said = [
            lifeled("ctl", "--socket", table.path, *words).stdout
            for words in (("keep", "My", "ship"), ("rename", "my ship", "Ark"), ("delete", "ark"))
        ]
        assert "kept as my-ship" in said[0]
        assert "kept as ark" in said[1]
        assert "lifeled ctl restore ark" in said[2]


@pytest.mark.parametrize("names", [("कमल", "कोमल"), ("กา", "ก่า"), ("cafe", "cafe\u0301")])
def test_names_that_differ_by_a_mark_are_two_names(names, tmp_path):
    for size, name in enumerate(names, 1):
        Library([tmp_path]).keep(pattern_of({(x, 0) for x in range(size)}, name=name), is_named=True)
    assert [resolve_text(name, [tmp_path]).population for name in names] == [1, 2]
    assert resolve_text(unicodedata.normalize("NFC", names[1]), [tmp_path]).population == 2


def test_a_file_whose_name_lacks_the_marks_is_found_by_the_name_inside(tmp_path):
    (tmp_path / "क-मल.rle").write_text("#N कोमल\nx = 3, y = 1\n3o!\n", "utf-8")
    assert resolve_text("कोमल", [tmp_path]).population == 3
    with pytest.raises(LifeledError, match="there is no pattern"):
        resolve_text("कीमल", [tmp_path])
