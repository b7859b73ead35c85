"""A teacher and a pupil, each in a browser."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from lifeled import read_pattern
from tests.support.system import wait_for
from tests.web.guests import RestartingWeb, ask, class_on
from tests.web.rig import PHONE, Daemon, Web, bright_cells, point_of, wait_until_live
from tests.web.test_classroom import TURNS

NAME = "<i>Ada</i>"
SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
ROW = [[6, 7], [7, 7], [8, 7]]


@pytest.fixture
def lesson(server, daemon):
    """A class, as the teacher's HTTP client."""
    daemon.obey("fill")  # which ends the last test's question
    daemon.reset()
    with class_on(server) as teacher:
        yield teacher


@pytest.fixture
def projector(visit, server, lesson):
    page = visit(f"{server.url}/#token={lesson.token}")
    press(page, "Classroom")
    return page


@pytest.fixture
def phone(visit, lesson):
    def phone(name=None):
        page = visit(lesson.link, SMALL_PHONE, is_live=False)
        if name:
            join(page, name)
            wait_until_live(page)
        return page

    return phone


def press(page, name):
    """Press as a person does, who is slower than a double click."""
    button = page.get_by_role("button", name=name, exact=True).first
    if "guest.html" not in page.url:
        page.wait_for_selector("body:not([data-deaf])", state="attached")
    button.click()


def join(page, name):
    page.fill("#typed-name", name)
    press(page, "Join")


def tap(page, cells):
    for cell in cells:
        page.touchscreen.tap(*point_of(page, *cell))
    expect(page.locator("#own-counts")).to_contain_text(f" {len(cells)} alive")


def says(page, words, where="#trouble"):
    expect(page.locator(where)).to_contain_text(words, timeout=20_000)


def double_click(page, name):
    """The second click comes after the list has changed, and as a finger's does: not marked as a second."""
    button = page.get_by_role("button", name=name).first
    page.wait_for_selector("body:not([data-deaf])", state="attached")
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.evaluate(
        """([x, y]) => {
            const click = () => document.elementFromPoint(x, y).click();
            new MutationObserver((_, watcher) => (watcher.disconnect(), click())).observe(
                document.elementFromPoint(x, y).closest("ul"), { childList: true });
            click();
        }""",
        spot,
    )


def offering(lesson, *names):
    guests = [lesson.admit(name) for name in names]
    for length, guest in enumerate(guests, 2):
        guest.send("draw", add=[[x, 1] for x in range(length)])
        guest.send("offer")
    return guests


def test_a_pupil_joins_draws_votes_and_offers(visit, daemon):
    with Web("--socket", daemon.socket) as web:
        teacher = visit(f"{web.url}/#classroom")
        press(teacher, "Invite guests")
        expect(teacher.locator("#qr canvas")).to_be_visible()
        expect(teacher.locator("#local-link")).to_be_visible()
        link = teacher.inner_text("#guest-link")
        pupil = visit(link, PHONE, is_live=False, expected_error="Failed to fetch dynamic")
        pupil.fill("#typed-name", NAME)
        press(pupil, "Join")
        wait_until_live(pupil)
        expect(teacher.locator("#joined")).to_contain_text(NAME)
        press(teacher, "Close")

        expect(pupil.locator("#first-hint")).to_be_visible()
        row = {(x, 7) for x in range(6, 10)}
        pupil.mouse.move(*point_of(pupil, 6, 7))
        pupil.mouse.down()
        pupil.mouse.move(*point_of(pupil, 9, 7), steps=2)
        pupil.mouse.up()
        for button, counts in (("Undo", "0 · 0"), ("Redo", "0 · 4"), ("Step", "1 · 6"), ("Back", "0 · 4")):
            press(pupil, button)
            expect(pupil.locator("#own-counts")).to_have_text(f"Generation {counts} alive")
        pupil.route("**/grid.js", lambda route: route.abort(), times=1)  # as on a school's crowded network
        pupil.reload()
        wait_until_live(pupil)
        wait_for(lambda: bright_cells(pupil) == row)
        press(pupil, "How does it end?")
        expect(pupil.locator("#fate")).to_contain_text("beehive")
        assert pupil.evaluate("document.documentElement.scrollWidth") <= 360
        assert not daemon.cells()

        press(teacher, "Row of 4")
        press(pupil, "It stands still")
        expect(teacher.locator("#votes")).to_have_text(re.compile("dies out0It stands still1"))
        expect(pupil.locator("#answer")).to_be_empty()
        daemon.obey("step", count=2)
        expect(pupil.locator("#answer")).to_contain_text("Well guessed")
        press(pupil, "Offer to teacher")
        press(teacher, "Offers: 1")
        expect(teacher.locator("#offers")).to_be_in_viewport()
        press(teacher, "Put on the table")
        press(teacher, "End the lesson, and put it on the table")
        expect(teacher.locator("#title")).to_have_text(f"From {NAME}")
        assert daemon.cells() == row
        assert teacher.locator("i").count() == pupil.locator("i").count() == 0

        press(teacher, "Show the guest link")
        press(teacher, "End the class")
        press(teacher, "End it now")
        says(pupil, "The class has ended")
        expect(pupil.locator("#join")).to_be_hidden()
        pupil.goto(web.url)
        expect(pupil.locator("#trouble")).to_contain_text("needs its token")


def test_a_class_carries_on_through_a_restart_by_itself(server, phone, projector, daemon):
    ada = phone("Ada")
    tap(ada, ROW)
    press(ada, "Offer to teacher")
    ask(daemon, 4)
    press(ada, "It repeats")
    says(projector, "It repeats1", "#votes")
    server.kill_and_restart(meanwhile=lambda: says(ada, "connection is lost"))
    assert "#token=" in server.said or "needs its token" in server.said
    for page in (ada, projector):
        wait_until_live(page)
    expect(ada.get_by_role("button", name="It repeats")).to_have_attribute("aria-pressed", "true")
    press(ada, "Undo")
    says(ada, "2 alive", "#own-counts")
    press(ada, "It dies out")
    says(projector, "dies out1", "#votes")
    says(projector, "1 Ada", "#offers")


def test_work_goes_home_and_ending_offers_that_first(phone, projector, lesson, daemon, tmp_path):
    def download(page, button):
        with page.expect_download() as file:
            press(page, button)
        file.value.save_as(tmp_path / file.value.suggested_filename)
        return tmp_path / file.value.suggested_filename

    ada = phone("Ada")
    offering(lesson, "Ben")
    lesson.admit("Idle")
    tap(ada, ROW)
    saved = download(ada, "Save my board")
    press(ada, "Clear")
    (tmp_path / "photo.jpg").write_bytes(bytes(50_000))
    ada.set_input_files("#file", tmp_path / "photo.jpg")
    says(ada, "not a saved board", "#toast")
    ada.set_input_files("#file", saved)
    wait_for(lambda: bright_cells(ada) == set(map(tuple, ROW)))

    press(projector, "Show the guest link")
    press(projector, "End the class")
    says(projector, "3 guests with their votes, 2 boards and 1 waiting offer.", "#losses")
    with zipfile.ZipFile(download(projector, "Download the boards first")) as boards:
        assert boards.namelist() == ["01-ada.rle", "02-ben.rle"]
        assert boards.read("01-ada.rle") == saved.read_bytes()
    press(projector, "Keep them in the Library first")
    says(projector, "in the Library", "#ending .outcome")
    assert len(read_pattern(daemon.patterns / "from-ada.rle").cells) == 3
    assert (daemon.patterns / "from-ben.rle").exists()
    assert not daemon.cells()
    press(projector, "End it now")
    says(ada, "The class has ended")
    ada.reload()
    assert len(read_pattern(download(ada, "Save my last board")).cells) == 3


def test_a_removal_acts_once_is_told_and_can_be_undone(phone, projector, lesson):
    ada, ben, late = phone("Ada"), lesson.admit("Ben"), phone()
    tap(ada, ROW)
    expect(late.locator("#join")).to_be_visible()
    press(projector, "Show the guest link")
    double_click(projector, "Remove 1 Ada")
    says(ada, "teacher has removed you")
    says(late, "link is no longer in use")
    ada.goto("about:blank")
    ada.goto(projector.inner_text("#guest-link"))  # which the whole room can see
    says(ada, "teacher has removed you")
    assert ada.locator("#join").is_hidden()
    assert late.locator("#join").is_hidden()
    assert ben.standing() == "in"
    press(projector, "Let 1 Ada back in")
    wait_until_live(ada)
    says(ada, "3 alive", "#own-counts")


def test_a_pupil_changes_name_moves_to_another_phone_and_leaves(phone, projector, lesson):
    first, second = phone("Adda"), phone()
    lesson.admit("Ben")
    tap(first, ROW)
    first.click("#me")
    for name in ("ben", "Ada"):
        first.fill("#new-name", name)
        press(first, "Change")
        says(first, *(("already called", "#name-refusal") if name == "ben" else (name, "#name")))
    for verdict, words in (("Refuse", "did not let"), ("Allow", None)):
        join(second, "ada")
        press(second, "That is me, on another phone")
        says(second, "teacher has been asked")
        assert second.locator("#board").is_hidden()
        press(projector, verdict)
        if words:
            says(second, words)
    says(first, "moved to another phone")
    says(second, "3 alive", "#own-counts")
    second.once("dialog", lambda question: question.accept())
    second.click("#me")
    press(second, "Leave the class")
    says(second, "You have left")
    assert [guest["name"] for guest in lesson.sees()["guests"]] == ["Ben"]


def test_a_blank_name_is_refused_and_names_that_look_alike_are_told_apart(phone, projector, lesson):
    page = phone()
    for blank in "\u3164\u2800\ufe0f":
        join(page, blank)
        says(page, "visible characters", "#join-refusal")
    offering(lesson, "Ada", "\u0410da")
    expect(projector.locator("#offers .guest-name")).to_have_text(["1 Ada", "2 \u0410da"])


@pytest.mark.parametrize(("button", "population"), [("Decline", 0), ("Put on the table", 2)])
def test_an_answer_to_an_offer_acts_once_and_can_be_undone(projector, lesson, daemon, button, population):
    offering(lesson, "Ada", "Ben")
    expect(projector.locator("#offers li")).to_have_count(2)
    double_click(projector, button)
    says(projector, "from Ada", "#toast")
    projector.wait_for_selector("body:not([data-deaf])")
    assert (list(lesson.offers()), len(daemon.cells())) == (["Ben"], population)
    projector.click("#toast-action")
    expect(projector.locator("#offers li")).to_have_count(2)
    assert not daemon.cells()


def test_each_asking_has_its_own_votes_and_reveal_ends_them(phone, projector, daemon):
    ada = phone("Ada")
    ask(daemon, 4)
    press(ada, "It repeats")
    says(projector, "It repeats1", "#votes")
    ask(daemon, 4)
    says(projector, "It repeats0", "#votes")
    expect(ada.locator("#choices [aria-pressed=true]")).to_have_count(0)
    projector.click("#ask-fate")
    says(ada, "The vote is over", "#answer")
    expect(ada.get_by_role("button", name="It stands still")).to_be_disabled()


def test_an_offer_ends_the_lesson_only_after_a_warning_and_the_answers_stay_in_sight(
    phone, projector, daemon
):
    ada = phone("Ada")
    tap(ada, ROW)
    press(ada, "Offer to teacher")
    ask(daemon, 4)
    daemon.obey("step", count=2)
    says(ada, "beehive", "#answer")
    says(projector, "beehive", "#answer")
    press(projector, "Put on the table")
    says(projector, "take the place of the lesson", "#toast")
    assert daemon.status()["lesson"]
    press(projector, "End the lesson, and put it on the table")
    ada.evaluate("scrollTo(0, 0)")
    says(ada, re.compile("put your pattern on the table.*Row of 4.*beehive", re.S), "#news")
    expect(ada.locator("#news")).to_be_in_viewport(ratio=1)
    press(ada, "OK")
    expect(ada.locator("#news")).to_be_hidden()
    projector.wait_for_selector("body:not([data-deaf])")
    projector.evaluate("document.getElementById('toast-action').click()")  # Undo, however long all that took
    says(ada, "row of 4", "#lesson:visible")


def test_a_pattern_across_the_edge_of_a_pupils_board_reaches_a_wide_table_whole(visit):
    with (
        Daemon("--size", "48x8", "--paused", "on") as daemon,
        RestartingWeb(daemon.socket) as web,
        class_on(web) as lesson,
    ):
        ada = lesson.admit("Ada")
        ada.send("draw", add=[[31, 3], [0, 3], [1, 3]])
        ada.send("offer")
        projector = visit(f"{web.url}/#token={lesson.token}")
        press(projector, "Classroom")
        press(projector, "Put on the table")
        wait_for(lambda: daemon.cells() == {(22, 3), (23, 3), (24, 3)})


def test_nothing_moves_a_pupils_board_and_a_long_name_is_whole_at_320_pixels(phone, daemon):
    ada = phone("W" * 24)
    is_whole = "(name) => name.scrollHeight <= name.clientHeight + 2 && name.scrollWidth <= name.clientWidth"
    assert ada.locator("#name").evaluate(is_whole)
    assert ada.evaluate("document.documentElement.scrollWidth") == 320
    ada.evaluate("scrollTo(0, 30)")
    place = ada.locator("#board").bounding_box()
    ask(daemon, 4)
    expect(ada.locator("#choices")).to_be_in_viewport(ratio=1)
    assert ada.locator("#board").bounding_box() == place
    assert ada.locator("#lesson").bounding_box()["y"] >= place["y"] + place["height"]
    daemon.stop()
    says(ada, "table does not answer")
    daemon.start()
    assert ada.locator("#board").bounding_box() == place


def test_a_pupils_board_does_not_flash(phone, daemon):
    daemon.obey("rule", value="B0/S")
    ada = phone("Ada")
    press(ada, "Play")
    says(ada, re.compile(r"Generation \d\d"), "#own-counts")
    assert ada.evaluate(TURNS) <= 3
