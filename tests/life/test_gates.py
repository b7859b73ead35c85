import random

import numpy as np

from lifeled.life.gates import gates_for
from lifeled.life.rule import Rule

ONES = 2**512 - 1
NINE = [sum(1 << block for block in range(512) if block >> bit & 1) for bit in range(8, -1, -1)]


def test_gates_give_back_their_table_from_ints_and_arrays():
    chance = random.Random(1)
    tables = [0, ONES, *NINE, NINE[0] ^ ONES, 1, 1 << 511, *(chance.getrandbits(512) for _ in range(5))]
    planes = [np.frombuffer(plane.to_bytes(64, "little"), np.uint64) for plane in NINE]
    for table in tables:
        gates = gates_for(Rule(table, ""))
        assert gates(*NINE, ONES) == table
        assert gates(*planes, np.uint64(2**64 - 1)).tobytes() == table.to_bytes(64, "little")
