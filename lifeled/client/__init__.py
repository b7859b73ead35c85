"""The control socket's messages and its clients. Nothing here imports numpy."""
