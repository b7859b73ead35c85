"""The page says what is so: of brightness, borrowed rules, a hung table, a long search, and its token."""

import ast
import re
import signal

from playwright.sync_api import expect

from tests.support.system import ROOT, wait_for
from tests.web.rig import PHONE, Daemon, Web, wait_until_live
from tests.web.test_page import open_tab, press

BRIGHTEST = """() => {
    const board = document.getElementById("board");
    const { data } = board.getContext("2d").getImageData(0, 0, board.width, board.height);
    return data.reduce((most, level, at) => (at % 4 < 3 && level > most ? level : most), 0);
}"""


def test_brightness_shows(page, web, daemon):
    web.command("load", pattern="block")
    daemon.obey("brightness", value=100)
    full = wait_for(lambda: (level := page.evaluate(BRIGHTEST)) > 190 and level)
    for percent, share in ((25, 0.75), (1, 0.65)):
        daemon.obey("brightness", value=percent)
        wait_for(lambda share=share: 60 < page.evaluate(BRIGHTEST) < share * full)


def test_settings_has_the_tables_own_rule_and_the_show(page, web, daemon):
    open_tab(page, "Settings")
    web.command("load", pattern="x = 3, y = 1, rule = B36/S23\n3o!", edges="dead")
    expect(page.locator("#borrowed")).to_contain_text("borrowed the rule B36/S23 and dead edges")
    assert (page.input_value("#rule"), page.input_value("#edges")) == ("B3/S23", "wrap")
    daemon.obey("clear")
    expect(page.locator("#borrowed")).to_be_hidden()

    def value_of(key):
        return daemon.obey("get", key=key)["settings"][key]["value"]

    for menu in page.locator("select[data-key]:not(#scene)").all():
        key, options = menu.get_attribute("data-key"), menu.locator("option").all()
        usual, *others = (option.get_attribute("value") for option in options)
        default = value_of(key)
        for value in others:
            menu.select_option(value)
            wait_for(lambda key=key, value=value: str(value_of(key)) in (value, str([value])))
        menu.select_option(usual)
        wait_for(lambda key=key, default=default: value_of(key) == default)
    daemon.obey("set", key="light.trails", value=7)
    expect(page.locator("#trails")).to_have_value("7")
    daemon.obey("unset", key="light.trails")
    for words, shown in (("hi", "HI"), ("", None)):
        page.fill("#words", words)
        press(page, "Keep showing them")
        wait_for(lambda shown=shown: (daemon.status()["text"] or "").upper() == (shown or ""))
    page.fill("#words", "bye")
    page.keyboard.press("Enter")
    wait_for(lambda: daemon.status()["text"])
    page.locator("#words").blur()
    daemon.obey("unset", key="life.text")
    expect(page.locator("#words")).to_have_value("")
    daemon.obey("resume")
    for scene in ("embers", "none"):
        page.select_option("#scene", scene)
        wait_for(lambda scene=scene: (daemon.status()["scene"] or "none") == scene)
    press(page, "Switch off")
    expect(page.locator("#notice")).to_contain_text("switched off")
    expect(page.locator("#toggle")).to_have_text("Play")
    press(page, "Switch on")
    wait_for(lambda: daemon.status()["on"])


def test_the_users_own_palettes_and_scenes_are_offered(visit, tmp_path):
    config = tmp_path / "own.toml"
    config.write_text('[palettes]\nflag = ["red", "white"]\n[scenes.party]\nlight.palette = "flag"\n')
    with Daemon("--config", config) as daemon, Web("--socket", daemon.socket) as web:
        page = visit(web.url)
        assert {"Aurora", "Flag", "Embers", "Party"} < set(page.locator("option").all_text_contents())


def test_a_hung_table_is_shown_and_presses_are_dropped(visit, web, daemon):
    page = visit(web.url, PHONE)
    page.wait_for_selector("#library button")
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        page.evaluate("for (let n = 0; n < 3; n++) document.querySelector('[data-command=fill]').click()")
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        assert web.command("draw", add=[[1, 1]]).status_code == 503
        expect(page.locator("#trouble")).to_be_in_viewport(ratio=1)
        expect(page.locator("#trouble")).to_contain_text("The table does not answer")
        expect(page.get_by_role("alert")).to_contain_text("was dropped")
    finally:
        daemon.process.send_signal(signal.SIGCONT)
    wait_until_live(page)
    press(page, "Step")
    expect(page.locator("#generation")).to_have_text("1")
    assert (daemon.status()["soup"], daemon.cells()) == (None, set())
    assert not page.get_by_role("alert").text_content()  # it was about an earlier press


def test_a_long_search_shows_progress(page, web, daemon):
    web.command("load", pattern="acorn", edges="infinite")
    expect(page.locator("#population")).to_have_text("7")
    held = []
    page.route("**/api/fate", held.append)  # so that the search lasts however fast the computer is
    page.route(
        "**/fate/progress",
        lambda route: route.fulfill(json={"progress": {"generations": 1234, "share": 0.5}}),
    )
    press(page, "Reveal its fate")
    expect(page.locator("#fate")).to_contain_text("1,234 generations")
    expect(page.locator("#fate-progress")).to_have_js_property("value", 0.5)
    web.command("load", pattern="blinker")
    expect(page.locator("#fate-progress")).to_be_hidden()
    held[0].abort()


def test_no_error_that_can_reach_the_page_advises_a_flag_or_a_command():
    advises = re.compile(r"--[a-z]|sudo|lifeled (ctl|web|patterns|evolve|fate|setup|doctor)").search
    rooms = ("lettering", "library", "life", "patterns", "show", "world")
    texts = [
        text for room in rooms for path in (ROOT / "lifeled" / room).rglob("*.py") for text in errors_in(path)
    ]
    assert len(texts) > 50
    assert list(filter(advises, texts)) == []


def errors_in(path):
    """Yield the source of the cause and the page's fix of each error that the file makes."""
    for call in ast.walk(ast.parse(path.read_text())):
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "LifeledError":
            cause, *fixes = [*call.args, *(each.value for each in call.keywords)]
            yield " ".join(map(ast.unparse, [cause, *fixes[-1:]]))


def test_the_page_has_its_own_fix_for_an_error(page):
    open_tab(page, "Load & save")
    page.fill("#paste", "qqqq")
    press(page, "Load this text")
    expect(page.get_by_role("alert")).to_have_text('There is no pattern "qqqq"; look for it in the Library.')
    open_tab(page, "Settings")
    page.fill("#own-rule", "B9")
    press(page, "Set rule")
    expect(page.get_by_role("alert")).to_have_text(re.compile('^The rule "B9"'))


def test_a_fills_code_works_in_the_pattern_box(page, web, daemon):
    daemon.obey("fill")
    code, cells = daemon.status()["soup"], daemon.cells()
    daemon.obey("clear")
    open_tab(page, "Load & save")
    page.fill("#paste", f" Fill {code.lower()}\n")
    press(page, "Load this text")
    expect(page.get_by_role("alert")).to_contain_text(f"Loaded fill {code}")
    assert daemon.cells() == cells
    mistyped = code[:-1] + ("2" if code.endswith("1") else "1")
    assert "not a fill code" in web.command("load", pattern=mistyped).json()["error"]


def test_a_pattern_is_named_renamed_deleted_and_taken_back(page, daemon):
    daemon.obey("draw", add=[[1, 1], [2, 1]])
    open_tab(page, "Load & save")
    page.fill("#keep-name", "<i>Pair")
    press(page, "Keep in library")
    open_tab(page, "Library")
    press(page, "Rename or delete <i>Pair")
    page.fill("#new-name", "Glider")
    press(page, "Rename")
    expect(page.locator("#edit-refusal")).to_contain_text("already a pattern")
    page.fill("#new-name", "Domino")
    press(page, "Rename")
    press(page, "Rename or delete Domino")
    press(page, "Delete it")
    expect(page.locator("#library .own")).to_have_count(0)
    press(page, "Take it back")
    daemon.obey("clear")
    press(page, "Domino")
    wait_for(lambda: daemon.cells() == {(1, 1), (2, 1)})


def test_a_wrong_link_leaves_the_good_token(visit, daemon, tmp_path):
    with Web("--socket", daemon.socket, "--token-file", tmp_path / "token") as web:
        page = visit(f"{web.url}/#token={(tmp_path / 'token').read_text().strip()}")
        for elsewhere_first in (False, True):
            if elsewhere_first:
                page.goto(f"{web.url}/icon.svg")
            page.goto(f"{web.url}/#token=wrong")
            expect(page.get_by_role("alert")).to_contain_text("keeps the one it has")
        page.reload()
        wait_until_live(page)
