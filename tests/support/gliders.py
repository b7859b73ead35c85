"""Measures of the glider button and of revivals, which tests and the benchmark share."""

import itertools
import random
from unittest import mock

from lifeled import Board
from lifeled.life.fate.endings import find_ending
from lifeled.life.work import finish
from tests.support.tables import VirtualTable


def life_of(board):
    return finish(find_ending(board, 10**5)).settles_at


def whole_flight(board, ship, limit=40):
    """Return for how many generations the ship does as it would alone, with no live cell beside it."""
    alone = Board.from_cells(board.width, board.height, ship, board.rule, board.edges)
    for generation in range(limit + 1):
        around = itertools.product(alone.cells, (-1, 0, 1), (-1, 0, 1))
        near = {(x + i, y + j) for (x, y), i, j in around}
        if board.edges == "wrap":
            near = {(x % board.width, y % board.height) for x, y in near}
        if board.cells & near != alone.cells:
            return generation - 1
        board, alone = board.step(), alone.step()
    return limit


def press(table):
    """Press the glider button, and return the ship's cells and those that were cleared for it."""
    with mock.patch.object(table.game, "add_glider", wraps=table.game.add_glider) as added:
        table.do("glider")
    return set(added.call_args.args[0]), set(added.call_args.args[1])


def presses_on_busy_boards(count, **flags):
    """Yield the life after each press, the glider's whole flight, and whether cells were cleared."""
    table, chance = VirtualTable(fps=1, **flags), random.Random(1)
    while count:
        table.do("fill")
        if (life := life_of(table.game.world.board)) > 60:
            table.run(chance.uniform(10, life - 40) / table.settings.speed)
            ship, cleared = press(table)
            board, count = table.game.world.board, count - 1
            yield life_of(board), whole_flight(board, ship), bool(cleared)


class Referee:
    """Give it as `seen`, with a frame for each generation. It notes each departure from the rule."""

    def __init__(self):
        self.frames = self.settled_frames = self.black_frames = 0
        self.added, self.removed = [], []
        self._last = None

    def __call__(self, table, now):
        game = table.game
        if self._last and self._last[0] == game.number:
            due = self._last[2].step(game.generation - self._last[1])
            if due != game.world.board:
                self.added.append(game.world.board.with_bits(game.world.board.bits & ~due.bits))
                self.removed += due.cells - game.world.board.cells
        self._last = game.number, game.generation, game.world.board
        self.frames += 1
        self.settled_frames += game.is_settled
        self.black_frames += not any(table.output.frame.leds)


def is_gliders(board):
    """Whether a wrapped board holds one glider or two, and nothing else."""
    width, height, left = board.width, board.height, set(board.cells)
    while left:
        part = {left.pop()}
        for _ in range(4):
            around = itertools.product(part, (-1, 0, 1), (-1, 0, 1))
            part |= left & {((x + i) % width, (y + j) % height) for (x, y), i, j in around}
        left -= part
        later = Board.from_cells(width, height, part).step(4).cells
        moves = itertools.product((-1, 1), (-1, 1))
        if not any(later == {((x + i) % width, (y + j) % height) for x, y in part} for i, j in moves):
            return False
    return board.population in (5, 10)


def random_presses(seed):
    """Return presses and holds of the three buttons, some at once, and when the last one ends."""
    chance, presses, free_from, now = random.Random(seed), [], {}, 0.5
    for _ in range(chance.randint(1, 12)):
        button = chance.choice(["fill", "fill", "pause", "glider"])
        now = max(now + chance.choice([0, 0.05, 0.3, 1, 4]), free_from.get(button, 0))
        seconds = chance.choice([0.05, 0.1, 1, 1, 4, 9, 20 * chance.random()]) + 0.03
        presses.append(f"{now:.2f}:{button}:{seconds:.2f}")
        free_from[button] = now + seconds + 0.1
    return presses, max(free_from.values())


def busy_share(board):
    """Return the share of 8x8 tiles that differ two generations on. Still lifes and blinkers do not."""
    tiles = {(x // 8, y // 8) for x, y in board.cells ^ board.step(2).cells}
    return len(tiles) / (board.width * board.height / 64)


def after_mashing(seed):
    """Return how the table is a minute after some random presses, and whether one more leaves it lit."""
    presses, ends = random_presses(seed)
    last = f"{ends + 71:.2f}:{random.Random(seed).choice(['fill', 'pause', 'glider'])}"
    flags = [{}, {"playlist": "tour"}, {"size": "8x8"}, {"night": "11:00-13:00"}][seed % 4]
    table = VirtualTable([*presses, last], fps=2, gliders="random", lookahead=100, **flags).run(ends + 60)
    status, boards = table.status, {"".join(table.run(0.5).status["rows"]) for _ in range(20)}
    is_lively = len(boards) > 2 and not table.game.run.is_chosen
    state = "off" if not status["on"] else "paused" if status["paused"] else "lively" if is_lively else "dull"
    table.run(1.1)
    return state, any(table.run(0.5).light.any() for _ in range(1 if table.table.paused else 8))
