import re

import pytest

from lifeled import LifeledError
from lifeled.client.messages import lesson_line
from lifeled.show.commands.handlers import Command
from tests.support.system import ROOT
from tests.support.tables import VirtualTable

# From docs/teaching-answers.md: the fate, the generation and the cells that are left.
ANSWERS = {
    4: ("still life", 2, 6),
    5: ("oscillator", 6, 12),
    6: ("dies", 12, 0),
    7: ("still life", 14, 24),
    8: ("still life", 48, 40),
    9: ("oscillator", 20, 24),
    10: ("oscillator", 2, 18),
}


def test_the_manual_has_the_answers_on_a_page_apart_from_the_lesson():
    def answers_in(name):
        text = (ROOT / "docs" / name).read_text()
        rows = re.findall(r"\| (\d+) \| ([a-z ]+) \| (\d+) \|[ \d]*\| (\d+)", text)
        return {int(row): (fate, int(generation), int(cells)) for row, fate, generation, cells in rows}

    assert (answers_in("teaching-answers.md"), answers_in("teaching.md")) == (ANSWERS, {})


def outcome(table):
    status = table.status
    assert (status["paused"], status["lesson"]["answer"]["generation"]) == (True, status["generation"])
    return status["lesson"]["answer"]["fate"], status["generation"], status["population"]


@pytest.mark.parametrize(
    "flags",
    [
        {"size": "3x3", "rule": "seeds"},
        {"edges": "dead", "engine": "stafford", "when_settled": "refill", "return_after": 5},
        {"size": "32x32", "playlist": "glider:1,fill:1", "speed": 1000},
    ],
)
def test_every_row_stops_at_its_answer_on_any_table(flags):
    table = VirtualTable(fps=1, **flags)
    for answer in ANSWERS.values():
        table.do("lesson")
        table.run(1).do("resume")
        assert outcome(table.run(26)) == answer
    table.do("lesson")
    assert (table.status["lesson"], table.status["paused"], table.status["borrowed"]) == (None, False, [])


def test_the_answer_is_hidden_until_the_board_is_there_and_then_stays():
    table = VirtualTable()
    table.do("lesson", row="6")
    table.do("guess", value="Still-Life")
    table.do("step", count=11)
    assert (table.run(1).status["lesson"]["answer"], table.status["ending"]) == (None, None)
    assert lesson_line(table.status) == "How will a row of 6 end?"
    table.do("step", count=5)
    table.do("rewind", count=1000)
    lesson = table.status["lesson"]
    assert (lesson["guess"], lesson["answer"]["summary"]) == ("still life", "Dies at generation 12.")
    assert lesson_line(table.status) == "Row of 6: Dies at generation 12."
    with pytest.raises(LifeledError, match="already out"):
        table.do("guess", value="dies")


def test_the_lesson_has_a_readable_speed_and_leaves_the_tables_alone():
    table = VirtualTable(speed=60)
    table.do("lesson", row=8)
    table.run(0.1).do("resume")
    assert (table.run(5.1).status["generation"], table.status["speed"]) == (10, 2)
    table.do("lesson", row="end")
    assert table.status["speed"] == 60
    table.do("lesson", row=8)
    table.do("faster")
    table.do("lesson")
    assert table.status["speed"] == 4


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("draw", {"add": [[0, 0]]}),
        ("glider", {}),
        ("rule", {"value": "seeds"}),
        ("clear", {}),
        ("fill", {}),
        ("lesson", {}),
    ],
)
def test_a_stray_change_suspends_the_question_and_undo_brings_it_back(name, arguments):
    table = VirtualTable()
    table.do("lesson", row=4)
    table.do("guess", value="dies")
    asked = table.status["lesson"]
    table.do(name, **arguments)
    table.do("step", count=3)
    strayed = table.status["lesson"]
    assert not strayed or (strayed["answer"] is None and strayed != asked)
    table.do("undo")
    assert table.status["lesson"] == asked
    table.do("undo")
    assert table.status["lesson"] is None
    table.do("redo")
    assert table.status["lesson"] == asked


@pytest.mark.parametrize(
    "commands",
    [("fill", "undo"), ("next", "resume", "undo"), ("undo", "resume", "redo"), ("clear", "resume", "undo")],
)
def test_a_question_that_comes_back_waits_for_the_vote(commands):
    table = VirtualTable()
    table.do("lesson", row=6)
    for name in commands:
        table.do(name)
    table.run(10)
    status = table.status
    assert (status["paused"], status["generation"], status["lesson"]["answer"]) == (True, 0, None)


def test_the_lesson_survives_a_restart_unless_the_rule_has_changed(tmp_path):
    table = VirtualTable(state_dir=str(tmp_path))
    table.do("lesson", row=9)
    table.do("guess", value="oscillator")
    table.do("step", count=3)
    table.save()
    table = VirtualTable(state_dir=str(tmp_path))
    table.do("resume")
    assert (outcome(table.run(10)), table.status["lesson"]["guess"]) == (ANSWERS[9], "oscillator")
    assert VirtualTable(state_dir=str(tmp_path), rule="seeds").status["lesson"] is None


def test_three_buttons_run_the_whole_lesson():
    presses = ["1:fill:2.5", "1.2:glider:2.5"]
    for start in range(5, 215, 30):
        presses += [f"{start}:pause", f"{start + 27}:glider", f"{start + 29}:fill:0.9"]
    table = VirtualTable(presses, fps=2, lesson_chord=True).run(4.5)
    for row, answer in ANSWERS.items():
        assert (table.status["population"], table.status["paused"]) == (row, True)
        assert outcome(table.run(27)) == answer
        assert (table.run(1).status["generation"], table.status["paused"]) == (0, True)
        table.run(2)
    assert (table.status["lesson"], table.status["paused"]) == (None, False)


def test_the_two_buttons_must_be_held_and_end_the_lesson_too():
    chords = [(1, 1.5), (4, 6), (11, 3)]
    table = VirtualTable(
        [f"{at}:{name}:{held}" for at, held in chords for name in ("glider", "fill")],
        fps=2,
        lesson_chord=True,
    )
    assert table.run(3.5).status["lesson"] is None
    assert table.run(7).status["lesson"]["row"] == 4
    assert (table.run(4).status["lesson"], bool(table.status["soup"])) == (None, True)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("lesson", {"row": 11}, "4 to 10"),
        ("lesson", {"row": "end"}, "no lesson"),
        ("guess", {"value": "dies"}, "no question"),
        ("guess", {"value": "grows"}, "still-life"),
    ],
)
def test_refusals(name, arguments, cause):
    with pytest.raises(LifeledError, match=cause):
        VirtualTable().do(name, **arguments)


@pytest.mark.parametrize("flags", [{"rule": "highlife"}, {"rule": "star-wars"}, {"engine": "abrash"}])
@pytest.mark.parametrize("row", [5, 9])
def test_the_lesson_survives_a_restart_on_a_table_that_has_another_rule_or_engine(tmp_path, flags, row):
    table = VirtualTable(state_dir=str(tmp_path), **flags)
    table.do("lesson", row=row)
    table.do("step", count=3)
    table.save()
    table = VirtualTable(state_dir=str(tmp_path), fps=2, **flags)
    table.do("resume")
    assert outcome(table.run(10)) == ANSWERS[row]


def test_a_lesson_that_a_button_began_has_its_five_minutes_after_a_restart(tmp_path):
    table = VirtualTable(state_dir=str(tmp_path))
    table.daemon.press(Command("lesson"))
    table.save()
    table = VirtualTable(state_dir=str(tmp_path), fps=1)
    assert table.run(290).status["lesson"]["row"] == 4
    assert table.run(20).status["lesson"] is None


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("fill", {}),
        ("set", {"key": "life.scene", "value": "embers"}),
        ("set", {"key": "life.text", "value": "Break"}),
        ("set", {"key": "patterns.playlist", "value": "tour"}),
    ],
)
def test_the_show_plays_when_it_takes_over_from_the_lesson(name, arguments):
    table = VirtualTable()
    table.do("lesson", row=6)
    table.do(name, **arguments)
    assert (table.status["lesson"], table.status["paused"]) == (None, False)
    table.do("pause")
    table.do(name, **arguments)
    assert table.status["paused"] == (name == "fill")  # to choose a program is to play it
