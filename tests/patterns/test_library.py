"""Run each classic on a plane that shares no code with lifeled, and check what the library says of it."""

import itertools
import os
import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from lifeled import Board, LifeledError, read_pattern
from lifeled.library.folders import classics, find_entry, keep_pattern, library
from lifeled.library.resolve import resolve_pattern, resolve_text
from lifeled.life.fate.endings import finish
from lifeled.life.rule import LIFE, parse_rule
from lifeled.patterns.behaves import behaves_on_board
from lifeled.patterns.pattern import pattern_of
from lifeled.patterns.place import place

ROW = 1 << 20  # a cell is the number y * ROW + x
AROUND = np.array([y * ROW + x for y in (-1, 0, 1) for x in (-1, 0, 1)], np.int64)


def generations(entry):
    cells = np.array(sorted((y + ROW // 2) * ROW + x + ROW // 2 for x, y in entry.pattern.cells), np.int64)
    while True:
        yield cells
        near, counts = np.unique(cells[:, None] + AROUND, return_counts=True)
        cells = np.sort(np.concatenate([near[counts == 3], np.intersect1d(near[counts == 4], cells, True)]))


def history(entry, length):
    return [set(cells.tolist()) for cells in itertools.islice(generations(entry), length + 1)]


def moved(cells, shift):
    return {cell + shift for cell in cells}


def shifts(entry, generations):
    """Return the moves in every direction that the entry's speed allows."""
    if not entry.speed:
        return [0]
    cells, period, direction = re.fullmatch(r"(\d*)c/(\d+) (\w+)", entry.speed).groups()
    distance = Fraction(int(cells or 1), int(period)) * generations
    steps = {"orthogonal": (1, ROW), "diagonal": (ROW + 1, ROW - 1)}[direction]
    return [int(distance) * step * sign for step in steps for sign in (1, -1) if distance.denominator == 1]


def of_kind(*kinds):
    chosen = [entry for entry in classics() if entry.kind in kinds]
    return pytest.mark.parametrize("entry", chosen, ids=lambda entry: entry.name)


def test_every_entry_is_of_a_kind_that_is_checked_below_and_has_names_of_its_own():
    kinds = {"still life", "oscillator", "spaceship", "methuselah", "row", "gun", "puffer", "spacefiller"}
    assert {entry.kind for entry in classics()} == kinds
    assert len(classics()) >= 50
    for entry in classics():
        assert all(find_entry(name, []) is entry for name in (entry.name, entry.title, *entry.aliases))


@of_kind("still life", "oscillator", "spaceship")
def test_period_and_speed(entry):
    start, *later = history(entry, entry.period)
    repeats = [cells == moved(start, min(cells) - min(start)) for cells in later]
    assert repeats.index(True) + 1 == entry.period
    assert min(later[-1]) - min(start) in shifts(entry, entry.period)
    assert (entry.kind == "still life", entry.kind == "spaceship") == (entry.period == 1, bool(entry.speed))


@of_kind("row")
def test_when_a_row_settles(entry):
    states = history(entry, entry.lifetime + (entry.period or 1))
    assert states.index(states[-1]) == entry.lifetime
    assert len(set(map(frozenset, states))) == len(states) - 1
    assert bool(states[-1]) == bool(entry.period)


@of_kind("methuselah")
def test_lifetime(entry):
    # In 12 generations the debris comes back, and each glider moves clear of its five cells.
    late = itertools.islice(generations(entry), entry.lifetime - 1, entry.lifetime + 200)
    states = [set(cells.tolist()) for cells in late]
    counts = [(len(now), len(now - later)) for now, later in zip(states, states[12:], strict=False)]
    assert len(set(counts[1:])) == 1
    assert counts[0] != counts[1]


@of_kind("gun")
def test_a_gun_returns_with_gliders_each_period(entry):
    states = history(entry, 3 * entry.period)
    assert [at for at, cells in enumerate(states) if states[0] <= cells] == [
        n * entry.period for n in range(4)
    ]
    assert len(states[-1]) - len(states[2 * entry.period]) in (5, 10)


@of_kind("puffer")
def test_a_puffer_repeats_its_front_and_leaves_a_trail(entry):
    def front(cells):
        tip = min(cells)
        return {cell - tip for cell in cells if cell // ROW < tip // ROW + 100}

    # Turned, if need be, to fly up.
    turned = replace(entry, pattern=pattern_of((y, x) for x, y in entry.pattern.cells))
    flying = min(entry, turned, key=lambda each: min(history(each, 40)[-1]))
    states = [
        set(cells.tolist()) for cells in itertools.islice(generations(flying), 1000, 1001 + entry.period)
    ]
    fronts = list(map(front, states))
    assert fronts.index(fronts[0], 1) == entry.period
    assert min(states[-1]) - min(states[0]) in shifts(entry, entry.period)
    assert len(states[-1]) > len(states[0])


@of_kind("spacefiller")
def test_a_spacefiller_grows_with_the_square_of_time(entry):
    states = history(entry, 100)[40 :: entry.period]
    assert set(np.diff([len(cells) for cells in states], 2)) == {8}
    assert min(states[1]) - min(states[0]) in shifts(entry, entry.period)


@pytest.mark.parametrize(
    ("name", "board", "expected"),
    [
        ("glider", (16, 16, LIFE, "wrap"), True),
        ("glider", (16, 16, LIFE, "dead"), False),
        ("glider", (3, 3, LIFE, "wrap"), False),
        ("glider", (16, 16, parse_rule("HighLife"), "wrap"), True),
        ("glider", (16, 16, parse_rule("Seeds"), "wrap"), False),
        ("glider", (16, 16, parse_rule("Seeds"), "infinite"), False),
        ("glider", (16, 16, parse_rule("B03/S23"), "wrap"), False),
        ("block", (2, 2, LIFE, "dead"), True),
        ("block", (2, 2, LIFE, "wrap"), False),
        ("pulsar", (15, 15, None, "dead"), True),
        ("pulsar", (14, 14, None, "dead"), False),
        ("pentadecathlon", (18, 11, LIFE, "wrap"), True),
        ("pentadecathlon", (16, 16, LIFE, "wrap"), False),
        ("diehard", (64, 64, LIFE, "dead"), True),
        ("r-pentomino", (64, 64, LIFE, "wrap"), False),
        ("gun", (16, 16, LIFE, "wrap"), False),
        ("gun", (64, 64, LIFE, "wrap"), False),
        ("gun", (16, 16, LIFE, "infinite"), True),
    ],
)
def test_behaves_on_board(name, board, expected):
    assert finish(behaves_on_board(find_entry(name, []), *board)) is expected


@pytest.mark.parametrize(("width", "height", "edges"), [(16, 16, "wrap"), (32, 8, "wrap"), (20, 16, "dead")])
def test_what_behaves_keeps_the_planes_population_for_long(width, height, edges):
    behaving = [entry for entry in classics() if finish(behaves_on_board(entry, width, height, LIFE, edges))]
    assert len(behaving) > 15
    for entry in behaving:
        board = Board.from_cells(width, height, place(entry.pattern, width, height), LIFE, edges)
        for cells in itertools.islice(generations(entry), 200):
            assert board.population == len(cells), entry.name
            board = board.step()


def test_own_files_add_to_the_library_and_hide_nothing(tmp_path, caplog):
    files = {
        "Mine.rle": "#C Tiny\n3o!",
        "mine.cells": "OO",
        "glider.rle": "o!",
        "bad.rle": "<html>",
        ".x": "o!",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    os.mkfifo(tmp_path / "pipe.rle")
    own = library([tmp_path, tmp_path / "absent"])[len(classics()) :]
    assert {entry.name: len(entry.pattern.cells) for entry in own} == {
        "Mine": 3,
        "glider.rle": 1,
        "mine.cells": 2,
    }
    assert all(resolve_text(entry.name, [tmp_path]) == entry.pattern for entry in own)
    assert len(resolve_text("glider", [tmp_path]).cells) == 5
    assert len(caplog.records) == 1
    assert "bad.rle, line 1: this is a web page" in caplog.text


def test_keeping_never_overwrites_and_stays_in_the_folder(tmp_path):
    folder, names = tmp_path / "new", ["Mine", "mine", "../../etc/x", "", "glider", "\u8a9e" * 300]
    mask = os.umask(0o077)
    try:
        paths = [
            keep_pattern(folder, pattern_of({(0, 0), (at, 1)}, name=name)) for at, name in enumerate(names)
        ]
    finally:
        os.umask(mask)
    assert [path.stem for path in paths[:5]] == ["mine", "mine-2", "etc-x", "kept", "glider-2"]
    assert sorted(folder.iterdir()) == sorted(paths)
    assert [read_pattern(path).width for path in paths] == [1, 2, 3, 4, 5, 6]
    assert [resolve_text(path.stem, [folder]).width for path in paths] == [1, 2, 3, 4, 5, 6]
    assert {path.stat().st_mode & 0o044 for path in (folder, *paths)} == {0o044}
    with pytest.raises(LifeledError, match="cannot keep the pattern"):
        keep_pattern(paths[0], pattern_of([]))


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("honeycomb", "Beehive"),
        ("Medium-weight spaceship", "Middleweight spaceship"),
        ("MWSS", "Middleweight spaceship"),
        ("R pentomino", "R-pentomino"),
        ("Gosper's gun", "Gosper glider gun"),
        ("row_10", "Row of 10"),
    ],
)
def test_names_as_people_type_them(text, title):
    assert resolve_pattern(text, []).name == title


def test_only_resolve_pattern_opens_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("secret", "glider"):
        (tmp_path / name).write_text("7o!")
    for text in ("secret", "./glider", str(tmp_path / "secret")):
        assert resolve_pattern(text, []).width == 7
        with pytest.raises(LifeledError, match="there is no pattern"):
            resolve_text(text, [])
    assert resolve_pattern("glider", []).width == 3
    with pytest.raises(LifeledError, match="there is no pattern"):
        resolve_text("-", [])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("glidr", 'did you mean "glider"'),
        ("absent.rle", 'no pattern or file "absent.rle"'),
        ("folder/glider", "cannot read folder/glider"),
        ("https://example.org/gun.rle", "download the file"),
        ("a\0b", "no pattern"),
        ("", "empty"),
    ],
)
def test_what_is_not_found(text, words):
    with pytest.raises(LifeledError, match=words):
        resolve_pattern(text, [])
