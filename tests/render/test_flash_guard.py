import io

import numpy as np
import pytest
from PIL import Image

from lifeled import LifeledError
from lifeled.render.photo import GifWriter
from tests.support.flashing import WatchedTable, presses_of
from tests.support.tables import VirtualTable

CROWDED = {"density": 60, "speed": 0.1, "color": "white"}


@pytest.mark.parametrize(
    ("flags", "commands"),
    [
        ({"rule": "B0/S"}, ()),
        ({"rule": "B0/S", "speed": 30, "fade": 0, "size": "8x8", "trails": 0.5}, ()),
        ({"rule": "Serviettes", "max_milliamps": 600}, ()),
        ({"speed": 30, "scene": "tapestry"}, ()),
        ({"presses": presses_of("fill", "pause"), **CROWDED, "density": 50}, ()),
        (CROWDED, ("off", "on")),
        (CROWDED, ("brightness 100", "brightness 5")),
        (CROWDED, ("toggle",)),
        ({"rule": "B0/S", "size": "8x8"}, ("off", "on")),
    ],
)
def test_what_would_strobe_is_calmed_and_the_cells_stay_exact(flags, commands):
    free, guarded = (WatchedTable(flash_guard=is_on, **flags) for is_on in (False, True))
    for table in (free, guarded):
        table.hammer(3, *commands) if commands else table.run(3)
    assert guarded.flashing <= 0.25 < free.flashing
    assert guarded.luminance[-60:].any()
    assert [guarded.status[key] == free.status[key] for key in ("rows", "generation", "run")] == [True] * 3
    assert (any(guarded.guarded), any(free.guarded)) == (True, False)


@pytest.mark.parametrize("flags", [{}, {"playlist": "tour:3"}])
def test_the_usual_show_is_not_touched(flags):
    free, guarded = (WatchedTable(flash_guard=is_on, fps=16, **flags).run(40) for is_on in (False, True))
    assert guarded.frames == free.frames


def test_a_strobe_becomes_a_steady_light_and_the_status_says_so():
    table = WatchedTable(rule="B0/S", pattern="o!", color="white", when_settled="keep").run(4)
    assert len(set(table.frames[-60:])) == 1
    assert table.light.any(axis=2).mean() > 0.9
    assert (table.status["guarding"], "flash guard" in table.status["warning"]) == (True, True)


@pytest.mark.parametrize("verb", ["pause", "off"])
def test_the_guard_lets_go_and_shows_the_true_light(verb):
    free, guarded = (WatchedTable(rule="Serviettes", flash_guard=is_on).run(3) for is_on in (False, True))
    assert guarded.status["guarding"]
    for table in (free, guarded):
        table.do(verb)
    assert guarded.run(1).light.any() == (verb == "pause")
    assert guarded.run(2).frames[-1] == free.run(3).frames[-1]
    assert (guarded.status["guarding"], guarded.status["warning"], guarded.output.is_idle) == (
        False,
        None,
        True,
    )


def test_leds_with_one_bit_are_guarded_too():
    table, lit = VirtualTable(display="max7219", rule="B0/S", speed=30, when_settled="keep").run(2), []
    table.seen = lambda *_: lit.append(table.output.frame.leds)
    table.run(1)
    assert len(set(lit)) <= 4


def test_no_command_switches_it_off():
    with pytest.raises(LifeledError, match="restart"):
        VirtualTable().do("set", key="light.flash_guard", value="off")


def test_a_short_gif_does_not_strobe_by_repeating():
    writer = GifWriter(file := io.BytesIO())
    for level, time in ((0, 0), (255, 5)):
        writer.add(np.full((4, 4, 3), level, np.uint8), time)
    writer.finish(10)
    gif = Image.open(file)
    gif.seek(1)
    assert gif.info["duration"] == 950
