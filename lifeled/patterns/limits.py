"""The size limits of a pattern file. A million cells take about 200 MB as a set of pairs."""

MAX_BYTES = 16_000_000  # of the file, and of what it unpacks to
MAX_LINES = 500_000
MAX_CELLS = 1_000_000
MAX_EXTENT = 100_000_000  # cells across or down
MAX_LEVEL = 50  # of a macrocell tree
MAX_COMMENTS = 1000  # later ones are dropped
MAX_PIXELS = 5_000_000  # of a picture file
