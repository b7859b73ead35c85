"""The page in a real browser, judged by its pixels and by the bytes that reach the LEDs."""

import re
import time

from playwright.sync_api import expect

from lifeled import read_pattern
from tests.support.system import wait_for
from tests.web.rig import (
    OWN_NAME,
    PHONE,
    PROJECTOR,
    Daemon,
    Web,
    bright_cells,
    point_of,
    reserved_port,
    wait_until_live,
)

expect.set_options(timeout=30_000)

ROW = {(6, 7), (7, 7), (8, 7)}
COLUMN = {(7, 6), (7, 7), (7, 8)}
GLIDER = "x = 3, y = 3\nbo$2bo$3o!\n"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def drag(page, start, end, steps=1, button="left"):
    page.mouse.move(*point_of(page, *start))
    page.mouse.down(button=button)
    page.mouse.move(*point_of(page, *end), steps=steps)
    page.mouse.up(button=button)


def upload(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})


def shows(cells, daemon, *pages):
    wait_for(lambda: daemon.lit() == cells and all(bright_cells(page) == cells for page in pages))


def test_a_blinker_drawn_on_a_phone_turns_on_two_pages_and_the_leds(visit, web, daemon):
    phone, laptop = visit(web.url, PHONE), visit(web.url)
    for cell in ROW:
        phone.touchscreen.tap(*point_of(phone, *cell))
    shows(ROW, daemon, phone, laptop)
    press(phone, "Step")
    shows(COLUMN, daemon, phone, laptop)
    for page in (phone, laptop):
        expect(page.locator("#generation")).to_have_text("1")
        expect(page.locator("#population")).to_have_text("3")
    press(laptop, "Back")
    shows(ROW, daemon, phone, laptop)


def test_the_three_buttons(page, daemon):
    press(page, "Spawn a glider")
    wait_for(lambda: len(daemon.cells()) == 5)
    shows(daemon.cells(), daemon, page)
    press(page, "Fill random")
    code = wait_for(lambda: daemon.status()["soup"])
    expect(page.locator("#title")).to_have_text(f"Fill {code}")
    shows(daemon.cells(), daemon, page)
    expect(page.locator("#playing")).to_have_text("A random fill, paused")
    press(page, "Play")
    wait_for(lambda: daemon.status()["generation"] > 1)
    expect(page.locator("#graph-caption")).to_have_text(re.compile(r"Peak [1-9]\d"))
    press(page, "Pause")
    wait_for(lambda: daemon.status()["paused"])
    daemon.obey("off")
    expect(page.locator("#notice")).to_contain_text("Any of its three buttons switches it on")
    press(page, "Play")
    wait_for(lambda: daemon.status()["on"] and not daemon.status()["paused"])


def test_strokes_draw_erase_and_are_undone_whole(page, daemon):
    line = {(x, 3) for x in range(2, 12)}
    daemon.obey("resume")
    drag(page, (2, 3), (11, 3), steps=4)
    wait_for(lambda: daemon.cells() == line)
    assert daemon.status()["paused"]
    expect(page.locator("#population")).to_have_text("10")
    expect(page.locator("#toggle")).to_have_text("Play")
    drag(page, (11, 3), (8, 3), steps=3)  # from a live cell
    wait_for(lambda: daemon.cells() == {(x, 3) for x in range(2, 8)})
    press(page, "Erase")
    drag(page, (0, 3), (4, 3))
    wait_for(lambda: daemon.cells() == {(5, 3), (6, 3), (7, 3)})
    press(page, "Clear")
    wait_for(lambda: not daemon.cells())
    page.reload()
    wait_until_live(page)
    for button, population in (*(("Undo", each) for each in (3, 6, 10, 0)), ("Redo", 10), ("Redo", 6)):
        press(page, button)
        wait_for(lambda expected=population: len(daemon.cells()) == expected)


def test_the_keyboard_alone(page, daemon):
    for _ in range(10):
        if page.evaluate("document.activeElement.id") != "board":
            page.keyboard.press("Tab")
    for key in ("ArrowUp", "Enter", "ArrowLeft", "Enter", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    wait_for(lambda: daemon.cells() == ROW)
    expect(page.locator("#spoken")).to_have_text("6, 7: alive, neighbors 1")
    page.keyboard.press("s")
    wait_for(lambda: daemon.cells() == COLUMN)
    page.keyboard.press("Space")
    wait_for(lambda: not daemon.status()["paused"])
    page.locator("#search").press_sequentially("cf glider")  # c and f are commands elsewhere
    page.locator("#speed").press("ArrowRight")
    wait_for(lambda: daemon.status()["speed"] == 12)
    assert len(daemon.cells()) == 3
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Spawn a glider")


def test_good_bad_and_oversized_files(page, daemon):
    toast = page.get_by_role("alert")
    upload(page, "two.rle", 2 * f"{GLIDER}\n".encode())
    expect(toast).to_contain_text("only the first was read")
    upload(page, "my glider.rle", GLIDER.encode())
    expect(page.locator("#title")).to_have_text("my glider")
    shows(daemon.cells(), daemon, page)
    before = daemon.status()
    assert before["population"] == 5
    upload(page, "photo.rle", b"\x89PNG\r\n")
    expect(toast).to_contain_text(re.compile("photo.rle.*picture file is damaged"))
    upload(page, "huge.rle", b"#C padding\n" * 100_000 + GLIDER.encode())
    expect(toast).to_contain_text("huge.rle is over 1 MB")
    assert (daemon.status()["run"], daemon.status()["rows"]) == (before["run"], before["rows"])


def test_markup_in_names_and_comments_stays_text(page, daemon):
    markup = '<img src=x onerror="alert(1)"><i>x'
    upload(page, f"{markup}.rle", GLIDER.encode())
    expect(page.locator("#title")).to_have_text(markup)
    upload(page, f"{markup}.png", b"\x89PNG")
    expect(page.get_by_role("alert")).to_contain_text(f"{markup}.png")
    daemon.patterns.mkdir(exist_ok=True)
    (daemon.patterns / "marked.rle").write_text(f"#N {markup}\n#C <u>comment</u>\n{GLIDER}")
    open_tab(page, "Library")
    press(page, markup)
    expect(page.get_by_role("alert")).to_contain_text(f"{markup}: <u>comment</u>")
    assert page.locator("img[src=x], i, u").count() == 0


def test_paste_drop_download_keep_and_replay(page, daemon):
    transfer = """([kind, text]) => {
        const data = new DataTransfer();
        if (kind === "paste") data.setData("text/plain", text);
        else data.items.add(new File([text], "dropped.cells"));
        const Event = kind === "paste" ? ClipboardEvent : DragEvent;
        const details = { clipboardData: data, dataTransfer: data, bubbles: true };
        document.body.dispatchEvent(new Event(kind, details));
    }"""
    page.evaluate(transfer, ["paste", GLIDER])
    wait_for(lambda: len(daemon.cells()) == 5)
    page.evaluate(transfer, ["drop", "OO\nOO\n"])
    expect(page.locator("#title")).to_have_text("dropped")
    open_tab(page, "Load & save")
    page.fill("#paste", "3o!")
    press(page, "Load this text")
    wait_for(lambda: len(daemon.cells()) == 3)
    with page.expect_download() as download:
        press(page, "Download the board as RLE")
    assert read_pattern(download.value.path()).cells == {(0, 0), (1, 0), (2, 0)}

    daemon.obey("fill")
    code, start = daemon.status()["soup"], daemon.cells()
    daemon.obey("step", count=3)
    press(page, "Replay")
    wait_for(lambda: daemon.cells() == start)
    press(page, "Keep in library")
    expect(page.get_by_role("alert")).to_contain_text(f"fill-{code.lower()}")
    daemon.obey("clear")
    page.fill("#code", f"Fill {code}")
    press(page, "Play this fill")
    wait_for(lambda: daemon.cells() == start)
    daemon.obey("clear")
    open_tab(page, "Library")
    press(page, f"fill {code}")
    wait_for(lambda: daemon.cells() == start)


def test_settings_go_both_ways(page, daemon):
    open_tab(page, "Settings")
    chosen = {"colors": "age", "palette": "ember", "edges": "dead", "rule": "B36/S23"}
    for name, value in chosen.items():
        page.select_option(f"#{name}", value)
    page.locator("#brightness").fill("70")
    wait_for(lambda: (chosen | {"brightness": 70}).items() <= daemon.status().items())
    page.fill("#own-rule", "B9/S")
    press(page, "Set rule")
    expect(page.get_by_role("alert")).to_contain_text("counts 9 neighbors")
    daemon.obey("rule", value="B25/S4")
    daemon.obey("brightness", value=15)
    expect(page.locator("#rule")).to_have_value("B25/S4")
    expect(page.locator("#brightness")).to_have_value("15")


def test_a_gun_is_offered_the_open_plane_which_pans_and_zooms(page, daemon):
    page.fill("#search", "gosper")
    expect(page.locator("#library button")).to_have_count(1)
    page.locator("#library button").click()
    expect(page.get_by_role("alert")).to_contain_text("does not fit the 16x16 board")
    press(page, "Run it on the open plane")
    expect(page.locator("#population")).to_have_text("36")
    before = daemon.status()["camera"]
    drag(page, (4, 8), (7.2, 8))
    wait_for(lambda: daemon.status()["camera"]["left"] == before["left"] - 3 * before["zoom"])
    press(page, "Pan down")
    wait_for(lambda: daemon.status()["camera"]["top"] == before["top"] + 2 * before["zoom"])
    press(page, "Zoom in")
    wait_for(lambda: daemon.status()["camera"]["zoom"] == before["zoom"] // 2)
    expect(page.locator("#follow")).not_to_be_checked()
    page.click("#follow")
    wait_for(lambda: daemon.status()["camera"]["following"])
    daemon.obey("fill")
    assert daemon.status()["edges"] == "wrap"


def test_the_library_knows_what_suits_the_board(page, daemon):
    for name in ("Glider", "Acorn Needs room", "Gosper glider gun Too large"):
        expect(page.get_by_role("button", name=name, exact=True)).to_be_visible()
    daemon.obey("edges", value="infinite")
    expect(page.get_by_role("button", name="Gosper glider gun", exact=True)).to_be_visible()


def test_the_library_blames_the_rule_and_not_the_room(visit):
    with Daemon("--rule", "brians-brain") as daemon, Web("--socket", daemon.socket) as web:
        page = visit(web.url)
        press(page, "Glider Other rule")
        expect(page.get_by_role("alert")).to_contain_text("Glider is made for B3/S23")
        expect(page.locator("#toast-action")).to_be_hidden()


def test_a_press_on_the_library_outlasts_its_refresh(page, daemon):
    page.fill("#search", "beehive")
    page.get_by_role("button", name="Beehive", exact=True).hover()
    page.mouse.down()
    page.evaluate("import('./library.js').then((library) => library.refreshLibrary())")
    page.mouse.up()
    wait_for(lambda: daemon.status()["pattern"] == "Beehive")


def test_two_fingers_zoom(visit, web, daemon):
    daemon.obey("edges", value="infinite")
    daemon.obey("zoom", value=4)
    page = visit(web.url, PHONE)
    screen = page.context.new_cdp_session(page)
    for kind, columns in (("touchStart", (6, 9)), ("touchMove", (5, 10)), ("touchEnd", ())):
        fingers = [dict(zip("xy", point_of(page, x, 8), strict=True)) for x in columns]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    wait_for(lambda: daemon.status()["camera"]["zoom"] == 2)


def test_the_fate_is_hidden_until_asked_for_and_after_a_change(page, web, daemon):
    web.command("load", pattern="row-6")
    daemon.obey("step", count=5)
    expect(page.locator("#generation")).to_have_text("5")
    expect(page.locator("#fate")).to_be_empty()
    press(page, "Reveal its fate")
    daemon.obey("step")
    expect(page.locator("#generation")).to_have_text("6")
    expect(page.locator("#fate")).to_have_text("Dies at generation 12.")
    daemon.obey("draw", add=[[0, 0]])
    expect(page.locator("#fate")).to_be_empty()


def test_the_classroom_shows_counts_and_what_is_next(visit, web, daemon):
    daemon.obey("draw", add=sorted(ROW))
    page = visit(f"{web.url}/#classroom")
    expect(page.locator("#library")).to_be_hidden()

    def pictures(*cells):
        return page.evaluate(
            """(cells) => cells.map(([x, y]) => {
                const board = document.getElementById("board"), side = board.width / 16;
                return board.getContext("2d").getImageData(x * side, y * side, side, side).data.join();
            })""",
            list(map(list, cells)),
        )

    dies, dies_too, stays, born, one, two, empty = pictures(
        (6, 7), (8, 7), (7, 7), (7, 6), (5, 7), (6, 6), (2, 2)
    )
    assert dies == dies_too
    assert len({dies, stays, born, one, two, empty}) == 6
    page.uncheck("#show-counts")
    page.uncheck("#show-next")
    assert len(set(pictures((6, 7), (7, 7)))) == len(set(pictures((7, 6), (5, 7), (2, 2)))) == 1


def test_every_view_fits_a_phone_and_a_projector(visit, web):
    measure = """() => ({
        spills: document.documentElement.scrollWidth > document.documentElement.clientWidth,
        buttons: [...document.querySelectorAll("main button:not(#library *)")]
            .filter((button) => button.offsetParent)
            .map((each) => [each.innerText, each.offsetHeight, each.scrollWidth > each.offsetWidth]),
    })"""
    for device in (PHONE, PROJECTOR):
        page = visit(web.url, device)
        for control in ("#library-tab", "#files-tab", "#settings-tab", "button[data-view=classroom]"):
            page.click(control)
            found = page.evaluate(measure)
            names, heights, spills = zip(*found["buttons"], strict=True)
            assert names[:3] == ("Fill random", "Play", "Spawn a glider")
            assert min(heights[:3]) > max(heights[3:])
            assert min(heights) >= 36
            assert not found["spills"]
            assert not any(spills)
        box, window = page.locator("#board").bounding_box(), device["viewport"]
        assert box["width"] > 0.75 * min(window.values())


def test_the_page_recovers_when_the_daemon_or_the_server_restarts(visit):
    with Daemon() as daemon, reserved_port() as port:
        with Web("--socket", daemon.socket, "--port", port) as web:
            page = visit(web.url)
            daemon.stop()
            expect(page.locator("#trouble")).to_contain_text("The table does not answer")
            assert web.command("pause").status_code == 503
            daemon.start("--pattern", "block")
            wait_until_live(page)
            shows({(7, 7), (8, 7), (7, 8), (8, 8)}, daemon, page)
        expect(page.locator("#link")).to_have_text("Offline")
        with Web("--socket", daemon.socket, "--port", port):
            wait_until_live(page)
            press(page, "Clear")
            shows(set(), daemon, page)


def test_the_link_unlocks_the_page_and_leaves_the_address_bar(visit, daemon, tmp_path):
    with Web("--socket", daemon.socket, "--token-file", tmp_path / "token") as web:
        token = (tmp_path / "token").read_text().strip()
        page = visit(web.url, is_live=False)
        expect(page.locator("#trouble")).to_contain_text("This table needs its token")
        page.fill("#token", "not-the-token")
        press(page, "Open")
        expect(page.locator("#trouble")).to_contain_text("That is not this table's token")
        page.fill("#token", f" {token} ")
        press(page, "Open")
        wait_until_live(page)
        assert not page.get_by_role("alert").text_content()
        page = visit(f"{web.url}/#token={token}")
        assert token not in page.url
        page.reload()
        wait_until_live(page)
        press(page, "Spawn a glider")
        expect(page.locator("#population")).to_have_text("5")
        assert token not in web.said + "".join(web.stop())


def test_a_bookmark_and_a_home_screen_icon_outlast_the_browsers_storage(visit, daemon, tmp_path):
    with Web("--socket", daemon.socket, "--token-file", tmp_path / "token") as web:
        ending = f":{web.port}/#token={(tmp_path / 'token').read_text().strip()}"
        laptop = visit(f"http://{OWN_NAME}{ending}")
        laptop.evaluate("localStorage.clear()")  # as Safari does after a week
        laptop.reload()
        wait_until_live(laptop)
        (cookie,) = laptop.context.cookies()
        assert cookie["httpOnly"]
        assert cookie["expires"] > time.time() + 300 * 86_400

        phone = visit(f"http://127.0.0.1{ending}", PHONE)
        assert not phone.context.cookies()
        visit(phone.url, PHONE)  # with no storage and no cookie
        assert web.http.get(phone.get_attribute("link[rel=apple-touch-icon]", "href")).is_success
        press(phone, "Classroom")
        assert "token" not in phone.url
