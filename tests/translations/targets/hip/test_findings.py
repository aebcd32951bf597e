import json
from pathlib import Path

import pytest

from tests.support.porting import HIP, RUNTIME, port
from translations.scanning.project import Project
from translations.scanning.units import UnitKind
from translations.targets.hip.registry import finding_kinds

CASES = Path(__file__).parents[3] / "cases"


@pytest.mark.parametrize(
    ("case", "code"),
    [
        ("large-dynamic-shared", "shared-memory-limit"),
    ],
)
def test_each_case_that_the_rules_cannot_port_says_why(case, code):
    assert code in port({path.name: path.read_bytes() for path in (CASES / case).iterdir()}).codes(handled=False)


@pytest.mark.parametrize(
    ("statement", "codes"),
    [
        ("cudaStreamGetId(s, &i);", ["no-counterpart"]),
        ("cudaNotYetInvented(1);", ["unknown-name"]),
        ("cudnnCreate(&h);", ["cuda-library"]),
        ("cuda::std::span<int, 2> a; cv::cuda::GpuMat m;", ["libcudacxx"]),
        ("cudaMemPrefetchAsync(p, n, where, 0, s);", ["other-arguments"]),
        ("cudaDeviceProp p; use(p.major, p.minor, version.major);", ["compute-capability"]),
        ("cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 80 * 1024);", ["shared-memory-limit"]),
        ("cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 * 1024);", []),
        ("switch (a) { case CUBLAS_GEMM_DEFAULT: case CUBLAS_GEMM_DEFAULT_TENSOR_OP: break; }", ["duplicate-case"]),
        ("bool fast = kind == cub::BLOCK_SCAN_RAKING_MEMOIZE;", ["merged-algorithm"]),
        ("bool slow = BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED != kind;", ["merged-algorithm"]),
        ("run<BLOCK_SCAN_RAKING_MEMOIZE>();", []),
        ('asm volatile("mma.sync.aligned.m8n8k4 {%0};" : "=f"(d));', ["matrix-cores"]),
        ('asm volatile("" ::: "memory"); asm("rdtsc" : "=a"(t));', []),
        ("__shfl_down(v, 1, 32); cub::WarpReduce<Pair<int, int>, 32> r;", []),
        ("const int warpSize = 32; use(warpSize, std::min(a, b));", []),
    ],
)
def test_a_hazard_gets_one_finding_and_its_safe_form_none(statement, codes):
    assert port({"a.cu": f"void f() {{ {statement} }}\n"}).codes(handled=False) == codes


def test_findings_sit_on_their_lines_within_their_unit_on_both_sides():
    kernel = "__global__ void k(int *p) {\n  *p = cudaNotYetInvented();\n}\n"
    host, device = port({"a.cu": f"#include <cstdio>\n{kernel}void f() {{\n  cudaStreamGetId(0, 0);\n}}\n"}).drafts
    assert [(f.code, f.source_line, f.port_line) for f in host.findings] == [
        ("runtime-include", None, 1),
        ("no-counterpart", 4, 5),
    ]
    assert [(f.code, f.source_line, f.port_line) for f in device.findings] == [("unknown-name", 2, 2)]


def test_cuda_that_a_person_left_in_an_edit_is_found_and_own_names_are_not():
    survey = json.loads(json.dumps(HIP.survey(Project({"a.h": b"void cudaCheck(int);"}))))
    text = RUNTIME + "#include <cublas_v2.h>\nvoid f() {\n  cudaCheck(cudaFree(p));\n}\n"
    found = HIP.inspect(UnitKind.HOST, text, survey)
    assert [(f.code, f.port_line) for f in found] == [("cuda-name", 2), ("cuda-name", 4)]
    assert "hipFree" in found[1].message


def test_every_code_has_a_help_page():
    assert [code for code, kind in finding_kinds().items() if not kind.help] == []
