"""The remote on a small phone: what is playing, the way back, and the show's settings."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.support.system import wait_for
from tests.web.rig import PHONE
from tests.web.test_page import open_tab, press


@pytest.fixture(scope="module")
def phone(lasting_visit, shared):
    return lasting_visit(shared[1].url, PHONE | {"viewport": {"width": 320, "height": 640}})


@pytest.fixture
def page(phone, daemon):
    for key in ("timetable", "night.hours"):
        daemon.obey("unset", key=key)
    daemon.obey("usual")
    plays(phone, "^A random fill$")
    phone.keyboard.press("Escape")
    open_tab(phone, "Settings")
    return phone


def plays(page, sentence):
    expect(page.locator("#playing")).to_have_text(re.compile(sentence.replace(" ", r"\s"), re.I))


def test_one_tap_goes_back_to_the_usual_show_and_the_board_never_leaves_the_screen(page, daemon):
    expect(page.locator("#usual")).to_be_hidden()
    page.select_option("#playlist", "tour")
    plays(page, r"^Tour: .* left")
    page.select_option("#clock", "24")
    page.fill("#words", "hello")
    press(page, "Keep showing them")
    page.select_option("#rule", "B36/S23")
    page.locator("#when-settled").scroll_into_view_if_needed()
    for part in ("board", "playing", "usual"):
        expect(page.locator(f"#{part}")).to_be_in_viewport(ratio=0.99)
    press(page, "Usual show")
    plays(page, "^A random fill$")
    for name, value in {"playlist": "none", "clock": "none", "rule": "B3/S23", "words": ""}.items():
        expect(page.locator(f"#{name}")).to_have_value(value)


def test_a_scene_ends_the_tour_and_both_end_an_earlier_rule_or_clock(page, daemon):
    page.select_option("#rule", "B2/S")
    page.select_option("#clock", "24")
    page.select_option("#playlist", "tour")
    plays(page, r"^Tour: [^,]*, \d+ \w+ left$")
    assert daemon.status()["rule"] != "B2/S"
    page.select_option("#scene", "embers")
    plays(page, "^Embers$")
    expect(page.locator("#playlist")).to_have_value("none")


def test_words_play_on_a_paused_table_and_undo_says_what_it_took_back(page, daemon):
    page.select_option("#rule", "B36/S23")
    press(page, "Undo")
    expect(page.get_by_role("alert")).to_have_text(re.compile("Took back the rule.*HighLife"))
    daemon.obey("pause")
    page.fill("#words", "hi")
    press(page, "Keep showing them")
    plays(page, '^The words "hi"$')


def test_a_notice_is_said_once_and_an_off_table_says_that_it_stays_dark(page, daemon):
    daemon.obey("pause")
    page.fill("#words", "Tea")
    press(page, "Say them once")
    plays(page, "tea")
    daemon.obey("off")
    press(page, "Say them once")
    expect(page.get_by_role("alert")).to_contain_text("off")


def test_any_night_can_be_typed_and_the_page_says_when_it_dims_again(page, daemon):
    hours = "-".join(time.strftime("%H:%M", time.localtime(time.time() + s)) for s in (-600, 4000))
    page.fill("#night", "late")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("late")
    page.fill("#night", hours)
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_have_text(re.compile(r"dims again at \d+:\d\d"))
    page.fill("#night", "")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_be_empty()


def test_the_timetable_is_edited_and_says_what_is_next(page, daemon):
    def entries():
        return daemon.obey("get", key="timetable")["settings"]["timetable"]["value"]

    start, end = (time.strftime("%H:%M", time.localtime(time.time() + s)) for s in (4000, 5000))
    from_file = {"hours": f"{end}-{start}", "playlist": ["glider:10", "pulsar"], "brightness": 5}
    daemon.obey("set", key="timetable", value=[from_file])
    expect(page.locator("#entries li")).to_have_count(1)
    press(page, "Add an entry")
    page.get_by_label("Hours").last.fill(f"{start}-{end}")
    page.get_by_label("Days").last.fill("someday")
    press(page, "Save the timetable")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("entry 2.*someday", re.I))
    page.get_by_label("Days").last.fill("")
    press(page, "Save the timetable")
    expect(page.locator("#next")).to_have_text(f"Next: Off at {start}")
    kept, added = entries()
    assert (kept["playlist"], added) == (from_file["playlist"], {"hours": f"{start}-{end}", "off": True})
    for _ in range(2):
        page.get_by_label("Remove this entry").first.click()
    press(page, "Save the timetable")
    wait_for(lambda: not entries())


def test_the_library_follows_other_pages_and_a_double_tap_keeps_once(page, daemon):
    daemon.obey("pause")
    daemon.obey("clear")
    daemon.obey("draw", add=[[1, 1], [2, 1]])
    open_tab(page, "Load & save")
    page.fill("#keep-name", "Zoë's Pair")
    sent = []
    page.on("request", lambda request: sent.append(request.post_data or ""))
    page.get_by_role("button", name="Keep in library").evaluate(
        "(button) => [button.click(), button.click()]"
    )
    expect(page.get_by_role("alert")).to_have_text("Kept this run's start in the library, as \"Zoë's Pair\".")
    open_tab(page, "Library")
    expect(page.locator("#library .own")).to_have_count(1)
    daemon.obey("delete", name="Zoë's Pair")
    press(page, "Zoë's Pair Restore")
    expect(page.locator("#library .own")).to_have_count(1)
    daemon.obey("fill")
    assert sum('"keep"' in body for body in sent) == 1
    press(page, "Recent drawing")
    wait_for(lambda: daemon.cells() == {(1, 1), (2, 1)})
