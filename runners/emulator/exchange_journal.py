"""Reads what a program's run left behind. runtime/journal.h describes the file."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import IntEnum

from runners.emulator.exchange_wire import Malformed, Reader
from runners.launches import Fault, Launch
from runners.programs import Copy, KernelTally

_VENDOR = re.compile(r"^(?:cuda|hip)")


class _Kind(IntEnum):
    PROGRESS = 1
    FAULT = 2
    ERROR = 3
    COPY = 4
    TALLY = 5
    LAUNCH = 6
    LIBRARY_CALL = 7
    LATE_COPY = 8


@dataclass(frozen=True)
class Journal:
    """The fields of `Run` that the runtime knows."""

    sampled: bool = False
    faults: tuple[Fault, ...] = ()
    errors: tuple[tuple[str, str], ...] = ()
    copies: tuple[Copy, ...] = ()
    tallies: tuple[KernelTally, ...] = ()
    launches: tuple[Launch, ...] = ()  # by kernel, in the order of their first launches, and then by ordinal
    ticks: int = 0
    library_calls: tuple[str, ...] = ()
    late_copies: tuple[Copy, ...] = ()
    launch_count: int = 0
    was_idle: bool = False  # and so was ended


def read_journal(data: bytes) -> Journal:
    """The program could have written anything there. Whatever does not parse is left out."""
    entries, reader = _Entries(), Reader(data)
    with suppress(Malformed):
        while True:
            kind, capacity = reader.word(), reader.word()
            if not capacity:
                break
            payload = Reader(reader.take(capacity))
            with suppress(Malformed):
                entries.read(kind, payload)
    return entries.journal()


@dataclass
class _Entries:
    sampled: bool = False
    ticks: int = 0
    faults: list[Fault] = field(default_factory=list)
    errors: list[tuple[str, str]] = field(default_factory=list)
    copies: list[Copy] = field(default_factory=list)
    tallies: list[KernelTally] = field(default_factory=list)
    launches: dict[tuple[str, str], list[Launch]] = field(default_factory=dict)
    library_calls: list[str] = field(default_factory=list)
    late_copies: list[Copy] = field(default_factory=list)
    launch_count: int = 0
    was_idle: bool = False

    def read(self, kind: int, entry: Reader) -> None:
        match kind:
            case _Kind.PROGRESS:
                self.sampled, self.ticks, self.launch_count = entry.flag(), entry.word(), entry.word()
                self.was_idle = entry.flag()
            case _Kind.FAULT:
                if fault := entry.fault():
                    self.faults.append(replace(fault, kernel=entry.text()))
            case _Kind.ERROR:
                self.errors.append((_VENDOR.sub("", entry.text()), _VENDOR.sub("", entry.text())))
            case _Kind.COPY:
                to_device, address, size, after_launches, digest = (entry.word() for _ in range(5))
                self.copies.append(Copy(bool(to_device), address, size, entry.blob(), f"{digest:016x}", after_launches))
            case _Kind.TALLY:
                launches, digest = entry.word(), entry.word()
                tally = KernelTally(entry.text(), entry.text(), launches, f"{digest:016x}")
                if launches:
                    self.tallies.append(tally)
            case _Kind.LAUNCH:
                launch = entry.recorded_launch()
                self.launches.setdefault((launch.module, launch.kernel), []).append(launch)
            case _Kind.LIBRARY_CALL:
                self.library_calls.append(entry.text())
            case _Kind.LATE_COPY:
                to_device, size, after_launches = (entry.word() for _ in range(3))
                self.late_copies.append(Copy(bool(to_device), 0, size, b"", "", after_launches))

    def journal(self) -> Journal:
        launches = tuple(
            launch for group in self.launches.values() for launch in sorted(group, key=lambda launch: launch.ordinal)
        )
        return Journal(
            sampled=self.sampled,
            faults=tuple(self.faults),
            errors=tuple(self.errors),
            copies=tuple(self.copies),
            tallies=tuple(self.tallies),
            launches=launches,
            ticks=self.ticks,
            library_calls=tuple(self.library_calls),
            late_copies=tuple(self.late_copies),
            launch_count=self.launch_count,
            was_idle=self.was_idle,
        )
