"""The original and its port on their devices: builds, runs and recordings, each made once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from runners.builds import Sources
from runners.devices import ORIGINAL_DEVICE, open_device
from runners.devices.base import BuildFailed, DeviceCode, Executable, KernelEntry
from runners.judge.programs import FIRST_RUN
from runners.launches import Conditions
from runners.programs import Program, Run, RunRequest, TranslationUnit
from runners.toolchain import Toolchain
from translations.programs.sources import sources_of
from translations.proving.memo import Memo
from translations.scanning.project import Project

Item = TypeVar("Item")
Result = TypeVar("Result")

TICK_BUDGET = 3_000_000_000
RUN_SECONDS = 60
GB = 1 << 30


@dataclass(frozen=True)
class Compilable:
    units: tuple[TranslationUnit, ...]
    files: Mapping[str, bytes]

    @cached_property
    def sources(self) -> Sources:
        """Of the first unit."""
        return Sources.of(self.units[0], self.files)


@dataclass(frozen=True)
class Tree:
    project: Project
    identity: str  # a hash that changes with any file that a run might read

    def compilable(self, units: Sequence[TranslationUnit]) -> Compilable:
        return Compilable(tuple(units), sources_of(self.project, units))


class Rig:
    """`port_programs` has the port's version of each of the original's programs, by the original's name."""

    def __init__(
        self,
        original: Tree,
        port: Tree,
        programs: Sequence[Program],
        port_programs: Mapping[str, Program],
        architectures: Sequence[str],
        toolchain: Toolchain,
        *,
        in_step: bool = False,
    ) -> None:
        self.original, self.port = original, port
        self.programs, self.port_programs = programs, port_programs
        self.device = open_device(ORIGINAL_DEVICE, toolchain, in_step=in_step)
        self.chips = {chip: open_device(f"emu-{chip}", toolchain, in_step=in_step) for chip in architectures}
        self.is_in_step, self._architectures, self._toolchain = in_step, architectures, toolchain
        self.proofs = Memo("proofs", GB // 8, shelves=256)
        self._runs = Memo("runs", 4 * GB, shelves=16)
        self._built: dict[str, Executable | BuildFailed] = {}

    @cached_property
    def in_step(self) -> "Rig | None":
        """The same, with the lanes of a wave making each access together. None if the port is on no emulator."""
        if not self._architectures:
            return None
        sides = self.original, self.port, self.programs, self.port_programs
        return Rig(*sides, self._architectures, self._toolchain, in_step=True)

    def programs_with(self, path: str) -> list[Program]:
        return programs_with(self.original.project, self.programs, path)

    def executable(self, program: Program) -> Executable:
        """Of the original. Raises BuildFailed."""
        if program.name not in self._built:
            try:
                self._built[program.name] = self.device.build_program(
                    program, sources_of(self.original.project, program.units)
                )
            except BuildFailed as failure:
                self._built[program.name] = failure
        built = self._built[program.name]
        if isinstance(built, BuildFailed):
            raise built
        return built

    def run(
        self,
        executable: Executable,
        arguments: tuple[str, ...],
        conditions: Conditions = FIRST_RUN,
        whole_launches: int | None = None,
        shared_bytes: int | None = None,
    ) -> Run:
        """Of the original, recorded."""
        request = RunRequest(
            arguments, conditions, True, TICK_BUDGET, RUN_SECONDS, whole_launches, shared_bytes=shared_bytes
        )
        return self._runs.get(
            (executable.key, executable.program.folder, self.original.identity, request),
            lambda: self.device.run(executable, self.original.project.tree, request),
        )


def programs_with(project: Project, programs: Sequence[Program], path: str) -> list[Program]:
    """Those that compile the file, or else those that include it."""
    own = [program for program in programs if any(unit.path == path for unit in program.units)]
    return own or [each for each in programs if any(path in project.included(unit.path) for unit in each.units)]


def kernel_named(code: DeviceCode, module: str, name: str) -> KernelEntry | None:
    return next((kernel for kernel in code.contents.kernels if (kernel.module, kernel.name) == (module, name)), None)


def side_by_side(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor() as pool:
        return list(pool.map(work, items))
