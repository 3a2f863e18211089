"""A process's open files as they were at a checkpoint, and putting them back."""

from __future__ import annotations

import os
import stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    # A descriptor's number, whether children inherit it, and the offset and the length to give its file, or None.
    Setting = tuple[int, bool, "int | None", "int | None"]

_LEAST_HIDDEN = 700
_ACCESS = os.O_RDONLY | os.O_WRONLY | os.O_RDWR


class Descriptor:
    def __init__(self, number: int) -> None:
        self.number = number
        self.status = os.fstat(number)
        self.path = os.readlink(f"/proc/self/fd/{number}")
        with open(f"/proc/self/fdinfo/{number}", "rb", buffering=0) as file:
            words = file.read().split()
        self.offset = int(words[words.index(b"pos:") + 1])
        self.flags = int(words[words.index(b"flags:") + 1], 8)
        self.has_process_lock = b"POSIX" in words  # which no fork inherits

    @property
    def is_file(self) -> bool:
        return stat.S_ISREG(self.status.st_mode)

    @property
    def writes(self) -> bool:
        return self.flags & _ACCESS != os.O_RDONLY

    @property
    def writes_at_end(self) -> bool:
        return bool(self.flags & os.O_APPEND) or self.offset == self.status.st_size

    def is_still_open(self) -> bool:
        try:
            now = Descriptor(self.number)
        except OSError:
            return False
        return os.path.samestat(now.status, self.status) and (now.flags ^ self.flags) & _ACCESS == 0


def open_now() -> list[Descriptor]:
    numbers = [int(name) for name in os.listdir("/proc/self/fd")]
    return [Descriptor(number) for number in numbers if os.access(f"/proc/self/fdinfo/{number}", os.F_OK)]


def hidden(number: int) -> int:
    """Out of the way of the numbers that the program expects to get."""
    least = _LEAST_HIDDEN
    while os.access(f"/proc/self/fdinfo/{least}", os.F_OK):
        least += 1
    os.dup2(number, least, inheritable=False)
    os.close(number)
    return least


def put_in_place(received: list[int], settings: list[Setting]) -> None:
    """Some may have come with numbers that others are to have."""
    wanted = {number for number, *_ in settings}
    in_the_way, aside = [], []
    for held in received:
        while held in wanted:
            in_the_way.append(held)
            held = os.dup(held)
        aside.append(held)
    for number in in_the_way:
        os.close(number)
    for held, (number, is_inherited, _, _) in zip(aside, settings):
        os.dup2(held, number, is_inherited)
        os.close(held)


def wind_back(settings: Iterable[Setting]) -> None:
    for number, _, offset, length in settings:
        if length is not None:
            os.ftruncate(number, length)
        if offset is not None:
            os.lseek(number, offset, os.SEEK_SET)


def files_written_by_others() -> set[tuple[int, int]]:
    """By device and inode. Whoever started this process is taken to be waiting for it."""
    own = set()
    pid = os.getpid()
    while pid > 0:
        own.add(pid)
        pid = _parent_of(pid)
    found = set()
    for pid in (int(name) for name in os.listdir("/proc") if name.isdigit()):
        if pid not in own:
            found |= _files_written_by(pid)
    return found


def _parent_of(pid: int) -> int:
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            return int(file.read().rpartition(b")")[2].split()[1])
    except OSError:
        return 0


def _files_written_by(pid: int) -> set[tuple[int, int]]:
    found: set[tuple[int, int]] = set()
    try:
        links = [f"/proc/{pid}/fd/{name}" for name in os.listdir(f"/proc/{pid}/fd")]
    except OSError:  # it has ended, or is another user's
        return found
    for link in links:
        try:
            if os.lstat(link).st_mode & stat.S_IWUSR:
                status = os.stat(link)
                found.add((status.st_dev, status.st_ino))
        except OSError:
            continue
    return found
