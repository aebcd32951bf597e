"""`crosswarp exec`: runs a CUDA or HIP project, or a CSL bundle. Standard output and exit status are its own."""

import argparse
import math
import os
import re
import signal
import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from portal.commands._terminal import printable
from portal.commands._wafer import WAFERS, run_wafer_bundle
from runners.devices import DEVICE_NAMES, GPU_NAMES, ORIGINAL_DEVICE, open_device
from runners.devices.base import BuildFailed, Device, Executable
from runners.devices.gpu import GpuDevice
from runners.fetching.folders import FetchError
from runners.gpu.detection import Attached, NoGpu, choose_gpu
from runners.gpu.toolkits import NVIDIA
from runners.launches import Conditions
from runners.preparation import ready_toolchain
from runners.programs import Program, Run, RunRequest
from runners.sandbox import Console, SandboxUnavailable, sandbox_problem
from runners.toolchain import Toolchain
from translations.bundles.hip_on_cuda import hip_headers
from translations.errors import BadInput
from translations.programs.discovery import Discovery, find_programs
from translations.programs.sources import sources_of
from translations.scanning.project import Project
from translations.sources.intake import opened

MAX_ERRORS = 20
# As on a GPU, a kernel may run for as long as the person at the terminal lets it.
UNBOUNDED = RunRequest(conditions=Conditions(max_ticks=1 << 62), seconds=math.inf)
_KERNEL_NAMED = re.compile(r"(?<=[Kk]ernel )\w+(?:::\w+)*")  # the runtime leaves out template arguments and parameters
_HIP_HEADER = re.compile(rb'#\s*include\s*[<"]hip\w*[/.]')


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s DIR --on DEVICE [--program NAME] [--in-step] [-- ARGS]"
    parser.set_defaults(passed_on=[])
    parser.epilog = "The words after -- are the program's arguments."
    parser.add_argument("source", metavar="DIR", type=Path, help="a folder, an archive or one file")
    parser.add_argument(
        "--on", metavar="DEVICE", required=True, choices=(*DEVICE_NAMES, *GPU_NAMES, *WAFERS), help="%(choices)s"
    )
    parser.add_argument("--program", metavar="NAME", help="which one to run, if the project has several")
    parser.add_argument("--in-step", action="store_true", help="on an emulator, keep the lanes of a warp in step")


def execute(arguments: argparse.Namespace) -> int:
    if arguments.on in WAFERS:
        if arguments.passed_on:
            raise BadInput("A CSL bundle takes no arguments: its commands script has them.")
        with opened(arguments.source) as intake:
            return run_wafer_bundle(intake.tree, arguments.on, arguments.program, _toolchain)
    try:
        return _execute(arguments, choose_gpu(arguments.on) if arguments.on in GPU_NAMES else None)
    except NoGpu as error:
        raise BadInput(f"{error} These devices need no GPU: {', '.join(DEVICE_NAMES)}.") from error


def _execute(arguments: argparse.Namespace, gpu: Attached | None) -> int:
    with opened(arguments.source) as intake:
        toolchain = _toolchain()
        try:
            project = Project(intake.tree)
            program = _chosen(find_programs(project, toolchain), arguments.program)
            sources = sources_of(project, program.units)
            if gpu:
                device = _real(gpu, toolchain, sources)
            else:
                device = open_device(arguments.on, toolchain, in_step=arguments.in_step)
            executable = _built(device, program, sources)
            request = replace(UNBOUNDED, arguments=tuple(arguments.passed_on))
            run = device.run(executable, intake.tree, request, _console())
        except SandboxUnavailable as error:
            raise BadInput(sandbox_problem(toolchain) or str(error)) from error
        except BrokenPipeError:
            return 128 + signal.SIGPIPE
    _report(run, executable)
    return run.status


def _toolchain() -> Toolchain:
    try:
        return ready_toolchain()
    except FetchError as error:
        raise BadInput(str(error)) from error


def _real(gpu: Attached, toolchain: Toolchain, sources: Mapping[str, bytes]) -> Device:
    """An NVIDIA GPU runs HIP too."""
    return GpuDevice(gpu, toolchain.bubblewrap, hip_headers(sources) if _is_hip(sources) else {})


def _is_hip(sources: Mapping[str, bytes]) -> bool:
    return any(_HIP_HEADER.search(text) for text in sources.values())


def _chosen(discovery: Discovery, name: str | None) -> Program:
    programs = {program.name: program for program in discovery.programs}
    if not programs:
        raise BadInput(" ".join(["Found no program: nothing here has both a main() and GPU code.", *discovery.notes]))
    if name is None and len(programs) == 1:
        return discovery.programs[0]
    if name in programs:
        return programs[name]
    problem = f"There are {len(programs)} programs" if name is None else f"No program is called {name}"
    raise BadInput(printable(f"{problem}. Choose one with --program: {', '.join(programs)}."))


def _built(device: Device, program: Program, sources: Mapping[str, bytes]) -> Executable:
    try:
        return device.build_program(program, sources)
    except BuildFailed as failure:
        # The compiler goes first, since a project may be written for both vendors.
        is_hip = _is_hip(sources)
        if not is_hip and device.name not in (ORIGINAL_DEVICE, NVIDIA) and not failure.unsupported:
            advice = f"Run it on {ORIGINAL_DEVICE}, or port it first with `crosswarp port`."
            raise BadInput(f"This is a CUDA project, and {device.name} runs HIP. {advice}") from failure
        errors = [each for each in failure.diagnostics if each.severity == "error"]
        if is_hip and device.name == ORIGINAL_DEVICE and any(each.message.startswith("hip") for each in errors):
            others = " or ".join(name for name in DEVICE_NAMES if name != ORIGINAL_DEVICE)
            raise BadInput(f"This is a HIP project, and {device.name} runs CUDA. Run it on {others}.") from failure
        for error in errors[:MAX_ERRORS] if len(errors) > 1 else ():
            print(printable(f"{error.path}:{error.line}: error: {error.message}"), file=sys.stderr)
        raise BadInput(printable(str(failure))) from failure


def _console() -> Console:
    return Console(partial(_write, 1), partial(_write, 2), 0 if _may_read_input() else None)


def _write(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def _may_read_input() -> bool:
    """A job in the background would be stopped for reading the terminal, whether or not the program wants input."""
    try:
        return not os.isatty(0) or os.tcgetpgrp(0) == os.getpgrp()
    except OSError:
        return False


def _report(run: Run, executable: Executable) -> None:
    readable = {kernel.name: kernel.demangled for kernel in executable.code.contents.kernels}
    for fault in run.faults:
        message = fault.message
        if (bare := _KERNEL_NAMED.search(message)) and fault.kernel in readable:
            message = message[: bare.start()] + readable[fault.kernel] + message[bare.end() :]
        print(printable(f"crosswarp: {fault.kind}: {message}"), file=sys.stderr)
    if run.stopped:
        print(f"crosswarp: The program was stopped because {run.stopped}.", file=sys.stderr)
