"""The flash guard under every named rule, and under buttons and commands that come as fast as they can."""

import itertools

from lifeled.life.rule import NAMED
from tests.bench.report import check, conclude, figure, heading
from tests.support.flashing import WatchedTable, presses_of

SECONDS = 5
SIZES = ("8x8", "16x16", "64x32")


def show_worst(label, tables):
    share, name = max((table.flashing, name) for name, table in tables)
    figure(label, f"{share:.0%} of the LEDs at worst ({name})", "at most 25%", share <= 0.25)


def hammered(size):
    for rule, fade in itertools.product(("life", "day and night", "B0/S"), (0, 80)):
        flags = {"size": size, "rule": rule, "fade": fade}
        for buttons in (["fill"], ["pause"], ["fill", "pause", "glider"]):
            presses = presses_of(*buttons, seconds=SECONDS)
            yield f"{rule}, {buttons}", WatchedTable(presses=presses, **flags).run(SECONDS)
        for commands in (["off", "on"], ["brightness 100", "brightness 1"], ["colors age", "colors plain"]):
            yield f"{rule}, {commands}", WatchedTable(**flags).hammer(SECONDS, *commands)


def main():
    heading("LEDs that flash more than three times in a second")
    rules = [*(rule.name for rule in NAMED), "B0/S"]
    for size in SIZES:
        for speed, fade in itertools.product((8, 30, 1000), (0, 80)):
            flags = {"size": size, "speed": speed, "fade": fade}
            tables = ((rule, WatchedTable(rule=rule, **flags).run(SECONDS)) for rule in rules)
            show_worst(f"{size}, {len(rules)} rules, speed {speed}, fade {fade}", tables)
        show_worst(f"{size}, buttons and commands", hammered(size))
    for name, flags in (("the defaults", {}), ("the tour", {"playlist": "tour"})):
        table = WatchedTable(audition=True, fps=20, **flags).run(3600)
        check(f"the guard never acts in an hour of {name}", not any(table.guarded))
    conclude()


if __name__ == "__main__":
    main()
