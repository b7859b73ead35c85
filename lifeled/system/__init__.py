"""The computer around the daemon: its config file, saved state, systemd and setup."""
