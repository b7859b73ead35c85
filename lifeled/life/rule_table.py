"""What a rule of any family is: a table over the 512 ways to fill a 3x3 block, and a number of states.

A block is a number, with a bit for each live cell:

    256 128  64
     32  16   8
      4   2   1

Under a Generations rule cells take a while to die. Beside the plane of live cells, a board then keeps a few
planes that count, in binary, how long each cell has been dying: its state less one, and 0 if it is not dying.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

NW, N, NE, W, CENTER, E, SW, S, SE = (1 << bit for bit in range(8, -1, -1))
RING = (N, NE, E, SE, S, SW, W, NW)
BLOCKS = range(512)


class Neighborhood(NamedTuple):
    """`cells` is the block of a cell's neighbors, and `letter` ends the rules that count them."""

    name: str
    letter: str
    cells: int

    def alive_in(self, block: int) -> int:
        return (block & self.cells).bit_count()


MOORE = Neighborhood("Moore", "", sum(RING))
HEXAGONAL = Neighborhood("hexagonal", "H", NW | N | W | E | S | SE)
VON_NEUMANN = Neighborhood("von Neumann", "V", N | W | E | S)


def table_of(lives: Callable[[int], object]) -> int:
    """Return the table that has bit `block` set wherever `lives(block)` is true."""
    return sum(1 << block for block in BLOCKS if lives(block))


@dataclass(frozen=True)
class Rule:
    """Bit `block` of `table` says whether that block's center is alive next. `text` is Golly's spelling.

    With more than two `states`, a cell that does not survive counts up from 2 to the last state, and is
    then dead. Meanwhile it is no neighbor, and cannot be born. Two spellings of one table are equal.
    """

    table: int
    text: str = field(compare=False)
    neighborhood: Neighborhood = MOORE
    states: int = 2

    def lives(self, block: int) -> bool:
        return bool(self.table >> block & 1)

    @cached_property
    def birth(self) -> frozenset[int]:
        """The numbers of neighbors with which a cell is born, in one arrangement at least."""
        return self.counts(0)

    @cached_property
    def survival(self) -> frozenset[int]:
        """The numbers of neighbors with which a cell survives, in one arrangement at least."""
        return self.counts(CENTER)

    def counts(self, center: int, lives: bool = True) -> frozenset[int]:
        blocks = (block for block in BLOCKS if block & CENTER == center and self.lives(block) == lives)
        return frozenset(map(self.neighborhood.alive_in, blocks))

    @cached_property
    def is_totalistic(self) -> bool:
        """Whether `birth` and `survival`, over all eight neighbors, are the whole of the table."""
        return self.neighborhood == MOORE and self.table == table_of(
            lambda block: MOORE.alive_in(block) in (self.survival if block & CENTER else self.birth)
        )

    @property
    def dying_planes(self) -> int:
        """How many planes it takes to count a cell through the dying states."""
        return (self.states - 2).bit_length()

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Rule {self}>"


def fade(live: Any, stepped: Any, planes: Sequence[Any], states: int) -> list[Any]:
    """Return the next live plane, and then the next dying planes. Planes are ints or arrays of words.

    `stepped` is what the rule's table makes of `live`, with no regard to dying cells.
    """
    dying = planes[0]
    for plane in planes[1:]:
        dying = dying | plane
    # No count is higher than the last, so only the last has all of its bits.
    last = planes[-1]
    for bit, plane in enumerate(planes[:-1]):
        if states - 2 >> bit & 1:
            last = last & plane
    after = [stepped ^ stepped & dying]
    carry = counting = dying ^ last | live ^ live & stepped
    for plane in planes:
        after.append((plane ^ carry) & counting)
        carry = carry & plane
    return after
