"""Turns one translation unit into a module and a host object, with the vendor's own compiler."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Literal, Protocol

from runners.builds import Sources
from runners.compilers.clang import clang_command, hip_command
from runners.compilers.nvcc import HOST_COMPILER, PTX, nvcc_command
from runners.compilers.options import hip_options, host_options
from runners.compilers.precompiled import with_precompiled
from runners.compilers.staging import entry_file, include_options, project_path
from runners.devices.base import KernelEntry, ModuleContents, SymbolEntry
from runners.emulator.amdgpu.libraries import libraries
from runners.emulator.amdgpu.lowering import lower as lower_amdgpu
from runners.emulator.modules import Lowered, module_id
from runners.emulator.ptx.lowering import lower as lower_ptx
from runners.emulator.steps import EMULATOR, Files, Steps, source_hash
from runners.sandbox.layout import CUDA_INCLUDE, SHELL

OBJECT = "out"
_MODULE_HEADERS = ("emulator/runtime/module.h", "emulator/runtime/device.h")
# Objects register their GPU binary and get a handle for it. Here that call fetches the module itself.
_THEN_REDIRECT = f'"$@" && exec llvm-objcopy --redefine-sym "$0" {OBJECT}'


class Vendor(Protocol):
    name: Literal["cuda", "hip"]
    openmp_library: str

    def prepare(self) -> None:
        """Builds what the front end adds to every module."""

    def module(self, sources: Sources, *, with_host: bool) -> Lowered:
        """`with_host` says that the host object is wanted too, in case one run of the compiler gives both."""

    def host_object(self, sources: Sources) -> bytes: ...

    def plain_object(self, sources: Sources) -> bytes:
        """Of C or C++ with no device code."""


class Cuda:
    name: Literal["cuda", "hip"] = "cuda"
    openmp_library = "-lgomp"

    def __init__(self, steps: Steps, *, in_step: bool = False) -> None:
        self._steps = steps
        self._in_step = in_step

    def prepare(self) -> None:
        pass

    def module(self, sources: Sources, *, with_host: bool) -> Lowered:
        ptx = (self._whole(sources) if with_host else self._device_only(sources))[PTX]
        return ptx_module(self._steps, ptx, module_id(sources.entry), sources, in_step=self._in_step)

    def host_object(self, sources: Sources) -> bytes:
        return self._whole(sources)[OBJECT]

    def plain_object(self, sources: Sources) -> bytes:
        command = [
            *(HOST_COMPILER, "-x", "c" if sources.plain_c else "c++", "-c", entry_file(sources), "-o", OBJECT, "-O2"),
            *("-w", "-fPIE", *host_options(sources), *include_options(sources)),
            *(f"-I{CUDA_INCLUDE}", f"-isystem{CUDA_INCLUDE}/cccl"),
        ]
        return _compiled(self._steps, command, sources, OBJECT)[OBJECT]

    def _whole(self, sources: Sources) -> Files:
        return _compiled(self._steps, self._whole_command(sources), sources, PTX, OBJECT)

    def _device_only(self, sources: Sources) -> Files:
        whole = self._steps.recall(self._steps.key(self._whole_command(sources), sources.digest))
        return whole or _compiled(self._steps, [*self._nvcc(sources), "-ptx", "-o", PTX], sources, PTX)

    def _whole_command(self, sources: Sources) -> list[str]:
        redirect = _redirect("__cudaRegisterFatBinary", sources)
        relocatable = [f"-I{EMULATOR}/relocatable"] if "-rdc" in sources.options else []
        return [*redirect, *self._nvcc(sources), *relocatable, "-c", "-O2", "-Xcompiler=-fPIE", "-o", OBJECT]

    def _nvcc(self, sources: Sources) -> list[str]:
        # The seed stands in for the file's name, which is the same for all, in the names of what is private to it.
        seed = f"--frandom-seed={module_id(sources.entry)}"
        return [*nvcc_command(sources), "-gencode=arch=compute_90,code=compute_90", "-w", seed]


class Hip:
    name: Literal["cuda", "hip"] = "hip"
    openmp_library = "-lomp"

    def __init__(self, steps: Steps, architecture: str, *, in_step: bool = False) -> None:
        self._steps = steps
        self._in_step = in_step
        self._architecture = architecture

    def prepare(self) -> None:
        libraries(self._steps.toolchain)

    def module(self, sources: Sources, *, with_host: bool) -> Lowered:
        steps, chip, module = self._steps, self._architecture, module_id(sources.entry)
        front_end = source_hash("emulator/amdgpu/**/*", "compilers/clang.py", *_MODULE_HEADERS)

        def make() -> Lowered:
            quick = with_precompiled(steps.toolchain, sources, chip)
            return lower_amdgpu(steps.toolchain, quick, [f"-cuid={module}"], chip, module, in_step=self._in_step)

        return _lowered(steps, steps.key(chip, self._in_step, front_end, hip_options(sources), sources.digest), make)

    def host_object(self, sources: Sources) -> bytes:
        def make() -> Files:
            quick = with_precompiled(self._steps.toolchain, sources, None)
            return self._steps.compile(self._host_command(quick), quick, [OBJECT])

        return self._steps.once(self._steps.key(self._host_command(sources), sources.digest), make)[OBJECT]

    def _host_command(self, sources: Sources) -> list[str]:
        return [
            *(*_redirect("__hipRegisterFatBinary", sources), *hip_command(self._steps.toolchain, sources)),
            *("--cuda-host-only", "-Xclang", f"-cuid={module_id(sources.entry)}"),
            *("-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null"),
        ]

    def plain_object(self, sources: Sources) -> bytes:
        command = [*clang_command(sources, "c" if sources.plain_c else "c++"), "-D__HIP_PLATFORM_AMD__", "-fPIE"]
        return _compiled(self._steps, command, sources, OBJECT)[OBJECT]


def ptx_module(
    steps: Steps, ptx: bytes, module: str, sources: Sources | None = None, *, in_step: bool = False
) -> Lowered:
    """`sources` are those that it was compiled from, if they are known."""
    front_end, folders = source_hash("emulator/ptx/**/*", *_MODULE_HEADERS), sources.include_dirs if sources else None

    def path_of(name: str) -> str:
        return project_path(name, sources) if sources else ""

    def make() -> Lowered:
        return lower_ptx(steps.toolchain, ptx.decode(errors="replace"), module, path_of, in_step=in_step)

    return _lowered(steps, steps.key("ptx", in_step, front_end, module, folders, ptx), make)


def _redirect(registration: str, sources: Sources) -> list[str]:
    return [SHELL, "-c", _THEN_REDIRECT, f"{registration}=cw_module_{module_id(sources.entry)}"]


def _compiled(steps: Steps, command: list[str], sources: Sources, *products: str) -> Files:
    return steps.once(steps.key(command, sources.digest), lambda: steps.compile(command, sources, products))


def _lowered(steps: Steps, key: str, lower: Callable[[], Lowered]) -> Lowered:
    def make() -> Files:
        lowered = lower()
        return {OBJECT: lowered.object, "contents": json.dumps(asdict(lowered.contents)).encode()}

    files = steps.once(key, make)
    contents = json.loads(files["contents"])
    kernels = (
        KernelEntry(**each | {"parameter_sizes": tuple(each["parameter_sizes"])}) for each in contents["kernels"]
    )
    symbols = (SymbolEntry(**each) for each in contents["symbols"])
    return Lowered(files[OBJECT], ModuleContents(tuple(kernels), tuple(symbols)))
