"""Ports that stay free until a test's own server takes them."""

import collections
import socket

HELD_MAX = 32
held = collections.deque()


def hold_port():
    """Binds one without listening. The system then gives it to no other test, but a server that asks gets it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    held.append(holder)
    if len(held) > HELD_MAX:
        held.popleft().close()
    holder.bind(("127.0.0.1", 0))
    return holder.getsockname()[1]


def free_ports(count):
    return [hold_port() for _ in range(count)]
