"""The table's state, its history, what plays next, and the commands. Nothing here reads a clock."""
