"""How other processes talk to the daemon, through its control socket. Nothing here imports numpy.

`asynchronous` is the client for servers, and `lifeled.connection` the one for commands. Both only move lines:
what a line or a failure means is in `messages`.
"""
