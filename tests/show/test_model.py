"""Random commands, settings and restarts, sent to the table and to a model that shares no code with it."""

import copy
import json
import random
from collections import Counter
from dataclasses import dataclass, field

import pytest

from lifeled.errors import LifeledError
from lifeled.patterns.packing import pack_pattern
from lifeled.patterns.read import parse_pattern
from tests.support.judges import naive_step
from tests.support.tables import VirtualTable

SIDE = 7
LIFE, HIGHLIFE, SEEDS = "B3/S23", "B36/S23", "B2/S"
GLIDER = "bo$2bo$3o!"
GLIDER_CELLS = {(3, 2), (4, 3), (2, 4), (3, 4), (4, 4)}
RULE, EDGES, COLOR, COLORS = "life.rule", "life.edges", "light.color", "light.colors"

# For each key: its flag, its default, good values and a bad one.
SETTINGS = {
    RULE: ("rule", LIFE, [LIFE, HIGHLIFE, SEEDS], "B9"),
    EDGES: ("edges", "wrap", ["wrap", "dead"], "round"),
    COLORS: ("colors", "lineage", ["lineage", "age", "plain"], "loud"),
    COLOR: ("color", None, ["#ff0000", "#0000ff"], "black"),
    "life.speed": ("speed", 8, [0.5, 8, 30], 0),
    "light.brightness": ("brightness", 40, [0, 40, 95], 101),
    "fills.symmetry": ("symmetry", "none", ["none", "mirror"], 3),
    "night.hours": ("night", None, ["22:00-07:00", "01:30-02:00"], "late"),
}


class Refused(Exception):
    pass


@dataclass
class Board:
    cells: set
    rule: str
    edges: str
    generation: int = 0


def with_scheme(layer):
    """A color that is given alone chooses the plain scheme."""
    return {COLORS: "plain"} | layer if COLOR in layer else layer


@dataclass
class Model:
    file: dict = field(default_factory=dict)
    flag: dict = field(default_factory=dict)
    live: dict = field(default_factory=dict)
    board: Board | None = None
    paused: bool = False
    past: list = field(default_factory=list)  # the board before each edit, and the live value that it changed

    def setting(self, key):
        for source in ("live", "flag", "file"):
            if key in getattr(self, source):
                return getattr(self, source)[key], source
        return SETTINGS[key][1], "default"

    def value(self, key):
        return self.setting(key)[0]

    def is_fixed(self, key):
        return self.setting(key)[1] in ("flag", "file")

    def edit(self, board, changed=None):
        self.past.append((self.board, changed))
        self.board = board

    def pause(self):
        self.paused = True

    def resume(self):
        self.paused = False

    def toggle(self):
        self.paused = not self.paused

    def step(self, count):
        if count < 1:
            raise Refused
        self.paused, board = True, self.board
        for _ in range(count):
            board.cells = naive_step(board.cells, SIDE, SIDE, board.rule, board.edges)
            board.generation += 1

    def clear(self):
        self.edit(Board(set(), self.value(RULE), self.value(EDGES)))

    def draw(self, add):
        if any(max(cell) >= SIDE for cell in add):
            raise Refused
        board = copy.copy(self.board)
        board.generation = board.generation if board.cells else 0
        board.cells = board.cells | set(map(tuple, add))
        self.edit(board)

    def load(self, rule, edges):
        rule = rule if rule and not self.is_fixed(RULE) else self.value(RULE)
        self.edit(Board(GLIDER_CELLS, rule, edges or self.value(EDGES)))

    def undo(self):
        if not self.past:
            raise Refused
        self.board, changed = self.past.pop()
        if changed:
            key, value = changed
            self.live.pop(key, None)
            self.live |= {key: value} if value else {}

    def set(self, key, value):
        if value in ("+10", "-10"):
            value = min(max(self.value(key) + int(value), 0), 100)
        elif key not in SETTINGS or value not in SETTINGS[key][2]:
            raise Refused
        self.change(key, self.live | with_scheme({key: value}))

    def unset(self, key):
        if key in self.live:
            gone = {key, COLORS} if key == COLOR and self.live.get(COLORS) == "plain" else {key}
            self.change(key, {other: value for other, value in self.live.items() if other not in gone})

    def change(self, key, live):
        value_before, live_before = self.value(key), self.live.get(key)
        self.live = live
        if key in (RULE, EDGES):
            board = copy.copy(self.board)
            setattr(board, SETTINGS[key][0], self.value(key))
            if board != self.board or self.value(key) != value_before:
                self.edit(board, (key, live_before))

    def restart(self, file, flag):
        file, flag, rule_before = with_scheme(file), with_scheme(flag), self.value(RULE)
        asked = {key for key in flag if flag[key] != self.flag.get(key)}
        asked |= {key for key in file if key not in flag and file[key] != self.file.get(key)}
        if COLOR in asked and (file | flag)[COLORS] == "plain":
            asked.add(COLORS)
        self.file, self.flag, self.past = file, flag, []
        self.live = {key: value for key, value in self.live.items() if key not in asked}
        if RULE in asked or (self.is_fixed(RULE) and self.value(RULE) != rule_before):
            self.board.rule = self.value(RULE)
        if EDGES in asked:
            self.board.edges = self.value(EDGES)


def random_command(chance):
    key = chance.choice([*SETTINGS, RULE, RULE, EDGES, COLOR, COLORS])
    _, _, good, bad = SETTINGS[key]
    cells = [[chance.randrange(SIDE + 1), chance.randrange(SIDE)] for _ in range(4)]
    return chance.choice(
        [
            (chance.choice(["pause", "resume", "toggle", "clear"]), {}),
            ("undo", {}),
            ("step", {"count": chance.choice([0, 1, 2, 5, 18])}),
            ("draw", {"add": cells}),
            ("load", {"rule": chance.choice([None, LIFE, SEEDS]), "edges": chance.choice([None, "dead"])}),
            ("set", {"key": key, "value": chance.choice(good)}),
            ("set", {"key": key, "value": chance.choice([*good, bad])}),
            ("set", {"key": chance.choice(["matrix.size", "life.nothing"]), "value": "8x8"}),
            ("set", {"key": "light.brightness", "value": chance.choice(["+10", "-10"])}),
            ("unset", {"key": key}),
        ]
    )


def edited(layer, chance):
    """Return the flags or the file with up to two settings added, changed or removed."""
    layer = dict(layer)
    for key in chance.sample(list(SETTINGS), chance.randrange(3)):
        if layer.pop(key, None) is None or chance.random() < 0.4:
            layer[key] = chance.choice(SETTINGS[key][2])
    return layer


def start(folder, file, flags):
    config = folder / "config.toml"
    config.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in file.items()))
    by_name = {SETTINGS[key][0]: value for key, value in flags.items()}
    return VirtualTable(config=config, size=f"{SIDE}x{SIDE}", state_dir=str(folder), **by_name)


def send(table, name, arguments):
    if name == "load":
        header = f"x = 3, y = 3, rule = {arguments['rule']}\n" if arguments["rule"] else ""
        edges = {"edges": arguments["edges"]} if arguments["edges"] else {}
        arguments = {"pattern": pack_pattern(parse_pattern(header + GLIDER, "test")), **edges}
    table.do(name, **arguments)


def assert_alike(table, model, story):
    status, board, settings = table.status, model.board, table.do("get")["settings"]
    assert Board(table.cells, status["rule"], status["edges"], status["generation"]) == board, story
    assert status["paused"] == model.paused, story
    own = {"rule": model.value(RULE), "edges": model.value(EDGES)}
    assert status["borrowed"] == [name for name in own if getattr(board, name) != own[name]], story
    found = {key: (settings[key]["value"], settings[key]["source"]) for key in SETTINGS}
    assert found == {key: model.setting(key) for key in SETTINGS}, story
    assert {key for key in settings if settings[key]["source"] == "live"} == model.live.keys(), story


@pytest.mark.parametrize("seed", range(5))
def test_the_table_follows_the_model(seed, tmp_path):
    chance, file, flags = random.Random(seed), {}, {}
    table = start(tmp_path, file, flags)
    model = Model(board=Board(table.cells, LIFE, "wrap"))
    story, outcomes = [], Counter()
    for _ in range(300):
        if chance.random() < 0.1:
            file, flags = edited(file, chance), edited(flags, chance)
            story.append(("restart", file, flags))
            table.save()
            table = start(tmp_path, file, flags)
            model.restart(file, flags)
            outcomes["restarted"] += 1
        else:
            name, arguments = command = random_command(chance)
            story.append(command)
            try:
                getattr(model, name)(**arguments)
            except Refused:
                with pytest.raises(LifeledError):
                    send(table, name, arguments)
                outcomes["refused"] += 1
            else:
                send(table, name, arguments)
                outcomes["obeyed"] += 1
        assert_alike(table, model, story[-8:])
    assert min(outcomes[kind] for kind in ("restarted", "refused", "obeyed")) >= 10
    assert not list(tmp_path.glob("state.set-aside*"))
