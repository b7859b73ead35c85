"""What the kinds on the Pi's SPI bus have in common."""
