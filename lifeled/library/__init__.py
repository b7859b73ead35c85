"""Patterns by name: the classics, the user's folders, files and standard input."""
