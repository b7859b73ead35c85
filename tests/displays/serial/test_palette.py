import numpy as np
import pytest

from lifeled.displays.serial.acknowledged import PATIENCE, PaletteReducer


def reduced(reducer, colors):
    palette, indexes = reducer.reduce(colors.tobytes())
    entries = np.frombuffer(palette, np.uint8).reshape(-1, colors.shape[1])
    assert len(entries) <= 128
    return entries[np.frombuffer(indexes, np.uint8)]


def hues(count, level, turn=0.0):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)[:, None] + turn + np.arange(3) * 2 * np.pi / 3
    return (np.clip(np.cos(angles) + 0.5, 0, 1) * level).astype(np.uint8)


def test_few_enough_colors_are_exact():
    colors = np.random.default_rng(1).integers(0, 256, (128, 3), np.uint8).repeat(8, axis=0)
    assert (reduced(PaletteReducer(3), colors) == colors).all()


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("seed", range(12))
def test_no_channel_rises_and_nothing_lit_goes_dark(channels, seed):
    random = np.random.default_rng(seed)
    count = (150, 300, 1024, 20_000)[seed % 4]
    colors = random.integers(0, 256, (count, channels), np.uint8)
    colors >>= random.integers(0, 1 + seed % 9, (count, 1), np.uint8)
    if seed % 2:
        colors[random.random(colors.shape) < 0.4] = 0
    result = reduced(PaletteReducer(channels), colors)
    assert (result <= colors).all()
    assert (result.max(axis=1).astype(int) * 2 >= colors.max(axis=1)).all()


def test_a_ring_of_hues_keeps_its_brightness_and_nearly_its_colors():
    colors = hues(1024, 200)
    result = reduced(PaletteReducer(3), colors)
    assert (result.max(axis=1) == 200).all()
    assert (np.sqrt(colors / 200) - np.sqrt(result / 200)).max() <= 0.05  # roughly as the eye sees it


def test_a_still_board_gets_the_same_bytes_for_good():
    reducer = PaletteReducer(3)
    reduced(reducer, np.random.default_rng(1).integers(0, 256, (1024, 3), np.uint8))
    still = hues(1024, 200).tobytes()
    assert len({reducer.reduce(still) for _ in range(3 * PATIENCE)}) == 1


def test_a_still_life_does_not_shimmer_beside_an_oscillator():
    still = hues(100, 120)
    phases = [np.concatenate([still, hues(300, level, level)]) for level in (0, 30, 200)]
    reducer = PaletteReducer(3)
    seen = [reduced(reducer, phases[turn % 3])[:100].tobytes() for turn in range(3 * PATIENCE)]
    assert len(set(seen[3:])) == 1


def test_exact_colors_return_after_a_colorful_spell():
    reducer = PaletteReducer(3)
    reduced(reducer, hues(1024, 200))
    for turn in range(4 * PATIENCE):
        colors = hues(20, 201, turn)
        result = reduced(reducer, colors)
    assert (result == colors).all()
