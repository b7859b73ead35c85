"""Find the color order by lighting single bytes: two questions for RGB LEDs, three for RGBW."""

from dataclasses import replace

from lifeled.displays.strip import StripKind
from lifeled.errors import one_of
from lifeled.settings.definitions import Settings
from lifeled.system.setup.dialog import Dialog, words_of
from lifeled.system.setup.lamp import LEVEL, Lamp

NAMES = {"R": "red", "G": "green", "B": "blue", "W": "white"}
_CHANNEL_OF_WORD = {word: channel for channel, name in NAMES.items() for word in (name, channel.lower())}
_NOTHING_LIT = (
    "check that the LEDs have 5 V, that their ground is joined to the controller's, and that the cable "
    "goes to their input: DIN, not DOUT.\nFor another pin, pinout, port or speed, press Ctrl-C; "
    "lifeled setup --help has the flags"
)


def find_color_order(dialog: Dialog, lamp: Lamp, kind: StripKind, settings: Settings) -> str:
    if not kind.receiver_orders_colors(settings):
        lamp.use(replace(settings, color_order="RGB"))
        return _read_order(dialog, lamp)
    lamp.use(settings)
    while (order := _read_order(dialog, lamp)) != "RGB":
        seen = ", ".join(NAMES[channel] for channel in order)
        dialog.ask(
            f"The receiver shows red, green, blue as {seen}, and only it can mend that. Set the LED\n"
            "type and color order in its sketch, or in WLED under Config, LED Preferences. Then press Enter.",
            str,
        )
    return settings.color_order


def await_light(dialog: Dialog, lamp: Lamp, settings: Settings) -> None:
    """For LEDs of one color, there is only to see that they obey."""
    lamp.use(settings)
    rgb = lamp.dark_strip()
    rgb[0] = LEVEL
    lamp.show_strip(rgb)
    while not dialog.confirm("Is just one LED lit?"):
        dialog.say(
            f"If none or all are, {_NOTHING_LIT}.\nIf a few are, the chain is longer than the size you gave."
        )


def _read_order(dialog: Dialog, lamp: Lamp) -> str:
    # Past the unused LEDs, at the start of an LED whether each takes three bytes or four.
    start = 12 * min(-(-lamp.settings.skip // 3), (lamp.settings.led_count - 2) // 4)

    def look(question: str, lit_bytes: list[int], possible: list[set[str]]) -> set[str]:
        def read(answer: str) -> set[str]:
            words = words_of(answer)
            if "nothing" in words:
                raise ValueError(_NOTHING_LIT)
            if not words or not set(words) <= _CHANNEL_OF_WORD.keys():
                raise ValueError(f"type {one_of([*NAMES.values(), 'nothing'])}")
            seen = {_CHANNEL_OF_WORD[word] for word in words}
            if seen not in possible:
                raise ValueError("that does not fit what was sent; look again, or press Ctrl-C to start over")
            return seen

        rgb = lamp.dark_strip()
        rgb.reshape(-1)[[start + byte for byte in lit_bytes]] = LEVEL
        lamp.show_strip(rgb)
        return dialog.ask(question, read)

    question = "One LED is lit. What color is it? (red, green, blue, white or nothing)"
    (first,) = look(question, [0], [{channel} for channel in NAMES])
    others = [channel for channel in NAMES if channel != first]
    # Byte 4 is the second LED's second channel if LEDs take three bytes, and its first if they take four.
    as_rgb = [{channel} for channel in others if "W" not in (first, channel)]
    question = "Now two LEDs are lit. What colors are they? (such as: blue blue, or: red green)"
    seen = look(question, [1, 4], as_rgb + [{first, channel} for channel in others])
    (second,) = seen - {first}
    others.remove(second)
    if first not in seen:
        return first + second + others[0]
    (third,) = look("One LED is lit again. What color is it now?", [2], [{channel} for channel in others])
    others.remove(third)
    return first + second + third + others[0]
