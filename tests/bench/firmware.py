"""The firmware's frame rates, pulse widths and memory, in emulated time: python -m tests.bench.firmware"""

import subprocess

from tests.bench.report import conclude, figure, heading
from tests.firmware.host import Host, random_frames
from tests.firmware.rig import HERTZ, RAM_START, Uno, built, flash_image

FLASH_BESIDE_BOOTLOADER, RAM_BYTES = 32_256, 2048
USB_LATENCY = 0.001  # each way


def frame_rate(side, baud, latency):
    """Return the rate for the largest frames that the host ever sends, and the chip that showed them."""
    constants = {} if baud == 500_000 else {"BAUD": baud}
    uno = Uno(flash_image(built(**constants) / "build/lifeled.ino.hex"), baud=baud)
    frames = random_frames(side * side, colors=128 if side == 32 else None)
    host = Host(uno, side * side, frames, baud=baud, latency=latency).run(3)
    lit = uno.lit
    assert [frame.data for frame in lit] == host.sent[: len(lit)]
    return (len(lit) - 1) / (lit[-1].time - lit[0].time), uno


def main():
    heading("The compiled firmware on an emulated ATmega328P at 16 MHz")
    stack_pointers = []
    for baud in (500_000, 1_000_000):
        for side, target in ((16, 38), (32, 15)):
            fps, uno = frame_rate(side, baud, 0)
            over_usb, _ = frame_rate(side, baud, USB_LATENCY)
            stack_pointers.append(uno.state.lowest_stack)
            label = f"{side}x{side} at {baud:,} baud"
            value = f"{fps:.1f} fps, or {over_usb:.1f} with 1 ms of latency each way"
            if baud == 500_000:
                figure(label, value, f"at least {target}", fps >= target)
            else:
                figure(label, value)
    for label, cycles in (("0", uno.state.zero_high), ("1", uno.state.one_high)):
        figure(f"high time of a {label}", " to ".join(f"{each * 1e9 / HERTZ:.0f}" for each in cycles) + " ns")
    figure("longest low time within a frame", f"{uno.state.low[1] * 1e6 / HERTZ:.1f} us")
    sizes = subprocess.run(["avr-size", built() / "build/lifeled.ino.elf"], capture_output=True, check=True)
    text, data, bss = map(int, sizes.stdout.splitlines()[1].split()[:3])
    figure("flash", f"{text + data:,} bytes used, {FLASH_BESIDE_BOOTLOADER - text - data:,} left")
    stack = RAM_START + RAM_BYTES - 1 - min(stack_pointers)
    figure(
        "RAM", f"{data + bss:,} bytes of variables, {stack} of stack, {RAM_BYTES - data - bss - stack} left"
    )
    conclude()


if __name__ == "__main__":
    main()
