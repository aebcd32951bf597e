"""Ported projects build and link with their own build files, under real make and CMake."""

import re
from pathlib import Path

import pytest

from tests.support.porting import HIP, port
from translations.programs.discovery import find_programs
from translations.scanning.project import Project

PROJECTS = Path(__file__).with_name("projects")
REPOSITORY = Path(__file__).parents[5]


def read(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def project(name):
    """All three build the sources in separate/."""
    sources = read(PROJECTS / "separate")
    if name != "separate":
        del sources["Makefile"]
    if name == "cmake":
        sources = {f"kernels/{path}" if path.endswith(".cu") else path: data for path, data in sources.items()}
    return sources | read(PROJECTS / name)


def write_port(tree, folder):
    ported = port(tree)
    assert [code for code in ported.codes(handled=False) if code.startswith("build-")] == []
    assert port(ported.tree).tree == ported.tree
    added = HIP.new_files(draft.text for draft in ported.drafts)
    for path, data in (ported.tree | {path: text.encode() for path, text in added.items()}).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)


def chips_in(program):
    return set(re.findall(r"amdgcn-amd-amdhsa--(gfx\w{3,4})", program.read_bytes().decode("latin-1")))


def test_a_makefile_builds_for_both_default_chips(run, tmp_path):
    write_port(read(REPOSITORY / "tests/cases/makefile-nvcc-flags"), tmp_path)
    run(tmp_path, "make")
    assert chips_in(tmp_path / "powers") == {"gfx1100", "gfx942"}


def test_the_example_builds_for_the_chip_that_is_asked_for(run, tmp_path):
    write_port(read(REPOSITORY / "examples/imaging"), tmp_path)
    run(tmp_path, "make", "-j2", "HIP_ARCH=gfx942")
    assert chips_in(tmp_path / "imaging") == {"gfx942"}


def test_a_makefile_links_device_code_across_files_and_beside_a_host_compilers_objects(run, tmp_path):
    write_port(project("separate"), tmp_path)
    run(tmp_path, "make", "-j2", "HIP_ARCH=gfx942")
    assert chips_in(tmp_path / "app") == chips_in(tmp_path / "direct") == {"gfx942"}


@pytest.mark.parametrize("name", ["cmake", "find-cuda"])
def test_a_cmake_project_builds_and_links(run, tmp_path, name):
    write_port(project(name), tmp_path)
    run(tmp_path, "cmake", "-B", "build", "-DCMAKE_HIP_ARCHITECTURES=gfx942")
    run(tmp_path, "cmake", "--build", "build", "-j2")
    assert chips_in(tmp_path / "build/app") == {"gfx942"}


@pytest.mark.parametrize("name", ["separate", "cmake", "find-cuda"])
def test_the_ports_programs_are_found_with_the_originals_files_and_flags(toolchain, name):
    def programs(tree):
        found = find_programs(Project(tree), toolchain).programs
        return {
            (program.name, program.origin): {unit.path: (unit.defines, set(unit.flags)) for unit in program.units}
            for program in found
        }

    original = programs(project(name))
    assert len(original) > 0
    assert programs(port(project(name)).tree) == original


def test_a_host_compiler_builds_and_runs_the_complex_helpers(run, toolchain, tmp_path):
    text = """#include <cuComplex.h>
int main() {
    const cuComplex z = make_cuComplex(3e25f, 4e25f);
    return !(fabs(cuCabsf(z) / 5e25 - 1) < 1e-6 && fabs(cuCdivf(z, z).x - 1) < 1e-6);
}
"""
    for path, data in port({"main.cpp": text}).tree.items():
        (tmp_path / path).write_bytes(data)
    run(tmp_path, "g++", "-D__HIP_PLATFORM_AMD__", f"-I{toolchain.hip_root}/include", "main.cpp", "-o", "main")
    run(tmp_path, "./main")
