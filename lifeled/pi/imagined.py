"""A Raspberry Pi as it comes, for showing its service on another computer."""

from lifeled.pi.computer import Computer

MODELS = ("zero", "1", "2", "3", "4", "5")


class ImaginedPi(Computer):
    """A Pi with every library and the groups of Raspberry Pi OS, but with this computer's files."""

    def __init__(self, model: str, real: Computer) -> None:
        super().__init__(real.root)
        self.model = f"Raspberry Pi {model.capitalize()}"

    def has_module(self, name: str) -> bool:
        return True

    def groups(self) -> set[str]:
        return {"dialout", "gpio", "i2c", "input", "spi", "video"}
