"""Setup against simulated matrices, answered only from what they show."""

import itertools
import json
import random

import numpy as np
import pytest

from lifeled.cli.setup import guide
from lifeled.displays.base import Display
from lifeled.displays.kind import kind_of
from lifeled.errors import LifeledError
from lifeled.settings.definitions import CORNERS, DIRECTIONS, WIRINGS, Settings
from lifeled.system.config import load_settings
from lifeled.system.salvage import salvage_settings
from lifeled.system.setup import hardware
from lifeled.system.setup.config_file import updated_text
from lifeled.system.setup.dialog import Dialog
from lifeled.system.setup.lamp import Lamp, check_picture
from tests.support.fake_pi import FakePi
from tests.support.matrix import Matrix, answer
from tests.support.panels import FC16, Modules, dotstars

ROUTES = list(itertools.product(WIRINGS, CORNERS, DIRECTIONS))
ORDERS = ["".join(order) for channels in ("RGB", "RGBW") for order in itertools.permutations(channels)]


class Bench(Dialog, Display):
    """Both the matrix and the person in front of it. `slips` are typed first, each at its question."""

    def __init__(self, matrix, slips=()):
        self.matrix, self.slips = matrix, list(slips)
        self.frames, self.said, self.questions = [], [], 0

    def show(self, frame):
        self.frames.append(frame)

    def close(self):
        pass

    def say(self, text=""):
        self.said.append(text)

    def hear(self, prompt):
        self.questions += 1
        assert self.questions < 200
        question = next(text for text in reversed(self.said) if text.startswith("\n"))
        if self.slips and self.slips[0][0] in question:
            return self.slips.pop(0)[1]
        if "data wire go" in question:
            return "gpio"
        return answer(self.matrix, self.frames[-1].leds if self.frames else b"", question)


@pytest.fixture
def set_up(tmp_path, monkeypatch):
    monkeypatch.setattr("lifeled.displays.serial.ports.candidate_ports", list)
    computer = FakePi(tmp_path).computer

    def run(matrix, slips=(), **before):
        bench = Bench(matrix, slips)
        settings = guide(
            bench, Lamp(lambda _: bench, bench.say), lambda _: None, computer, Settings(**before)
        )
        width = matrix.size[0]
        assert kind_of(settings).cell_of_led().tolist() == [y * width + x for x, y in matrix.places()], matrix
        assert settings.color_order == matrix.order
        assert max(frame.milliamps for frame in bench.frames) <= min(
            settings.led_count + 200, kind_of(settings).budget
        )
        bench.settings = settings
        return bench

    return run


@pytest.mark.parametrize("route", ROUTES, ids="-".join)
def test_every_wiring_and_color_order_in_ten_questions(set_up, route):
    for order in ORDERS:
        assert set_up(Matrix((8, 7), route, order)).questions == (10 if "W" in order else 9)


@pytest.mark.parametrize(
    "size", [(16, 16), (32, 8), (8, 32), (2, 2), (2, 9), (5, 2), (60, 1), (1, 4)], ids=str
)
def test_other_shapes(set_up, size):
    for route, order in zip(ROUTES, itertools.cycle(["GRB", "GRBW", "BRG"])):
        assert set_up(Matrix(size, route, order)).questions <= 10


@pytest.mark.parametrize(
    ("panel", "grid"),
    [
        ((8, 8), (2, 2)),
        ((4, 4), (3, 2)),
        ((8, 2), (1, 4)),
        ((3, 3), (4, 1)),
        ((6, 1), (2, 3)),
        ((1, 5), (3, 1)),
    ],
    ids=str,
)
def test_chained_panels_in_any_order_and_rotation(set_up, panel, grid):
    chance = random.Random(1)
    possible = (0, 1, 2, 3) if panel[0] == panel[1] else (0, 2)
    for chain in ROUTES * 2:
        turns = tuple(chance.choices(possible, k=grid[0] * grid[1]))
        set_up(Matrix(panel, chance.choice(ROUTES), chance.choice(ORDERS), grid, chain, turns))


def test_four_16x16_panels_and_big_ones(set_up):
    set_up(Matrix((16, 16), grid=(2, 2), chain=("serpentine", "top-right", "rows"), turns=(0, 0, 2, 2)))
    set_up(Matrix((48, 48), grid=(2, 1), turns=(1, 3)))


def test_a_weak_supply_bounds_even_the_test_pictures(set_up):
    bench = set_up(Matrix((16, 16), grid=(2, 1)), [("rating", "760 mA")])
    assert max(frame.milliamps for frame in bench.frames) <= 570


def test_enter_keeps_a_budget_that_was_sized_for_a_fuse(set_up):
    assert set_up(Matrix(), [("rating", "")], max_milliamps=1234).settings.max_milliamps == 1234


def test_old_panel_settings_do_not_leak_into_a_new_matrix(set_up):
    set_up(Matrix(), size=(32, 32), panel_size=(16, 16), panel_rotations=(0, 90, 0, 90), color_order="WRGB")


@pytest.mark.parametrize(
    "slip", [("Where is it?", "top right"), ("same column", "yes"), ("What color is it?", "b")]
)
def test_a_wrong_answer_shows_in_the_picture_and_setup_goes_round_again(set_up, slip):
    # After a wrong color the red LED is not red, which a person would overlook.
    slips = [slip, ("Where is it?", "top left")] if slip[1] == "b" else [slip]
    said = set_up(Matrix(), slips).said
    assert sum("go round again" in text for text in said) == 1
    assert sum("rating of" in text for text in said) == 1


@pytest.mark.parametrize(
    ("question", "typed", "advice"),
    [
        ("data wire go", "0", "Type 1, 2, 3, "),
        ("data wire go", "18", "Type 1, 2, 3, "),
        ("across and down", "256", "width x height"),
        ("across and down", "1x2", "at least 4 LEDs"),
        ("across and down", "32x32 of 10x10", "do not tile"),
        ("rating", "12V 5A", "need 5 V"),
        ("rating", "100 mA", "64 mA when dark"),
        ("rating", "lots", "such as 4 A"),
        ("What color is it?", "nothing", "DIN"),
        ("What color is it?", "", "Type red"),
        ("What color is it?", "purple", "Type red"),
        ("What colors", "green green", "does not fit"),
        ("Where is it?", "top", "Type 1, 2, 3 or 4."),
        ("same column", "maybe", "yes or no"),
    ],
)
def test_an_answer_that_makes_no_sense_is_asked_for_again(set_up, question, typed, advice):
    bench = set_up(Matrix(), [(question, typed)])
    assert bench.questions == 10
    assert any(advice in text for text in bench.said if not text.startswith("\n"))


@pytest.mark.parametrize(
    "corner", ["4", "Bottom-Left", "bl", "lower left corner", "left bottom", "bottomleft"]
)
def test_answers_as_people_type_them(set_up, corner):
    slips = [
        ("across", "8 by 8"),
        ("What color is", "G"),
        ("What colors", "both Red."),
        ("Where is it?", corner),
    ]
    assert set_up(Matrix(route=("serpentine", "bottom-left", "rows")), slips).questions == 9


@pytest.mark.parametrize(
    ("label", "milliamps"),
    [
        ("4", 4000),
        ("2.5 amps", 2500),
        ("2,5A", 2500),
        ("2,500 mA", 2500),
        ("2500", 2500),
        ("20 W", 4000),
        ("DC 5.1V 3.0A 15.3W", 3000),
        ("5V/10A", 10_000),
        ("2000mAh, 5V 3A", 3000),
    ],
)
def test_supply_labels(label, milliamps):
    assert hardware.supply_milliamps(label) == pytest.approx(milliamps)


@pytest.mark.parametrize("label", ["", "5 V", "-3 A", "0", "9" * 400, "100-240V 0.6A 5V 4A"])
def test_supply_labels_that_are_refused(label):
    with pytest.raises(ValueError, match=r"4 A|5 V"):
        hardware.supply_milliamps(label)


@pytest.mark.parametrize(
    "label", ["10000 mAh", "20,000mAh", "10 Ah", "37Wh", "5 V 10 amp-hours", "5000 mA h"]
)
def test_a_batterys_capacity_is_not_taken_for_its_current(label):
    with pytest.raises(ValueError, match="a battery's capacity"):
        hardware.supply_milliamps(label)


@pytest.mark.parametrize("size", [(8, 8), (16, 16), (32, 8), (8, 32)], ids=str)
def test_the_picture_differs_under_every_wrong_wiring(size):
    picture = check_picture(*size).reshape(-1, 3)
    plain = Settings(size=size)
    layouts = [
        kind_of(plain.changed(wiring=way, first_corner=corner, direction=to)).cell_of_led()
        for way, corner, to in ROUTES
    ]
    assert len({picture[layout].tobytes() for layout in layouts}) == len(ROUTES)


def test_the_picture_differs_whichever_of_four_panels_is_turned():
    picture = check_picture(32, 32).reshape(-1, 3)
    seen = set()
    for rotations in itertools.product((0, 90, 180, 270), repeat=4):
        settings = Settings(size=(32, 32), panel_size=(16, 16), panel_rotations=rotations)
        layout = kind_of(settings).cell_of_led()
        seen.add(np.ascontiguousarray(picture[layout]).tobytes())
    assert len(seen) == 4**4


def guided(tmp_path, bench, old="", **flags):
    pi = FakePi(tmp_path, "5")
    pi.enable_spi()
    old_file = pi.write("/old.toml", old)
    before = salvage_settings(old_file, flags)
    after = guide(bench, Lamp(lambda _: bench, bench.say), lambda _: None, pi.computer, before)
    config = pi.write("/t.toml", updated_text(old_file, before, after))
    return load_settings(config)


class RewiredBench(Bench):
    """`to_strip` makes of a frame the bytes that the visible LEDs would take, were they plain WS2812s."""

    def __init__(self, matrix, to_strip, slips=()):
        super().__init__(matrix, slips)
        self.to_strip = to_strip

    def show(self, frame):
        super().show(frame._replace(leds=bytes(self.to_strip(frame.leds))))


def test_spare_leds_and_gaps(tmp_path):
    matrix = Matrix((8, 5), ("serpentine", "bottom-right", "columns"))

    def visible(leds):
        return b"".join(leds[3 * (2 + 6 * line) :][:15].ljust(15, b"\0") for line in range(8))

    bench = RewiredBench(matrix, visible)
    settings = guided(tmp_path, bench, display="neopixel", skip=2, gap=1, rotate=180)
    cells = kind_of(settings).cell_of_led()
    assert (len(cells), cells[cells >= 0].tolist()) == (49, [y * 8 + x for x, y in matrix.places()])


def test_apa102(tmp_path):
    matrix = Matrix((8, 4), ("progressive", "top-right", "rows"), "GBR")
    bench = RewiredBench(matrix, lambda leds: (round(level) for led in dotstars(leds, 32) for level in led))
    settings = guided(tmp_path, bench, display="apa102")
    assert kind_of(settings).cell_of_led().tolist() == [y * 8 + x for x, y in matrix.places()]
    assert settings.color_order == "GBR"


@pytest.mark.parametrize(
    ("grid", "chain", "turns"),
    [
        ((1, 1), ("progressive", "top-left", "rows"), (1,)),
        ((4, 1), ("progressive", "top-left", "rows"), (3, 3, 3, 3)),
        ((2, 2), ("serpentine", "top-right", "rows"), (0, 0, 2, 2)),
    ],
)
def test_max7219(tmp_path, grid, chain, turns):
    matrix = Matrix((8, 8), FC16, "RGB", grid, chain, turns)

    def as_strip(leds):
        lit = Modules(matrix).take_frame(leds).lit()
        corners = sum(place in lit for place in [(0, 0), (matrix.size[0] - 1, 0), (0, matrix.size[1] - 1)])
        color = (1, 1, 1) if corners == 3 and len(lit) % 64 else (1, 0, 0)  # the test picture, or a question
        return (level * (place in lit) for place in matrix.places() for level in color)

    bench = RewiredBench(matrix, as_strip, [("data wire go", "max7219")])
    settings = guided(tmp_path, bench)
    cells = [y * matrix.size[0] + x for x, y in matrix.places()]
    assert (settings.display, kind_of(settings).cell_of_led().tolist()) == ("max7219", cells)
    assert not any(word in " ".join(bench.said) for word in ("color", " red", "blue"))


def test_a_map_needs_neither_size_nor_wiring(tmp_path):
    matrix, ledmap = Matrix((5, 7)), tmp_path / "ledmap.json"
    leds = [matrix.places().index((x, y)) for y in range(7) for x in range(5)]
    ledmap.write_text(json.dumps({"width": 5, "map": leds[::-1]}))
    bench = Bench(matrix, [("What is wrong", "upside down")])
    settings = guided(tmp_path, bench, display="neopixel", led_map=str(ledmap))
    assert (settings.size, settings.rotate, settings.led_map) == ((5, 7), 180, ledmap)
    assert not any(words in " ".join(bench.said) for words in ("across and down", "Where is it"))


class ScriptedBench(Bench):
    """Somebody who types these answers, whatever the LEDs show."""

    def __init__(self, answers):
        super().__init__(None)
        self.answers = answers.split("|")

    def hear(self, prompt):
        return self.answers.pop(0)


OLD_STRIP = '[matrix]\nsize = "10x10"\nskip = 1\ngap = 2\nleds_per_cell = 3\ndirection = "columns"\n'
ROUND = {"width": 4, "map": [-1, 0, 1, -1, 5, 4, 3, 2, 6, 7, 8, 9, -1, 11, 10, -1]}


@pytest.mark.parametrize(
    ("display", "answers", "leds"),
    [
        ("max7219", "|usb|yes|top left|side|right|top left|top left|top left|yes", 256),
        ("hub75", "||4 A|yes|red|green|top left|side|yes", 2048),
    ],
)
def test_an_old_strips_shape_gives_way_to_a_panel(tmp_path, display, answers, leds):
    assert guided(tmp_path, ScriptedBench(answers), OLD_STRIP, display=display).led_count == leds
    with pytest.raises(LifeledError, match="is no strip"):
        guided(tmp_path, ScriptedBench(answers), display=display, skip=1)


@pytest.mark.parametrize(
    ("display", "answers", "words"),
    [
        ("apa102", "8x8|usb|white|white red|blue|blue|green|top left|side|no|yes", "have no white channel"),
        ("hub75", "||4 A|yes|red|green|top left|above|top left|side|yes", "along its longer side"),
        ("max7219", "8x8|usb|no|yes|top left|side|yes", "DIN"),
    ],
)
def test_what_this_kind_cannot_look_like_is_asked_again(tmp_path, display, answers, words):
    bench = ScriptedBench(answers)
    guided(tmp_path, bench, display=display)
    assert not bench.answers
    assert sum(words in text for text in bench.said) == 1


def test_a_round_piece_replaces_old_panels_and_shows_its_colors_where_it_has_leds(tmp_path):
    (ledmap := tmp_path / "round.json").write_text(json.dumps(ROUND))
    old, bench = 'matrix.size = "32x16"\npanels.size = "16x16"', ScriptedBench("usb|green|red|yes")
    assert guided(tmp_path, bench, old, display="neopixel", led_map=str(ledmap)).size == (4, 4)
    assert [at for at, level in enumerate(bench.frames[-1].leds) if level] == [1, 3, 6 * 3 + 2]  # in GRB
    assert "\n    R G  \n  . . . .\n  B . . .\n    . .  \n" in bench.said[-1]


def test_a_map_that_has_gone_is_left_out_of_the_new_file(tmp_path):
    assert not guided(tmp_path, Bench(Matrix()), 'matrix.led_map = "gone.json"', display="neopixel").led_map
