"""The families of rule. Each module's `read` turns its own notation into a Rule, or returns None."""
