"""The C parser on this computer, under the address and undefined-behavior sanitizers."""

import os
import random
import subprocess
import zlib

import pytest

from lifeled.displays.serial import acknowledged, adalight
from tests.support.system import ROOT, c_compiler

CAPACITIES = [16, 61, 1536]


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    program = tmp_path_factory.mktemp("parser") / "parser"
    sketch = ROOT / "firmware/lifeled"
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror"]
    checked = ["-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    sources = [sketch / "protocol.c", ROOT / "tests/firmware/parser_main.c"]
    subprocess.run([c_compiler(), *strict, *checked, f"-I{sketch}", *sources, "-o", program], check=True)

    def frames_from(script, capacity):
        """`script` has bytes from the host, and numbers for milliseconds of quiet."""
        pairs = bytearray()
        for step in [100, *script]:
            if isinstance(step, int):
                pairs += bytes([1, 250] * (step // 250) + [1, step % 250])
            else:
                spread = bytearray(2 * len(step))
                spread[1::2] = step
                pairs += spread
        # The leak checker needs ptrace, which containers deny, and the parser allocates nothing.
        environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}
        result = subprocess.run([program, str(capacity)], input=pairs, capture_output=True, env=environment)
        assert (result.returncode, result.stderr.decode()) == (0, "")
        return [bytes.fromhex(line.removeprefix("frame ")) for line in result.stdout.decode().splitlines()]

    return frames_from


def valid_frame(rng, capacity):
    """Return a message, often one that just fills the buffer, and what it should show."""
    channels = rng.choice([3, 4])
    colors = rng.choice([0, rng.randint(1, min(255, (capacity - 1) // channels))])
    most = capacity - colors * channels if colors else capacity // channels
    leds = rng.choice([most, rng.randint(1, most)])
    if not colors:
        pixels = rng.randbytes(leds * channels)
        return acknowledged.frame_message(rng.randrange(256), channels, pixels), pixels
    palette = [rng.randbytes(channels) for _ in range(colors)]
    indexes = bytes(rng.choices(range(colors), k=leds))
    message = acknowledged.frame_message(rng.randrange(256), channels, indexes, b"".join(palette))
    return message, b"".join(palette[index] for index in indexes)


def mutated(rng, message):
    data = bytearray(message)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(min(len(data), rng.choice([8, len(data)])))
        data[at : at + rng.randint(0, 1)] = rng.randbytes(rng.randint(0, 2))
    return bytes(data)


@pytest.mark.parametrize("capacity", CAPACITIES)
def test_damaged_frames_never_show_and_the_next_good_one_does(parser, capacity):
    rng = random.Random(capacity)
    script, expected = [acknowledged.hello()], []
    while len(expected) < 600:
        message, _ = valid_frame(rng, capacity)
        damaged = mutated(rng, message)
        if message not in damaged:
            good, pixels = valid_frame(rng, capacity)
            script += [damaged, 50, good]
            expected.append(pixels)
    assert parser(script, capacity) == expected


@pytest.mark.parametrize("capacity", CAPACITIES)
def test_any_header_with_a_right_checksum_stays_inside_the_buffer(parser, capacity):
    rng = random.Random(capacity)
    script, expected = [], 0
    for _ in range(1500):
        channels, colors = rng.choice([0, 1, 3, 3, 4, 4, 5, 255]), rng.choice([0, 0, 1, 2, 5, 128, 255])
        room = capacity - colors * channels if colors else capacity // max(channels, 1)
        leds = max(rng.choice([0, 1, room - 1, room, room + 1, 16384, 21846, 65535]), 0)
        size = colors * channels + leds if colors else leds * channels
        fill = rng.choice([0, max(colors - 1, 0), colors])
        body = bytes([0xC5, 0x1E, 2, 0, channels, colors, *divmod(leds, 256)]) + bytes([fill]) * min(
            size, 1700
        )
        script += [acknowledged.hello(), body + zlib.crc32(body).to_bytes(4, "big"), 50]
        expected += channels in (3, 4) and leds > 0 and size <= capacity and (not colors or fill < colors)
    assert len(parser(script, capacity)) == expected > 50


@pytest.mark.parametrize("capacity", CAPACITIES)
def test_random_input_leaves_it_able_to_show_a_frame(parser, capacity):
    rng = random.Random(capacity)
    makers = [
        lambda: rng.randbytes(rng.randrange(200)),
        lambda: rng.choice([1, 14, 49, 50, 3000]),
        lambda: rng.choice([b"\xc5\x1e\x02", b"\xc5", b"Ada", b"A", acknowledged.hello()]),
        lambda: adalight.encode(bytes(3 * rng.choice([1, 5, 6, 21, 512, 513])))[: rng.choice([6, 40, 9999])],
        lambda: mutated(rng, valid_frame(rng, capacity)[0]),
    ]
    message, pixels = valid_frame(rng, capacity)
    script = [rng.choice(makers)() for _ in range(5000)]
    assert parser([*script, 50, acknowledged.hello(), message], capacity)[-1] == pixels


def test_adalight_follows_any_junk_without_a_pause(parser):
    frame = adalight.encode(b"\x01\x02\x03")
    junk = [b"A", b"Ad", b"Ada\x00\x00\x00", b"\xc5", b"\xc5\x1e\x09\0\0\0\0\0", b"\xff"]
    assert parser([each + frame for each in junk], 16) == [b"\x02\x01\x03"] * len(junk)


def test_the_longest_adalight_frame_lights_the_leds_that_fit(parser):
    assert parser([adalight.encode(b"\x01\x02\x03" * 65536)], 16) == [b"\x02\x01\x03" * 5]


def test_pixels_that_spell_a_frame_are_not_shown_when_their_header_is_damaged(parser):
    inner = adalight.encode(b"\xff" * 3) + acknowledged.frame_message(1, 3, b"\xff" * 3)
    outer = acknowledged.frame_message(2, 3, inner)
    assert parser([acknowledged.hello(), outer[1:], 50, outer], 61) == [inner]
