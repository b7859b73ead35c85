"""Take the manual's screenshots: python -m tests.web.pictures"""

import io
import os
import tempfile

from PIL import Image
from playwright.sync_api import expect

from tests.support.system import ROOT, wait_for
from tests.web.guests import RestartingWeb, Teacher
from tests.web.rig import LAPTOP, PHONE, Daemon, chromium, point_of, wait_until_live


def save(page, name):
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.save(ROOT / "docs" / "images" / f"web-{name}.png", optimize=True)


def main():
    with Daemon("--fade", 0) as daemon, RestartingWeb(daemon.socket) as web, chromium() as browser:
        phone, projector = browser.new_page(**PHONE), browser.new_page(**LAPTOP)
        for page in (phone, projector):
            page.goto(web.url)
            wait_until_live(page)
        daemon.obey("replay")
        wait_for(lambda: daemon.status()["generation"] >= 118)
        save(phone, "phone")
        save(projector, "projector")

        for name in ("Classroom", "Row of 9", *["Step"] * 5):
            projector.get_by_role("button", name=name, exact=True).click()
        expect(projector.locator("#generation")).to_have_text("5")
        projector.mouse.move(0, 0)
        projector.wait_for_timeout(300)
        save(projector, "classroom")

        daemon.obey("lesson", row=7)
        phone.goto(Teacher(web).link)
        phone.fill("#typed-name", "Pupil")
        for name in ("Join", "It repeats"):
            phone.get_by_role("button", name=name, exact=True).tap()
        for cell in ((7, 6), (8, 7), (6, 8), (7, 8), (8, 8)):
            phone.touchscreen.tap(*point_of(phone, *cell))
        phone.check("#show-help")
        expect(phone.locator("#own-counts")).to_contain_text("5 alive")
        phone.evaluate("scrollTo(0, 0)")
        save(phone, "guest")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["XDG_DATA_HOME"]:  # where the class is stored
        main()
