import os
import re

import pytest

from lifeled.cli.bench import EngineRace, Result, busy_board, ranked, run_race, verdict
from lifeled.displays.kind import kind_of
from lifeled.life.engines import ENGINE_NAMES
from lifeled.life.geometry import OPEN_PLANE, Surface
from lifeled.pi.computer import Computer
from lifeled.settings.definitions import Settings
from tests.life.engines.plane import GLIDER
from tests.support.system import lifeled


def test_the_command_races_every_engine_and_judges_the_users_table():
    done = lifeled(
        "bench", "--config", os.devnull, "--seconds", 0.05, "--size", "20x20", "--display", "serial"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert set(re.findall(r"^  ([a-z]+) +[\d.,]+ m?s ", done.stdout, re.M)) == set(ENGINE_NAMES)
    assert re.search(r"^  16x16 +[\d.,]+ +97 +13\.4 ", done.stdout, re.M)
    assert "Your 20x20 matrix on the serial display can hold" in done.stdout


def test_settings_that_cannot_run_are_refused_before_the_races():
    done = lifeled("bench", "--config", os.devnull, "--engine", "hashlife")
    assert (done.returncode, done.stdout) == (2, "")
    assert "hashlife engine does not support wrap edges" in done.stderr


def test_a_race_does_the_real_work():
    board = busy_board(8, 8)
    result = run_race(EngineRace("", board.cells, Surface("wrap", 8, 8), 13), "abrash", 0.1)
    assert (result.generation, result.population) == (13, board.step(13).population)


@pytest.mark.parametrize("jump", [False, True])
def test_an_engine_that_cannot_finish_is_stopped(jump):
    result = run_race(EngineRace("", frozenset(GLIDER), OPEN_PLANE, 10**9, jump), "sparse", 0.01)
    assert 0 < result.generation < 10**9


def test_finishers_rank_by_time_and_the_rest_by_distance():
    results = [
        Result("a", 10, 1.0, 0),
        Result("b", 99, 3.0, 0),
        Result("c", 99, 2.0, 0),
        Result("d", 50, 1.1, 0),
    ]
    assert [result.engine for result in ranked(results)] == ["c", "b", "d", "a"]


@pytest.mark.parametrize(
    ("settings", "made", "words"),
    [
        (Settings(size=(20, 20), display="serial"), 900, "8.6 frames.*115,200 baud.*short of 60.*--baud"),
        (Settings(display="neopixel"), 900, "97 frames.*the strip.*enough for 60"),
        (Settings(display="neopixel"), 25, "25 frames.*this computer.*short of 60"),
        (Settings(display="ddp", fps=20), 25, "25 frames.*this computer.*enough for 20"),
        (Settings(size=(64, 64), display="neopixel"), 900, "cannot be driven from GPIO 18"),
    ],
)
def test_the_verdict_names_the_tighter_limit(tmp_path, settings, made, words):
    assert re.search(
        words, verdict(settings, made, kind_of(settings, Computer(tmp_path)).frame_limit()), re.S
    )
