"""What guests can do, and all that they cannot. The server starts with no token, as a released one may."""

import contextlib
import json

import pytest
from starlette.routing import Mount, WebSocketRoute
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from lifeled import Board
from lifeled.client.verbs import VERBS
from lifeled.places import user_patterns
from lifeled.web.address import Address
from lifeled.web.app import create_app
from lifeled.web.guests import roster
from lifeled.web.guests.board import blank_for
from lifeled.web.messages import Refusal
from tests.support.system import wait_for
from tests.support.tables import VirtualTable, cells_of
from tests.web.guests import RestartingWeb, Teacher, ask, bearer, class_on
from tests.web.rig import Daemon, Web

ROW = [[6, 7], [7, 7], [8, 7]]
ARGUMENTS = {
    **{"add": [[0, 0]], "erase": [[6, 7]], "gesture": "g", "count": 1, "pattern": "glider", "edges": "dead"},
    **{"key": "life.speed", "value": 3, "name": "mine", "old": "mine", "new": "yours", "dx": 1, "dy": 1},
}


@pytest.fixture
def teacher(server, daemon):
    with class_on(server) as teacher:
        yield teacher


def every_route(daemon):
    """Yield the path of each route that the application has, and whether it is a stream."""
    for mount in create_app(
        daemon.socket, Address("127.0.0.1", 1), None, roster.Roster(1), False
    )._app.routes:
        assert isinstance(mount, Mount)
        for route in mount.routes:
            yield mount.path + route.path, isinstance(route, WebSocketRoute)


def every_command(others_number):
    for name, verb in VERBS.items():
        yield {"command": name} | {key: ARGUMENTS.get(key, 4) for key in verb.arguments[: verb.required]}
    yield {"command": "draw", "add": [[0, 0]], "erase": ROW}
    yield {"command": "draw", "add": [[0, 0]], "guest": others_number}
    others = {"number": others_number, "address": "http://127.0.0.1/", "offer": 1, "state": "accepted"}
    for name in (*roster.MOVES, "invite", "answer", "close", "end", "offer", "fate", "vote", "download"):
        yield {"command": name, "name": "Ben", **others}


def test_no_request_of_a_guest_changes_the_table_or_another_guest_even_after_a_restart(
    server, teacher, daemon
):
    daemon.obey("draw", add=ROW)
    ada, ben = teacher.admit("Ada"), teacher.admit("Ben")
    ben.send("draw", add=ROW)
    ben.send("offer")
    server.kill_and_restart()

    def everything_else():
        status = daemon.status()
        steady = {key: status[key] for key in status.keys() - {"fps", "milliamps", "late_frames", "ending"}}
        offers = teacher.offers()["Ben"]["offer"]
        return steady, daemon.obey("get"), list(daemon.patterns.glob("*")), ben.sees()["own"], offers

    before = everything_else()
    commands = list(every_command(teacher.sees()["guests"][1]["number"]))
    keys = [bearer(ada.key), bearer(teacher.code), {"Authorization": ""}]
    routes = list(every_route(daemon))
    assert {("/api/command", False), ("/api/stream", True), ("/guest/stream", True)} < set(routes)
    for path, is_stream in routes:
        if is_stream:
            continue
        for headers in keys:
            answers = [server.http.get(path, headers=headers)]
            for command in commands if headers is keys[0] and "command" in path else [{"command": "clear"}]:
                answers.append(server.http.post(path, json=command, headers=headers))
            statuses = {answer.status_code for answer in answers}
            assert statuses == {401} if path.startswith("/api/") else max(statuses) < 500
    for headers in keys:
        with pytest.raises(InvalidStatus, match="403"):
            connect(server.stream, additional_headers=headers, proxy=None, open_timeout=60)
    with ada.watch() as stream:
        for command in commands:
            stream.send(json.dumps(command))
        assert stream.ping().wait(30)
    assert ada.sees()["own"]["board"]["edits"] > 5  # her requests did reach her own board
    assert everything_else() == before


def test_inviting_guests_shuts_out_whoever_has_no_token(shared):
    with (
        Web("--socket", shared[0].socket) as web,
        connect(web.stream, proxy=None, open_timeout=60) as earlier,
    ):
        teacher = Teacher(web)
        with pytest.raises(ConnectionClosed):  # noqa: PT012
            for _ in range(10):
                earlier.recv(30)
        teacher.send("end")
        assert web.http.get("/api/status").status_code == 200
        assert web.http.get("/api/status", headers={"Authorization": ""}).status_code == 401


def test_a_private_board_steps_as_life_does_and_has_a_history_and_a_fate(teacher, daemon):
    daemon.obey("rule", value="HighLife")
    ada, drawn = teacher.admit("Ada"), [[x, 7] for x in range(5, 11)]
    for piece in (drawn[:2], drawn[2:]):
        ada.send("draw", add=piece, gesture="stroke")
    start = Board.from_cells(16, 16, set(map(tuple, drawn)), rule="B36/S23")
    ada.send("toggle")
    board = ada.sees(lambda sight: sight["own"]["board"]["generation"] >= 2)["own"]["board"]
    assert cells_of(board["rows"]) == start.step(board["generation"]).cells
    ada.send("toggle")
    ada.send("undo")
    assert ada.sees()["own"]["board"]["population"] == 0
    daemon.obey("rule", value="Life")
    daemon.obey("draw", add=ROW)
    with ada.watch():
        ada.sees(lambda sight: sight["table"]["population"])
        ada.send("clear")
    ada.send("draw", add=drawn)
    assert ada.send("fate").json()["summary"] == "Dies at generation 12."
    ada.send("toggle")
    assert ada.sees(lambda sight: sight["own"]["board"]["paused"])["own"]["board"]["generation"] == 12


def test_a_first_stroke_takes_up_a_generations_rule_but_the_lesson_is_life(teacher, daemon):
    ada, pair = teacher.admit("Ada"), [[7, 7], [8, 7]]
    daemon.obey("rule", value="Brian's Brain")
    with ada.watch():
        ada.sees()
        ada.send("draw", add=pair)
        ada.send("step")
        board = ada.sees()["own"]["board"]
        assert cells_of(board["rows"]) == {(7, 6), (8, 6), (7, 8), (8, 8)}
        assert board["states"][7][6:10] == [0, 2, 2, 0]
        assert ada.send("fate").status_code == 200
        ada.send("draw", add=[[0, 0]])
        ada.send("offer")
        teacher.answer(teacher.offers()["Ada"], "accepted")
        assert daemon.status()["states"] == ada.sees()["own"]["board"]["states"]
        daemon.obey("lesson", row=4)
        ada.sees(lambda sight: sight["table"]["lesson"])
        ada.send("clear")
        assert ada.sees()["own"]["board"]["rule"] == "B3/S23"


def test_guests_vote_and_see_no_answer_before_the_room_does(teacher, daemon):
    ada, ben = teacher.admit("Ada"), teacher.admit("Ben")
    four = ask(daemon, 4)
    for guest, choice in ((ada, "dies"), (ben, "dies"), (ada, "still life")):
        assert guest.send("vote", id=four, choice=choice).status_code == 200
    assert ada.send("vote", id=four, choice="<b>").status_code == 400
    assert ada.send("vote", id="another", choice="dies").status_code == 400
    assert teacher.sees(four)["votes"] == {"dies": 1, "still life": 1}
    ada.send("draw", add=[[x, 7] for x in range(4)])
    assert ada.send("fate").status_code == 403
    sight = ada.sees()
    assert (sight["own"]["vote"], sight["table"]["lesson"]["answer"]) == ("still life", None)
    assert sight["table"].keys() == {"size", "rows", "light", "generation", "population", "paused", "lesson"}

    daemon.obey("step", count=2)
    assert (
        "beehive"
        in ada.sees(lambda sight: sight["table"]["generation"])["table"]["lesson"]["answer"]["summary"]
    )
    assert "beehive" in ada.send("fate").json()["summary"]
    assert "is over" in ben.send("vote", id=four, choice="still life").json()["error"]
    five = ask(daemon, 5)
    assert teacher.sees(five)["votes"] == {}
    ada.send("vote", id=five, choice="dies")
    daemon.obey("undo")  # that row came too soon
    assert daemon.status()["lesson"]["id"] == four
    assert teacher.sees(four)["votes"] == {"dies": 1, "still life": 1}


def test_a_removed_guest_needs_the_new_link_and_the_others_stay(teacher):
    _, ben = teacher.admit("Ada"), teacher.admit("Ben")
    link = teacher.send("remove", number=teacher.sees()["guests"][0]["number"]).json()["invitation"]["link"]
    assert (teacher.knock("Ada").status_code, ben.send("step").status_code) == (401, 200)
    teacher.follow(link)
    assert teacher.knock("Ada").status_code == 200


def test_only_the_offer_that_the_teacher_saw_reaches_the_table(teacher, daemon):
    ada = teacher.admit("Ada")
    assert "empty" in ada.send("offer").json()["error"]
    ada.send("draw", add=ROW[:2])
    ada.send("offer")
    seen = teacher.offers()["Ada"]
    ada.send("draw", add=ROW[2:])
    ada.send("step")
    ada.send("offer")
    assert "replaced" in teacher.answer(seen, "accepted").json()["error"]
    assert not daemon.cells()
    newer = teacher.offers()["Ada"]
    teacher.answer(newer, "accepted")
    run = daemon.status()["run"]
    for state in ("accepted", "declined"):  # from a second page, which has yet to hear of the answer
        teacher.answer(newer, state)
    assert (teacher.offers(), daemon.status()["run"]) == ({}, run)
    assert (daemon.cells(), daemon.status()["pattern"]) == (set(map(tuple, ROW)), "From Ada")
    assert ada.sees()["own"]["offer"]["state"] == "accepted"


def test_the_limits_are_refused_clearly(teacher):
    guests = [teacher.admit(f"Pupil {number}") for number in range(roster.MAX_GUESTS)]
    assert len(guests) >= 40
    assert "48 guests already" in teacher.knock("Late").json()["error"]
    with guests[0].watch() as stream:
        teacher.send("remove", number=teacher.sees()["guests"][0]["number"])
        with pytest.raises(ConnectionClosed):  # noqa: PT012
            for _ in range(10):
                stream.recv(30)
    assert guests[0].send("step").status_code == 401
    teacher.follow(teacher.sees()["invitation"]["link"])
    empty = ["", " ", "\u200d", "\u3164", "\u2800", "\ufe0f", "\uffa0 \u115f", "\u0301", "\U000e0100", 7]
    for name in (*empty, "x" * 25, "a\x1b[2J", "\u202eabc", "\ud800"):
        assert teacher.knock(name).status_code == 400, ascii(name)
    for name in ("pupil  7", "Pupil7", "Pu\u200dpil 7", "Pupil 7\u3164", "Pupil \uff17"):
        assert teacher.knock(name).status_code == 409, ascii(name)
    late = teacher.admit("Late \U0001f469\u200d\U0001f680")
    assert late.send("draw", add=[[1, 1]] * 5000).status_code == 413
    for cells in ([[16, 0]], [[-1, 0]], [[0.5, 0]], "all"):
        assert late.send("draw", add=cells).status_code == 400
    with contextlib.ExitStack() as pages:
        firsts = [json.loads(pages.enter_context(late.watch()).recv(30)) for _ in range(roster.MAX_PAGES + 1)]
    assert ["error" in first for first in firsts] == [False] * roster.MAX_PAGES + [True]
    teacher.send("end")
    assert (late.send("step").status_code, teacher.knock("Later").status_code) == (401, 401)


def test_a_flood_is_refused_and_a_guest_who_has_long_been_away_makes_room(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(roster.time, "monotonic", lambda: now[0])
    monkeypatch.setattr(roster, "MAX_GUESTS", 2)
    blank, guests = blank_for(VirtualTable(size="256x4", edges="infinite").status), roster.Roster(1)
    ada, ben = guests.join("Ada", blank), guests.join("Ben", blank)
    assert (blank.width, blank.height, blank.edges) == (32, 8, "wrap")
    now[0] += roster.AWAY_SECONDS
    for _ in range(roster.MAX_REQUESTS_A_SECOND):
        guests.find(ada)
    with pytest.raises(Refusal, match="slow down"):
        guests.find(ada)
    guests.join("Cy", blank)
    assert [guest.name for guest in guests.guests] == ["Ada", "Cy"]
    with pytest.raises(Refusal, match="not a guest"):
        guests.find(ben)
    assert guests.standing_of(ben) == "displaced"


def test_a_class_of_30_loses_nothing_to_a_kill_of_the_server_or_of_the_daemon(tmp_path):
    with Daemon("--state-dir", tmp_path) as daemon, RestartingWeb(daemon.socket) as web:
        teacher, question = Teacher(web), ask(daemon, 6)
        guests = [teacher.admit(f"Pupil {number}") for number in range(31)]
        for number, guest in enumerate(guests):
            guest.send(
                "open", text=f"x = 0, y = 0, rule = {['Life', 'B2/S/C3'][number % 2]}\n{number % 9 + 2}o!"
            )
            for command in (["fill", "offer", "step", "step"], ["step", "clear", "undo"], ["offer"])[
                number % 3
            ]:
                assert guest.send(command).status_code == 200
            guest.send("vote", id=question, choice=["dies", "oscillator"][number % 2])
        guests[0].send("rename", name="Zoë")
        teacher.answer(teacher.offers()["Zoë"], "declined")
        asking, removed, old_code = teacher.admit("Pupil 5", "claim"), guests.pop(), teacher.code
        teacher.follow(teacher.send("remove", number=31).json()["invitation"]["link"])
        teacher.send("close", question=question)

        def everything():
            with contextlib.ExitStack() as pages:
                pages.enter_context(guests[0].watch())
                guests[0].sees(lambda sight: sight["table"])
                streams = [pages.enter_context(guest.watch()) for guest in guests]
                owns = [json.loads(stream.recv(30))["own"] for stream in streams]
                return owns, teacher.sees(daemon.status()["lesson"]["id"])

        before = everything()
        assert before[1]["votes"] == {"dies": 15, "oscillator": 15}
        web.kill_and_restart()
        assert everything() == before
        wait_for(lambda: question in (tmp_path / "state.json").read_text())
        daemon.process.kill()
        daemon.stop()
        daemon.start()
        assert everything() == before

        assert (removed.standing(), asking.standing()) == ("removed", "asking")
        assert {removed.send("step").status_code, asking.send("step").status_code} == {401}
        assert web.http.get("/guest/join", headers=bearer(old_code)).status_code == 401
        assert "is over" in guests[1].send("vote", id=question, choice="dies").json()["error"]
        assert guests[1].send("redo").status_code == 200
        assert teacher.knock("Late").status_code == 200

        assert web.class_folder.stat().st_mode & 0o777 == 0o700
        teacher.send("end")
        assert not web.class_folder.exists()
        web.kill_and_restart()
        assert (guests[0].standing(), teacher.sees()["invitation"]) == ("ended", None)


def test_a_damaged_file_costs_only_its_guest_and_a_disk_that_refuses_is_reported():
    def restarted():
        return roster.Roster(1)

    first, folder = restarted(), user_patterns().with_name("class-1")
    first.invite("http://table/", "token")
    for name in ("Ada", "Ben", "Cy", "Di"):
        first.join(name, Board(8, 8))
    (folder / "guest-001.json").write_text("")
    (folder / "guest-003.json").write_text('{"board": {"past": []}}')
    (folder / "guest-005.json").write_text("null")
    assert [guest.name for guest in restarted().guests] == ["Ben", "Di"]
    (folder / "class.json").write_text("[]")
    second = restarted()
    second.invite("http://table/", "token")
    assert restarted().guests == []
    (folder / "new").symlink_to("/dev/full")
    assert second.find(second.join("Ada", Board(8, 8))).name == "Ada"
    assert "No space left on device; make room" in second.trouble


def test_keeping_what_is_no_packed_pattern_is_refused(server, teacher):
    for pattern in ("glider", {}, {"name": "Mine"}, 7):
        assert server.command("keep", pattern=pattern).status_code == 400
