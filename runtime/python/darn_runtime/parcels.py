"""Messages between a program and its checkpoints, which may carry descriptors."""

from __future__ import annotations

import contextlib
import marshal
import os
import socket
import struct
from typing import Any, Iterator, Sequence

from .forks import Obstacle

_NUMBER = struct.Struct("i")


@contextlib.contextmanager
def _borrowed(channel: int) -> Iterator[socket.socket]:
    link = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, channel)
    try:
        link.settimeout(None)
        yield link
    except OSError as error:
        raise Obstacle(f"the checkpoint cannot be reached: {error}") from None
    finally:
        link.detach()


def wake(channel: int) -> None:
    with _borrowed(channel) as link:
        link.sendall(b"w", socket.MSG_NOSIGNAL)


def send(channel: int, fields: dict[str, Any], descriptors: Sequence[int] = ()) -> None:
    text = marshal.dumps((fields, len(descriptors)))
    with _borrowed(channel) as link:
        link.sendall(_NUMBER.pack(len(text)) + text, socket.MSG_NOSIGNAL)
        for descriptor in descriptors:
            link.sendmsg(
                [b"d"], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, _NUMBER.pack(descriptor))], socket.MSG_NOSIGNAL
            )


def _read(channel: int, size: int) -> bytes:
    data = b""
    while len(data) < size:
        more = os.read(channel, size - len(data))
        if not more:
            raise Obstacle("the checkpoint has ended")
        data += more
    return data


def receive(channel: int) -> tuple[dict[str, Any], list[int]]:
    with _borrowed(channel) as link:
        fields, count = marshal.loads(_read(channel, *_NUMBER.unpack(_read(channel, _NUMBER.size))))
        rights = [link.recvmsg(1, socket.CMSG_SPACE(_NUMBER.size))[1] for _ in range(count)]
    return fields, [_NUMBER.unpack(each[0][2])[0] for each in rights]
