"""The open plane through the real commands."""

import itertools
import json
import logging
import os
import re
from pathlib import Path

import pytest

from tests.support.system import lifeled, running, wait_for
from tests.support.tables import trace


@pytest.fixture(autouse=True)
def whole_log(caplog):
    caplog.set_level(logging.INFO, "lifeled")


def simulate(flags):
    return trace(f"--edges infinite {flags}")


def lit(frame):
    return "".join(frame["rows"]).count("O")


@pytest.mark.parametrize(("camera", "seen"), [("follow", 5), ("fixed", 0)])
def test_a_glider_leaves_only_a_fixed_camera_behind(camera, seen):
    frames = simulate(f"--pattern glider --camera {camera} --seconds 20 --fps 2")
    assert (lit(frames[0]), lit(frames[-1]), frames[-1]["run"]) == (5, seen, 1)


@pytest.mark.parametrize("colors", ["lineage", "age"])
def test_a_followed_ship_keeps_its_leds_lit_and_leaves_none_behind(colors):
    frames = simulate(f"--pattern lwss --colors {colors} --fade 0 --wiring progressive --seconds 8 --fps 8")
    for frame in frames[16:]:
        shining = ["." if led == "000000" else "O" for led in re.findall(".{6}", frame["leds"])]
        assert "".join(shining) == "".join(frame["rows"])


def test_the_three_buttons():
    presses = "--press 1:pause --press 2:glider --press 3:pause --press 5:fill"
    frames = simulate(f"--pattern block --seed 1 --seconds 6 --fps 4 {presses}")
    paused, with_glider, resumed, filled = frames[7], frames[11], frames[15], frames[-1]
    assert (paused["paused"], lit(paused), lit(with_glider)) == (True, 4, 9)
    assert resumed["generation"] > with_glider["generation"] == paused["generation"]
    assert filled["run"] == 2
    assert lit(filled) > 20


def test_going_back_retraces_the_cameras_path():
    presses = " ".join(f"--press {9 + step}:back" for step in range(3))
    frames = simulate(f"--pattern r-pentomino --seconds 12 --fps 8 {presses}")
    first_seen = {frame["generation"]: frame["rows"] for frame in reversed(frames)}
    assert frames[-1]["generation"] == max(first_seen) - 3
    assert all(frame["rows"] == first_seen[frame["generation"]] for frame in frames)


def test_a_refill_comes_when_only_debris_and_escaping_ships_remain(caplog):
    flags = "--pattern r-pentomino --when-settled refill --speed 200 --linger 1 --seconds 8 --fps 10 --seed 1"
    frames = simulate(flags)
    assert "settled after 1103 generations" in caplog.text
    last = max(frame["generation"] for frame in frames if frame["run"] == 1)
    assert 1103 + 160 <= last <= 1103 + 240


def test_random_fills_follow_one_another(caplog):
    frames = simulate("--seed 1 --size 5x5 --speed 100 --linger 0.2 --seconds 5 --fps 5")
    runs = [run for run, _ in itertools.groupby(frame["run"] for frame in frames)]
    assert len(runs) >= 3
    assert caplog.text.count("settled after") >= len(runs) - 1


def test_a_chosen_spacefiller_pauses_with_one_message(caplog):
    frames = simulate("--pattern spacefiller --engine bitboard --speed 100 --seconds 4 --fps 5")
    assert frames[-1]["paused"]
    assert lit(frames[-1]) > 50
    assert caplog.text.count("limit of 5,256") == 1


def test_a_spacefiller_that_may_be_replaced_is():
    frames = simulate(
        "--pattern spacefiller --engine bitboard --when-settled refill --speed 100 --seconds 3 --fps 5"
        " --seed 1"
    )
    assert frames[-1]["run"] >= 2
    assert not frames[-1]["paused"]


def test_the_camera_obeys_ctl_and_comes_back_after_a_restart(tmp_path):
    socket = Path(os.environ["XDG_RUNTIME_DIR"], "table.sock")
    table = ["run", "--edges", "infinite", "--state-dir", tmp_path, "--socket", socket, "--audition", "off"]

    def ctl(*words):
        result = lifeled("ctl", "--socket", socket, "--json", *words)
        return result.returncode == 0 and (json.loads(result.stdout) or True)

    with running(*table):
        wait_for(socket.exists)
        for words in (["load", "gosper-glider-gun"], ["step", "200"], ["zoom", "2"]):
            assert ctl(*words)
        zoomed = ctl("status")["camera"]
        assert ctl("pan", "3", "-2")
        before = ctl("status")
    assert before["camera"] == {
        "left": zoomed["left"] + 6,
        "top": zoomed["top"] - 4,
        "zoom": 2,
        "following": False,
    }
    with running(*table):
        after = wait_for(lambda: ctl("status"))
        assert ctl("follow")
        assert ctl("status")["camera"]["following"]
    for key in ("camera", "generation", "population", "rows"):
        assert after[key] == before[key]
