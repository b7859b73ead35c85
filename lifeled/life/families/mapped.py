"""MAP rules, which spell out their whole table in base64, and so need not be the same in all directions."""

import base64
import re

from lifeled.life.families.base import BLOCKS, CENTER, HEXAGONAL, MOORE, VON_NEUMANN, Impossible, Rule

NEIGHBORHOOD_BY_LENGTH = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}


def read(text: str, has_states: bool = False) -> Rule | None:
    match = re.fullmatch(r"(?i:map)([A-Za-z0-9+/]*)(?:==)?", text, re.ASCII)
    if not match or len(match[1]) < min(NEIGHBORHOOD_BY_LENGTH):
        return None
    if not (neighborhood := NEIGHBORHOOD_BY_LENGTH.get(len(match[1]))):
        raise Impossible(f"has {len(match[1])} characters after MAP; copy all of it, which is 86, 22 or 6.")
    data = base64.b64decode(match[1] + "==")
    cells = neighborhood.cells | CENTER
    # There is one digit for each block of the neighborhood's own cells, in rising order.
    own_blocks = (block for block in BLOCKS if block & cells == block)
    digits = dict(zip(own_blocks, "".join(f"{byte:08b}" for byte in data), strict=True))
    if neighborhood == HEXAGONAL and not has_states:
        # Golly reads these, and only these, with the two cells below in the place of the two above.
        digits = {block: digits[(block & 3) << 7 | block & 56 | block >> 7] for block in digits}
    table = sum(int(digits[block & cells]) << block for block in BLOCKS)
    return Rule(table, "MAP" + base64.b64encode(data).decode().rstrip("="), neighborhood)
