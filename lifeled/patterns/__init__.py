"""The pattern, its file formats, and its place on a board. Patterns by name are in library/."""
