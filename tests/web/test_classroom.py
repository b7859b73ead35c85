"""The classroom view and its lesson in a real browser. One page serves every test, to save time."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.show.test_lesson import ANSWERS
from tests.support.system import wait_for
from tests.web.rig import LAPTOP, PHONE, PROJECTOR, Web, point_of, wait_until_live

expect.set_options(timeout=30_000)

# Counts the live cells by the canvas's pixels alone: only their squares and diamonds have much red.
LIVE_SHAPES = """() => {
    const board = document.getElementById("board"), { width, height } = board;
    const { data } = board.getContext("2d").getImageData(0, 0, width, height);
    const isLine = (x) => data[4 * (3 * width + x)] !== 0x0d;
    let side = 4;
    while (!isLine(side)) side += 1;
    let count = 0;
    for (let y = side >> 1; y < height; y += side) for (let x = Math.ceil(side / 7); x < width; x += side)
        count += data[4 * (y * width + x)] > 200;
    return count;
}"""

# Returns the red of the canvas's pixel at each place, given as shares of its width and height.
REDS = """(places) => {
    const board = document.getElementById("board"), { width, height } = board;
    const { data } = board.getContext("2d").getImageData(0, 0, width, height);
    return places.map(([x, y]) => data[4 * (Math.floor(y * height) * width + Math.floor(x * width))]);
}"""
MARK_BY_RED = {0x0D: "empty", 0xE9: "stays", 0xFF: "dies", 0x12: "born", 0x46: "fading"}

# Notes the size of the last neighbor count that was drawn.
NOTE_COUNT_SIZE = """{
    const { prototype } = CanvasRenderingContext2D, { fillText } = prototype;
    prototype.fillText = function (text, x, y) {
        if (text && !this.canvas.id) window.countSize = Number(this.font.match(/([0-9.]+)px/)[1]);
        fillText.call(this, text, x, y);
    };
}"""


@pytest.fixture(scope="module")
def projector(lasting_visit, shared):
    return lasting_visit(f"{shared[1].url}/#classroom", first_script=NOTE_COUNT_SIZE)


@pytest.fixture
def page(projector, daemon):
    daemon.obey("fill")  # which leaves any lesson behind
    daemon.obey("pause")
    daemon.obey("clear")
    projector.set_viewport_size(LAPTOP["viewport"])
    expect(projector.locator("#run-lesson")).to_be_hidden()
    expect(projector.locator("#population")).to_have_text("0")
    return projector


def tab_to(page, name, key="Tab"):
    is_there = "name => (document.activeElement.ariaLabel ?? document.activeElement.innerText) === name"
    for _ in range(60):
        if page.evaluate(is_there, name):
            return
        page.keyboard.press(key)
    pytest.fail(f"Tab never reaches {name}")


def reads(page, **texts):
    for name, text in texts.items():
        expect(page.locator(f"#{name}")).to_have_text(text)


def step_unwatched(page, daemon, count):
    """A page that watched would have every generation described and drawn, which takes seconds."""
    url = page.url
    page.goto(url.replace("#classroom", "icon.svg"))
    daemon.obey("step", count=count)
    page.goto(url)


def shows_whole(page, population):
    wait_for(lambda: page.evaluate(LIVE_SHAPES) == population)
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)


def test_every_row_by_keyboard_alone_ends_with_its_whole_population_in_sight(page, daemon):
    tab_to(page, "Row of 4")
    for row, (fate, generation, population) in ANSWERS.items():
        page.keyboard.press("Enter")  # on "Next row", after the first
        reads(page, question=f"How will a row of {row} end?", generation="0", answer="")
        if row == 4:
            assert daemon.status()["speed"] == 2
            for key in "+" * 8:
                page.keyboard.press(key)
        tab_to(page, "It repeats", "Tab" if row == 4 else "Shift+Tab")
        page.keyboard.press("Enter")
        page.keyboard.press("Space")
        verdict = "Well guessed" if fate == "oscillator" else "Not this time"
        reads(page, answer=re.compile(f"{verdict}.*generation {generation}"), toggle="Play")
        reads(page, generation=str(generation), population=str(population))
        shows_whole(page, population)
        assert page.evaluate("countSize") >= 24
        expect(page.locator("#answer")).to_be_in_viewport(ratio=0.99)
        reads(page, surface=re.compile("wraps around" if row < 8 else "not wrap.*outlined"))
    page.keyboard.press("Enter")
    wait_for(lambda: daemon.status()["soup"])
    assert daemon.status()["edges"] == "wrap"


def test_the_lesson_outlasts_a_stray_click_back_space_and_a_reload(page, daemon):
    page.keyboard.press("l")
    page.get_by_role("button", name="It stands still").click()
    page.mouse.click(*point_of(page, 1, 1))
    expect(page.locator("#lesson-note")).to_be_visible()
    page.get_by_role("button", name="Undo the change").click()
    page.get_by_role("button", name="Run it").click()
    answer = re.compile("Well guessed.*beehive")
    reads(page, answer=answer)
    for _ in range(3):
        page.keyboard.press("b")
    expect(page.get_by_role("alert")).to_have_text("This is the start of the run.")
    reads(page, generation="0", population="4", answer=answer)
    page.get_by_role("button", name="Row of 4").press("Space")
    reads(page, generation="2", toggle="Play", answer=answer)
    page.reload()
    reads(page, question="How will a row of 4 end?", generation="2", answer=answer)


def test_a_double_click_or_a_held_key_on_next_row_does_not_run_it(page, daemon):
    def hold_enter():
        for _ in range(2):
            page.keyboard.down("Enter")
            reads(page, answer="")
        page.keyboard.up("Enter")

    for press in (page.locator("#run-lesson").dblclick, hold_enter):
        daemon.obey("lesson", row=4)
        daemon.obey("step", count=2)
        reads(page, **{"run-lesson": "Next row"})
        press()
        page.get_by_role("button", name="It dies out").click()  # which the table gets after those
        wait_for(lambda: daemon.status()["lesson"]["guess"])
        assert (daemon.status()["lesson"]["row"], daemon.status()["paused"]) == (5, True)
        page.locator("#run-lesson").focus()


def test_the_class_can_read_it_at_any_zoom_and_the_answer_comes_into_view(page, daemon):
    def sizes(zoom):
        """Browser zoom leaves fewer CSS pixels, and makes each larger."""
        page.set_viewport_size({name: round(side / zoom) for name, side in LAPTOP["viewport"].items()})
        return page.locator("#question, #answer, #generation, #population, #graph-caption").evaluate_all(
            "(all, zoom) => all.map((each) => zoom * parseFloat(getComputedStyle(each).fontSize))", zoom
        )

    plain = sizes(1)
    assert (len(plain), min(plain) >= 24) == (5, True)
    assert all(zoomed > 1.4 * size for zoomed, size in zip(sizes(1.5), plain, strict=True))
    for viewport in (page.viewport_size, PHONE["viewport"]):
        page.set_viewport_size(viewport)
        daemon.obey("lesson", row=9)
        reads(page, answer="")
        daemon.obey("step", count=20)
        expect(page.locator("#answer")).to_be_in_viewport(ratio=0.99)
        shows_whole(page, 24)
        assert page.locator("#board").bounding_box()["height"] > 0.35 * viewport["height"]


def test_zooming_in_on_an_answer_keeps_it_and_the_neighbor_counts_in_sight(page, daemon):
    daemon.obey("lesson", row=9)
    daemon.obey("step", count=20)
    reads(page, answer=re.compile("blinkers"))
    page.locator("#ask-fate").scroll_into_view_if_needed()
    page.evaluate("() => { window.real = devicePixelRatio; devicePixelRatio = 2; }")
    try:
        page.set_viewport_size({"width": 640, "height": 360})
        expect(page.locator("#answer")).to_be_in_viewport(ratio=0.99)
        assert page.locator("#grid-note").is_hidden()
    finally:
        page.evaluate("devicePixelRatio = real")


def test_a_phone_shows_the_board_with_the_guesses_and_the_button_that_runs_and_stops(page, daemon):
    page.set_viewport_size(PHONE["viewport"])
    page.evaluate("scrollTo(0, 0)")
    daemon.obey("lesson", row=8)
    for part in ("board", "question", "guesses", "run-lesson"):
        expect(page.locator(f"#{part}")).to_be_in_viewport(ratio=0.99)
    daemon.obey("speed", value=0.5)
    page.get_by_role("button", name="Run it").click()
    page.get_by_role("button", name="Stop here").click()
    reads(page, toggle="Play", answer="")


def test_a_row_drawn_on_a_cleared_board_settles_at_2_and_back_leaves_it_there(page, daemon):
    daemon.obey("step", count=42)
    reads(page, generation="42")
    page.mouse.move(*point_of(page, 6, 8))
    page.mouse.down()
    page.mouse.move(*point_of(page, 9, 8), steps=3)
    page.mouse.up()
    reads(page, generation="0", population="4")
    page.keyboard.press("s")
    page.get_by_role("button", name="Reveal its fate").click()
    reads(page, fate=re.compile("still life at generation 2,"))
    for _ in range(2):
        page.get_by_role("button", name="Back").click()
    expect(page.get_by_role("alert")).to_have_text("This is the start of the run.")
    reads(page, generation="0", population="4")
    page.keyboard.press("Escape")


def mark_of(state, next_state):
    if state == 1:
        return "stays" if next_state == 1 else "dies"
    return "born" if next_state == 1 else "fading" if state else "empty"


@pytest.mark.parametrize(
    ("rule", "marks"),
    [
        ("Brian's Brain", {"empty", "dies", "born", "fading"}),
        ("Star Wars", {"empty", "stays", "dies", "born", "fading"}),
        ("tlife", {"empty", "stays", "dies", "born"}),
    ],
)
def test_the_marks_foretell_what_the_table_then_does(page, daemon, rule, marks):
    def states():
        status = daemon.status()
        rows = status["states"] or [[cell == "O" for cell in row] for row in status["rows"]]
        return [state for row in rows for state in row]

    daemon.obey("rule", value=rule)
    daemon.obey("draw", add=[divmod(cell, 16) for cell in random.Random(1).sample(range(256), 80)])
    step_unwatched(page, daemon, 3)  # a fresh page, whose flash guard holds back no board
    reads(page, generation="3")
    page.uncheck("#show-counts")
    middles = [[(x + 0.5) / 16, (y + 0.5) / 16] for y in range(16) for x in range(16)]
    shown, before = [MARK_BY_RED[red] for red in page.evaluate(REDS, middles)], states()
    page.check("#show-counts")
    daemon.obey("step")
    assert shown == list(map(mark_of, before, states()))
    assert set(shown) == marks
    expect(page.locator("#fading")).to_be_visible(visible="fading" in marks)


def test_the_eraser_takes_fading_cells_too(page, daemon):
    daemon.obey("rule", value="Brian's Brain")
    daemon.obey("draw", add=[[4, 4], [8, 4]])
    daemon.obey("step")
    reads(page, generation="1")
    assert daemon.status()["states"][4].count(2) == 2
    page.mouse.move(*point_of(page, 1, 4))
    page.mouse.down(button="right")
    page.mouse.move(*point_of(page, 12, 4))
    page.mouse.up(button="right")
    wait_for(lambda: not any(daemon.status()["states"][4]))


def test_the_spacefiller_is_shown_whole_and_says_that_it_is_shrunk(page, web, daemon):
    web.command("load", pattern="spacefiller", edges="infinite")
    step_unwatched(page, daemon, 300)
    reads(page, generation="300", surface=re.compile("A dot is 2.2 cells"))
    inside, corner = page.evaluate(REDS, [[0.3, 0.5], [0.2, 0.2]])  # of a diamond
    assert (inside > 100, MARK_BY_RED[corner]) == (True, "empty")
    daemon.obey("zoom", value=1)
    reads(page, surface=re.compile("outlined part. Outside this picture: 25,"))


def test_on_a_large_simulated_table_the_counts_stay_large_and_strokes_stay_in_sight(visit):
    with Web("--size", "64x32") as web:
        page = visit(f"{web.url}/#classroom")
        page.keyboard.press("l")
        reads(page, population="4", surface="The board wraps around. This is its middle.")
        assert page.locator("#board").bounding_box()["width"] / 19 > 32
        page.mouse.move(*point_of(page, 2, 0, side=19))
        page.mouse.down()
        page.mouse.move(*point_of(page, -2, 0, side=19))
        page.mouse.up()
        reads(page, population="7")
        assert web.http.get("/api/status").json()["rows"][6] == "." * 22 + "OOO" + "." * 39


def test_a_revealed_fate_is_scrolled_into_view(page, web):
    web.command("load", pattern="row-8")
    reads(page, population="8")
    page.locator("#ask-fate").evaluate("(button) => { button.scrollIntoView(false); button.click(); }")
    reads(page, fate=re.compile("generation"))
    expect(page.locator("#fate")).to_be_in_viewport(ratio=0.95)


def test_the_graph_is_of_this_run_and_has_axes(page, daemon):
    daemon.obey("draw", add=[[x, 8] for x in range(6, 10)])
    daemon.obey("step", count=30)
    daemon.obey("fill")
    expect(page.locator("#graph-caption")).to_have_text(re.compile(r"Peak \d\d"))
    page.evaluate("""() => {
        const context = document.getElementById("graph").getContext("2d");
        context.fillText = (text) => (window.labels ??= []).push(text);
    }""")
    page.keyboard.press("u")
    expect(page.locator("#graph-caption")).to_have_text("Peak 6")
    assert sorted(page.evaluate("labels.slice(-5)")) == ["0", "0", "30", "6", "generation"]


def test_the_gun_is_shown_cell_by_cell_and_the_outline_is_what_the_leds_show(page, web, daemon):
    web.command("load", pattern="gosper-glider-gun", edges="infinite")
    assert daemon.status()["camera"]["zoom"] == 4
    shows_whole(page, 36)

    daemon.obey("lesson", row=9)
    daemon.obey("step", count=20)
    shows_whole(page, 24)
    box = page.locator("#board").bounding_box()
    left, right = page.evaluate("""() => {
        const board = document.getElementById("board");
        const { data } = board.getContext("2d").getImageData(0, 8 + (board.height >> 3), board.width, 1);
        const outline = [...Array(board.width).keys()].filter((x) => data[4 * x + 1] === 0xe8);
        return [outline[0], outline.at(-1)];
    }""")
    side, middle = (right - left) / 16, box["y"] + box["height"] * 0.4
    page.mouse.click(box["x"] + left - side / 2, middle)
    expect(page.get_by_role("alert")).to_contain_text("Draw inside the outline")
    before = daemon.cells()
    page.mouse.click(box["x"] + right - 7.5 * side, middle)
    assert [x for x, _ in wait_for(lambda: daemon.cells() ^ before)] == [8]
    page.get_by_role("button", name="Move").click()
    page.mouse.move(box["x"] + left, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + left + 2.5 * side, middle)
    page.mouse.up()
    wait_for(lambda: daemon.status()["camera"]["left"] == -2)
    page.get_by_role("button", name="Draw").click()


# Returns the canvas's size, where its landmark lines cross its top, and the box around its live cells.
PICTURE = """() => {
    const board = document.getElementById("board"), { width, height } = board;
    const { data } = board.getContext("2d").getImageData(0, 0, width, height);
    const columns = [...Array(width).keys()];
    const isLive = (x) => [...Array(height).keys()].some((y) => data[4 * (y * width + x)] > 200);
    const live = columns.filter(isLive);
    const lines = columns.filter((x) => data[4 * (3 * width + x)] > 0x30);
    return { lines, left: live[0], width: live.at(-1) - live[0] };
}"""


def test_the_picture_zooms_follows_the_pointer_and_shows_that_a_followed_ship_moves(page, web, daemon):
    def picture():
        return page.evaluate(PICTURE)

    web.command("load", pattern="lightweight-spaceship", edges="infinite")
    daemon.obey("step", count=40)
    reads(page, generation="40")
    lines = picture()["lines"]
    daemon.obey("step", count=4)
    reads(page, generation="44")
    assert [] != picture()["lines"] != lines

    daemon.obey("follow", value=False)
    expect(page.locator("#follow")).not_to_be_checked()
    close = picture()
    page.get_by_role("button", name="Zoom out").click()
    reads(page, zoom=re.compile("2.2 cells"))
    before = picture()
    assert before["width"] < 0.7 * close["width"]
    x, y = point_of(page, 8, 8)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 120, y)
    page.mouse.up()
    wait_for(lambda: 80 < picture()["left"] - before["left"] <= 120)


def test_the_rule_is_named_and_brians_brain_runs_after_the_long_rows(page, daemon):
    reads(page, **{"rule-name": "Life (B3/S23)", "rule-words": re.compile("born with 3.*with 2 or 3")})
    daemon.obey("lesson", row=9)
    daemon.obey("rule", value="Brian's Brain")
    expect(page.get_by_role("alert")).to_contain_text("The rule is now Brian's Brain")
    page.keyboard.press("Escape")
    assert (daemon.status()["edges"], daemon.status()["population"]) == ("wrap", 9)


def test_nothing_is_stale_and_no_answer_is_given_away(page, daemon):
    daemon.obey("lesson", row=4)
    daemon.obey("step", count=2)
    reads(page, answer=re.compile("beehive"))  # a board that arrived after the click would clear the fate
    page.get_by_role("button", name="Reveal its fate").click()
    reads(page, fate=re.compile("beehive"), answer=re.compile("beehive"))
    page.keyboard.press("b")
    reads(page, fate="")
    page.keyboard.press("c")
    reads(page, answer="")

    page.uncheck("#show-next")
    page.reload()
    wait_until_live(page)
    expect(page.locator("#legend")).to_have_text("Alive", use_inner_text=True)
    page.check("#show-next")

    page.keyboard.press("v")
    pentomino = page.get_by_role("button", name="R-pentomino")
    pentomino.click()
    expect(page.get_by_role("alert")).to_contain_text("Loaded R-pentomino.")
    assert not pentomino.get_attribute("title")
    page.keyboard.press("v")


def test_a_notice_takes_the_place_of_the_open_plane_and_gives_it_back(page, daemon):
    daemon.obey("lesson", row=9)
    reads(page, playing=re.compile("row of 9"))
    side = page.locator("#board").get_attribute("width")
    daemon.obey("say", text="I", seconds=2)
    expect(page.locator("#board")).not_to_have_attribute("width", side)
    shows_whole(page, 9)


def test_the_graph_of_a_long_run_shows_its_oscillation(page, web, daemon):
    web.command("load", pattern="pulsar", edges="infinite")  # 48, 56, 72
    step_unwatched(page, daemon, 1000)
    reads(page, generation="1,000")
    lit, height = page.evaluate("""() => {
        const graph = document.getElementById("graph");
        const { data } = graph.getContext("2d").getImageData(graph.width >> 2, 0, 1, graph.height);
        const isLine = (green, at) => at % 4 === 1 && green === 0xe8 && data[at + 2] > 200;
        return [data.filter(isLine).length, graph.height];
    }""")
    assert lit > height / 7


@pytest.mark.parametrize("viewport", [{"width": 1024, "height": 768}, PROJECTOR["viewport"]], ids=str)
def test_a_projector_shows_every_control_and_a_legend_that_the_class_can_read(page, daemon, viewport):
    page.set_viewport_size(viewport)
    daemon.obey("lesson", row=9)
    reads(page, population="9")
    for part in ("tools", "lesson", "speed", "camera", "ask-fate", "invite", "key", "playing", "board"):
        expect(page.locator(f"#{part}")).to_be_in_viewport(ratio=0.99)
    assert page.locator("#legend").evaluate("(list) => parseFloat(getComputedStyle(list).fontSize)") >= 18


# Returns the most times that the middle of the canvas turned light or dark within a second.
TURNS = """async () => {
    const board = document.getElementById("board"), turns = [];
    const middle = board.width * 0.53;
    const isLit = () => board.getContext("2d").getImageData(middle, middle, 1, 1).data[0] > 200;
    for (let was = isLit(), end = performance.now() + 1500; performance.now() < end; ) {
        await new Promise(requestAnimationFrame);
        if (was !== (was = isLit())) turns.push(performance.now());
    }
    return Math.max(...turns.map((at) => turns.filter((each) => each >= at && each < at + 1000).length), 0);
}"""


def test_a_rule_that_flashes_is_shown_calmly_and_a_pause_shows_the_true_board(page, daemon):
    page.uncheck("#show-counts")
    daemon.obey("rule", value="B0/S")
    daemon.obey("speed", value=16)
    daemon.obey("resume")
    expect(page.locator("#steadied")).to_be_visible()
    assert page.evaluate(TURNS) <= 3
    daemon.obey("pause")
    if not daemon.cells():
        daemon.obey("step")
    wait_for(lambda: page.evaluate(REDS, [[0.53, 0.53]]) == [0xFF])
    expect(page.locator("#steadied")).to_be_hidden()
    page.check("#show-counts")
