"""Words and the time as cells: the fonts, and how text is laid out on a matrix."""
