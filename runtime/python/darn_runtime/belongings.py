"""What a checkpoint needs of the program's files to go on, and what a rollback does to them."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from . import checkpoints, descriptors, settings
from .checkpoints import Checkpoint
from .descriptors import Descriptor
from .forks import Obstacle

if TYPE_CHECKING:
    from .descriptors import Setting

_OPENING_FLAGS = os.O_CREAT | os.O_EXCL | os.O_TRUNC


class Belongings:
    """Raises Obstacle if something that the checkpoint had open is gone. Call `close` afterwards."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.sent: list[int] = []
        self.settings: list[Setting] = []
        self.lengths: dict[str, int] = {}  # of files that were opened later, and appended to
        self.cut_back: set[str] = set()
        self.written_again: set[str] = set()
        # darn's own report goes to stderr.
        report = [each.status for each in descriptors.open_now() if each.number == 2]
        self._shared = descriptors.files_written_by_others() | {(each.st_dev, each.st_ino) for each in report}
        try:
            for each in checkpoint.descriptors:
                self._add(each)
        except Obstacle:
            self.close()
            raise
        for older in filter(checkpoints.is_reachable, checkpoints.kept[: checkpoints.kept.index(checkpoint)]):
            self.sent.append(os.dup(older.channel))
            self.settings.append((older.channel, False, None, None))
        held = {each.path for each in checkpoint.descriptors if each.writes}
        for path, length in checkpoint.opened.items():
            if os.path.isfile(path) and os.path.realpath(path) not in held:
                self._add_opened_later(path, length)

    def close(self) -> None:
        while self.sent:
            os.close(self.sent.pop())

    def _add(self, old: Descriptor) -> None:
        self.sent.append(os.dup(old.number) if old.is_still_open() else _reopened(old))
        offset = length = None
        if old.is_file:
            offset, length = self._position(old, os.fstat(self.sent[-1]))
        self.settings.append((old.number, not old.flags & os.O_CLOEXEC, offset, length))

    def _position(self, old: Descriptor, now: os.stat_result) -> tuple[int | None, int | None]:
        if now.st_size < old.status.st_size:
            raise Obstacle(f"{_name(old.path)} has been cut short since")
        is_unchanged = (now.st_size, now.st_mtime_ns) == (old.status.st_size, old.status.st_mtime_ns)
        if not old.writes:
            return old.offset, None
        if (now.st_dev, now.st_ino) in self._shared and old.writes_at_end:
            if not is_unchanged:
                self.written_again.add(_name(old.path))
            return None, None
        if not is_unchanged:
            (self.cut_back if old.writes_at_end else self.written_again).add(_name(old.path))
        return old.offset, old.status.st_size if old.writes_at_end and not is_unchanged else None

    def _add_opened_later(self, path: str, length: int | None) -> None:
        now = os.stat(path)
        if length is None or length > now.st_size or (now.st_dev, now.st_ino) in self._shared:
            self.written_again.add(_name(path))
        elif length < now.st_size:
            self.lengths[path] = length
            self.cut_back.add(_name(path))


def _reopened(old: Descriptor) -> int:
    """It is left at its end, which is the place to go on if its offset is not to be put back."""
    try:
        if old.is_file and os.path.samestat(os.stat(old.path), old.status):
            number = os.open(old.path, old.flags & ~_OPENING_FLAGS)
            os.lseek(number, 0, os.SEEK_END)
            return number
    except OSError:
        pass
    raise Obstacle(f"{_name(old.path)} has been closed since, and cannot be opened again")


def _name(path: str) -> str:
    return settings.from_root(path) if path.startswith(settings.ROOT + "/") else path
