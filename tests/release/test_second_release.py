"""What users stored with the second release, d113a63, comes back whole, and its seeds give its cells."""

import json
import os
import shlex
import shutil
from pathlib import Path

import pytest

from lifeled import read_pattern
from tests.release.driver import (
    FIXTURES,
    assert_holds,
    cells_of,
    copy_of,
    digests_of,
    eventually,
    recorded,
    running,
    trace_of,
)

STATES, CONFIGS, KEPT, SEEDS = (recorded(f"d113a63/{n}") for n in ("states", "configs", "kept", "seeds"))

# The runs that differ on purpose, each with an upgrade step in the changelog.
CHANGED_RUNS = {
    "8 maze",  # it plays slower, since it restarted nine times a minute
    "9 maze",
    "4 Glider",  # a held fill button now gives the next scene
}


@pytest.fixture
def state_folder():
    return Path(os.environ["XDG_RUNTIME_DIR"], "state")


def restarted(name, folder, flags=None):
    """Start with the very flags that a state was saved under. Their paths start from the folder's parent."""
    if not folder.exists():
        shutil.copytree(FIXTURES / "d113a63/states" / name, folder)
    flags = flags or shlex.split(STATES[name]["flags"])
    return running(*flags, "--state-dir", "state", "--socket", "sock", socket=folder.with_name("sock"))


def assert_is_back(table, saved):
    assert_holds(table.status(), saved["status"])
    assert table.board() == saved["board"]
    settings = json.loads(table.ctl("get", "--json"))["settings"]
    assert {key: each["value"] for key, each in settings.items() if each["source"] == "live"} == saved["live"]


@pytest.mark.parametrize("name", STATES)
def test_a_restart_brings_everything_back(name, state_folder):
    saved = STATES[name]
    with restarted(name, state_folder) as table:
        run = table.status()["run"]
        assert_is_back(table, saved)
        if "next" in saved:
            following = eventually(lambda: (status := table.status())["run"] != run and status)
            # Text scrolls where the release turned pages, so all of it follows a saved page.
            words = saved["status"]["text"]
            assert_holds(following, {"pattern": f"text {words}"} if words else saved["next"], "the next run")
        else:
            table.after("pause", "replay")
            assert table.board() == saved["start"]
    assert not list(state_folder.glob("*set-aside*"))


def test_a_state_saved_while_the_time_showed_keeps_its_settings(state_folder):
    with restarted("clock-face", state_folder, ["--clock"]) as table:
        assert table.status()["palette"] == "ember"
    assert not list(state_folder.glob("*set-aside*"))


@pytest.mark.parametrize("name", ["live-tour", "lesson"])
def test_a_state_survives_being_saved_again(name, state_folder):
    with restarted(name, state_folder) as table:
        table.after("off", "on")
    with restarted(name, state_folder) as table:
        assert_is_back(table, STATES[name])


@pytest.mark.parametrize("line", CONFIGS)
def test_a_config_gives_the_same_frame(line):
    name, *flags = line.split()
    assert_holds(trace_of("--config", copy_of("d113a63/configs") / name, *flags)[-1], CONFIGS[line])


def test_kept_patterns_load_and_deleted_ones_can_be_restored():
    with running("--size", "12x10", "--speed", 0.1, "--pattern-folder", copy_of("d113a63/kept")) as table:
        for name in KEPT["deleted"]:
            table.ctl("restore", name)
        for name, kept in (KEPT["kept"] | KEPT["deleted"]).items():
            table.ctl("load", name)
            assert_holds(table.status(), kept, name)


def test_python_reads_a_kept_pattern():
    pattern = read_pattern(FIXTURES / "d113a63/kept/two-ships.rle")
    assert pattern.cells == cells_of(KEPT["kept"]["Two ships"]["rows"])


@pytest.mark.parametrize("line", SEEDS)
def test_a_seed_gives_the_same_cells_in_each_run(line):
    released, now = SEEDS[line], digests_of(line)
    differing = {run for run, digest in zip(released, now, strict=False) if digest != released[run]}
    assert differing == {run for run in released if run in CHANGED_RUNS}
    assert len(now) == len(released)
