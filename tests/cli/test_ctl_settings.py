"""What the real command prints about settings, options and slips of the finger."""

import re

import pytest

from lifeled.cli import COMMANDS
from lifeled.cli.options import TABLE_SETTINGS
from lifeled.client.verbs import VERBS
from lifeled.errors import LifeledError, nearest
from lifeled.library.resolve import resolve_text
from lifeled.settings.spec import flag_of, name_of_key
from lifeled.system.config import all_specs
from tests.support.daemons import daemon
from tests.support.system import lifeled


def test_set_get_unset_and_status(tmp_path):
    config = tmp_path / "config.toml"
    config.write_text("[light]\nbrightness = 40\n")
    with daemon("--config", config, "--size", "8x8") as table:

        def ctl(*words, status=0):
            result = lifeled("ctl", "--socket", table.path, *words)
            assert result.returncode == status, result.stderr
            return result.stderr if status else result.stdout

        assert ctl("brightness", "+10") == ""
        assert ctl("get", "light.brightness") == "light.brightness = 50  # live\n"
        ctl("brightness", "-10")
        ctl("set", "light.brightness", "-10")
        assert table.status()["brightness"] == 30
        assert ctl("unset", "light.brightness") == "light.brightness = 40  # file\n"
        lines = ctl("get").splitlines()
        assert len(lines) == len(all_specs())
        assert {'matrix.size = "8x8"  # flag, needs a restart', "life.seed = none  # default"} < set(lines)
        assert "needs a restart" in ctl("set", "matrix.size", "4x4", status=2)
        ctl("load", "x = 2, y = 1, rule = B2/S\n2o!", "--edges", "dead")
        loans = "B2/S (borrowed; the table's is B3/S23), dead edges (borrowed; the table's are wrap)"
        assert loans in ctl("status")
        assert "use lifeled ctl set life.text WORDS" in ctl("text", "hello", status=2)
        ctl("set", "life.text", "Tea", "is", "ready")
        assert table.status()["text"] == "Tea is ready"
        assert 'The words "Tea is ready"' in ctl("status")
        ctl("set", "patterns.playlist", "glider,", "star", "wars,")
        assert ctl("get", "patterns.playlist") == 'patterns.playlist = ["glider", "star wars"]  # live\n'
        ctl("lesson")
        ctl("guess", "still", "life")
        assert table.status()["lesson"]["guess"] == "still life"
        (tmp_path / "My ship.rle").write_text("3o!")
        ctl("load", tmp_path / "My ship.rle")
        assert table.status()["pattern"] == "My ship"


def options_in(*arguments):
    result = lifeled(*arguments)
    assert result.returncode == 0
    return set(re.findall(r"^  (?:-h, )?(--[\w-]+)", result.stdout, re.M))


def test_help_shows_a_dozen_options_and_help_all_the_rest():
    everyday, everything = options_in("run", "--help"), options_in("run", "--help-all")
    assert "--help-all" in everyday
    assert 10 <= len(everyday - {"--help", "--help-all"}) <= 14
    every_flag = {flag_of(name) for name, spec in all_specs().items() if spec.value}
    assert everything | options_in("mqtt", "--help") > every_flag
    assert "--broker" not in everything
    assert options_in("--help-all") == everything
    assert options_in("simulate", "--help-all") > set(map(flag_of, TABLE_SETTINGS))


@pytest.mark.parametrize(
    ("known", "slips", "strangers"),
    [
        (VERBS, {"puase": "pause", "brightnes": "brightness", "color": "colors"}, "exit random reset"),
        (COMMANDS, {"rnu": "run", "docter": "doctor", "pattern": "patterns"}, "stop update status"),
    ],
)
def test_a_verb_or_command_is_suggested_only_when_it_is_near(known, slips, strangers):
    assert {slip: nearest(slip, known) for slip in slips} == slips
    assert [word for word in strangers.split() if nearest(word, known)] == []


@pytest.mark.parametrize("words", [("update",), ("ctl", "explode")])
def test_an_unknown_word_points_to_the_help(words):
    assert lifeled(*words).stderr.endswith("--help.\n")


@pytest.mark.parametrize(
    ("name", "advice"),
    [("pulser", 'did you mean "pulsar"'), ("heart", "see lifeled patterns"), ("banana", "see lifeled")],
)
def test_a_pattern_is_suggested_only_when_it_is_near(name, advice):
    with pytest.raises(LifeledError, match=advice):
        resolve_text(name, [])


@pytest.mark.parametrize(
    ("key", "advice"),
    [
        ("matrix.width", r"under \[matrix\], use size"),
        ("light", r"under \[light\], use brightness"),
        ("sound.volume", "the sections are matrix"),
        ("brightness", "the nearest is light.brightness"),
        ("light.brigthness", "the nearest is light.brightness"),
        ("light.speed", "the nearest is life.speed"),
    ],
)
def test_a_key_is_suggested_only_when_it_is_near(key, advice):
    with pytest.raises(LifeledError, match=advice):
        name_of_key(key, all_specs())


def test_a_verb_without_its_argument_shows_its_form():
    assert "needs something after it; use lifeled ctl delete NAME." in lifeled("ctl", "delete").stderr
