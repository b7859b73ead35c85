"""The ddp display: LEDs behind a WLED controller on the network."""

from collections.abc import Iterable, Sequence
from types import MappingProxyType

from lifeled.displays.base import Display
from lifeled.displays.ddp.display import DdpDisplay, DdpSettings, parse_host
from lifeled.displays.kind import Changes, Connection, Questions
from lifeled.displays.strip import StripKind
from lifeled.errors import LifeledError
from lifeled.pi.computer import Computer, Needs
from lifeled.pi.findings import Finding, refuse_faults
from lifeled.settings.definitions import Settings


class DdpKind(StripKind):
    own_settings = DdpSettings
    examples = MappingProxyType({"host": "wled.local"})
    default_wiring = "progressive"  # WLED knows the matrix's wiring itself

    def open(self, settings: Settings) -> Display:
        return DdpDisplay(settings)

    def receiver_orders_colors(self, settings: Settings) -> bool:
        return True

    def extras(self, computer: Computer) -> Sequence[str]:
        return ("wled",)

    def needs(self, computer: Computer, settings: Settings) -> Needs:
        return Needs(network=True)

    def check(self, computer: Computer, settings: Settings) -> Iterable[Finding]:
        try:
            host, port = parse_host(settings.own(DdpSettings).host)
        except LifeledError as error:
            yield Finding("controller", "fault", error.cause, "run: lifeled setup --display ddp")
        else:
            yield Finding("controller", "ok", f"{host}, port {port}; nothing was sent to it")

    def check_installable(self, computer: Computer, settings: Settings) -> None:
        refuse_faults(self.check(computer, settings), LifeledError)

    def connections(self, computer: Computer, settings: Settings) -> Sequence[Connection]:
        return [Connection("to a WLED controller on the network")]

    def ask(self, dialog: Questions, computer: Computer, before: Settings, chosen: Settings) -> Changes:
        from lifeled.displays.ddp.wled import ask_controller

        return ask_controller(dialog, computer, chosen)


KIND = DdpKind()
