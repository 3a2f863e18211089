"""The connection to the engine, which lives for one crash. See docs/protocol.md."""

from __future__ import annotations

import json
import os
import time
from typing import Any

from . import forks, native, settings

_VERSION = 1
_INJECTED = (b"PYTHONPATH", b"_DARN_RUN")
_PARTING_SECONDS = 15.0
_LONGEST_SLEEP_SECONDS = 7 * 24 * 3600.0  # in milliseconds it must fit a C int


class Engine:
    def __init__(self) -> None:
        environment = [b"%s=%s" % item for item in os.environb.items() if item[0] not in _INJECTED]
        self._channel = forks.Channel(
            *native.spawn_engine(os.fsencode(settings.ENGINE), os.fsencode(settings.ROOT), environment)
        )

    def send(self, kind: str, **fields: Any) -> None:
        text = json.dumps({"v": _VERSION, "type": kind, **fields}, ensure_ascii=False)
        try:
            forks.send_bytes(self._channel.descriptor, text.encode(errors="replace"))
        except OSError:
            raise forks.Obstacle("the engine has stopped") from None

    def receive(self, deadline: float) -> dict[str, Any]:
        message = self._channel.receive_bytes(deadline)
        if message is None:
            raise forks.Obstacle(
                "the engine has stopped" if time.monotonic() < deadline else "the engine does not answer"
            )
        request: dict[str, Any] = json.loads(message)
        if request.get("v") != _VERSION:
            raise forks.Obstacle("the engine is from another release of darn")
        return request

    def wait_for_person(self) -> dict[str, Any]:
        """The next request, however long it takes. The engine keeps the time."""
        while True:
            deadline = time.monotonic() + _LONGEST_SLEEP_SECONDS
            try:
                return self.receive(deadline)
            except forks.Obstacle:
                if time.monotonic() < deadline - 1:  # the sleep is rounded down
                    raise

    def wait_for_report(self) -> None:
        self._channel.receive_bytes(time.monotonic() + _PARTING_SECONDS)

    def close(self) -> None:
        self._channel.close()
