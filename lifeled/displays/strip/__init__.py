"""What the kinds that drive addressable LEDs, such as the WS2812, have in common."""
