"""Random commands, waits and restarts, with a check after each that the status tells the truth.

It knows nothing of how the show decides. It compares what the status says with the cells themselves.
"""

import random
import re
from collections import Counter

from lifeled import LifeledError, read_pattern
from lifeled.lettering.layout import clock_face
from lifeled.life.fills.fill import parse_fill_code
from lifeled.life.rule import rule_name
from lifeled.patterns.packing import pack_pattern
from lifeled.settings.scenes import all_scenes
from lifeled.settings.values import Number
from lifeled.show.commands.handlers import Command
from lifeled.system.config import all_specs
from tests.support.tables import VirtualTable, cells_of

SIZE = (16, 16)
PATTERNS = {"Glider": "glider", "Pulsar": "pulsar", "Block": "block"}
SHOWS = {
    "life.scene": ["brain", "spirals", "embers", "time", "classics", "none"],
    "patterns.playlist": ["tour:2", "pulsar:3,brain:4,fill:2", "glider:1", "none"],
    "life.text": ["HI", "HELLO WORLD AGAIN", ""],
    "life.clock": [12, 24, "off"],
    "life.pattern": list(PATTERNS.values()),
    "life.rule": ["Life", "HighLife", "Brian's Brain", "B0/S8"],
    "life.edges": ["wrap", "dead", "infinite"],
}
# The ends of each live setting that is not a plain number. A new setting must be added here.
LIMITS = SHOWS | {
    "matrix.wiring": ["serpentine", "progressive"],
    "matrix.first_corner": ["top-left", "bottom-right"],
    "matrix.direction": ["rows", "columns"],
    "matrix.rotate": [0, 270],
    "matrix.mirror": [True, False],
    "panels.size": ["1x1", "16x16"],
    "panels.wiring": ["serpentine", "progressive"],
    "panels.first_corner": ["top-left", "bottom-right"],
    "panels.direction": ["rows", "columns"],
    "panels.rotations": ["0", "270"],
    "life.engine": ["bitboard", "quicklife"],
    "life.camera": ["follow", "fixed"],
    "life.soup": ["S7VQ-KM7G-YR0E"],
    "life.hold": [0, 3600, "none"],
    "life.when_settled": ["refill", "glider", "keep"],
    "life.gliders": ["aimed", "random"],
    "life.return_after": [0, 1, 10**7, "off"],
    "fills.symmetry": ["none", "kaleidoscope"],
    "fills.audition": [False],  # an audition is far slower than all the rest
    "fills.tend": [True, False],
    "light.white_balance": ["#ffffff", "#404040"],
    "light.colors": ["lineage", "age", "forecast", "plain"],
    "light.palette": ["aurora", "colorblind"],
    "light.color": ["#000001", "white"],
    "timetable": [
        [],
        [{"hours": "12:01-12:03", "scene": "brain"}, {"hours": "12:02-12:04", "brightness": 0}],
    ],
    "night.hours": ["00:00-23:59", "off"],
}
FLAGS = [{}, {}, {"clock_hours": 24}, {"playlist": "tour:3"}, {"scene": "spirals"}, {"text": "ONE TWO"}]
PLAIN = [
    "fill",
    "clear",
    "toggle",
    "resume",
    "step",
    "back",
    "undo",
    "undo",
    "redo",
    "replay",
    "on",
    "off",
    "usual",
]
BOARD = ("rows", "generation", "rule", "edges", "scene", "soup", "pattern", "text")


def limits_of(spec):
    return [spec.read.low, spec.read.high] if isinstance(spec.read, Number) else LIMITS[spec.key]


def at_top_left(cells):
    left, top = (min(axis) for axis in zip(*cells, strict=True))
    return {(x - left, y - top) for x, y in cells}


class Wanderer:
    def __init__(self, seed, folder):
        self.chance, self.folder, self.counts = random.Random(seed), folder, Counter()
        self.flags, self.story = self.chance.choice(FLAGS), []
        self.limits = {spec.key: limits_of(spec) for spec in all_specs().values() if spec.live}
        self.table = self.start(12 * 60)
        self.check_status()

    def start(self, minute):
        flags = {"fps": 1, "speed": 2, "gliders": "random", "lookahead": 100, **self.flags}
        return VirtualTable(
            state_dir=str(self.folder), pattern_folder=str(self.folder / "patterns"), minute=minute, **flags
        )

    def board(self):
        """Return what was on the board when the status was last checked."""
        status = dict(self.status)
        # Undo leaves a camera where somebody has fixed it.
        status["rows"] = self.table.game.view.rows()  # behind any words that scroll
        return {key: status[key] for key in BOARD} | (
            {"rows": "O" * status["population"]} if status["camera"] else {}
        )

    def move(self):
        """Do one random thing, and check the table afterward."""
        luck = self.chance.random()
        try:
            if luck < 0.005:
                self.restart()
            elif luck < 0.05:
                self.wait()
            else:
                self.command(*self.random_command())
        except Exception as error:
            error.add_note(f"{self.flags} {self.story[-12:]} {self.table.status['playing']}")
            raise
        del self.story[:-12]

    def random_command(self):
        chance = self.chance
        key, show = chance.choice(list(self.limits)), chance.choice(list(SHOWS))
        return chance.choice(
            [
                *[(name, {}) for name in chance.sample(PLAIN, 3)],
                ("set", {"key": show, "value": chance.choice(SHOWS[show])}),
                ("set", {"key": key, "value": chance.choice(self.limits[key])}),
                (
                    "unset",
                    {"key": chance.choice([show, key, *map(self.key_of, self.table.table.store.live)])},
                ),
                ("load", {"pattern": chance.choice(list(PATTERNS.values()))}),
                ("draw", {"add": [[chance.randrange(16), chance.randrange(16)]]}),
                (chance.choice(["lesson", "glider", "faster"]), {}),
            ]
        )

    def key_of(self, name):
        return self.table.table.store.specs[name].key

    def command(self, name, arguments):
        table, before, edits = self.table, self.board(), self.table.game.edits
        was_timed = table.table.store.playing.source == "timetable"
        self.story.append((name, arguments))
        sent = {"pattern": pack_pattern(read_pattern(arguments["pattern"]))} if name == "load" else arguments
        try:
            table.daemon.press(Command(name)) if name == "clear" else table.do(name, **sent)
        except LifeledError:
            self.check_status()
            assert self.board() == before
            self.counts["refused"] += 1
            return
        self.check_status()
        self.counts["obeyed"] += 1
        is_edit = table.game.edits == edits + 1 and name not in ("undo", "redo", "back")
        # The end of a timetable's entry is the show's own change, so undo passes over it to a chosen board.
        has_ended_entry = (
            was_timed and name in ("set", "unset") and table.game.run.turn.program.source != "timetable"
        )
        if is_edit and self.chance.random() < 0.3 and not has_ended_entry:
            self.story.append("undo and redo")
            after = self.board()
            table.do("undo")
            self.check_status()
            if "O" in "".join(before["rows"]):  # of a chosen board that had died, undo brings back the start
                assert self.board() == before
                table.do("redo")
                self.check_status()
                assert self.board() == after
            self.counts["undone"] += 1

    def wait(self):
        table, settings = self.table, self.table.settings
        longest = min(70 / table.output.fps, 130 / settings.speed)
        seconds = min(self.chance.choice([0.5, 0.5, 1, 4, 35, 61]), longest)
        self.story.append(("wait", seconds))
        table.run(seconds)
        self.check_status()
        self.counts["waited"] += 1

    def restart(self):
        keys = (*BOARD, "paused", "on", "speed", "palette")
        self.story.append("restart")
        self.table.run(0).save()
        before, now = self.table.status, self.table.clock.local_time()
        self.table.table.library.close()
        self.table = self.start(now.hour * 60 + now.minute)
        # Words start to scroll again, the time may be newer, and the timetable overrules what was chosen.
        is_timed = self.table.settings.timetable
        if not (is_timed or re.search("he time|he words", before["playing"] + self.table.status["playing"])):
            assert [self.table.status[key] for key in keys] == [before[key] for key in keys]
        assert not list(self.folder.glob("state.set-aside*"))
        self.check_status()
        self.counts["restarted"] += 1

    def check_status(self):
        table = self.table
        status, settings = table.status, table.settings
        self.status = status
        playing, rule = status["playing"], table.game.world.rule
        scene, playlist, text = settings.scene, settings.playlist, settings.text
        assert sum(map(bool, (scene, playlist, text))) <= 1
        assert status["scene"] in (scene, None) or playlist
        assert playing.endswith("paused") == (status["paused"] and status["on"])
        assert playlist or not re.match("Tour|Playlist", playing)
        if status["scene"] and status["soup"] and not playing.startswith("Fill"):
            wanted = all_scenes(settings)[status["scene"]].values.get("rule", rule)
            assert wanted == rule or f"under {rule_name(rule)}" in playing
        if str(rule) != "B3/S23" and not re.search("he time|he words", playing):
            assert rule_name(rule) in playing
        is_start = not table.game.spawned and not status["generation"]
        if is_start and not status["camera"]:
            self.check_start(status, cells_of(status["rows"]))

    def check_start(self, status, cells):
        """A run's first board must be what its name says."""
        if status["soup"]:
            bits = parse_fill_code(status["soup"]).bits
            assert len(cells) == bits.bit_count()
            self.counts["fills"] += 1
        elif status["pattern"] in PATTERNS:
            assert status["pattern"] in status["playing"]
            assert at_top_left(cells) == read_pattern(PATTERNS[status["pattern"]]).cells
            self.counts["patterns"] += 1
        elif time := re.search(r"he time, (\d+):(\d\d)", status["playing"]):
            faces = [clock_face(int(time[1]) * 60 + int(time[2]), hours, SIZE).cells for hours in (12, 24)]
            assert at_top_left(cells) in faces
            self.counts["clocks"] += 1
