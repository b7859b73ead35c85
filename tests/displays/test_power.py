import itertools
import random

import pytest

from lifeled.settings.palettes import SCHEMES
from tests.support.tables import VirtualTable


def drawn_milliamps(leds, count):
    return sum(leds) * 20 / 255 + count


def test_a_white_matrix_stays_within_its_budget():
    table = VirtualTable(
        pattern="16o$" * 16 + "!", rule="B/S8", color="white", brightness=100, max_milliamps=1000
    )
    assert 930 < drawn_milliamps(table.output.frame.leds, 256) <= table.status["milliamps"] <= 1000
    assert table.status["limiting"]
    assert not VirtualTable(pattern="block", max_milliamps=1000).status["limiting"]


@pytest.mark.parametrize("seed", range(12))
def test_the_budget_holds_whatever_happens(seed):
    chance = random.Random(seed)
    budget = 64 + chance.choice([0, 1, 5, 30, 200])
    order, frames = chance.choice(["GRB", "GRBW"]), []
    flags = {
        "rule": chance.choice(["life", "B0/S", "B1/S1"]),
        "trails": chance.choice([0, 2]),
        "brightness": 100,
    }
    table = VirtualTable(
        size="8x8",
        max_milliamps=budget,
        color_order=order,
        seen=lambda it, _: frames.append(it.output.frame),
        **flags,
    )
    for _ in range(12):
        table.do(chance.choice(["fill", "glider", "toggle", "clear", "faster", "step"]))
        table.do("colors", value=chance.choice(SCHEMES))
        table.run(0.15)
    assert max(drawn_milliamps(frame.leds, 64) for frame in frames) <= budget
    assert any(frame.limiting for frame in frames)


def test_a_block_beside_a_pulsar_does_not_pump():
    table = VirtualTable(pattern="pulsar", size="32x32", color="white", brightness=100, max_milliamps=1500)
    table.do("draw", add=[[1, 1], [1, 2], [2, 1], [2, 2]])
    table.run(1)
    levels = set()
    table.seen = lambda it, _: levels.add(it.light[1, 1, 0])
    table.run(20)
    assert table.status["limiting"]
    assert len(levels) == 1


def test_the_limiter_gives_light_back_slowly():
    table = VirtualTable(pattern="16o$" * 16 + "!", color="white", brightness=100, max_milliamps=1000, fps=20)
    table.do("clear")
    table.do("draw", add=[[1, 1], [1, 2], [2, 1], [2, 2]])
    levels = [table.run(0.5).light.max() for _ in range(120)]
    assert levels[0] < 20
    assert levels[-1] == 255
    assert all(0 <= later - level <= 1 + level * 0.05 for level, later in itertools.pairwise(levels))


def test_a_budget_that_leaves_the_table_dark_is_reported_once(caplog):
    assert not VirtualTable(max_milliamps=256).run(1).light.any()
    assert caplog.text.count("raise --max-milliamps") == 1
