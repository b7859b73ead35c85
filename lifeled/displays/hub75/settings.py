"""The hub75 display's own settings, and the pins that each pinout takes."""

from dataclasses import dataclass
from typing import NamedTuple

from lifeled.settings import values
from lifeled.settings.definitions import Settings
from lifeled.settings.spec import setting


class Pinout(NamedTuple):
    label: str
    colors: tuple[int, ...]  # R1, G1, B1, R2, G2, B2
    addresses: tuple[int, ...]  # A to E
    controls: tuple[int, ...]  # CLK, LAT, OE
    buttons: tuple[int, int, int]  # free pins for fill, pause and glider
    in_piomatter: str
    in_rgbmatrix: str
    others_in_piomatter: tuple[int, ...] = ()  # which it drives low though no panel is on them


_BONNET = Pinout(
    "Adafruit's RGB Matrix Bonnet or HAT",
    (5, 13, 6, 12, 16, 23),
    (22, 26, 27, 20, 24),
    (17, 21, 4),
    (19, 25, 9),
    "AdafruitMatrixBonnet",
    "adafruit-hat",
)
PINOUTS = {
    "adafruit": _BONNET,
    "adafruit-pwm": _BONNET._replace(
        label="that bonnet or HAT, with GPIO 4 joined to 18",
        controls=(*_BONNET.controls, 18),
        in_rgbmatrix="adafruit-hat-pwm",
    ),
    "regular": Pinout(
        "hzeller's regular wiring, or an adapter board for it",
        (11, 27, 7, 8, 9, 10),
        (22, 23, 24, 25, 15),
        (17, 4, 18),
        (16, 20, 21),
        "Active3BGR",  # despite its name, this one has red on GPIO 11
        "regular",
        (2, 3, 5, 6, 12, 13, 14, 16, 19, 20, 21, 26),
    ),
}


# fmt: off
@dataclass(frozen=True)
class Hub75Settings:
    pinout: str = setting("display.pinout", "adafruit", values.choice(tuple(PINOUTS)), "|".join(PINOUTS),
        "How the hub75 display is wired to the Pi.", live=False)
    slowdown: int | None = setting("display.slowdown", None, values.whole(0, 4), "N",
        "For hub75 with hzeller's library: raise it if pixels sparkle. Default: 1, 2 on a Pi 3, then 4.",
        live=False)
# fmt: on


def pinout_of(settings: Settings) -> Pinout:
    return PINOUTS[settings.own(Hub75Settings).pinout]
