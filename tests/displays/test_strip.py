"""The picture is the seam: screens draw from it, and only the bytes depend on how the LEDs are wired."""

import numpy as np
import pytest

from tests.support.tables import VirtualTable

WIRED = {"size": "12x6", "first_corner": "bottom-right", "direction": "columns", "color_order": "BRGW"}


def test_the_picture_does_not_depend_on_wiring_or_color_order():
    plain, wired = (VirtualTable(**flags).run(0.52).output.frame for flags in ({"size": "12x6"}, WIRED))
    assert plain.light.shape == (6, 12, 3)
    assert (plain.as_seen() == wired.as_seen()).all()
    assert plain.leds != wired.leds


@pytest.mark.parametrize("gamma", [1, 2.2, 2.8])
def test_the_bytes_decode_to_the_picture(gamma):
    output = VirtualTable(brightness=100, gamma=gamma, **WIRED).run(0.52).output
    assert output.frame.light.max() > 0.9
    assert np.abs(output.encoder.decode(output.frame) - output.frame.light).max() < 0.01


def test_a_screen_shows_colors_that_dim_leds_would_round_away():
    output = VirtualTable(brightness=1).output
    on_screen, on_leds = output.frame.as_seen(), output.encoder.decode(output.frame)
    colors = [len(np.unique(light.reshape(-1, 3), axis=0)) for light in (on_screen, on_leds)]
    assert colors[0] > 2 * colors[1]
