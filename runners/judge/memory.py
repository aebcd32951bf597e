"""Lines up the sparse memory of several replays of one launch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from runners.judge.elements import Bytes, Flags
from runners.launches import PAGE_BYTES, Buffer, Mark, Pages, Replay

POISON = 0xCD


@dataclass(frozen=True)
class Window:
    """Some pages of one buffer, end to end."""

    buffer: Buffer
    addresses: NDArray[np.uint64]

    def data(self, pages: Pages, absent: int = POISON) -> Bytes:
        return self._rows(pages.addresses, pages.data, absent)

    def marks(self, replay: Replay) -> Bytes:
        marks = self._rows(replay.memory.addresses, replay.marks, 0)
        # Only the last page can reach past the buffer.
        if (excess := int(self.addresses[-1]) + PAGE_BYTES - self.buffer.address - self.buffer.size) > 0:
            marks[-excess:] = 0
        return marks

    def marked(self, replays: Sequence[Replay], mark: Mark) -> Flags:
        found: Flags = np.bitwise_or.reduce([self.marks(replay) for replay in replays]) & np.uint8(mark) != 0
        return found

    def elements(self, replay: Replay) -> Bytes:
        return self.marks(replay) & np.uint8(Mark.ELEMENT)

    def after(self, replay: Replay, before: Bytes) -> Bytes:
        return np.where(self.marked([replay], Mark.WRITTEN), self.data(replay.memory), before)

    def offset(self, position: int) -> int:
        """Within the buffer, of a position within the window."""
        page, within = divmod(position, PAGE_BYTES)
        return int(self.addresses[page]) + within - self.buffer.address

    def places(self, positions: NDArray[np.intp]) -> NDArray[np.uint64]:
        """On the device, of positions within the window."""
        return self.addresses[positions // PAGE_BYTES] + (positions % PAGE_BYTES).astype(np.uint64)

    def _rows(self, addresses: NDArray[np.uint64], rows: Bytes, absent: int) -> Bytes:
        lined_up = np.full((len(self.addresses), PAGE_BYTES), absent, np.uint8)
        _, mine, theirs = np.intersect1d(self.addresses, addresses, assume_unique=True, return_indices=True)
        lined_up[mine] = rows[theirs]
        return lined_up.reshape(-1)


def windows(buffers: Sequence[Buffer], addresses: NDArray[np.uint64]) -> list[Window]:
    """One for each buffer that has any of these pages, which are in ascending order."""
    found = []
    for buffer in sorted(buffers, key=lambda buffer: buffer.address):
        first, end = np.searchsorted(addresses, np.array([buffer.address, buffer.address + buffer.size], np.uint64))
        if first < end:
            found.append(Window(buffer, addresses[first:end]))
    return found


def touched(replays: Sequence[Replay]) -> NDArray[np.uint64]:
    return np.unique(np.concatenate([replay.memory.addresses for replay in replays]))


def joined(parts: Sequence[tuple[Window, Bytes]]) -> Pages:
    addresses = np.concatenate([np.empty(0, np.uint64), *(window.addresses for window, _ in parts)])
    data = np.concatenate([np.empty(0, np.uint8), *(data for _, data in parts)])
    return Pages(addresses, data.reshape(-1, PAGE_BYTES))
