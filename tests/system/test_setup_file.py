"""The file that setup writes."""

import re
import tomllib

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lifeled.errors import LifeledError
from lifeled.settings import values
from lifeled.system.config import all_specs, load_settings, value_of
from lifeled.system.salvage import salvage, salvage_settings
from lifeled.system.setup.config_file import config_text, updated_text, write_config

FOUND = {
    "display": "serial",
    "port": "/dev/x",
    "baud": None,
    "size": values.size("8x7"),
    "wiring": "progressive",
}
MINE = """\
# The hall table
[night]
hours = '22:00-07:00'  # the cat sleeps here

[Matrix]
color-order = "GRB"
size   = "4x4" # for now

# Not too bright
[light]
brightness = 30.0
"""


def after_setup(folder, text):
    """Return the file's text after a setup that found out FOUND. It must load, and hold that."""
    path = folder / "t.toml"
    path.write_text(text)
    before = salvage_settings(path, {})
    path.write_text(updated_text(path, before, before.changed(**FOUND)))
    after = load_settings(path)
    for name in all_specs():
        assert value_of(after, name) == FOUND.get(name, value_of(before, name))
    return path.read_text()


def test_comments_order_and_spelling_are_kept(tmp_path):
    added = 'wiring = "progressive"\nfirst_corner = "top-left"\ndirection = "rows"\n'
    expected = MINE.replace('"4x4" # for now\n', f'"8x7" # for now\n{added}')
    expected += '\n[display]\ntype = "serial"\nport = "/dev/x"\n'
    assert after_setup(tmp_path, MINE) == expected
    assert after_setup(tmp_path, expected) == expected


def test_a_value_goes_on_the_line_that_explains_it(tmp_path):
    written = {"display": "serial", "port": "/dev/x", "size": "8x7", "wiring": "progressive"}
    written |= {"first_corner": "top-left", "direction": "rows", "color_order": "GRB"}
    assert after_setup(tmp_path, config_text({}) + "# mine\n") == config_text(written) + "# mine\n"
    assert after_setup(tmp_path, "") == config_text(written)


@pytest.mark.parametrize(
    ("line", "comment"),
    [
        ("brighness = 5 # dim", "# light.brighness = 5 # dim"),
        ("gamma = 99", "# light.gamma = 99"),
        ("palette = embr", '# light.palette = "embr"'),
        ("what is this", "# what is this"),
        ("[display]\nbaud = 9600 # slow", "# display.baud = 9600 # slow"),
        ("[lihgt] # new\nfade = 1", "# [lihgt] # new\n# fade = 1"),
    ],
)
def test_what_cannot_stay_becomes_a_comment(tmp_path, line, comment):
    text = after_setup(tmp_path, MINE + line)
    assert (comment in text, "# the cat sleeps here" in text) == (True, True)


OWN = """
[scenes.Dusk]  # for guests
palette = "sunset"
light.trails = 2

[palettes.sunset]
colors = ["red", "#ff8000"]

[life]
scene = "dusk"

[scenes.plain]
"""


@pytest.mark.parametrize("fault", ["", "[scenes.bad]\nspeed = 0\n", "[scenes.dusk]\n", "speed fast\n"])
def test_a_users_scenes_and_palettes_stay_and_faulty_ones_become_comments(tmp_path, fault):
    path = tmp_path / "t.toml"
    path.write_text(MINE + 'palette = "sunset"\n' + OWN + fault)
    before = salvage_settings(path, {})
    path.write_text(text := updated_text(path, before, before.changed(**FOUND)))
    after = load_settings(path)
    assert all(line in text.split("\n") for line in OWN.split("\n"))
    assert all(f"# {line}" in text for line in fault.splitlines())
    assert (after.palette, after.trails, list(after.customization.own_scenes)) == (
        "sunset",
        0,
        ["dusk", "plain"],
    )


@pytest.mark.parametrize("slip", [("", ""), ('"sat"', "sat"), ("]]  # out", "]  # out")])
def test_a_timetable_stays(tmp_path, slip):
    entries = '[[timetable]]\ndays = "sat"\nscene = "embers"\n\n[[timetable]]  # out\noff = true\n'
    assert entries in after_setup(tmp_path, MINE + entries.replace(*slip))


SOUND_ENTRIES = [
    '[[timetable]]  # weekend\ndays = "sat"\nscene = "embers"\n\n',
    '[[timetable]]\nhours = "09:00-17:00"  # at work\noff = true\n\n',
]


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize(
    "faulty",
    [
        '[[timetable]]  # oops\ndays = "caturday"\nbrightness = 7\n',
        '[[timetable]]\nhuors = "01:00-02:00"\nbrightness = 7\n',
        '[[timetable]]\ndays = "tue"\n',
        '[[timetable]]\nhours = "sunset-23:00"\nbrightness = 7\n',  # with no [place]
        "[[timetable]]\nhours 01:00-02:00\nbrightness = 7\n",  # without that line it would last all day
        '[[timetable]]\ndays = "tue"\ndays = "wed"\nbrightness = 7\n',
        '[timetable]\ndays = "caturday"\nbrightness = 7\n',
    ],
)
def test_only_the_faulty_entry_of_a_timetable_becomes_a_comment(tmp_path, faulty, place):
    entries = [*SOUND_ENTRIES[:place], faulty, *SOUND_ENTRIES[place:]]
    text = after_setup(tmp_path, MINE + "".join(entries))
    assert tomllib.loads(text)["timetable"] == tomllib.loads("".join(SOUND_ENTRIES))["timetable"]
    assert all(entry in text for entry in SOUND_ENTRIES)
    as_mended = re.sub(r"^\[timetable]", "[[timetable]]", faulty)
    assert all(f"# {line}\n" in text for line in as_mended.splitlines())
    assert after_setup(tmp_path, text) == text


@pytest.mark.parametrize(
    ("old", "kept", "comment"),
    [
        ("timetable = [{off = true}, {of = true}, {brightness = 5}]", 2, "of = true"),
        ("[[timetable]]\noff = true\n" * 51, 50, "off = true"),
        ("[[timetable]]\nof = true", 0, "of = true"),
        ("[timetable]\noff = true\n[[Timetable]]\nbrightness = 5", 2, ""),
        ('[[timetable]]\nhours = "sunset-23:00"\noff = true\n[place]\nlatitude = 0\nlongitude = 0', 1, ""),
        ("[[timetable]]\noff = true\n[life]\nspeed = 2\n[[timetable]]\nof = true", 1, "of = true"),
        ("```toml\n[[timetable]]\noff = true\n```", 1, "```"),
    ],
    ids=["inline", "too many", "none sound", "slips in headings", "sun", "apart", "fenced"],
)
def test_the_sound_entries_stay_however_the_timetable_is_written(tmp_path, old, kept, comment):
    text = after_setup(tmp_path, old)
    assert len(load_settings(tmp_path / "t.toml").timetable) == kept
    assert not comment or re.search(f"(?m)^#.*{comment}", text)


def test_a_config_copied_with_its_fence_is_told_so(tmp_path):
    (tmp_path / "t").write_text(f"```toml\n{MINE}```\n")
    with pytest.raises(LifeledError, match="remove the lines of ```"):
        load_settings(tmp_path / "t")


LINES = [
    *("[[timetable]]", "[timetable]", "[[timetable]]\noff = true"),
    *("[scenes.a]", "[scenes]", "[[scenes]]", "scenes.b.speed = 2", "[palettes.a]", "colors = 'red'"),
    *("[matrix]", "[Matrix]", "[display]", "[display", "[life]", "[[life]]", "[life.more]", "[other]", ""),
    *(
        'size = "4x4"',
        "size = 4x4",
        "speed = 3",
        "baud = 9600",
        'type = "ddp"',
        "nothing = [",
        'display = "ddp"',
    ),
    *(
        "display.baud = 300",
        "matrix.direction = 'columns'",
        "life.speed = 2",
        "display = {pin = 12, baud = 300}",
    ),
]


@settings(max_examples=60)
@example(lines=["[scenes]", "off = true"])
@example(lines=["[life.more]", "[life]", "off = true"])
@given(st.lists(st.sampled_from(LINES), max_size=7))
def test_any_old_file_loads_afterward_and_keeps_its_comments(tmp_path, lines):
    text = after_setup(tmp_path, "".join(f"{line} # note {at}.\n" for at, line in enumerate(lines)))
    assert all(f"# note {at}." in text for at in range(len(lines)))


def test_every_line_of_a_new_file_works_once_its_mark_is_removed(tmp_path):
    text, specs = config_text({}), all_specs()
    assert not any(tomllib.loads(text).values())
    (tmp_path / "all").write_text(re.sub(r"(?m)^#(?=\w)", "", text))
    found = salvage(tmp_path / "all").written
    assert len(found) == len(re.findall(r"(?m)^#\w", text)) > 50
    assert {"baud", "host"} <= found.keys()
    for name, value in found.items():
        if specs[name].default not in (None, ()):
            assert specs[name].read(value) == specs[name].default


def test_awkward_text_survives_writing(tmp_path):
    awkward = {
        "port": 'C:\\"x"\n[life]\x7f\x1b\u00e9\U0001f600',
        "playlist": ["a#b", "fill"],
        "audition": False,
    }
    write_config(tmp_path / "t", config_text(awkward).encode())
    assert salvage(tmp_path / "t").written == awkward


def test_no_copy_of_an_old_config_is_ever_overwritten(tmp_path):
    for text in (b"1", b"2", b"2", b"3"):
        write_config(tmp_path / "t", text)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "t": "3",
        "t.old": "1",
        "t.old1": "2",
    }
    with pytest.raises(LifeledError, match="cannot write"):
        write_config(tmp_path / "t" / "below", b"4")
