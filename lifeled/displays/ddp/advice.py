"""Which of WLED's settings would spoil the picture."""

from collections.abc import Callable
from typing import NamedTuple

from lifeled.displays.ddp.wled import Controller, value_at

_SYNC, _LEDS = "Config, Sync Interfaces", "Config, LED Preferences"


class Advice(NamedTuple):
    key: str  # in /json/cfg
    is_wrong: Callable[[float], bool]
    text: str


def _is_off(value: float) -> bool:
    return not value


_BRIGHTNESS = Advice(
    "if.live.maxbri", _is_off, f'{_SYNC}: tick "Force max brightness", or WLED dims it again'
)
_GAMMA = Advice("if.live.no-gc", _is_off, f'{_SYNC}: tick "Disable realtime gamma correction"')
_LAYOUT = Advice("if.live.rlm", _is_off, f'{_SYNC}: tick "Respect LED Maps", or its 2D layout is not used')
_ADVICE = (
    Advice("if.live.en", _is_off, f'{_SYNC}: tick "Receive UDP realtime"'),
    _BRIGHTNESS,
    _GAMMA,
    Advice("if.live.mso", bool, f'{_SYNC}: clear "Use main segment only"'),
    Advice("if.live.offset", bool, f'{_SYNC}: set "Realtime LED offset" to 0'),
    Advice("if.live.dmx.addr", lambda address: address > 2, f'{_SYNC}: set "DMX start address" to 1'),
    Advice("if.live.timeout", lambda tenths: tenths < 20, f'{_SYNC}: set "Timeout" to 2500 ms'),
    Advice("def.on", bool, f'{_LEDS}: clear "Turn LEDs on after power up", or it shines when lifeled stops'),
)


def settings_to_change(controller: Controller) -> list[str]:
    """Return a line for each. If its settings could not be read, these are the ones that matter most."""
    layout = [_LAYOUT] if controller.matrix else []
    if controller.config is None:
        return [advice.text for advice in (_BRIGHTNESS, _GAMMA, *layout)]
    lines = [
        advice.text
        for advice in (*layout, *_ADVICE)
        if isinstance(value := value_at(controller.config, advice.key), int) and advice.is_wrong(value)
    ]
    if value_at(controller.config, "hw.led.maxpwr") == 850:
        lines.append(f"{_LEDS}: its current limit is still 850 mA; set it to what the supply can give")
    return lines
