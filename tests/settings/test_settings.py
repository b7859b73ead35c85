import random
import re

import pytest

from lifeled import LifeledError
from lifeled.displays.kind import kind_of
from lifeled.places import MAX_CONFIG_BYTES, user_config
from lifeled.settings.spec import flag_of
from lifeled.system.config import all_specs, load_settings
from tests.support.system import ROOT, lifeled
from tests.support.tables import trace

CLEAN = '# Caf\u00e9 table\n[matrix]\nsize = "32x8"\ncolor_order = "RGB"\n\n[light]\nbrightness = 25\n'


@pytest.fixture
def load(tmp_path):
    def load(content, **flags):
        path = tmp_path / "lifeled.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_settings(path, flags)

    return load


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("32x8", "32X8").replace("RGB", "rgb"),
        CLEAN.replace("32x8", "32 x 8").replace("25", '"25%"'),
        CLEAN.replace('"32x8"', "[32, 8]")
        .replace("color_order", "color-order")
        .replace("[light]", "[Light]"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(load, content):
    settings = load(content)
    assert (settings.size, settings.color_order, settings.brightness) == ((32, 8), "RGB", 25)


def test_a_flag_wins_over_the_file(load):
    settings = load(CLEAN, size="16 X 16", color_order=None)
    assert (settings.size, settings.color_order) == ((16, 16), "RGB")


def test_the_users_file_is_found_and_names_patterns_beside_it():
    user_config().parent.mkdir()
    user_config().write_text('[matrix]\nsize = "3x1"\n[life]\npattern = "mine.cells"\n')
    user_config().with_name("mine.cells").write_text("O.O\n")
    assert trace("--seconds 0")[0]["rows"] == ["O.O"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[light]\nbrightnes = 3", "light.brightnes is not a setting; the nearest is light.brightness"),
        ("brightness = 3", r"the nearest is light.brightness \(brightness under \[light\]\)"),
        ("[matrix]\ncolour_order = 'GRB'", "the nearest is matrix.color_order"),
        ("[matrix]\ncolor_order = 'GBRX'", 'matrix.color_order is "GBRX"; use R, G and B once each'),
        ("[matrix]\nsize = '0x300'", "each from 1 to 256"),
        ("[matrix]\n\nsize = 16x16", "line 3.*with text in quotes"),
        ("[matrix]\nsize = \u201c16x16\u201d", "straight quotes"),
        ("[life]\nspeed = nan", "life.speed"),
        ("[life]\nspeed = true", "life.speed"),
        ("[life]\nrule = 'W30'", "Wolfram"),
        ("[light]\nmax_milliamps = 255", "255 mA is below the 256 mA"),
        ("[panels]\nsize = '5x5'", "do not tile"),
        ("[panels]\nsize = '8x8'\nrotations = [0, 90]", "2 entries for 4 panels"),
        ("[buttons]\nstep = 17", "buttons.step and buttons.fill are both GPIO 17"),
        ("[display]\ntype = 'neopixel'\npin = 27", "both GPIO 27"),
        ("[night]\nhours = '10pm-7am'", "24-hour"),
        ("#" * (MAX_CONFIG_BYTES + 1), "over 256 KB"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not plain text"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_refused_with_the_cause(load, content, cause):
    with pytest.raises(LifeledError, match=cause):
        load(content)


def test_real_leds_have_a_power_budget_by_default(load):
    def budget(settings):
        return kind_of(settings).budget

    assert budget(load("")) is None
    assert budget(load("", display="serial")) == 756


def test_damaged_bytes_give_settings_or_an_error_of_one_line(load):
    chance, refusals = random.Random(1), []
    for _ in range(300):
        data = bytearray(CLEAN.encode())
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            load(bytes(data))
        except LifeledError as error:
            refusals.append(str(error))
    assert len(refusals) > 200
    assert all(refusal.isprintable() for refusal in refusals)


def test_settings_are_checked_before_any_device_is_touched():
    done = lifeled("run", "--display", "neopixel", "--pattern", "gosper-glider-gun")
    assert (done.returncode, "does not fit" in done.stderr) == (2, True)


def test_the_manual_lists_every_setting_and_its_examples_load(load):
    page = (ROOT / "docs" / "settings.md").read_text()
    rows = "".join(re.findall(r"^\|.*?\|.*?\|", page.partition("## Every setting")[2], re.M))
    assert re.findall(r"`([\w.]+)`", rows) == [spec.key for spec in all_specs().values()]
    assert re.findall(r"`(--[\w-]+)", rows) == [
        flag_of(name) for name, spec in all_specs().items() if spec.value
    ]
    assert re.findall(r"`([\w.]+)`†", rows) == [spec.key for spec in all_specs().values() if not spec.live]
    pages = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    examples = re.findall(r"```toml\n(.*?)```", pages, re.S)
    assert len(examples) >= 3
    assert all(load(example).sources for example in examples)
