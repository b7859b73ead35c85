"""The scene of famous patterns, and how every scene suits the size of the matrix."""

import pytest

from lifeled import LifeledError
from lifeled.library.folders import classics
from lifeled.life.work import finish
from lifeled.patterns.behaves import behaves_on_board
from lifeled.settings.scenes import classics_for, tour_stops
from tests.support.tables import VirtualTable

ENTRIES = {entry.name: entry for entry in classics()}


def test_no_classic_is_a_still_life_or_is_disturbed_by_its_edges():
    sizes = [(width, height) for width in range(5, 50) for height in range(5, 34)]
    rows = {row["pattern"]: row for size in sizes for row in classics_for(size)}
    assert len(rows) > 20
    for name, row in rows.items():
        assert ENTRIES[name].kind != "still life"
        assert row["seconds"] >= 15
        for more in (0, 1):  # which moves the center
            width, height = (side + more for side in row["size"])
            assert finish(behaves_on_board(ENTRIES[name].pattern, width, height, None, row["edges"])), name


def test_they_take_turns_by_name_whatever_the_tables_rule_and_edges():
    table, names = VirtualTable(scene="classics", size="8x8", edges="dead", rule="seeds", fps=1), []
    for _ in range(6):
        status = table.run(16.8 if names else 16).status
        assert (status["scene"], status["playing"], status["rule"]) == (
            "classics",
            status["pattern"],
            "B3/S23",
        )
        assert status["population"] >= 5
        names.append(status["pattern"])
    assert names == ["Glider", "Lightweight spaceship", "Octagon", "Fumarole", "Mold", "Glider"]


def test_the_gun_is_whole_to_the_end_of_its_time_and_after_a_restart(tmp_path):
    flags = {"scene": "classics", "size": "64x32", "fps": 1, "lookahead": 100, "state_dir": str(tmp_path)}
    table = VirtualTable(**flags)
    gun = table.game.world.cells()
    table.run(40).do("step", count=240 - table.status["generation"])
    assert gun < table.game.world.cells()
    assert table.status["population"] == len(gun) + 8 * 5
    table.do("resume")
    table.run(33).save()
    assert VirtualTable(**flags).status["rows"] == table.status["rows"]
    assert table.status["pattern"] == "Pulsar"


def test_each_round_of_the_tour_ends_with_other_classics():
    shown = []
    VirtualTable(
        playlist="tour:1", size="8x8", fps=1, seen=lambda t, now: shown.append(t.status["pattern"])
    ).run(12)
    assert list(filter(None, dict.fromkeys(shown))) == ["Glider", "Lightweight spaceship"]
    assert tour_stops((8, 8))[-1][0] == tour_stops((128, 64))[-1][0] == "classics"


def test_classics_that_the_flags_ask_for_are_the_usual_show():
    status = VirtualTable(scene="classics", size="64x32", fps=1).status
    assert (status["borrowed"], status["is_usual"]) == (["edges"], True)


def test_a_large_panel_gets_no_specks_and_a_tiny_one_no_classics():
    assert not {"glider", "mold"} & {row["pattern"] for row in classics_for((64, 32))}
    assert classics_for((256, 256))
    assert "classics" not in dict(tour_stops((60, 2)))
    with pytest.raises(LifeledError, match="5x5"):
        VirtualTable(scene="classics", size="4x4")


@pytest.mark.parametrize(("scene", "size"), [("maze", "16x16"), ("maze", "8x8"), ("kaleidoscope", "8x8")])
def test_a_scene_whose_fills_are_short_does_not_keep_restarting(scene, size):
    table = VirtualTable(scene=scene, size=size, audition=True, fps=1).run(20)
    first = table.status["run"]
    assert table.run(60).status["run"] - first <= 4
