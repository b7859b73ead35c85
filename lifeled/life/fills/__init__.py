"""Random fills, and the audition, which tries many and picks the one that stays busy longest."""
