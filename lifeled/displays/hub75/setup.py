"""Setup's search for the type of some HUB75 panels, which is seldom printed on them.

A letter N that fills a panel is whole only if all is right, so most panels need just that question. A slope
alone would not do: two foldings can agree all along it. Otherwise every LED is lit, which looks the same
however the rows are folded: black calls for another chip, and dark rows for another way of choosing a row.
The N then finds the folding.
"""

from collections.abc import Iterable

from lifeled.displays.hub75 import Hub75Kind
from lifeled.displays.hub75.panels import FOLDINGS, PANEL_TYPES
from lifeled.displays.kind import LightLeds, Questions, T
from lifeled.errors import DeviceError
from lifeled.settings.definitions import Settings

_LETTER = "Is each panel filled by one unbroken N, or a Z if it is on its side, and nothing else?"
_SIGHTS = {"all": "every row is lit", "some": "some rows are dark", "nothing": "nothing"}
_FIRST = (
    "First check that the panels have 5 V, that the ribbon is in their input, and that a bonnet for 64 rows\n"
    "has its E jumper soldered. Then setup tries the other types of panel."
)


def find_panels(dialog: Questions, light: LightLeds, kind: Hub75Kind) -> Settings:
    """Return the settings with the panel type, row address type and multiplexing that look right."""
    settings = kind.chain.settings
    width, height = kind.chain.panel
    places = [(x, x * height // width) for x in range(width)]
    places += [(x, y) for x in (0, width - 1) for y in range(height)]
    letter = [
        start + y * width + x for start in range(0, settings.led_count, width * height) for x, y in places
    ]

    def choices(name: str, values: Iterable[T]) -> list[T]:
        """The present value comes first, and is the only one if a flag gave it."""
        present = getattr(kind, name)
        return [present] if name in settings.flagged else list(dict.fromkeys([present, *values]))

    def can_drive(trial: Settings) -> bool:
        tried = kind.given(trial)
        return tried.chain.multiplexing == tried.multiplexing and tried.check_library().level == "ok"

    def shows_letter(trial: Settings, progress: str = "") -> bool:
        light(trial, letter)
        return dialog.confirm(progress + _LETTER)

    def sight_of(trial: Settings) -> str:
        light(trial, range(settings.led_count))
        return dialog.choose("Every LED should be lit, dimly. What do you see?", _SIGHTS)

    if shows_letter(settings):
        return settings
    dialog.say(_FIRST)
    chips = choices("panel_type", PANEL_TYPES)
    # A folding would leave out some of a plain panel's addresses.
    plain = settings if "multiplexing" in settings.flagged else settings.changed(multiplexing=0)
    for row_type in choices("row_address_type", [0, 2] if height == 16 else [0, 1, 3, 5, 4]):
        trials = [plain.changed(row_address_type=row_type, panel_type=chip) for chip in chips]
        for trial in filter(can_drive, trials):
            if (sight := sight_of(trial)) != "nothing":
                chips = [kind.given(trial).panel_type]
                break
        else:  # a chip stays set up until its power is cut, so "none" would now look right for any
            chips = [chip for chip in chips if chip != "none"] or chips
            continue
        trials = [trial.changed(multiplexing=number) for number in choices("multiplexing", FOLDINGS)]
        foldings = list(filter(can_drive, trials)) if sight == "all" else []
        for number, folded in enumerate(foldings, 1):
            if shows_letter(folded, f"Try {number} of {len(foldings)}. "):
                return folded
    fix = "check the ribbon and the size of one panel; docs/hub75.md has the rarer types"
    raise DeviceError("no type of panel that setup can try on this Pi looked right", fix)
