"""What users stored with the release comes back whole."""

import grp
import os

import pytest

from lifeled import read_pattern
from tests.release.driver import FIXTURES, assert_holds, cells_of, copy_of, recorded, running, trace_of

STATES, CONFIGS, FILLS, KEPT = map(recorded, ("states", "configs", "fills", "kept"))


def restarted(name, folder, old="", new=""):
    """Start with the flags that a state was saved under, with `old` changed to `new`."""
    flags = STATES[name]["flags"]
    assert old in flags
    return running(*flags.replace(old, new).split(), "--state-dir", folder)


@pytest.mark.parametrize("name", STATES)
def test_a_restart_with_the_same_flags_brings_everything_back(name):
    saved, folder = STATES[name], copy_of(f"states/{name}")
    with restarted(name, folder) as table:
        assert_holds(table.status(), saved["status"])
        assert table.board() == saved["board"]
        table.after("pause", "replay")
        assert table.board() == saved["start"]
    assert not list(folder.glob("*set-aside*"))


def test_a_released_state_survives_being_saved_again():
    saved, folder = STATES["flags"], copy_of("states/flags")
    with restarted("flags", folder) as table:
        table.ctl("palette", "rainbow")
    with restarted("flags", folder) as table:
        assert_holds(table.status(), saved["status"] | {"palette": "rainbow"})
        assert_holds(table.after("fill"), {"rule": "B3/S23", "edges": "dead"})


@pytest.mark.parametrize(
    ("name", "old", "new", "changes"),
    [
        ("flags", "--brightness 60", "--brightness 80", {"brightness": 80.0}),
        ("flags", "--rule HighLife", "--rule Seeds", {"rule": "B2/S"}),
        ("wrap", "--seed 3", "--seed 3 --palette ocean", {"palette": "ocean"}),
    ],
)
def test_a_changed_flag_wins_and_the_rest_comes_back(name, old, new, changes):
    with restarted(name, copy_of(f"states/{name}"), old, new) as table:
        assert_holds(table.status(), STATES[name]["status"] | changes)


@pytest.mark.parametrize("name", ["pattern", "playlist"])
def test_a_changed_start_wins_and_the_look_comes_back(name):
    look = {key: STATES[name]["status"][key] for key in ("brightness", "palette")}
    with restarted(name, copy_of(f"states/{name}"), "glider", "block") as table:
        assert_holds(table.status(), look | {"population": 4, "generation": 0, "paused": False})


@pytest.mark.parametrize("line", CONFIGS)
def test_a_config_gives_the_same_frame(line):
    name, *flags = line.split()
    assert_holds(trace_of("--config", copy_of("configs") / name, *flags, "--seconds", 1)[-1], CONFIGS[line])


def test_the_daemon_starts_from_a_config_with_every_key():
    folder = copy_of("configs")
    flags = ["--config", folder / "every-key.toml", "--socket-group", grp.getgrgid(os.getgid()).gr_name]
    expected = {"size": [16, 8], "rule": "B36/S23", "edges": "dead", "generation": 2, "speed": 0.1}
    expected |= {"brightness": 70.0, "max_milliamps": 2500, "colors": "plain", "palette": "ocean"}
    with running(*flags, socket=folder / "table.sock") as table:
        assert_holds(table.status(), expected)
        table.ctl("keep")
    assert (folder / "state/state.json").is_file()
    assert list(folder.glob("mine/*.rle"))


def test_kept_patterns_come_back_in_their_place_with_their_rule_and_edges():
    with running("--size", "12x10", "--speed", 0.1, "--pattern-folder", copy_of("kept")) as table:
        for name, kept in KEPT.items():
            assert_holds(table.after(f"load {name}"), kept, name)


@pytest.mark.parametrize("name", KEPT)
def test_python_reads_a_kept_pattern(name):
    cells = cells_of(KEPT[name]["rows"])
    left, top = map(min, zip(*cells, strict=True))
    pattern = read_pattern(FIXTURES / "kept" / f"{name}.rle")
    assert pattern.cells == {(x - left, y - top) for x, y in cells}
    assert str(pattern.rule) == KEPT[name]["rule"]


@pytest.mark.parametrize("size", sorted({fill["size"] for fill in FILLS.values()}))
def test_fill_codes_give_the_same_cells(size):
    (first, fill), *others = [(code, fill) for code, fill in FILLS.items() if fill["size"] == size]
    with running("--size", size, "--speed", 0.1, "--soup", first) as table:
        assert_holds(table.status(), {"soup": first, "rows": fill["rows"]})
        for code, fill in others:
            for typed in (code, code.replace("-", "").lower()):
                assert_holds(table.after("clear", f"fill {typed}"), {"soup": code, "rows": fill["rows"]})
