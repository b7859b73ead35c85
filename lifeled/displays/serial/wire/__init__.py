"""The serial protocols, byte by byte. Nothing here opens a port or reads a clock."""
