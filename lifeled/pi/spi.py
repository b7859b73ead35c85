"""The Pi's first SPI bus."""

from lifeled.pi.boot import boot_file
from lifeled.pi.computer import Computer
from lifeled.pi.findings import Finding, check_access

SPI_DEVICE = "/dev/spidev0.0"


def check_spi(computer: Computer) -> Finding:
    if not computer.exists(SPI_DEVICE):
        fix = f"add dtparam=spi=on to {boot_file(computer, 'config.txt')} and reboot."
        return Finding("SPI", "fault", f"{SPI_DEVICE} is missing, so SPI is off", fix)
    return check_access(computer, "SPI", SPI_DEVICE, "spi")
