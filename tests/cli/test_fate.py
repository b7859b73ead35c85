import json
import os
import signal
import subprocess

import pytest
from click.testing import CliRunner

from lifeled.cli import group
from lifeled.cli.chart import draw_populations
from lifeled.errors import LifeledError
from lifeled.life.board import Board
from lifeled.life.fate.endings import Ending, find_ending
from lifeled.life.fills.fill import Fill, Recipe
from lifeled.life.geometry import Box
from lifeled.life.work import finish
from lifeled.places import user_patterns
from tests.support.system import ROOT, lifeled, running


def fate(*arguments):
    return CliRunner().invoke(group, ["fate", *map(str, arguments)], catch_exceptions=False).stdout


def answer(*arguments):
    return json.loads(fate(*arguments, "--json"))


@pytest.mark.parametrize(
    ("name", "ending", "words"),
    [
        ("row-4", ("still life", 2, 1, 6), "1 beehive"),
        ("row-5", ("oscillator", 6, 2, 12), "4 blinkers"),
        ("row-6", ("dies", 12, 1, 0), "Dies at generation 12."),
        ("row-7", ("still life", 14, 1, 24), "4 beehives"),
        ("row-8", ("still life", 48, 1, 40), "4 beehives, 4 blocks"),
        ("row-9", ("oscillator", 20, 2, 24), "8 blinkers"),
        ("row-10", ("oscillator", 2, 15, 18), "1 pentadecathlon"),
        ("middleweight-spaceship", ("spaceship", 0, 4, 11), "moves 2 cells left every 4 generations"),
    ],
)
def test_the_lesson(name, ending, words):
    found = answer(name)
    assert tuple(found[key] for key in ("fate", "settles_at", "period", "population")) == ending
    assert words in fate(name)


def test_the_page_lists_every_key():
    page, found = (ROOT / "docs/fate.md").read_text(), answer("glider")
    assert [key for key in (*found, *found["census"][0], *found["moves"]) if f"`{key}`" not in page] == []


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], ("B36/S23", "dead", [9, 8])),
        (["--size", "12x12"], ("B36/S23", "dead", [12, 12])),
        (["--edges", "wrap", "--rule", "life"], ("B3/S23", "wrap", [9, 8])),
        (["--edges", "infinite"], ("B36/S23", "infinite", None)),
    ],
)
def test_a_files_rule_and_board_apply_unless_flags_say_otherwise(tmp_path, flags, expected):
    (tmp_path / "a.rle").write_text("x = 3, y = 3, rule = B36/S23:P9,8\nbo$2bo$3o!")
    found = answer(tmp_path / "a.rle", *flags)
    assert (found["rule"], found["edges"], found["size"]) == expected


def test_the_users_folder_is_searched_and_a_name_stays_text():
    user_patterns().mkdir(parents=True)
    (user_patterns() / "mine.rle").write_text("#N \x1b[2Jmine\n3o!")
    assert fate("mine").startswith(
        "\\x1b[2Jmine, in B3/S23, on the open plane:\nIs an oscillator of period 2"
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("glider --edges dead", "needs a board; add a size"),
        ("glider --size 0x4", "--size is"),
        ("glider --limit 0", "--limit is"),
        ("glider --limit many", "--limit is"),
        ("glider --rule B03/S23", "B0"),
        ("glider --engine abrash", "does not support infinite edges"),
        ("glider --size 8x8 --engine hashlife", "does not support wrap edges"),
        ("glider --json --csv -", "both want standard output"),
        ("glider --csv /no/such/folder/a.csv", "cannot write"),
        ("gosper-glider-gun --size 16x16", "36x9 and does not fit the 16x16"),
        ("x=3,y=1,rule=B3/S23:T300,300\n3o!", "300x300"),
    ],
)
def test_refusals_name_the_cause(arguments, words):
    with pytest.raises(LifeledError, match=words):
        fate(*arguments.split(" "))


def test_csv_goes_to_a_file(tmp_path):
    fate("row-4", "--csv", tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "generation,population\n0,4\n1,6\n2,6\n3,6\n"


def test_standard_output_holds_only_the_data():
    table = lifeled("fate", "-", "--csv", "-", "--chart", input="OOO\n")
    assert table.stdout == "generation,population\n0,3\n1,3\n2,3\n"
    assert "1 blinker" in table.stderr
    unended = lifeled("fate", "acorn", "--limit", "50", "--json", "--chart")
    assert (unended.returncode, json.loads(unended.stdout)["settles_at"]) == (0, None)


def test_the_chart_shows_each_generation_to_scale():
    rows = draw_populations([10, 5, 0, 1], 80, "utf-8").splitlines()
    assert rows[0] == "10 cells |████"
    assert rows[5] == "         |████████"
    assert rows[9] == "       0 |████████    ████"
    assert rows[11].endswith("generation 3")


def test_a_long_chart_fits_the_terminal_and_keeps_a_short_peak():
    rows = draw_populations([1] * 5000 + [900] + [1] * 5000, 60, "ascii").splitlines()
    assert max(map(len, rows)) < 60
    assert rows[0].count("#") == 1


def test_the_chart_survives_a_terminal_without_unicode():
    result = lifeled("fate", "row-8", "--chart", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (result.returncode, "####" in result.stdout) == (0, True)


def test_a_long_search_shows_progress_and_stops_on_ctrl_c():
    with running("fate", "gosper-glider-gun", "--limit", "10,000,000", stdout=subprocess.PIPE) as process:
        assert "Looking for an ending" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=30)
    assert (process.returncode, output) == (0, "")
    assert errors.endswith("lifeled: stopped.\n")


def test_a_fill_code_gives_the_tables_own_board_and_ending():
    fill = Fill(Recipe(24, 9, 96), 7)
    board = Board(24, 9, fill.bits)
    ending = finish(find_ending(board, 10**5))
    for text in (fill.code, fill.code.lower().replace("-", "")):
        found = answer(text)
        assert (found["size"], found["edges"]) == ([24, 9], "wrap")
        assert Ending(found["settles_at"], found["period"], found["population"]) == ending
    assert fate(fill.code, "--edges", "infinite").startswith(
        f"Fill {fill.code}, in B3/S23, on the open plane"
    )
    later = CliRunner().invoke(group, ["evolve", fill.code, "-n", "9", "--edges", "dead", "--json"]).stdout
    assert (
        json.loads(later)["bounds"]
        == Box.around(Board(24, 9, fill.bits, edges="dead").step(9).cells)._asdict()
    )


@pytest.mark.parametrize(
    ("text", "words"), [("0000-00E5-R8C1", "is not a fill code"), ("pentadecathl", "did you mean")]
)
def test_a_slip_in_a_code_or_a_name_is_told_as_what_it_looks_like(text, words):
    with pytest.raises(LifeledError, match=words):
        fate(text)
