"""What the table shows, and when that changes.

Read it in this order. `runs` has the one value that says what is playing, and `program` what the table plays
by itself. `terms` decides what comes next, with no state of its own, and `show` carries that out. `table`
adds pause, off and the generations, and `commands` has all that a person can ask for.
"""
