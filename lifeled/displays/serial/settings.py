"""The serial display's own settings."""

from dataclasses import dataclass

from lifeled.settings import values
from lifeled.settings.spec import setting

DEFAULT_BAUD = {"adalight": 115_200, "lifeled": 500_000}


# fmt: off
@dataclass(frozen=True)
class SerialSettings:
    port: str = setting("display.port", "auto", values.text, "PORT",
        "The serial port; auto takes the only likely one.", live=False)
    baud: int | None = setting("display.baud", None, values.whole(300, 12_000_000), "N",
        "Serial speed. Default: 115,200 for adalight, 500,000 for lifeled.", live=False)
    protocol: str = setting("display.protocol", "adalight", values.choice(tuple(DEFAULT_BAUD)),
        "adalight|lifeled", "What the serial receiver speaks.", live=False)

    @property
    def baud_rate(self) -> int:
        return self.baud or DEFAULT_BAUD[self.protocol]
