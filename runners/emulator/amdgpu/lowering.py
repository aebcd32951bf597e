"""From HIP source to an x86-64 module: clang's device pass, the translation, and LLVM's x86 back end."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from runners.builds import Sources
from runners.compilers.clang import ClangPass, hip_command
from runners.compilers.diagnostics import first_error, read_diagnostics
from runners.compilers.staging import project_path, staged
from runners.devices.base import BuildFailed, KernelEntry, ModuleContents, SymbolEntry
from runners.emulator.amdgpu.functions import argument_places
from runners.emulator.amdgpu.ir import Module
from runners.emulator.amdgpu.libraries import libraries
from runners.emulator.amdgpu.parsing import parse, unescape
from runners.emulator.amdgpu.syntax import Unsupported
from runners.emulator.amdgpu.translation import symbol_name, translate
from runners.emulator.amdgpu.variables import symbols
from runners.emulator.modules import Lowered
from runners.sandbox import Ending, Limits, Outcome, layout, run_sandboxed
from runners.toolchain import Toolchain

LANES = {"gfx1100": 32, "gfx942": 64, "gfx90a": 64}
LIMITS = Limits()
# The code is optimised already. This only inlines the support code and tidies up after it.
_PASSES = "always-inline,globaldce,function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)"
_BACK_END = (
    ("llvm-link", "--only-needed", "--internalize", "module.ll", "/support.bc", "-o", "linked.bc"),
    ("opt", f"-passes={_PASSES}", "linked.bc", "-o", "tidy.bc"),
    ("llc", "-O1", "-mcpu=x86-64-v3", "-relocation-model=pic", "-filetype=obj", "tidy.bc", "-o", "out"),
)


def lower(
    toolchain: Toolchain,
    sources: Sources,
    options: Sequence[str],
    architecture: str,
    module_id: str,
    *,
    in_step: bool = False,
) -> Lowered:
    text = device_ir(toolchain, sources, options, architecture)
    try:
        module = parse(text)
        translated = translate(module, libraries(toolchain).signatures, module_id, LANES[architecture], in_step=in_step)
    except Unsupported as error:
        raise BuildFailed(f"The emulator does not support {error}.", unsupported=True) from error
    return Lowered(_machine_code(toolchain, translated), _contents(module, sources, module_id))


def device_ir(toolchain: Toolchain, sources: Sources, options: Sequence[str], architecture: str) -> str:
    """What clang would hand to its AMDGPU back end, with AMD's device libraries linked in."""
    command = [*hip_command(toolchain, sources), *ClangPass(architecture).side, *options]
    with staged(sources) as inputs:
        mounts = {**inputs, **libraries(toolchain).mounts}
        outcome = _run(toolchain, [*command, "-S", "-emit-llvm", "-gline-tables-only"], mounts)
    if not outcome.succeeded:
        output = outcome.stderr.decode(errors="replace")
        diagnostics = read_diagnostics(output, sources)
        reason = first_error(diagnostics, output, sources)
        raise BuildFailed(f"{sources.entry} does not compile for {architecture}: {reason}", diagnostics)
    return outcome.files["out"].decode("latin-1")


def _machine_code(toolchain: Toolchain, translated: str) -> bytes:
    script = [layout.SHELL, "-c", " && ".join(map(shlex.join, _BACK_END))]
    files = [("module.ll", translated.encode("latin-1"))]
    outcome = _run(toolchain, script, {"/support.bc": libraries(toolchain).support}, files)
    if not outcome.succeeded:
        reason = outcome.stderr.decode(errors="replace").strip()[:600]
        raise BuildFailed(f"The emulator could not compile this code for the CPU: {reason}", unsupported=True)
    return outcome.files["out"]


def _run(
    toolchain: Toolchain, command: Sequence[str], inputs: Mapping[str, Path], files: Sequence[tuple[str, bytes]] = ()
) -> Outcome:
    outcome = run_sandboxed(toolchain, command, inputs=inputs, files=files, collect=["out"], limits=LIMITS)
    if outcome.ending is not Ending.EXITED:
        raise BuildFailed(f"The compiler was stopped because {LIMITS.describe(outcome.ending)}.", unsupported=True)
    return outcome


def _contents(module: Module, sources: Sources, module_id: str) -> ModuleContents:
    kernels = []
    for kernel in (function for function in module.functions.values() if function.is_kernel):
        sizes = tuple(size for _, size in argument_places(module.layout, kernel))
        path = project_path(kernel.file, sources)
        kernels.append(
            KernelEntry(module_id, _text(module.spelling(kernel.name)), "", sizes, path, kernel.line if path else 0)
        )
    variables = (
        SymbolEntry(module_id, _text(symbol_name(module, variable)), "", module.layout.size(variable.type))
        for variable in symbols(module)
        if variable.initial
    )
    return ModuleContents(tuple(kernels), tuple(variables))


def _text(escaped: str) -> str:
    return unescape(escaped).decode(errors="replace")
