"""Setup's buttons step, against switches that obey their pull resistors."""

import types

import pytest

from lifeled.errors import DeviceError
from lifeled.settings.definitions import Settings
from lifeled.system.setup import hardware as buttons
from lifeled.system.setup.dialog import Dialog

USUAL = {"fill": 17, "pause": 27, "glider": 22}


class Hand(Dialog):
    """Holds the button that is asked for, and keeps holding it until well into the next request."""

    def __init__(self, pins, pressed_level=0, resting=None, skips=True):
        self.pins, self.pressed_level, self.resting, self.skips = pins, pressed_level, resting or {}, skips
        self.said, self.held, self.polls, self.now, self.open = [], None, 0, 0.0, 0

    def say(self, text=""):
        self.said.append(text)
        self.polls = 0

    def wait(self, seconds):
        self.polls, self.now = self.polls + 1, self.now + seconds
        asked = self.said[-1].split()[2]
        if self.polls > 5:
            self.held = self.pins.get(asked) if self.polls > 8 else None
        return self.skips and asked not in self.pins

    def open_buttons(self, settings):
        assert not self.open, "the pins are still held"
        self.open += 1
        pressed = int(settings.polarity == "high")

        def level(pin):
            return self.pressed_level if pin == self.held else self.resting.get(pin, 1 - pressed)

        def close():
            self.open -= 1

        def read(now):
            return [level(pin) == pressed for pin in settings.button_pins.values()]

        return types.SimpleNamespace(names=list(settings.button_pins), read=read, close=close)


@pytest.fixture
def check(monkeypatch):
    def run(hand, on_board=False):
        monkeypatch.setattr(buttons, "time", types.SimpleNamespace(monotonic=lambda: hand.now, sleep=id))
        board = hand.open_buttons(Settings()) if on_board else None
        settings = buttons.check_buttons(hand, Settings(), hand.open_buttons, board)
        assert hand.open == on_board
        return settings.button_pins, settings.polarity

    return run


def test_buttons_wired_as_usual(check):
    assert check(Hand(USUAL)) == (USUAL, "low")


def test_swapped_wires_are_put_right_in_the_config(check):
    wired = {"fill": 22, "pause": 17, "glider": 27}
    assert check(Hand(wired)) == (wired, "low")


@pytest.mark.parametrize("resting", [{}, dict.fromkeys(USUAL.values(), 0)], ids=["switches", "touch modules"])
def test_buttons_that_go_high(check, resting):
    assert check(Hand(USUAL, pressed_level=1, resting=resting)) == (USUAL, "high")


def test_a_stuck_button_is_not_taken_for_another(check):
    assert check(Hand({"pause": 27, "glider": 22}, resting={17: 0})) == (USUAL, "low")


def test_a_skipped_button_gives_up_a_pin_that_another_is_on(check):
    assert check(Hand({"glider": 17})) == ({"fill": 22, "pause": 27, "glider": 17}, "low")


def test_no_press_ends_with_a_hint(check):
    hand = Hand({}, skips=False)
    assert check(hand) == (USUAL, "low")
    assert sum("No press was seen" in text for text in hand.said) == 3


def test_swapped_buttons_on_a_serial_board_are_reported(check):
    hand = Hand({"fill": 27, "pause": 17, "glider": 22})
    assert check(hand, on_board=True) == (USUAL, "low")
    assert [text for text in hand.said if "Hold" not in text] == [
        "That button is on the board's pause pin; swap the two wires.",
        "That button is on the board's fill pin; swap the two wires.",
        "It works.",
    ]


def test_unreadable_pins_do_not_end_setup():
    def refuse(settings):
        raise DeviceError("no access")

    hand = Hand(USUAL)
    assert buttons.check_buttons(hand, settings := Settings(), refuse, None) is settings
    assert "not tried: no access" in hand.said[-1]
