"""The commands under a Generations rule."""

import json
import subprocess

from lifeled.life.rule import NAMED
from tests.support.daemons import daemon
from tests.support.system import LIFELED, ROOT

SHIP = "x = 3, y = 2, rule = StarWars\nCBA$CBA!\n"


def lifeled(*words):
    return subprocess.run([*LIFELED, *words], input=SHIP, capture_output=True, text=True, timeout=60)


def test_evolve_reads_and_writes_states():
    later = lifeled("evolve", "-", "--size", "16x16", "-n", str(16**20 + 1)).stdout.splitlines()
    assert [later[0], *later[2:]] == ["#CXRLE Pos=-1,-1", "x = 3, y = 2, rule = 345/2/4:T16,16", "CBA$CBA!"]


def test_fate_sees_the_board_travel_and_asks_for_one():
    fate = json.loads(lifeled("fate", "-", "--size", "16x12", "--json").stdout)
    assert (fate["fate"], fate["settles_at"], fate["period"], fate["population"]) == ("spaceship", 0, 16, 2)
    assert fate["moves"] == {"dx": 1, "dy": 0, "every": 1}
    assert "--size 64x64" in lifeled("fate", "-").stderr


def test_a_refusal_offers_only_an_engine_that_runs_the_rule():
    assert "use --engine bitboard, or" in lifeled("fate", "-", "--size", "9x9", "--engine", "hashlife").stderr


def test_ctl_says_what_the_glider_was():
    with daemon("--paused") as table:

        def ctl(*words):
            return lifeled("ctl", "--socket", table.path, *words).stderr

        assert ctl("rule", "walled", "cities") == ""
        assert "so that was Life's glider" in ctl("glider")


def test_the_manual_lists_every_named_rule():
    manual = (ROOT / "docs/rules.md").read_text()
    rows = {(line[:20].strip(), line[20:29].strip(), line[43:]) for line in manual.splitlines()}
    assert [rule for rule in NAMED if (rule.name, f"{rule.density:g}", rule.text) not in rows] == []
