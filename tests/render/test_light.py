import itertools

import numpy as np
import pytest

from lifeled.render.renderer import Renderer
from lifeled.settings.palettes import PALETTES, SCHEMES
from tests.support.tables import VirtualTable, trace

BLOCK_AND_BLINKER = "2o3b3o$2o!"


@pytest.mark.parametrize(("colors", "palette"), list(itertools.product(SCHEMES, PALETTES)))
@pytest.mark.parametrize("paused", [False, True])
def test_live_cells_are_lit_and_brighter_is_never_dimmer(colors, palette, paused):
    table = VirtualTable(colors=colors, palette=palette, speed=30, fps=10).run(1)
    table.do("speed", value=0.1)
    table.do("pause" if paused else "resume")
    cells, last = table.cells, 0
    for brightness in (0.01, 1, 5, 10, 20, 40, 70, 100):
        table.do("brightness", value=brightness)
        light = table.run(0.3).light
        assert table.cells == cells
        assert all(light[y, x].max() >= (2 if paused else 4) for x, y in cells)
        assert (light >= last).all()
        last = light
    table.do("brightness", value=0)
    assert not table.run(0.3).light.any()


def test_hues_can_be_told_apart_at_the_dimmest():
    light = VirtualTable(brightness=1).light
    assert len({tuple(color) for color in light.reshape(-1, 3)}) > 12


def test_paused_and_settled_very_dim_gives_identical_frames():
    ticks = trace(f"--pattern {BLOCK_AND_BLINKER} --brightness 2 --press 1:pause --seconds 4 --trails 0.5")
    assert len({tick["leds"] for tick in ticks[-100:]}) == 1
    assert int(ticks[-1]["leds"], 16)


@pytest.mark.parametrize("brightness", [1, 5, 10, 40])
@pytest.mark.parametrize("colors", SCHEMES)
def test_a_paused_table_is_dimmer_but_shows_the_same_cells(colors, brightness):
    table = VirtualTable(pattern="block", colors=colors, brightness=brightness, fps=5).run(4)
    running = table.light
    table.do("pause")
    paused = table.run(1).light
    assert 0 < paused.max() < running.max() * 0.6
    assert (paused.any(axis=2) == running.any(axis=2)).all()


@pytest.mark.parametrize("colors", SCHEMES)
def test_trails_glow_and_reach_zero(colors):
    table = VirtualTable(pattern="o!", colors=colors, trails=1, brightness=100)
    levels = [table.run(0.25).light.max() for _ in range(5)]
    assert levels == sorted(levels, reverse=True)
    assert levels[2] > 0 == levels[-1]
    assert not VirtualTable(pattern="o!", colors=colors).run(0.25).light.any()


def test_a_fade_goes_by_time_and_keeps_the_light_constant():
    options = "--pattern blinker --color red --brightness 100 --speed 2 --seconds 1 --fps"
    fast, slow = trace(f"{options} 60"), trace(f"{options} 20")
    # Two cells fade out as two fade in: in linear light their sum does not dip.
    assert all(abs(sum(bytes.fromhex(tick["leds"])) - 3 * 255) <= 2 for tick in fast)
    for ticks in (fast, slow):
        fading = [tick["t"] for tick in ticks[:-1] if set(bytes.fromhex(tick["leds"])) != {0, 255}]
        assert fading[0] == 0.5
        assert 0.64 < fading[-1] < 0.75


def test_with_no_fade_each_frame_is_its_generation():
    for tick in trace("--fade 0 --color red --brightness 100 --seconds 1 --wiring progressive"):
        assert bytes.fromhex(tick["leds"])[1::3] == bytes(
            255 * (char == "O") for char in "".join(tick["rows"])
        )


def test_gamma_shapes_the_brightness():
    levels = [VirtualTable(color="red", brightness=50, gamma=gamma).light.max() for gamma in (1, 2)]
    assert levels == [130, 67]


def test_forecast_marks_the_dying_and_the_unborn():
    table = VirtualTable(pattern="blinker", size="5x5", colors="forecast", brightness=100)
    light = table.light
    staying, dying, unborn = light[2, 2], light[2, 1], light[1, 2]
    assert table.cells == {(1, 2), (2, 2), (3, 2)}
    assert np.count_nonzero(light.any(axis=2)) == 5
    assert staying.min() > 100
    assert dying[0] > 10 * dying[1]
    assert unborn[0] * 10 < unborn[1] < dying[0] / 2


@pytest.mark.parametrize("paused", [False, True])
@pytest.mark.parametrize("palette", ["aurora", "colorblind"])
@pytest.mark.parametrize("gamma", [1, 2.2, 3])
def test_the_unborn_are_lit_but_dimmer_than_the_living_in_any_light(gamma, palette, paused):
    table = VirtualTable(
        pattern="blinker", size="5x5", colors="forecast", palette=palette, gamma=gamma, paused=paused, hold=60
    )
    for brightness in (0.1, 1, 5, 10, 15, 20, 30):
        table.do("brightness", value=brightness)
        staying, dying, unborn = (table.run(0.15).light[at].max() for at in ((2, 2), (2, 1), (1, 2)))
        assert 0 < unborn <= min(staying, dying) * (0.7 if gamma == 1 else 0.5)


def test_newborns_are_bright_and_still_lifes_calm():
    table = VirtualTable(pattern=BLOCK_AND_BLINKER, colors="age", fade=0).run(5)
    assert table.cells >= {(4, 7), (9, 7)}
    assert table.light[7, 4].max() * 3 < table.light[7, 9].max()


def hue(color):
    red, green, blue = color
    return np.angle(red + green * np.exp(2j * np.pi / 3) + blue * np.exp(-2j * np.pi / 3))


@pytest.mark.parametrize("start", [{"soup": "DZ7H-SM3G-ER0E", "size": "8x8"}, {"pattern": "pulsar"}])
def test_each_run_opens_in_another_layout_of_hues(start):
    table, layouts = VirtualTable(palette="rainbow", brightness=100, fade=0, hold=60, **start), []
    for _ in range(8):
        light = table.run(0.05).light
        layouts.append(np.array([np.exp(1j * hue(light[y, x])) for x, y in sorted(table.cells)]))
        if "pattern" in start:  # a symmetric board's colors are symmetric too
            assert (light == light.transpose(1, 0, 2)).all()
        table.do("replay")
    # This is 1 for two layouts that differ only by a turn of the wheel.
    likeness = [abs(np.mean(first / second)) for first, second in itertools.combinations(layouts, 2)]
    assert np.median(likeness) < 0.7


def test_a_newborn_takes_after_its_parents():
    table = VirtualTable(palette="rainbow", brightness=100, fade=0, speed=1, size="32x32")
    before, parents = table.light, table.cells
    after, gaps = table.run(1).light, []
    for x, y in table.cells - parents:
        around = {((x + i) % 32, (y + j) % 32) for i in (-1, 0, 1) for j in (-1, 0, 1)} & parents
        blend = sum(np.exp(1j * hue(before[j, i])) for i, j in around)
        gaps.append(abs(np.angle(np.exp(1j * hue(after[y, x])) / blend)))
    assert len(gaps) > 50
    assert np.median(gaps) < 0.15


def test_families_do_not_converge_to_one_color():
    table = VirtualTable(size="32x32", soup="R1B8-88FH-YR0J", speed=100, fps=100, fade=0).run(8)
    alike = []
    for _ in range(10):
        light = table.run(1).light
        alike.append(abs(np.mean([np.exp(1j * hue(light[y, x])) for x, y in table.cells])))
    assert not table.game.is_settled
    assert np.mean(alike) < 0.8


def test_each_glider_gets_a_hue_of_its_own():
    table = VirtualTable(pattern="block", size="48x48", speed=0.1, palette="rainbow", brightness=100)
    hues = [hue(table.light[23, 23])]
    for _ in range(2):
        before = table.cells
        table.do("glider")
        light = table.run(0.3).light
        (color,) = {tuple(light[y, x]) for x, y in table.cells - before}
        assert all(abs(np.angle(np.exp(1j * (hue(color) - other)))) > 0.7 for other in hues)
        hues.append(hue(color))


# Machado, Oliveira and Fernandes's matrices for protanopia and deuteranopia, in linear light.
@pytest.mark.parametrize(
    "vision",
    [
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    ],
)
def test_the_colorblind_forecast_differs_in_more_than_strength(vision):
    light = VirtualTable(
        pattern="blinker", size="5x5", colors="forecast", palette="colorblind", brightness=100
    ).light
    seen = [np.array(vision) @ light[y, x] for y, x in ((2, 2), (2, 1), (1, 2))]
    for first, second in itertools.combinations(seen, 2):
        assert np.abs(first / first.max() - second / second.max()).max() > 0.5


@pytest.mark.parametrize("fade", [0, 80])
def test_a_new_frame_rate_never_turns_the_pictures_time_back(fade, monkeypatch):
    times, picture = [], Renderer.picture
    table = VirtualTable(fade=fade).run(0.9)
    monkeypatch.setattr(Renderer, "picture", lambda *given: times.append(given[-1]) or picture(*given))
    for fps in (1, 60, 2, 1, 7):
        changed_at, times[:] = table.clock.now() - 1 / table.output.fps, []
        table.do("set", key="display.fps", value=fps)
        table.do("fill")
        assert table.run(2.3).light.any()
        assert min(times) >= changed_at + 1 / fps - 1e-6
