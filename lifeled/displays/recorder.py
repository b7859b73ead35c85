"""The display of a simulation. It has no device: traces and pictures take each frame from the table."""

from lifeled.displays.base import Display
from lifeled.displays.frame import Frame


class Recorder(Display):
    def show(self, frame: Frame) -> None:
        pass

    def close(self) -> None:
        pass
