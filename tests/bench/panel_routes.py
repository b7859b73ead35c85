"""The usual ways to a MAX7219, an APA102 and a Sense HAT, for the frame benchmark."""

import sys
import types
import warnings

import numpy as np
from PIL import Image

from lifeled.pi.computer import this_computer


def _luma_routes(device, image):
    from luma.core.render import canvas

    warnings.simplefilter("ignore")  # luma calls a method that Pillow is about to remove
    pixels = [((x, y), image.getpixel((x, y))) for y in range(image.height) for x in range(image.width)]

    def per_pixel():
        with canvas(device) as draw:
            for place, color in pixels:
                draw.point(place, color)

    return {"per pixel": per_pixel, "an image": lambda: device.display(image)}


def _bus():
    from luma.core.interface.serial import noop, spi

    return spi(port=0, device=0, gpio=noop())


def max7219_routes(rgb):
    from luma.led_matrix.device import max7219

    image = Image.fromarray(rgb.any(axis=2))
    return _luma_routes(max7219(_bus(), *image.size, block_orientation=-90), image)


def apa102_routes(rgb):
    from luma.led_matrix.device import apa102

    image = Image.fromarray(rgb).convert("RGBA")
    return _luma_routes(apa102(_bus(), *image.size), image)


def sense_hat_routes(rgb):
    sys.modules["RTIMU"] = types.ModuleType("RTIMU")  # for the sensors, which are not used
    from sense_hat import SenseHat

    hat = SenseHat.__new__(SenseHat)  # its constructor opens them
    hat._fb_device, hat._rotation = str(this_computer().path("/dev/fb1")), 0
    hat._pix_map = {0: np.arange(64).reshape(8, 8)}
    colors = rgb.reshape(-1, 3).tolist()

    def per_pixel():
        for at, color in enumerate(colors):
            hat.set_pixel(at % 8, at // 8, color)

    return {"per pixel": per_pixel, "a list": lambda: hat.set_pixels(colors)}
