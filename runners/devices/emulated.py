"""A GPU emulated on the CPU, which runs what the vendor's compiler emits."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Literal

from runners.builds import Sources
from runners.cores import CORES, one_core
from runners.devices.base import DeviceCode, Executable, Job
from runners.emulator import exchange, native
from runners.emulator.hostapi import library
from runners.emulator.linking import DEVICE_LIBRARY, PROGRAM, link_kernels, link_program
from runners.emulator.steps import Steps
from runners.emulator.vendors import Cuda, Hip, Vendor
from runners.launches import Replay
from runners.programs import Program, Run, RunRequest, TranslationUnit
from runners.sandbox import Console, Ending, Limits, run_sandboxed
from runners.sandbox.limits import MB
from runners.toolchain import ORIGINAL_ARCHITECTURE, Toolchain

MEMORY_BYTES, DISK_BYTES, OUTPUT_BYTES = 12_288 * MB, 6144 * MB, 64 * MB
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}  # GPU programs fill large arrays on the host too
_TREE = "tree"  # within the sandbox's work folder, which is also its /tmp


class EmulatedDevice:
    def __init__(
        self, name: str, architecture: str, toolchain: Toolchain, chip: str = "", *, in_step: bool = False
    ) -> None:
        """`chip` is the runtime's name for it, if that is another.

        With `in_step`, the lanes of a wave make each access to memory together, as hardware's do, which is slower.
        """
        self.name = name
        self._chip = chip or name
        self.architecture = architecture
        self._toolchain = toolchain
        self._steps = steps = Steps(toolchain)
        is_cuda = architecture == ORIGINAL_ARCHITECTURE
        self._vendor: Vendor = Cuda(steps, in_step=in_step) if is_cuda else Hip(steps, architecture, in_step=in_step)

    def prepare(self) -> None:
        self._vendor.prepare()
        _libraries(self._toolchain, self._vendor.name)
        native.replayer(self._toolchain)

    def build_kernels(self, units: Sequence[TranslationUnit], sources: Mapping[str, bytes]) -> DeviceCode:
        inputs = [Sources.of(unit, sources) for unit in units if unit.language == "gpu"]
        return self._device_code(inputs, with_host=False)

    def _device_code(self, inputs: Sequence[Sources], *, with_host: bool) -> DeviceCode:
        with ThreadPoolExecutor(CORES) as pool:
            modules = list(pool.map(lambda each: self._vendor.module(each, with_host=with_host), inputs))
        return link_kernels(self._steps, modules)

    def build_program(self, program: Program, sources: Mapping[str, bytes]) -> Executable:
        vendor = self._vendor
        inputs = [(unit.language == "gpu", Sources.of(unit, sources)) for unit in program.units]
        pool = ThreadPoolExecutor(CORES + 1)  # one more, since a step may only be waiting for another's result
        try:
            linking = pool.submit(self._device_code, [each for gpu, each in inputs if gpu], with_host=True)
            hosts = [pool.submit(vendor.host_object if gpu else vendor.plain_object, each) for gpu, each in inputs]
            code = linking.result()
            objects = [host.result() for host in hosts]
        finally:
            pool.shutdown(cancel_futures=True)
        options = [*native.RUNTIME_LINK_OPTIONS, *library.LINK_OPTIONS, vendor.openmp_library]
        key, binary = link_program(self._steps, code, objects, _libraries(self._toolchain, vendor.name), options)
        return Executable(key, program, code, binary)

    def run(
        self, executable: Executable, tree: Mapping[str, bytes], request: RunRequest, console: Console | None = None
    ) -> Run:
        limits = Limits(request.seconds, MEMORY_BYTES, output_bytes=OUTPUT_BYTES, disk_bytes=DISK_BYTES)
        environment = _HUGE_PAGES | exchange.run_environment(self._chip, request)
        if request.record:
            environment["OMP_NUM_THREADS"] = "1"  # so that the host's sums repeat too
        folder = f"{_TREE}/{executable.program.folder}"
        with one_core():
            outcome = run_sandboxed(
                self._toolchain,
                [f"./{PROGRAM}", *request.arguments],
                files=_work_files(executable, tree, folder),
                folder=folder,
                environment=environment,
                collect=[exchange.JOURNAL],
                collect_changed=console is None,
                limits=limits,
                console=console,
            )
        journal = exchange.read_journal(outcome.files.pop(exchange.JOURNAL, b""))
        is_cut_short = journal.was_idle or (journal.sampled and outcome.ending is not Ending.EXITED)
        return Run(
            status=outcome.status,
            stdout=outcome.stdout,
            stderr=outcome.stderr,
            stopped="" if outcome.ending is Ending.EXITED else limits.describe(outcome.ending),
            sampled=journal.sampled,
            faults=journal.faults,
            errors=journal.errors,
            files={_as_the_program_saw(path): data for path, data in sorted(outcome.files.items())},
            copies=journal.copies,
            tallies=journal.tallies,
            launches=journal.launches,
            ticks=journal.ticks,
            library_calls=journal.library_calls,
            late_copies=journal.late_copies,
            cut_short_after=journal.launch_count if is_cut_short else None,
        )

    def replay(self, code: DeviceCode, jobs: Sequence[Job]) -> list[Replay]:
        if not jobs:
            return []
        modules = [
            *(kernel.module for kernel in code.contents.kernels),
            *(symbol.module for symbol in code.contents.symbols),
        ]
        native.replayer(self._toolchain)  # whose first build wants the cores for itself
        with one_core():
            return exchange.replay(self._toolchain, self._chip, code.binary, list(dict.fromkeys(modules)), jobs)


@cache
def _libraries(toolchain: Toolchain, vendor: Literal["cuda", "hip"]) -> list[Path]:
    return [*native.runtime_objects(toolchain), *library.host_objects(toolchain, vendor)]


def _work_files(executable: Executable, tree: Mapping[str, bytes], folder: str) -> Iterator[tuple[str, bytes]]:
    """One at a time, so that a tree that is read on demand is never all in memory."""
    for path in tree:
        yield f"{_TREE}/{path}", tree[path]
    yield DEVICE_LIBRARY, executable.code.binary
    yield f"{folder}/{PROGRAM}", executable.binary


def _as_the_program_saw(path: str) -> str:
    return path.removeprefix(f"{_TREE}/") if path.startswith(f"{_TREE}/") else f"/tmp/{path}"
