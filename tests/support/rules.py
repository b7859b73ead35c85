"""Random rules of each family, spelled carelessly, and boards to try them on."""

import base64

_LETTERS = ["", "ce", "cekain", "cekainyqjr", "cekainyqjrtwz", "cekainyqjr", "cekain", "ce", ""]
TWO_STATE_FAMILIES = ("totalistic", "hexagonal", "von Neumann", "isotropic", "MAP")


def random_rule(chance, family, states=2):
    """Return a rule with no birth from nothing, which Golly runs only inverted."""
    if family == "MAP":
        data = bytearray(chance.randbytes(chance.choice([64, 64, 16, 4])))
        data[0] &= 127
        return "MAP" + base64.b64encode(data).decode() + (f"/{states}" if states > 2 else "")
    most, letter = {"hexagonal": (6, "H"), "von Neumann": (4, "V")}.get(family, (8, ""))

    def half(first):
        parts = []
        for count in chance.sample(range(first, most + 1), chance.randint(1, most - 1)):
            letters = _LETTERS[count] if family == "isotropic" else ""
            picked = "".join(chance.sample(letters, chance.randint(0, len(letters))))
            parts.append(f"{count}{chance.choice(['', '-']) if picked else ''}{picked}")
        return "".join(parts)

    return f"{half(0)}/{half(1)}/{states}{letter}" if states > 2 else f"B{half(1)}/S{half(0)}{letter}"


def random_states(chance, width, height, states=2):
    """Return live cells and dying ones."""
    places = [(x, y) for x in range(width) for y in range(height)]
    cells = {place for place in places if chance.random() < 0.4}
    others = [place for place in places if place not in cells and states > 2 and chance.random() < 0.3]
    return cells, {place: chance.choice([states - 1, chance.randrange(2, states)]) for place in others}


def whole_board_rle(width, height, rule, edges, cells, dying):
    """Return a board as RLE, written with none of lifeled's code."""

    def letters(cell):
        state = dying.get(cell, cell in cells)
        return (" pqrstuvwxy"[(state - 1) // 24] + chr(65 + (state - 1) % 24)).strip() if state else "."

    surface = {"wrap": f":T{width},{height}", "dead": f":P{width},{height}", "infinite": ""}[edges]
    rows = "$\n".join("".join(letters((x, y)) for x in range(width)) for y in range(height))
    position = f"#CXRLE Pos={-(width // 2)},{-(height // 2)}"
    return f"{position}\nx = {width}, y = {height}, rule = {rule}{surface}\n{rows}!\n"
