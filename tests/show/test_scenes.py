"""Scenes, the tour, and who wins when a user changes a setting during one."""

import pytest

from lifeled import LifeledError
from lifeled.daemon.clocks import Clock
from lifeled.settings.scenes import all_scenes, tour_stops
from lifeled.show.reserve import FillQueue
from tests.support.tables import VirtualTable

CONFIG = """
[light]
palette = "ocean"

[palettes]
"Traffic Light" = ["red", "#0f0"]

[scenes.high]
rule = "HighLife"
palette = "traffic-light"
speed = 2

[scenes.calm]
light.palette = "ember"
brightness = 10
pattern = "pulsar"
"""
TURNS = "high:40,calm:40,fill:40"


@pytest.fixture
def make(tmp_path):
    def make(text=CONFIG, **flags):
        (tmp_path / "c.toml").write_text(text)
        return VirtualTable(config=tmp_path / "c.toml", state_dir=str(tmp_path), **{"fps": 1} | flags)

    return make


def look(table, *keys):
    return tuple(table.status[key] for key in keys or ("scene", "palette"))


def source(table, key):
    return table.do("get", key=key)["settings"][key]["source"]


def test_scenes_play_in_turn_and_nothing_lingers(make):
    table, keys = make(playlist=TURNS), ("scene", "rule", "palette", "speed", "brightness", "pattern")
    assert look(table.run(1), *keys) == ("high", "B36/S23", "traffic-light", 2, 40, None)
    assert source(table, "life.rule") == "scene"
    assert table.light.any(axis=(0, 1)).tolist() == [True, True, False]
    assert look(table.run(40), *keys) == ("calm", "B3/S23", "ember", 8, 10, "Pulsar")
    assert look(table.run(40), *keys) == (None, "B3/S23", "ocean", 8, 40, None)
    assert "scene" not in table.settings.sources.values()


def test_what_is_set_during_a_playlist_stays_until_it_is_unset(make):
    table = make(playlist=TURNS).run(1)
    table.do("palette", value="rainbow")
    table.do("brightness", value="+10")
    assert look(table.run(41), "scene", "palette", "brightness") == ("calm", "rainbow", 50)
    table.do("unset", key="light.palette")
    assert look(table) == ("calm", "ember")


def test_a_chosen_scene_beats_the_flags_and_resets_what_it_controls_even_after_a_restart(make):
    assert look(make(scene="calm", palette="rainbow")) == ("calm", "rainbow")
    table = make(palette="rainbow")
    table.do("speed", value=5)
    table.do("rule", value="Seeds")
    table.do("set", key="life.scene", value="High")
    assert look(table, "palette", "speed", "rule") == ("traffic-light", 2, "B36/S23")
    table.do("speed", value=6)
    table.do("rule", value="B3/S23")
    table.do("undo")
    table.save()
    for each in (table, make(palette="rainbow")):
        assert look(each, "palette", "speed", "table_rule") == ("traffic-light", 6, "B36/S23")
        each.do("set", key="life.scene", value="none")
        assert look(each, "scene", "palette", "speed", "rule") == (None, "rainbow", 6, "B3/S23")


def test_there_is_one_program_at_a_time(make):
    def named():
        settings = table.do("get")["settings"]
        return [settings[key]["value"] for key in ("life.scene", "patterns.playlist", "life.text")]

    table = make(playlist=TURNS)
    table.do("set", key="life.scene", value="calm")
    assert (look(table.run(100)), named()) == (("calm", "ember"), ["calm", [], ""])
    table.do("set", key="life.text", value="HI")
    assert (look(table), named()) == ((None, "ocean"), [None, [], "HI"])
    table.do("set", key="life.text", value="")
    assert (look(table), named()) == (("high", "traffic-light"), [None, TURNS.split(","), ""])
    assert source(table, "patterns.playlist") == "flag"


def test_undo_of_a_scene_brings_back_the_settings_that_it_reset(make):
    table = make()
    table.do("rule", value="Seeds")
    table.do("set", key="life.clock", value=12)
    table.do("set", key="life.scene", value="embers")
    assert (table.status["playing"], table.settings.clock) == ("Embers", None)
    table.do("undo")
    assert (table.status["table_rule"], table.settings.clock) == ("B2/S", 12)


def test_asking_for_a_playlist_does_not_hold_it_back_but_a_later_touch_does(make):
    table = make().run(1)
    table.do("set", key="patterns.playlist", value="high:4,calm:4")
    assert table.run(5).status["scene"] == "calm"
    table.do("brighter")
    assert {table.run(1).status["scene"] for _ in range(20)} == {"calm"}


def test_a_playlists_scene_steps_aside_for_what_somebody_chose(make):
    table, keys = make(playlist=TURNS).run(1), ("scene", "rule", "speed")
    table.do("set", key="life.pattern", value="3o!")
    assert look(table, *keys) == (None, "B3/S23", 8)
    table.do("undo")
    assert look(table.run(1), *keys) == ("high", "B36/S23", 2)
    table.do("clear")
    table.run(1).do("fill")
    assert look(table, *keys) == ("high", "B36/S23", 2)


def test_a_restart_goes_on_with_the_same_scene_and_board(make):
    table = make(playlist="calm:5,high:40").run(9)
    table.save()
    keys = ("scene", "rule", "rows")
    assert look(make(playlist="calm:5,high:40"), *keys) == look(table, *keys)
    assert make(CONFIG.replace("HighLife", "Seeds"), playlist="calm:5,high:40").status["rule"] == "B2/S"


def test_a_scene_that_no_longer_goes_with_the_settings_leaves_fills(make, caplog):
    table = make('[scenes.inverse]\nrule = "B0/S8"', playlist="fill:1,inverse")
    table.do("edges", value="infinite")
    assert look(table.run(35), "scene", "rule") == (None, "B3/S23")
    assert caplog.text.count("does not go with") == 1


def test_the_next_scene_opens_with_an_auditioned_fill(make):
    table = make(CONFIG + "[scenes.mirror]\nsymmetry='mirror'", playlist="fill:1,mirror", audition=True)
    assert table.run(2).status["scene"] == "mirror"
    assert table.status["ending"]["settles_at"] > 150  # a plain one lasts about 33


def test_every_scene_can_be_timed_for_its_auditions_on_a_real_clock():
    settings = VirtualTable().settings.changed(audition=True)
    for scene in all_scenes(settings).values():
        assert FillQueue(settings.changed(**scene.values), Clock().cost_of).effort


def test_a_users_pattern_keeps_its_name_and_a_users_scene_takes_a_shipped_ones(make, tmp_path):
    (tmp_path / "embers.rle").write_text("#N Mine\n2o$2o!")
    assert look(make(playlist="embers", pattern_folder=str(tmp_path)), "scene", "pattern") == (None, "Mine")
    first = tour_stops((16, 16))[0][0]
    assert make(f"[scenes.{first}]\nspeed = 3", playlist="tour").status["speed"] == 3


@pytest.mark.parametrize("size", ["3x3", "8x8", "32x8", "16x16", "64x32"])
def test_the_tour_goes_round_on_any_matrix(size):
    table = VirtualTable(playlist="tour:1", size=size, fps=1)
    seen = {table.run(1).status["scene"] for _ in range(30)}
    assert None not in seen
    assert len(seen) >= 3
    if size == "64x32":
        assert seen == set(all_scenes(table.settings))


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("", {"scene": "embrs"}, 'no scene "embrs"; did you mean "embers"'),
        ("", {"playlist": "tuor"}, 'did you mean "tour"'),
        ("", {"scene": "tour"}, "use --playlist tour"),
        ("", {"scene": "embers", "playlist": "tour"}, "both --scene and --playlist"),
        ("", {"scene": "time", "size": "8x8"}, 'scene "time": the clock does not fit'),
        (CONFIG, {"palette": "x"}, "colorblind or traffic-light"),
        ("[scenes.a]\npallete = 'ember'", {}, r'\[scenes.a\] cannot have "pallete"; did you mean "palette"'),
        ("[scenes.a]\nmax_milliamps = 9000", {}, "cannot have"),
        ("[scenes.a]\nspeed = 0", {}, "scenes.a.speed is 0; use a number"),
        ("[scenes.a]\nspeed = 1\nlife.speed = 2", {}, "sets speed twice"),
        ("[scenes.a]\n[scenes.A]", {}, "defined twice"),
        ("[scenes]\nspeed = 1", {}, r"heading such as \[scenes.mine\]"),
        ("[scene.a]\nspeed = 1", {}, r"\[scenes.NAME\]"),
        ("[[scenes]]\nspeed = 1", {}, r"\[scenes.NAME\]"),
        ("[scenes.fill]", {}, "other than fill"),
        ("[scenes.'a,b']", {}, "letters, digits and dashes"),
        ("[scenes.a]\npattern = 'gosper-glider-gun'", {"playlist": "a"}, "does not fit"),
        ("[palettes.a]\ncolors = ['red', 'black']", {}, "palettes.a.colors"),
        ("[palettes.a]\ncolors = []", {}, "1 to 64 colors"),
        ("[palettes.a]\nplain = 'red'", {}, "has no colors"),
        ("[palettes.a]\ncolors = 'red'\nforecast = 'red, blue'", {}, "use 3 colors"),
    ],
)
def test_a_fault_is_named_with_its_fix(make, text, flags, message):
    with pytest.raises(LifeledError, match=message):
        make(text, **flags)


def test_undo_does_not_bring_back_edges_that_the_rule_cannot_run_on(make, caplog):
    table = make(playlist="fill:40,brain:900", speed=1)
    table.do("edges", value="infinite")
    table.do("edges", value="dead")
    assert look(table.run(41), "scene", "rule") == ("brain", "/2/3")
    table.do("rule", value="Brian's Brain")  # the board has it already, so there is nothing to undo
    while table.game.world.edges != "infinite":
        table.do("undo")
    table.do("fill")
    assert look(table, "rule", "edges") == ("/2/3", "dead")
    assert "life.edges stays as it is" in caplog.text


def test_a_pattern_that_the_scene_cannot_run_is_refused_and_not_remembered(make):
    table = make('scenes.open = { edges = "infinite" }', scene="open")
    with pytest.raises(LifeledError, match="the open plane cannot run"):
        table.do("set", key="life.pattern", value="x = 2, y = 2, rule = /2/3\n2A$2B!")
    assert table.table.store.live == {}


@pytest.mark.parametrize("nothing", ["none", ""])
def test_a_playlist_from_a_flag_can_be_ended_while_it_plays(tmp_path, nothing):
    table = VirtualTable(playlist="brain,maze", state_dir=str(tmp_path))
    table.do("set", key="patterns.playlist", value=nothing)
    assert (table.status["scene"], table.status["rule"]) == (None, "B3/S23")
    table.save()
    assert VirtualTable(playlist="brain,maze", state_dir=str(tmp_path)).status["scene"] is None


def test_a_playlist_outlasts_edges_that_one_of_its_entries_cannot_run_on(make):
    table = make()
    table.do("set", key="patterns.playlist", value="brain:5,calm:5")
    table.run(6).do("edges", value="infinite")
    table.save()
    table = make()
    assert (source(table, "patterns.playlist"), table.status["scene"]) == ("live", "calm")


@pytest.mark.parametrize(
    ("key", "value"), [("life.scene", "embers"), ("life.text", "HI"), ("life.pattern", "glider")]
)
def test_a_playlist_that_no_longer_suits_is_in_no_other_settings_way(make, key, value):
    flags = {"edges": "infinite", "playlist": "gun"}
    table = make(**flags)
    table.do("edges", value="wrap")
    table.do("set", key=key, value=value)
    table.save()
    table = make(**flags)
    assert table.do("get", key=key)["settings"][key]["value"] == value
    assert table.do("unset", key=key)["settings"][key]["source"] == "default"


def test_a_saved_scene_that_no_longer_fits_the_matrix_leaves_fills(make, caplog):
    table = make()
    table.do("set", key="life.scene", value="time")
    table.save()
    assert look(make(size="8x8").run(61), "scene", "pattern") == (None, None)
    assert "the clock does not fit" in caplog.text


@pytest.mark.parametrize(("before", "after"), [("wrap", "infinite"), ("infinite", "wrap")])
def test_the_tour_skips_by_the_edges_that_the_table_has_now(make, caplog, before, after):
    def scenes(table):
        return {table.run(1).status["scene"] for _ in range(25)}

    table = make(playlist="tour:1", edges=before, speed=1)
    table.do("edges", value=after)
    assert scenes(table.run(31)) == scenes(VirtualTable(playlist="tour:1", edges=after, speed=1, fps=1))
    assert "does not go with" not in caplog.text


def test_a_restart_keeps_the_tours_scene_after_a_change_of_edges(make):
    table = make()
    table.do("set", key="patterns.playlist", value="tour:5")
    assert table.run(12).status["scene"] == "kaleidoscope"
    table.do("edges", value="infinite")
    table.save()
    assert make().status["scene"] == "kaleidoscope"


def test_a_scene_that_was_refused_plays_once_it_suits(make, caplog):
    table = make()
    table.do("set", key="life.scene", value="brain")
    table.save()
    table = make(edges="infinite")
    table.do("brighter")
    table.do("edges", value="wrap")
    table.do("set", key="life.scene", value="brain")
    assert look(table, "scene", "rule") == ("brain", "/2/3")
    assert caplog.text.count("does not go with") == 1


@pytest.mark.parametrize("key", ["life.scene", "patterns.playlist"])
def test_a_chosen_scene_stays_above_the_flags_until_they_ask_for_another_show(make, key):
    table = make("")
    table.do("set", key=key, value="embers")
    table.save()
    assert look(make("", palette="ocean")) == ("embers", "ember")
    assert look(make("", palette="ocean", scene="tide")) == ("tide", "ocean")


@pytest.mark.parametrize("start", [{"soup": "S7VQ-KM7G-YR0E"}, {"pattern": "bo$2bo$3o!"}])
def test_a_start_runs_under_the_scene_that_is_given_with_it(make, start):
    assert look(make(scene="brain", **start), "rule", "borrowed") == ("/2/3", [])


def test_a_scenes_open_plane_has_room_for_a_large_pattern(make):
    config = 'scenes.open = { edges = "infinite" }'
    table = make(config, scene="open", pattern="gun")
    assert look(table, "edges", "population") == ("infinite", 36)
    table.do("set", key="life.pattern", value="simkin-glider-gun")
    table.save()
    assert source(make(config, scene="open", pattern="gun"), "life.pattern") == "live"


@pytest.mark.parametrize("asked", [{"scene": "brain"}, {"text": 'patterns.playlist = "brain"'}])
def test_a_newly_given_scene_beats_older_live_values(make, asked):
    table = make()
    for verb, value in {"rule": "HighLife", "palette": "ember", "brightness": 70}.items():
        table.do(verb, value=value)
    table.save()
    table = make(**asked)
    assert look(table, "rule", "palette", "brightness") == ("/2/3", "rainbow", 70)
    table.do("palette", value="ember")
    table.save()
    assert make(**asked).status["palette"] == "ember"


@pytest.mark.parametrize(
    ("edited", "population", "edges", "generation"),
    [
        ('pattern = "3o!", edges = "dead"', 3, "dead", 4),
        ('pattern = "2o$2o!", edges = "dead"', 4, "dead", 0),
        ('pattern = "3o!", edges = "wrap"', 3, "wrap", 0),
    ],
)
def test_a_restart_shows_what_was_edited_in_a_scene(make, edited, population, edges, generation):
    table = make('scenes.a = { pattern = "3o!", edges = "dead" }', scene="a")
    table.do("step", count=4)
    table.save()
    table = make(f"scenes.a = {{ {edited} }}", scene="a")
    assert look(table, "population", "edges", "generation") == (population, edges, generation)


def test_a_scenes_pattern_comes_back_after_the_fill_button(make):
    table = make(scene="calm")
    table.do("fill")
    assert table.run(120).status["pattern"] == "Pulsar"
