"""A program to build and run, and what came of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from runners.launches import Conditions, Fault, Launch

MORE_CALLS = "..."  # ends a run's library calls when there were too many to keep


@dataclass(frozen=True, slots=True)
class TranslationUnit:
    path: str
    language: str = "gpu"  # gpu (CUDA or HIP, as the device wants), c++ or c
    include_dirs: tuple[str, ...] = ()  # within the tree
    defines: tuple[str, ...] = ()  # NAME or NAME=VALUE
    flags: tuple[str, ...] = ()  # only those that crosswarp.toml allows, such as -std=c++NN and -fopenmp


@dataclass(frozen=True, slots=True)
class Program:
    name: str
    units: tuple[TranslationUnit, ...]
    folder: str = ""  # of the tree, in which it runs
    runs: tuple[tuple[str, ...], ...] = ((),)  # the arguments of each
    origin: str = ""  # where this was learnt, such as "Makefile"


@dataclass(frozen=True, slots=True)
class RunRequest:
    arguments: tuple[str, ...] = ()
    conditions: Conditions = field(default_factory=Conditions)  # its max_ticks bounds one block
    record: bool = False  # also keeps to one core, so that the run repeats exactly
    tick_budget: int | None = None  # past this much work in all, launches are only sampled; None runs everything
    seconds: float = 120
    whole_launches: int | None = None  # past this many, launches are only sampled, whatever the budget
    awaited_kernels: int = 0  # a sampled run is not ended as idle before it has launched so many, libraries' aside
    shared_bytes: int | None = None  # a block's limit on an emulator, in place of its chip's


@dataclass(frozen=True, slots=True)
class Copy:
    to_device: bool
    address: int  # on the device
    size: int
    data: bytes  # its start, if the run has copied more than is kept
    digest: str  # of all of it
    after_launches: int  # how many launches and library calls came before it


@dataclass(frozen=True, slots=True)
class KernelTally:
    module: str
    kernel: str  # mangled
    launches: int
    configurations: str  # a digest of each launch's grid, block and shared bytes, in order


@dataclass(frozen=True)
class Run:
    status: int
    stdout: bytes
    stderr: bytes
    stopped: str = ""  # why the sandbox ended it, if it did
    sampled: bool = False  # some blocks were skipped, so the output means nothing
    faults: tuple[Fault, ...] = ()
    errors: tuple[tuple[str, str], ...] = ()  # API calls that failed, with the error, both without cuda or hip
    files: Mapping[str, bytes] = field(default_factory=dict)  # that it wrote or changed
    copies: tuple[Copy, ...] = ()
    tallies: tuple[KernelTally, ...] = ()
    launches: tuple[Launch, ...] = ()  # the recorded sample
    ticks: int = 0
    # Each distinct BLAS call, in words that suit both vendors: the routine and shapes, ";", the factors and addresses.
    library_calls: tuple[str, ...] = ()
    late_copies: tuple[Copy, ...] = ()  # made once blocks were skipped, so with no data
    cut_short_after: int | None = None  # the launches of a sampled run that was ended early
