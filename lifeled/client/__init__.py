"""How other processes talk to the daemon, through its control socket. Nothing here imports numpy.

`blocking` is the client for commands, and `asynchronous` the one for servers. Both only move lines: what a
line or a failure means is in `messages`.
"""
