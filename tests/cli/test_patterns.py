import os
import re

from lifeled.library.folders import classics
from tests.support.system import lifeled


def marks(*arguments):
    result = lifeled("patterns", *arguments)
    assert result.returncode == 0, result.stderr
    return {name: mark == "*" for mark, name in re.findall(r"^  (.) (\S+)", result.stdout, re.M)}


def test_the_list_marks_what_behaves_on_this_board(tmp_path):
    (tmp_path / "mine.rle").write_text("3o!")
    wrapped, dead = marks("--pattern-folder", tmp_path), marks("--size", "32x32", "--edges", "dead")
    assert list(wrapped) == [*(entry.name for entry in classics()), "mine"]
    names = ("glider", "pentadecathlon", "acorn")
    assert [(wrapped[name], dead[name]) for name in names] == [(True, False), (False, True), (False, False)]
    assert wrapped["mine"]


def test_a_classic_is_drawn_and_described():
    shown = lifeled("patterns", "glider", env=os.environ | {"PYTHONIOENCODING": "latin-1"}).stdout
    assert "\n  . O .\n  . . O\n  O O O\n" in shown
    assert "period 4, c/4 diagonal" in shown
    assert "Richard Guy" in shown


def test_standard_input_is_shown_as_text_and_shrunk_to_the_terminal():
    text = "#N \x1b]0;title\x07\n#C \x1b[2J\nx = 0, y = 0, rule = 23/36\no9999999bo!"
    shown = lifeled("patterns", "-", input=text, env=os.environ | {"COLUMNS": "80"}).stdout
    assert all(line.isprintable() and len(line) <= 80 for line in shown.split("\n"))
    assert "10,000,001x1, 2 cells, rule B36/S23 (HighLife)" in shown
    assert "does not fit" in shown


def test_a_bad_pattern_is_one_line_and_status_2():
    result = lifeled("patterns", "-", input="<html>Not found</html>")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "standard input, line 1: this is a web page" in result.stderr


def test_a_pattern_has_its_own_edges_only_on_a_board_of_their_size():
    for board, edges in (("P16,16", "dead"), ("P20,20", "wrapped")):
        shown = lifeled("patterns", f"x = 3, y = 3, rule = B3/S23:{board}\nbo$2bo$3o!").stdout
        assert f"on this 16x16 board with {edges} edges" in shown
