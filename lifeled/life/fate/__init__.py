"""How a pattern ends, and what it leaves."""
