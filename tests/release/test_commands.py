"""The released commands, flags, exit statuses, JSON answers and trace."""

import json
import re

import click
import pytest

from lifeled.cli import group
from tests.release.driver import assert_holds, output_of, recorded, run, trace_of

COMMANDS, ANSWERS = recorded("commands"), recorded("answers")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_still_has_its_flags(name):
    command = group
    for word in name.split()[1:]:
        assert word in command.list_commands(click.Context(command))
        command = command.get_command(click.Context(command), word)
    options = [each for each in command.params if isinstance(each, click.Option)]
    is_switch = {flag: each.is_flag for each in options for flag in each.opts + each.secondary_opts}
    released = dict.fromkeys(COMMANDS[name]["switches"], True) | dict.fromkeys(
        COMMANDS[name]["options"], False
    )
    assert_holds(is_switch, released, name)
    required = {flag for each in options if each.required for flag in each.opts}
    assert required <= ({"-n", "--generations"} if name == "lifeled evolve" else set())
    assert output_of(*name.split()[1:], "-h").startswith("Usage:")


@pytest.mark.parametrize("line", ANSWERS)
def test_a_json_answer_is_as_released(line):
    answer, released = json.loads(output_of(*line.split())), ANSWERS[line]
    assert_holds(answer, released, values=False)
    assert_holds(answer, {key: value for key, value in released.items() if key != "summary"})


def test_the_library_still_has_its_names():
    listed = set(re.findall(r"[\w-]+", output_of("patterns")))
    assert set(recorded("shapes")["library names"]) <= listed


def test_fate_writes_populations_as_csv():
    lines = output_of("fate", "r-pentomino", "--limit", 10, "--csv", "-").splitlines()
    assert lines[:4] == ["generation,population", "0,5", "1,6", "2,7"]


def test_success_is_status_0():
    status, output, _ = run("--version")
    assert status == 0
    assert re.search(r"\d+\.\d+", output)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("no-such-command", 2),
        ("run --no-such-flag", 2),
        ("--brightness 900", 2),
        ("simulate --config missing.toml", 2),
        ("ctl --socket missing.sock status", 1),
    ],
)
def test_a_failure_has_its_status_and_a_short_message(line, expected):
    status, output, errors = run(*line.split())
    assert (status, output) == (expected, "")
    assert 1 <= len(errors.splitlines()) <= 2


def test_the_trace_has_its_fields_and_simulate_its_pictures(tmp_path):
    gif, png = tmp_path / "run.gif", tmp_path / "last.png"
    flags = (
        "--size 8x6 --pattern glider --seconds 2 --fps 20 --speed 4 --press 1.1:pause --press 1.6:fill:0.1"
    )
    trace = trace_of(*flags.split(), "--gif", gif, "--png", png)
    fields = {"t": 0.0, "run": 1, "generation": 0, "paused": False, "rows": [""], "leds": "", "milliamps": 0}
    assert_holds(trace, [fields], values=False)
    assert [line["t"] for line in trace] == pytest.approx([tick / 20 for tick in range(41)])
    assert_holds(trace[0], {"run": 1, "generation": 0, "paused": False})
    assert_holds(trace[30], {"run": 1, "generation": 4, "paused": True})
    assert trace[-1]["run"] == 2
    assert {len(bytes.fromhex(line["leds"])) for line in trace} == {8 * 6 * 3}
    assert gif.read_bytes().startswith(b"GIF8")
    assert png.read_bytes().startswith(b"\x89PNG")
