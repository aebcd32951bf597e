"""From the PTX of one translation unit to an x86-64 object."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from runners.devices.base import BuildFailed, KernelEntry, ModuleContents, SymbolEntry
from runners.emulator.modules import Lowered
from runners.emulator.ptx.linking import Linker
from runners.emulator.ptx.parsing import parse_module
from runners.emulator.ptx.source import kernels_of, module_source
from runners.emulator.ptx.syntax import PtxError, Unsupported
from runners.sandbox import Ending, Limits, run_sandboxed
from runners.toolchain import Toolchain

HEADERS = Path(__file__).with_name("include")
RUNTIME_HEADERS = Path(__file__).parent.with_name("runtime")
LARGE_MODULE_STATEMENTS = 10_000
LIMITS = Limits(seconds=900)

_COMPILE = (
    *("clang++", "--no-default-config", "-std=c++20", "-nostdinc", "-w", "-c", "-march=x86-64-v3", "-mcx16"),
    *("-fPIC", "-fvisibility=hidden", "-fno-exceptions", "-fno-rtti", "-fstack-clash-protection"),
    *("-fwrapv", "-fno-strict-aliasing", "-fno-delete-null-pointer-checks", "-fno-finite-loops"),
    *("-ffp-contract=off", "-fno-math-errno", "-O1"),
    *("-I/input/ptx", "-I/input/runtime", "/input/module.cpp", "-o", "module.o"),
)


def lower(
    toolchain: Toolchain, ptx: str, module_id: str, project_path: Callable[[str], str], *, in_step: bool = False
) -> Lowered:
    """`project_path` gives the project's name for a file that the PTX names, or "" if it is not the project's."""
    try:
        linker = Linker(parse_module(ptx), module_id, in_step=in_step)
        source = module_source(linker)
    except (PtxError, Unsupported) as error:
        raise BuildFailed(f"The emulator cannot translate this PTX: {error}.", unsupported=True) from error
    large = sum(len(function.body) for function in linker.functions) > LARGE_MODULE_STATEMENTS
    return Lowered(_compiled(toolchain, source, large), _contents(linker, project_path))


def _compiled(toolchain: Toolchain, source: str, large: bool) -> bytes:
    with tempfile.TemporaryDirectory(prefix="crosswarp-") as folder:
        file = Path(folder, "module.cpp")
        file.write_text(source)
        inputs = {"/input/module.cpp": file, "/input/ptx": HEADERS, "/input/runtime": RUNTIME_HEADERS}
        command = [*_COMPILE, *(["-DCW_LARGE_MODULE"] if large else [])]
        outcome = run_sandboxed(toolchain, command, inputs=inputs, collect=["module.o"], limits=LIMITS)
    if outcome.succeeded:
        return outcome.files["module.o"]
    stopped = outcome.ending is not Ending.EXITED
    reason = LIMITS.describe(outcome.ending) if stopped else outcome.stderr.decode(errors="replace")[:2000]
    raise BuildFailed(f"The emulator's translation of this PTX did not compile: {reason}", unsupported=True)


def _contents(linker: Linker, project_path: Callable[[str], str]) -> ModuleContents:
    kernels = []
    for kernel in kernels_of(linker):
        file, line = kernel.place or (0, 0)
        path = project_path(linker.module.files[file]) if file in linker.module.files else ""
        sizes = tuple(parameter.size for parameter in kernel.parameters)
        kernels.append(KernelEntry(linker.module_id, kernel.name, "", sizes, path, line if path else 0))
    defined = (variable for variable in linker.symbols if not variable.external)
    symbols = (SymbolEntry(linker.module_id, variable.name, "", variable.size) for variable in defined)
    return ModuleContents(tuple(kernels), tuple(symbols))
