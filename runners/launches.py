"""A kernel launch as data, and what came of running it."""

from dataclasses import dataclass, field
from enum import IntEnum, IntFlag, StrEnum

import numpy as np
from numpy.typing import NDArray

PAGE_BYTES = 4096
Dim = tuple[int, int, int]


class Element(IntEnum):
    """What the code that touched a byte took it for: the low bits of its mark."""

    UNKNOWN = 0
    INTEGER = 1
    HALF = 2
    BFLOAT16 = 3
    FLOAT = 4
    DOUBLE = 5


class Mark(IntFlag):
    """What a launch did to one byte. A write sets the element type; a read sets it only where there is none."""

    ELEMENT = 7
    READ = 8  # before the launch wrote it, so it is an input
    WRITTEN = 16
    ATOMIC = 32
    CONTENDED = 64  # threads of different blocks wrote it, not all of them atomically


@dataclass(frozen=True)
class Pages:
    """Sparse device memory."""

    addresses: NDArray[np.uint64]  # ascending
    data: NDArray[np.uint8]  # one row of PAGE_BYTES for each address


@dataclass(frozen=True, slots=True)
class Buffer:
    address: int
    size: int
    symbol: str = ""  # the mangled name, if this is a device variable
    module: str = ""  # that defines the variable
    pristine: bool = False  # a variable that still has its initial value, so each side uses its own


@dataclass(frozen=True)
class Launch:
    module: str
    kernel: str  # mangled
    grid: Dim
    block: Dim
    shared_bytes: int
    arguments: tuple[bytes, ...]
    buffers: tuple[Buffer, ...]
    memory: Pages  # before the launch. Other pages of the buffers hold the replay's poison byte.
    blocks: tuple[int, ...] | None = None  # the linear numbers of the blocks to run; None for all
    ordinal: int = 0  # among this kernel's launches in its program's run
    cooperative: bool = False
    allowed_shared_bytes: int = 0
    problem: str = ""  # completes "It cannot be replayed because ..."; `memory` is then empty
    after_skipped_work: bool = False  # earlier blocks of the run were skipped, so its inputs may be nonsense


class Order(StrEnum):
    """Of blocks, of waves in a block, and of lanes in a wave. Replays run on one core, and so repeat exactly."""

    FORWARD = "forward"
    REVERSE = "reverse"
    SHUFFLED = "shuffled"


class Rounding(StrEnum):
    """Of the arithmetic that names no rounding. The others show how far rounding alone can move a result."""

    NEAREST = "nearest"
    UP = "up"
    DOWN = "down"


@dataclass(frozen=True, slots=True)
class Conditions:
    order: Order = Order.FORWARD
    rounding: Rounding = Rounding.NEAREST
    poison: int = 0xCD  # the byte in shared and device memory that nothing has written
    max_ticks: int = 2_000_000_000  # a tick is about one GPU instruction of one thread


class FaultKind(StrEnum):
    OUT_OF_BOUNDS = "out-of-bounds"
    DEADLOCK = "deadlock"
    OUT_OF_TICKS = "out-of-ticks"
    ASSERT = "assert"
    TRAP = "trap"
    LAUNCH_REFUSED = "launch-refused"
    CRASH = "crash"
    UNSUPPORTED = "unsupported"  # the emulator's shortcoming, and never the code's


@dataclass(frozen=True, slots=True)
class Fault:
    kind: FaultKind
    message: str  # a sentence, which names the kernel, block and thread where there is one
    kernel: str = ""  # mangled
    survived: bool = False  # an access just outside a buffer, after which the launch went on to its end


@dataclass(frozen=True, slots=True)
class Race:
    """Two threads used one byte of shared memory with nothing to order them, and at least one changed it."""

    message: str
    same_wave: bool


@dataclass(frozen=True, slots=True)
class Swaps:
    """The atomic exchanges and compare-and-swaps on one word that nothing else changed meanwhile."""

    address: int
    size: int
    digest: int  # of the word's first value and of all their operands, in any order


@dataclass(frozen=True)
class Replay:
    fault: Fault | None
    memory: Pages  # afterwards: every page that was touched
    marks: NDArray[np.uint8]  # a `Mark` for each byte of `memory.data`
    printed: bytes = b""
    ticks: int = 0
    races: tuple[Race, ...] = field(default=())
    divides_by_zero: bool = False  # an integer; only `emu-sm90` says
    shifts_too_far: bool = False  # by a value's width or more; likewise
    swaps: frozenset[Swaps] = frozenset()  # only the emulators of compilers' output give these
