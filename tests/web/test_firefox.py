"""The main flows of the remote, the classroom and a guest, in a second browser."""

import pytest

from tests.support.system import wait_for
from tests.web.firefox import firefox
from tests.web.guests import Teacher, ask
from tests.web.rig import Web

ENTER = "\ue007"
ROW = [(5.5 / 16, 0.47), (7.5 / 16, 0.47)]


@pytest.fixture(scope="module")
def tab():
    with firefox() as tab:
        yield tab
        assert not tab.errors


def test_the_remote(tab, web, daemon):
    tab.visit(web.url, 390, 844)
    tab.reads("#playing", "paused")
    tab.click("#board", *ROW)
    wait_for(lambda: daemon.cells() == {(5, 7), (6, 7), (7, 7)})
    tab.click("[data-command=step]")
    tab.type(" ")  # which must not also press the button that has the focus
    wait_for(lambda: not daemon.status()["paused"] and daemon.status()["generation"] > 3)
    tab.click("#search")
    tab.type("pulsar")
    tab.reads("#library", "Pulsar")
    tab.click("#library button")
    tab.reads("#playing", "Pulsar")
    tab.click("#settings-tab")
    tab.click("#words")
    tab.type("hi" + ENTER)
    tab.reads("#playing", "The words")
    assert tab.evaluate("document.getElementById('board').getBoundingClientRect().top") >= 0
    tab.click("#usual")
    tab.reads("#playing", "A random fill")


def test_the_lesson(tab, web, daemon):
    tab.visit(f"{web.url}/#classroom", 1024, 768)
    tab.reads("#key", "Life (B3/S23)")
    tab.click("#rows [value='4']")
    tab.click("#guesses [value='still life']")
    tab.click("#run-lesson")
    tab.reads("#answer", "Well guessed")
    tab.click("#run-lesson")
    tab.reads("#question", "row of 5")


def test_a_guest(tab, daemon):
    with Web("--socket", daemon.socket) as web:
        teacher = Teacher(web)
        tab.visit(teacher.link, 390, 844)
        tab.click("#typed-name")
        tab.type("Ada" + ENTER)
        tab.reads("#own-counts", "0 alive")
        tab.click("#board", *ROW)
        tab.reads("#own-counts", "3 alive")
        tab.click("[data-command=step]")
        tab.reads("#own-counts", "Generation 1")
        question = ask(daemon, 4)
        tab.reads("#question", "row of 4")
        tab.click("#choices [value=dies]")
        tab.click("#offer")
        teacher.answer(wait_for(teacher.offers)["Ada"], "accepted")
        assert teacher.sees(question)["votes"] == {"dies": 1}
        tab.reads("#news", "on the table")
        teacher.send("end")
        tab.reads("#trouble", "class has ended")
