"""Encoders and decoders: bytes only, no devices."""
