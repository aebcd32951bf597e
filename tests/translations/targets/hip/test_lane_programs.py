import subprocess
import sys
from pathlib import Path

import pytest

from runners.toolchain import ensure_toolchain
from tests.support.porting import HIP, port, run_clang
from translations.scanning.project import Project

PROGRAMS = Path(__file__).with_name("programs")


@pytest.mark.parametrize(("program", "kernels"), [("lanes", 6), ("groups", 5), ("cub_warps", 3)])
def test_every_kernel_does_on_64_lanes_what_it_did_on_32(program, kernels, tmp_path):
    if program == "cub_warps" and not any(
        (folder / "hipcub").is_dir() for folder in ensure_toolchain().hip_include_dirs
    ):
        pytest.skip("hipCUB is not installed")
    command = [Path(sys.executable).with_name("crosswarp"), "port", PROGRAMS / program, "--out", tmp_path / "port"]
    report = subprocess.run([*command, "--arch", "gfx942"], capture_output=True, text=True).stdout
    assert f"Kernels: {kernels} ({kernels} matches)" in report
    assert "Verdict: matches" in report


@pytest.mark.parametrize(
    ("program", "kernel"),
    [("lanes", "partialMasks"), ("groups", "wideTiles"), ("groups", "partitions"), ("groups", "anyGroup")],
)
def test_a_kernels_slice_of_the_port_compiles_with_its_helpers(program, kernel):
    text = port({"main.cu": (PROGRAMS / program / "main.cu").read_bytes()}).text("main.cu")
    files = {"main.cu": text, **HIP.new_files([text])}
    line = text[: text.index(f"void {kernel}(")].count("\n") + 1
    cut = Project({path: each.encode() for path, each in files.items()}).slice("main.cu", line, line, "main.cu")
    assert f"void {kernel}(" in cut
    assert "int main" not in cut
    options = ("-include", "hip/hip_runtime.h", "--cuda-device-only", "-fsyntax-only", "-")
    result = run_clang(ensure_toolchain(), *options, text=cut)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("name", ["rare_forms", "other_spellings"])
def test_rare_forms_print_what_the_gpu_printed_before_and_after_the_port(name, tmp_path):
    def crosswarp(*words):
        return subprocess.run([Path(sys.executable).with_name("crosswarp"), *words], capture_output=True).stdout

    crosswarp("port", PROGRAMS / name, "--out", tmp_path / "port", "--no-check")
    expected = (PROGRAMS / name / "expected.txt").read_bytes()
    assert crosswarp("exec", PROGRAMS / name, "--on", "emu-sm90") == expected
    assert crosswarp("exec", tmp_path / "port", "--on", "emu-gfx942") == expected
