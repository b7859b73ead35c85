"""A teacher and a pupil, each in a browser."""

import re

from playwright.sync_api import expect

from tests.support.system import wait_for
from tests.web.rig import PHONE, Web, bright_cells, point_of, wait_until_live
from tests.web.test_page import press

NAME = "<i>Ada</i>"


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
        daemon.obey("lesson", row=4)  # this row again, which keeps the vote
        daemon.obey("step", count=2)
        expect(pupil.locator("#answer")).to_contain_text("Well guessed")
        press(pupil, "Offer to teacher")
        press(teacher, "Offers: 1")
        expect(teacher.locator("#offers")).to_be_in_viewport()
        press(teacher, "Put on the table")
        expect(teacher.locator("#title")).to_have_text(f"From {NAME}")
        assert daemon.cells() == row
        assert teacher.locator("i").count() == pupil.locator("i").count() == 0

        press(teacher, "Show the guest link")
        teacher.once("dialog", lambda question: question.accept())
        press(teacher, "End the class")
        expect(pupil.locator("#trouble")).to_contain_text("no longer in this class")
        expect(pupil.locator("#join")).to_be_hidden()
        pupil.goto(web.url)
        expect(pupil.locator("#trouble")).to_contain_text("needs its token")
