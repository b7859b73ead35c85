"""Grids, lists and formats from other programs: each is read right, or refused with the line at fault."""

import contextlib
import itertools
import json
import random
from dataclasses import replace

import pytest

from lifeled import LifeledError, read_pattern
from lifeled.patterns.pattern import Grid, pattern_of
from lifeled.patterns.read import parse_pattern
from lifeled.patterns.write import to_rle

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
MCELL = "#MCell 4.20\n#GAME Generations\n#RULE /2/30\n#BOARD 20x10\n#WRAP 1\n#D Hello\n#L .A$..B\n#L 2aB$C\n"
DBLIFE = "! A glider\n1k1h@!\n.O\n2.O\n3O\n"
JSON = '{"title": "Glider", "rule": "B36/S23", "size": [9, 9], "life": [[0,1,0],\n\n[0,0,1],\n[1,1,1]]}'


def drawn(side, dead, live, gap="", cells=GLIDER):
    return "\n".join(gap.join((dead, live)[(x, y) in cells] for x in range(side)) for y in range(side))


@pytest.mark.parametrize(
    "text",
    [
        "10\n.0.\n..0\n000",
        "10\n10\n" + drawn(10, "0", "1"),
        "10 10\n" + drawn(10, "0", "1", " "),
        "11\n" + drawn(11, "0", "1"),
        "15\n15\n" + drawn(15, "-", "X"),
        "3 3\n" + drawn(3, "0", "1", " "),
        "20,20\n" + drawn(20, "0", "1"),
        "Glider\n100x100\n" + drawn(3, ".", "*"),
        "glider = [[0,1,0],\n[0,0,1],\n[1,1,1]]",
        "const glider = [[0,1,0],[0,0,1],[1,1,1]];",
        "[[0,1,0],[0,0,1],[1,1,1]]",
        "[[false,true,false],[false,false,true],[true,true,true]]",
        json.dumps([[0, 1, 0], [0, 0, 1], [1, 1, 1]], indent=2),
        JSON,
        JSON.replace("\n\n", "\n"),
        '{"tags": ["ship"], "rows": [".O.", "..O", "OOO"]}',
        "[[1,0],[2,1],[0,2],[1,2],[2,2]]",
        json.dumps({"pattern": {"cells": [{"y": y - 5, "x": x} for x, y in GLIDER]}}),
        json.dumps([{"row": y, "col": x} for x, y in GLIDER]),
        "Here:\n```json\n[[0,1,0],[0,0,1],[1,1,1]]\n```",
        DBLIFE,
        ".O\n2.O\n3O",
        "x = 3, y = 3, rule = LifeSuper\n.A$2.A$3A!",
        "x = 4, y = 3, rule = B3/S23Super\nBWX$2FpA$GIKB!",
        "#MCell 2.0\n#GAME Life\n#RULE 23/3\n#L .A$..B\n#L $3C",
        "P1\n3 3\n0 1 0\n0 0 1\n1 1 1",
        "P1\n# A glider\n3 3\n010001\n111\n",
        "010$\n001$\n111$",
        "show([[0,1,0],\n[0,0,1],\n[1,1,1]]);",
        "glider = np.array([[0,1,0],\n[0,0,1],\n[1,1,1]], dtype=int)",
        "int glider[3][3] = {{0,1,0},{0,0,1},{1,1,1}};",
        '{"cells": [[0.0,1.0,0.0],[0.0,0.0,1.0],[1.0,1.0,1.0]]}',
        '{"cells": [["0","1","0"],["0","0","1"],["1","1","1"]]}',
        "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
        "P2\n.O.\n..O\nOOO",
        "2 2\n1 2\n0 2\n2 1\n1 0",
        "A glider\n1 0\n2 1\n0 2\n1 2\n2 2",
        "20\n20\n50\n5\n1 0\n2 1\n0 2\n1 2\n2 2",
        "10 x 10\n1 0\n2 1\n0 2\n1 2\n2 2",
        "row col\n0 1\n1 2\n2 0\n2 1\n2 2",
        "# row col\n0 1\n1 2\n2 0\n2 1\n2 2",
        "My cells,\n,\nx,y\n1,0\n2,1\n0,2\n1,2\n2,2",
        "r c\n0 1\n1 2\n2 0\n2 1\n2 2",
        "# x y\n.O.\n..O\nOOO",
        "x,y\n(1,0)\n(2,1),\n(0,2)\n(1,2)\n(2,2)",
        '["   ", " O ", "  O", "OOO"]',
        "y,x\n0,1\n1,2\n2,0\n2,1\n2,2",
        '"x","y",\n"1","0",\n2.0,1.0,\n0,2,\n,,\n1,2\n2,2',
        drawn(3, "0.0", "1.0", ","),
        drawn(3, f"{0:.18e}", f"{1:.18e}", " "),
        "20\n50 50\n" + drawn(50, ".", "*"),
        "10 10\n5 100\n" + drawn(10, "0", "1"),
        "10 10 100\n" + drawn(10, "0", "1"),
        "10 10\n" + drawn(10, "-", "1"),
        "10\n" + drawn(10, "-", "1"),
        "11\n" + drawn(11, "-", "1"),
        "{{0,1,0},{0,0,1},{1,1,1}}",
        "glider_shape = [[0,1,0],[0,0,1],\n[1,1,1],]",
        "glider = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}",
        '{"dead": [[0,0],[2,0]], "alive": [[1,0],[2,1],[0,2],[1,2],[2,2]]}',
        "-----\n| * |\n|  *|\n|***|\n-----",
        "Glider\n------\n *\n  *\n***",
        drawn(3, "\u25cb", "\u25cf"),
        drawn(3, " ", "\u2588"),
        drawn(3, "\u2b1c\ufe0f", "\u2b1b\ufe0f"),
    ],
)
def test_more_ways_to_write_a_glider(text):
    assert parse_pattern(text.encode(), "glider").cells == GLIDER


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("Blinker\nOOO", 3),
        ("Block\nXX\nXX", 4),
        ("Blinker\n3o!", 3),
        ("10\n10\n11", 4),
        ("1\n11\n111", 6),
        ("1\n01", 2),
        ("1 3\nOOO", 3),
        ('{"grid": [[1,1],[1,0]]}', 3),
        ('{"coordinates": [[1,1],[1,0]]}', 2),
    ],
)
def test_small_patterns_that_look_like_something_else(text, cells):
    assert len(parse_pattern(text, "f").cells) == cells


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Dear Ann,\n\nSee you on Friday.\n\nxxx", "line 5: .* only the end of this text"),
        ("010$001$111$", "line 1: .* does not belong"),
        ("x = 3, y = 3\n111$\n101$\n111$", "line 4: these look like rows of 0 and 1"),
        ("111$101$111!", "line 1: these look like rows of 0 and 1"),
        ("[[0,1,0],[0,0,1],[1,1,1]].T", "line 1: .* does not belong"),
        ("[[0.5,1,0],[0,0,1],[1,1,1]]", "neither a grid nor cells"),
        ("121\n001\n111", "line 1: .* a row with a slip"),
        ("#Q#\n..#\n###", "line 1: .* may hold cells"),
        (".#.\n..#\n##Q", "line 3: .* may hold cells"),
        ("#.# <- top row\n..#\n###", "line 1: .* may hold cells"),
        ("Love\nxxx", "line 2: .* only the end"),
        ("Dear Ann,\nsee you.\nxoxo!", "line 3: .* only the end"),
        ("Happy Halloween\nboo!", "line 2: .* only the end"),
        ("Best wishes,\nbob", "line 2: .* only the end"),
        ("# Notes\n\nBuy milk.\n\n---\n\n***", "line 7: .* only the end"),
        ("# Some license\n#\n# More of it", "line 2: .* may be cells or only a ruled line"),
        ("Final score\n10", "line 2: .* only the end"),
        ("item,price\napple,1.20\npear,0.90", "line 1: .* does not belong"),
        ("year,price\n2020,10\n2021,11\n2022,11", 'line 1: "year,price" names columns'),
        ("Call me on\n555 1234", "line 2: .* too far apart"),
        ("20 20\n1 0\n2 1\n0 2\n1 2\n2 2", "line 1: .* first pair, which may be a size"),
        ("3 3\n1 0\n2 1\n0 2\n1 2\n2 2", "line 1: .* first pair, which may be a size"),
        ("glider_shape = [[0,1,0],\n[0,0,1],\n[1,1,1]", "line 1: .* may hold cells"),
        ("x,y\nNaN,0\n2,1\n0,2", 'line 2: "NaN,0" does not belong'),
        ("x,y\n1,0\n2,1,1", "line 3: .* does not belong"),
        ("x,y", "no cells below"),
        ("x,y\n(2),1\n0,2", "line 2: .* does not belong"),
        ("x = 3, y = 3\nbo$2bo$3o\n\nxxx", "line 4: .* only the end of this text"),
        ("x = 3, y = 3\n.B$2.B$3B!", 'line 2: "B" does not belong .* more states'),
        (drawn(3, ".", "\u25cb"), "line 1: both .* stand for dead cells"),
        ('{"rle": "bo$2bo$3o!", "box": [[0,0],[3,3]]}', 'both "rle" and "box"'),
        ('{"grid": [0,1,0,0,0,1,1,1,1], "box": [[0,0],[3,3]]}', 'both "grid" and "box"'),
        ("#DIV/0!,1,0\n0,0,1\n1,1,1", "line 1: .* does not belong"),
        ("1,0\n#N/A,1\n0,2", "line 2: .* does not belong"),
        ("[0,1,0],[0,0,1],[1,1,1]", "line 1: .* does not belong"),
        ('".O."\n"..O""OOO"', "spaces between some cells"),
        ("3 3\n0 1 0 0 0 1 1 1 1", "line 2: .* the whole board"),
        ("3\n.O...OOOO", "line 2: .* the whole board"),
        ("100\n10\n10\n" + drawn(10, "0", "1"), 'line 1: "100" may be a size'),
        ("3 4\n4 5\n2 6\n3 6\n4 6\n-1 -1", "line 6: .* may mark the end"),
        ("| |X| |\n|-|-|-|\n| | |X|\n|X|X|X|", "line 2: .* a ruled line"),
        ("Glider\n******\n.*.\n..*\n***", "line 2: .* a ruled line"),
        (".#.\n..#\n###\n\n########", "line 5: .* a ruled line"),
        (".....\n| * |\n|  *|\n|***|", "line 2: .* indented"),
        (drawn(3, "  ", "\u2588\u2588"), "line 1: .* one block wide here, or two"),
        ("x = 2, y = 1, rule = /2/3History\nAB!", "line 1: .* leave out History"),
        ("Try this one: bo$2bo$\n3o!", "line 1: .* may hold cells"),
        ("The cells are (1, 0),\n(2, 1),\n(0, 2),\n(1, 2),\n(2, 2)", "line 1: .* may hold cells"),
        ("0,2,2\n0,0,1\n1,1,1", "line 1: .* may hold cells"),
        ("+++\n..O\nOOO", "line 1: .* may hold cells"),
        ("10\n010\n001\n111", 'line 1: "10" may be a size or a short row'),
        ("10\n.1\n11", "zeros may be dead cells or live ones"),
        ("[[0,0],[0,1],[1,0],[1,1]]", "coordinates or a grid two cells wide"),
        ("[[0,2,0],[0,0,1],[1,1,1]]", "neither a grid nor cells"),
        ('{"a": [[0,1,0]], "b": [[1,1,1]]}', 'both "a" and "b"'),
        ('{"birth": [3, 6], "grid": [[1,1,1]]}', '"birth" is not a rule'),
        ('{"grid": [[0,1,0],\n[0,0,1],\n[1,1', "line 3: this JSON is damaged"),
        ('[{"x": 1, "y": 2, "alive": false}, {"x": 2, "y": 2, "alive": true}]', "neither a grid nor cells"),
        ("#MCell 4.20\n#GAME Margolus\n#L A", 'line 2: "Margolus" is a game'),
        ("#MCell 4.20\n#L 3A$\n3A", "line 3: .* start cells with #L"),
        ("#MCell 4.20\n#L 3A\n#DIV #WATER", "line 3: .* does not belong"),
        ("1k1h@!\n.O\n5k@!\n3O", "line 3: .* does not belong"),
        ("P1\n3 2\n0 1 0\n0 0 1\n1 1 1", "calls for 6 values, not 9"),
    ],
)
def test_what_could_be_misread_is_refused(text, words):
    with pytest.raises(LifeledError, match=words):
        parse_pattern(text, "f")


def test_words_beside_the_first_row_never_lose_it():
    chance, read = random.Random(1), 0
    styles = itertools.product(("01", ".O", "-X", ".*", ".#", "_@", ".0"), ("", " ", ",", ", "), range(4))
    for (dead, live), gap, _ in styles:
        side = chance.randint(3, 9)
        cells = {(chance.randrange(side), chance.randrange(side)) for _ in range(3 * side)} | {(0, 0)}
        clean = drawn(side, dead, live, gap, cells)
        for before in (
            "",
            "my_pattern = [",
            "The first generation looks so: ",
            "A long name for it\n",
            f"{side}\n",
        ):
            try:
                assert parse_pattern(before + clean, "f").cells == cells, before + clean
                read += 1
            except LifeledError:
                assert before.endswith(("[", ": ")), before + clean
    assert read > 300


def test_rle_that_is_cut_anywhere_never_loses_cells_silently():
    gun = read_pattern("gosper-glider-gun")
    text = to_rle(replace(gun, comments=()))
    for end in range(text.index(", y"), len(text)):
        with contextlib.suppress(LifeledError):
            pattern = parse_pattern(text[:end], "f")
            assert pattern.doubts or pattern.cells == gun.cells, text[:end]
    for last_row in ("", "12b"):
        with pytest.raises(LifeledError, match=r"row 9 of 9 .* cut short"):
            parse_pattern(text[: text.rindex("$") + 1] + last_row, "f")


def test_mcell_and_json_bring_their_rule_and_notes():
    pattern = parse_pattern(MCELL, "f")
    assert (pattern.cells, pattern.dying) == ({(1, 0)}, {(2, 1): 2, (3, 1): 26, (4, 1): 26, (0, 2): 3})
    assert (pattern.rule.states, pattern.grid, pattern.comments) == (30, Grid(20, 10, "wrap"), ("Hello",))
    assert parse_pattern(to_rle(pattern), "f").dying == pattern.dying
    pattern = parse_pattern(JSON, "f")
    assert (pattern.name, str(pattern.rule)) == ("Glider", "B36/S23")
    for key in ("rule_string", "ruleSet"):
        assert str(parse_pattern(JSON.replace("rule", key), "f").rule) == "B36/S23"


@pytest.mark.parametrize(
    "text",
    [
        MCELL,
        DBLIFE,
        JSON,
        "[M2]\n#R /2/9\n1 1 8 0 2\n1 0 3 1 0\n2 1 0 2 1",
        "P1\n3 3\n010\n001\n111",
        "10\n10\n" + drawn(10, "0", "1"),
    ],
)
def test_damaged_text_gives_a_pattern_or_an_error(text):
    chance, refused = random.Random(1), 0
    for _ in range(400):
        damaged = list(text)
        for _ in range(chance.randint(1, 3)):
            damaged[chance.randrange(len(damaged))] = chance.choice(
                ["", "9" * 20, "\u0663", *text, *"-$!\n {["]
            )
        try:
            parse_pattern("".join(damaged), "f")
        except LifeledError:
            refused += 1
    assert 0 < refused < 400


def test_python_loads_library_names_but_a_file_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(read_pattern("Gosper glider gun").cells) == 36
    (tmp_path / "glider").write_text(to_rle(pattern_of({(0, 0)})))
    assert len(read_pattern("glider").cells) == 1
    with pytest.raises(LifeledError, match=r"No such file.*pulsar"):
        read_pattern("pulsra")
