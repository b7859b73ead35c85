import random
import statistics

import numpy as np
import pytest

from lifeled import Board, LifeledError
from lifeled.life.arrays import to_bits
from lifeled.life.fate.endings import find_ending
from lifeled.life.fills.audition import Race, Trial, audition, liveliness
from lifeled.life.fills.fill import SYMMETRIES, Fill, Recipe, parse_fill_code
from lifeled.life.fills.sliced import Lanes, pack_lanes, unpack_lanes
from lifeled.life.rule import LIFE, parse_rule
from lifeled.life.work import finish
from tests.support.tables import VirtualTable


@pytest.mark.parametrize("seed", range(40))
def test_each_lane_steps_as_a_board_does(seed):
    chance = random.Random(seed)
    width, height, edges = chance.randint(1, 9), chance.randint(1, 9), chance.choice(["wrap", "dead"])
    others = ["seeds", "B03/S128", "day & night", "B2-a/S12", "/2/3", "345/2/4"]
    empty = Board(width, height, 0, "life" if seed % 2 else chance.choice(others), edges)
    cells = np.random.default_rng(seed).random((height, width, 70)) < 0.4
    cells = np.pad(cells, ((0, height * empty.rule.dying_planes), (0, 0), (0, 0)))
    lanes = Lanes(pack_lanes(cells), empty.rule, edges)
    for _ in range(3):
        lanes.step()
    later = unpack_lanes(lanes.boards)
    for lane in range(70):
        assert to_bits(later[..., lane]) == empty.with_bits(to_bits(cells[..., lane])).step(3).bits


def life_of(soup):
    return finish(find_ending(Board(16, 16, soup.bits), 10**5)).settles_at


def test_an_auditioned_fill_far_outlives_a_plain_one():
    recipe = Recipe(16, 16, 96)
    plain = statistics.median(life_of(Fill(recipe, seed)) for seed in range(100))
    chosen = [finish(audition(Trial(recipe, LIFE, "wrap"), 10_000 * run, 1024)) for run in range(5)]
    assert statistics.median(map(life_of, chosen)) > 5 * plain


def test_a_glider_that_waits_to_crash_is_not_lively():
    glider = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
    waiting = Board.from_cells(32, 32, glider | {(20, 20), (21, 20), (20, 21), (21, 21)})
    brief = Board.from_cells(32, 32, {(x, 16) for x in range(10, 17)})
    assert finish(find_ending(waiting, 1000)).settles_at > finish(find_ending(brief, 1000)).settles_at
    assert finish(liveliness(waiting)) < 0 < finish(liveliness(brief))


@pytest.mark.parametrize(
    ("size", "rule", "edges", "fills"),
    [
        ((1, 1), "life", "wrap", 64),
        ((1, 60), "life", "dead", 128),
        ((9, 7), "B0/S", "wrap", 64),
        ((12, 12), "seeds", "wrap", 4),
        ((12, 12), "highlife", "dead", 256),
        ((8, 8), "life", "infinite", 64),
    ],
)
def test_any_board_can_be_auditioned(size, rule, edges, fills):
    trial = Trial(Recipe(*size, 96), parse_rule(rule), edges)
    soup = finish(audition(trial, 500, fills))
    assert 500 <= soup.seed < 500 + fills

    def score(seed):
        return finish(liveliness(trial.empty.with_bits(to_bits(trial.fills([seed])))))

    assert score(soup.seed) >= statistics.median(score(seed) for seed in range(500, 503))


def test_a_released_code_always_gives_the_same_cells():
    soup = parse_fill_code("0007-X83G-ER0V")
    assert soup == Fill(Recipe(8, 8, 96), 2026)
    assert soup.bits == 0x41384A1C112A104C
    assert [
        parse_fill_code(code).bits for code in ("0000-0W2G-B01E", "0000-0W2G-B023", "0000-0W2G-B03R")
    ] == [
        0xB524B3300,
        0xC492300,
        0x1ACC93358,
    ]


def test_a_code_reads_as_people_copy_it_and_catches_slips():
    soup = Fill(Recipe(64, 32, 100, "mirror"), 1)
    assert parse_fill_code(f" {soup.code.lower().replace('-', ' ').replace('0', 'o')} ") == soup
    for place in (0, 6, 13):
        slip = soup.code[:place] + ("7" if soup.code[place] != "7" else "8") + soup.code[place + 1 :]
        with pytest.raises(LifeledError, match="not a fill code"):
            parse_fill_code(slip)


@pytest.mark.parametrize("symmetry", SYMMETRIES)
@pytest.mark.parametrize("size", [(16, 16), (9, 6)])
def test_symmetries(symmetry, size):
    cells = Recipe(*size, 96, symmetry).cells([7]).reshape(size[::-1])
    mirrored, half_turned = (cells == cells[:, ::-1]).all(), (cells == cells[::-1, ::-1]).all()
    assert mirrored == (symmetry in ("mirror", "kaleidoscope"))
    assert half_turned == (symmetry in ("rotate", "kaleidoscope"))


def test_density():
    assert Recipe(256, 256, 64).cells([1]).mean() == pytest.approx(0.25, abs=0.01)


def test_a_small_kaleidoscope_lasts_and_its_code_replays_it():
    table = VirtualTable(symmetry="kaleidoscope", audition=True, fps=1).run(0.5)
    table.do("fill")
    rows = table.status["rows"]
    assert rows == rows[::-1] == [row[::-1] for row in rows]
    assert VirtualTable(soup=table.status["soup"]).status["rows"] == rows
    assert table.run(1).status["ending"]["settles_at"] > 85  # the best eightfold fills last about 40


def test_an_audition_passes_over_mirrored_fills_that_fall_into_bars():
    trial = Trial(Recipe(32, 8, 96, "kaleidoscope"), LIFE, "wrap")
    for run in range(4):
        cells = trial.empty.with_bits(finish(audition(trial, 10_000 * run, 1024)).bits).step(48).cells
        assert len(cells) < 8 * len({x for x, _ in cells})


@pytest.mark.parametrize("width", [30, 32, 60, 62])
def test_a_glider_that_has_moved_is_not_taken_for_a_repeat(width):
    glider = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
    for cells in (glider, {(width - 1 - x, y) for x, y in glider}):
        assert finish(liveliness(Board.from_cells(width, 32, cells), 40)) < -70


@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_a_final_without_the_boards_that_ended_early_has_the_same_winner(edges):
    trial = Trial(Recipe(16, 16, 96), LIFE, edges)
    short, full = (Race(trial.empty, range(64), trial.fills) for _ in range(2))
    finish(short.run(16))
    finish(full.run(16, scores_all=True))
    assert short.leader == full.leader
    assert set(short.scores) < set(full.scores)
