"""Which account is behind a loopback connection, and whether the control socket would let it in.

A TCP port is open to every account on the computer. But Linux lists each socket with its owner, and on
loopback the other end is one of them. So the owner's browser and curl need no token, and others get nothing.
"""

import contextlib
import os
import pwd
import stat
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path

SOCKET_LIST = Path("/proc/net/tcp")


def account_behind(client: tuple[str, int], server: tuple[str, int]) -> int | None:
    """Return the user id of the program that holds the client's end, or None if none does."""
    for path in (SOCKET_LIST, SOCKET_LIST.with_name("tcp6")) * 2:  # a list that changes can skip a line
        ends = [_as_listed(*end, path != SOCKET_LIST) for end in (client, server)]
        with contextlib.suppress(OSError), path.open() as lines:
            for fields in map(str.split, lines):
                # A socket that has been closed has no inode, and is listed as root's.
                if fields[1:3] == ends and fields[9] != "0":
                    return int(fields[7])
    return None


def _as_listed(host: str, port: int, in_ipv6_list: bool) -> str:
    address = ip_address(host)
    if in_ipv6_list and isinstance(address, IPv4Address):  # as Java connects
        address = IPv6Address(f"::ffff:{address}")
    words = memoryview(address.packed).cast("I")
    return "".join(f"{word:08X}" for word in words) + f":{port:04X}"


def may_use(user: int, socket: Path) -> bool:
    """Return whether the user is ours, or could enter each of the socket's folders and write to it."""
    if user in (0, os.geteuid()):
        return True
    try:
        account = pwd.getpwuid(user)
        groups = os.getgrouplist(account.pw_name, account.pw_gid)
        for path in (socket.resolve(), *socket.resolve().parents):
            facts = path.stat()
            rights = facts.st_mode >> (6 if facts.st_uid == user else 3 if facts.st_gid in groups else 0)
            if not rights & (stat.S_IXOTH if path.is_dir() else stat.S_IWOTH):
                return False
    except (KeyError, OSError):
        return False
    return True
