import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runners.toolchain import ensure_toolchain
from tests.support.porting import HIP, RUNTIME, port, ported
from translations.scanning.units import UnitKind
from translations.targets.hip.integer_expressions import evaluate

PROGRAM = Path(__file__).with_name("programs") / "language"
CASES = Path(__file__).parents[3] / "cases"


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_every_kernel_and_the_host_code_do_what_they_did(tmp_path):
    command = [Path(sys.executable).with_name("crosswarp"), "port", PROGRAM, "--out", tmp_path / "port"]
    report = subprocess.run([*command, "--arch", "gfx942"], capture_output=True, text=True).stdout
    assert "Kernels: 6 (6 matches)" in report
    assert "Findings: 0 open" in report
    assert "Verdict: matches" in report


def test_porting_the_port_changes_nothing_and_finds_nothing():
    first = port(files_of(PROGRAM))
    second = port(first.tree)
    assert second.tree == first.tree
    assert second.codes(handled=False) == second.codes(handled=True) == []


COMPARISONS = st.builds(
    "{} {} {}".format,
    st.sampled_from(["__CUDA_ARCH__", "__CUDA_ARCH__ / 10", "CUDART_VERSION", "CUDA_VERSION", "__CUDACC_VER_MAJOR__"]),
    st.sampled_from(["<", ">=", "==", "!="]),
    st.sampled_from(["0", "9", "13", "90", "700", "900", "1000", "13000", "LIMIT"]),
)
CONDITIONS = st.recursive(
    COMPARISONS
    | st.sampled_from(["defined(__CUDA_ARCH__)", "defined __NVCC__", "defined(CUDA_VERSION)", "LIMIT", "OFF"]),
    lambda inner: (
        st.builds("!({})".format, inner)
        | st.builds("{} && {}".format, inner, inner)
        | st.builds("({} || {})".format, inner, inner)
        | st.builds("{} || {}".format, inner, inner)
    ),
    max_leaves=5,
)


def selected(text, *macros):
    command = [
        ensure_toolchain().prefix / "bin/clang",
        "-E",
        "-P",
        "-DLIMIT=800",
        *(f"-D{each}" for each in macros),
        "-",
    ]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout.split()


@settings(derandomize=True, max_examples=5, deadline=None)
@given(st.lists(CONDITIONS, min_size=40, max_size=40))
def test_any_guard_selects_the_same_branch_in_both_passes(conditions):
    cuda = "".join(f"#if {condition}\ntaken_{index}\n#endif\n" for index, condition in enumerate(conditions))
    hip = ported(cuda).replace('#include "crosswarp.h"', "")
    nvcc = ["__NVCC__", "__CUDACC_VER_MAJOR__=13", "CUDART_VERSION=13000"]
    clang = ["__HIPCC__", "HIP_VERSION=60200000"]
    assert selected(hip, *clang, "CROSSWARP_CUDA_ARCH=0") == selected(cuda, *nvcc)
    device = selected(hip, *clang, "__HIP_DEVICE_COMPILE__", "CROSSWARP_CUDA_ARCH=900")
    assert device == selected(cuda, *nvcc, "__CUDA_ARCH__=900")


@pytest.mark.parametrize(
    ("macro", "header", "hip"), [("CUDA_VERSION", "cuda.h", "HIP_VERSION"), ("CUB_VERSION", "cub/cub.cuh", "__HIPCC__")]
)
def test_a_version_is_defined_only_where_its_header_is_compiled(macro, header, hip):
    files = {"v.h": f"#if {macro} >= 9000\n#endif\n", "a.cu": f'#include <{header}>\n#include "v.h"\n'}
    assert port(files).text("v.h").startswith(f"#if defined({hip}) /* was {macro} >= 9000 */")
    assert port({**files, "a.cu": '#include "v.h"\n'}).text("v.h").startswith("#if 0 ")


def test_the_header_of_ptx_functions_goes_and_those_without_a_helper_are_reported():
    result = port({"a.cu": "#include <cuda/ptx>\n__device__ int f() { return cuda::ptx::get_sreg_laneid(); }\n"})
    assert ("cuda" in result.text("a.cu"), result.codes(handled=False)) == (False, [])
    assert port({"a.cu": "__device__ void f() { cuda::ptx::fence_proxy_async(); }\n"}).codes(handled=False)


@pytest.mark.parametrize(
    "text",
    [
        "#if defined(__CUDA_ARCH__)\n#elif defined(__HIP_DEVICE_COMPILE__)\n#endif\n",
        "#define CUDA_VERSION 3\nint v = CUDA_VERSION;\n",
        "void f(float4 a) { float4 copy{a}, all = {1, 2, 3, 4}, none{}; }\n",
        "void f() { Point p(rand(), rand()); int a[] = {rand(), rand()}; g(rand(), 1); PAIR(rand(), rand()); }\n",
        "void f(int n, float x) { int a[] = {n, 1}; double b[2] = {x, 2}; if (n) { g(x); } }\n",
        "float4 twice(float4 a) { return a; }\n",
        "void f() {\n#pragma unroll\n  FOR_EACH(i) g(i);\n}\n",
        "template <class T> struct V { V operator*(V b) { return {x * b.x}; } float2 c; };\n",
    ],
)
def test_code_that_means_the_same_in_hip_is_left_alone(text):
    result = port({"a.cpp": text})
    assert (result.text("a.cpp"), result.codes(handled=False)) == (text, [])


@pytest.mark.parametrize(
    ("text", "is_needed"),
    [
        ("float f(float a) { return min(a, 2.5f); }", True),
        ("__device__ float f(float a) { return min(a, 2.5); }", True),
        ("__device__ float f(float a) { return min(a, 2.5f); }", False),
        ("int f(int a, int b) { return min(a + 1, b); }", False),
        ("using namespace std;\nfloat f(float a) { return min(a, 2.5f); }", False),
        ("#define min(a, b) a\nlong f(long a) { return min(a, 2); }", False),
        ("long f(long a) { return std::min(a, 2L) + v.min(a, a); }", False),
    ],
)
def test_overloads_of_min_reach_a_header_through_its_includer_only_where_needed(text, is_needed):
    result = port({"a.cu": '#include "m.h"\n', "m.h": f"{text}\n"})
    assert ('using hipmath::min;\n#include "m.h"' in result.text("a.cu")) == is_needed


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("float f(float a) { return sqrt(a); }", ["#include <math.h>"]),
        ("double f(double a) { return sqrt(a); }", []),
        ("float f(float a) { return std::sqrt(a) + v.exp(a); }", []),
        ("__device__ float f(float a) { return sqrt(a) + pow(a, 2.0f) + rsqrtf(a); }", []),
        ("__device__ float f(float a) { return rsqrt(a); }", ["using hipmath::rsqrt;"]),
        ("__device__ float f(float a) { return pow(a, 2); }", ["using hipmath::pow;"]),
        ("__device__ double f(double a) { return rsqrt(a) + pow(a, 2); }", []),
    ],
)
def test_maths_on_a_float_gets_cudas_overloads_only_where_needed(text, added):
    result = port({"a.cu": f"{text}\n"})
    assert [line for line in result.text("a.cu").splitlines() if "math" in line] == added
    assert port(result.tree).tree == result.tree


def test_a_person_who_drops_the_overloads_is_told():
    text = RUNTIME + "float f(float a) { return min(a, 2.5f); }\n"
    assert [finding.code for finding in HIP.inspect(UnitKind.HOST, text, {})] == ["host-min-max"]
    assert HIP.inspect(UnitKind.HOST, text + "using hipmath::min;\n", {}) == ()


def test_a_paste_is_followed_into_other_files_and_keeps_the_projects_own_names():
    files = {"rt.h": "#define RT(n) cuda##n", "a.cpp": '#include "rt.h"\nvoid cudaMine();\nRT(Error) e = RT(Mine)();\n'}
    assert port(files).text("rt.h") == "#define RT(n) hip##n\n#define hipError hipError_t\n#define hipMine cudaMine\n"


def test_a_paste_that_reaches_a_name_which_hip_lacks_blocks():
    result = port({"a.cpp": "#define RT(n) cuda##n\nvoid f() { RT(Free)(p); RT(StreamGetId)(s, &i); }\n"})
    assert result.codes(handled=False) == ["pasted-name"]


@pytest.mark.parametrize(
    ("statement", "codes"),
    [
        ("while (atomicCAS(p, 0, 1) != 0);", ["spin-lock"]),
        ("while (atomicExch(p, LOCKED)) { __threadfence(); }", ["spin-lock"]),
        ("int old; do { old = atomicCAS(p, 0, 1); } while (old);", ["spin-lock"]),
        ("while (atomicAdd(p, 0) < 4) {}", ["spin-lock"]),
        ("if (threadIdx.x == 0) { while (atomicCAS(p, 0, 1)); }", []),
        ("int old = *p, seen; do { seen = old; old = atomicCAS(p, seen, seen * 2); } while (old != seen);", []),
        ("while (atomicAdd(p, 1) < 9) work();", []),
        ("while (!take(p)) {}", ["spin-lock"]),
        ("while (ld_acquire(p) != 1);", ["spin-lock"]),
        ("while (shrink(p));", []),
        ("START(child, p);", ["dynamic-parallelism"]),
        ("if (*p) { child<<<1, 1>>>(p); }", ["dynamic-parallelism"]),
        ("__shared__ float a[N][N]; __shared__ char b[1];", ["shared-memory-limit"]),
        ("__shared__ float a[N][N];", []),
    ],
)
def test_a_hazard_in_a_kernel_gets_a_finding_and_its_safe_form_none(statement, codes):
    text = (
        "#define N 128\n#define LAUNCH(k, n, p) k<<<1, n>>>(p)\n#define START(k, p) LAUNCH(k, 1, p)\n"
        "__device__ bool take(int *p) { return atomicCAS(p, 0, 1) == 0; }\n"
        f"__global__ void k(int *p) {{ {statement} }}\nvoid f() {{ START(k, 0); }}\n"
    )
    assert port({"a.cu": text}).codes(handled=False) == codes


@pytest.mark.parametrize(("test", "codes"), [("p.major >= 7", []), ("p.major == 9", ["compute-capability"])])
def test_only_a_capability_test_that_amd_chips_answer_otherwise_is_reported(test, codes):
    assert port({"a.cu": f"void f(cudaDeviceProp p) {{ if ({test}) g(); }}\n"}).codes(handled=False) == codes


def test_too_much_dynamic_shared_memory_blocks_the_kernel_and_the_host_code():
    drafts = port(files_of(CASES / "large-dynamic-shared")).drafts
    blocked = [[f.message for f in draft.findings if f.code == "shared-memory-limit"] for draft in drafts]
    assert [len(messages) for messages in blocked] == [1, 1]
    assert "81,920" in blocked[1][0]


def test_a_size_is_followed_from_a_header_to_the_launch():
    header = "typedef double real;\nenum { TILE = 96 };\n__global__ void k() { extern __shared__ real s[]; }\n"
    main = """#include "k.h"
void f(int most) {
  cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, most);
  size_t bytes = (size_t)TILE * TILE * sizeof(real);
  k<<<dim3(1, 2), 64, bytes>>>();
}
"""
    assert port({"k.h": header, "a.cu": main}).codes(handled=False) == ["shared-memory-limit"] * 2
    unknown = port({"k.h": header, "a.cu": main.replace("TILE *", "most *")})
    assert unknown.codes(handled=False) == ["shared-memory-opt-in"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(["1", "0", "n", "x", "(", ")", "-", "/", "%", "<<", ">>", "?", ":", "!", "09"])))
def test_any_run_of_tokens_has_a_whole_value_or_none(tokens):
    assert type(evaluate(" ".join(tokens), {"n": -7}.get)) in (int, type(None))


@pytest.mark.parametrize(
    ("code", "value"), [("-7 / 2", -3), ("1 + 2 * 3 << 1", 14), ("010 + 0x10u", 24), ("0 ? 1 : 2", 2)]
)
def test_expressions_follow_c(code, value):
    assert evaluate(code, {}.get) == value


def test_a_member_template_of_a_dependent_class_gets_its_keyword():
    text = "template <class T> void f() { Cast<T>::to<4>(1); Cast<int>::to<4>(2); }\n"
    assert ported(text).endswith(text.replace("<T>::", "<T>::template "))


@pytest.mark.parametrize(
    ("head", "is_marked"),
    [
        ("__device__ double atomicMin(double *p, double v)", True),
        ("inline __device__ real atomicMax(real *p, real v)", True),
        ("__device__ unsigned __lanemask_lt()", True),
        ("__device__ short atomicMax(short *p, short v)", False),
        ("template <class T> __device__ T atomicMax(T *p, T v)", False),
    ],
)
def test_a_function_that_hip_has_too_is_preferred_in_each_declaration(head, is_marked):
    assert ported(f"{head};\n{head} {{ return 0; }}\n").count(f"CROSSWARP_PREFERRED {head}") == 2 * is_marked


@pytest.mark.parametrize("statement", ["while (!flag.load()) {}", "flag.wait(0);"])
def test_waiting_on_an_atomic_object_asks_for_a_look(statement):
    text = f"__device__ void f(cuda::atomic<int> &flag) {{ {statement} }}\n"
    assert port({"a.cu": text}).codes(handled=False) == ["spin-lock"]


@pytest.mark.parametrize(
    ("test", "restated"),
    [
        ("defined(__CUDACC__) && !defined(__clang__)", "defined(__HIPCC__)"),
        ("defined(__CUDA_ARCH__) && !defined __clang__", "defined(__HIP_DEVICE_COMPILE__)"),
        ("defined(__NVCC__) && __clang__", "0"),
    ],
)
def test_a_guard_that_tells_nvcc_from_clang_selects_what_nvcc_did(test, restated):
    result = port({"a.cu": f"#if {test}\n__device__ int x;\n#endif\n"})
    assert f"#if {restated} /* was {test} */" in result.tree["a.cu"].decode()
    assert result.codes(handled=False) == []


@pytest.mark.parametrize(
    ("test", "branch", "codes"),
    [
        ("#ifdef __clang__", "#define SCALE 2", ["compiler-guard"]),
        ("#if !defined(__clang__)", "#if A\n#endif\nint scale = 2;", ["compiler-guard"]),
        ("#ifdef __clang__", "#pragma clang diagnostic push", []),
        ("#if defined(__clang__) && !defined(__HIPCC__)", "#define SCALE 2", []),
    ],
)
def test_a_test_for_clang_alone_asks_for_a_look_if_it_chooses_code(test, branch, codes):
    assert port({"a.cu": f"{test}\n{branch}\n#endif\n__device__ int x;\n"}).codes(handled=False) == codes


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("__device__ int f(int *p) { *p = 1; }", "__device__ int f(int *p) { *p = 1; return 0; }"),
        ("bool f() {\n  if (a) { g(); }\n}", "bool f() {\n  if (a) { g(); }\n  return false;\n}"),
        ("int main() { f(); }", None),
        ("int f() { throw 1; }", None),
        ("int f() { FAIL_AND_RETURN; }", None),
    ],
)
def test_a_function_that_never_returns_its_number_gets_a_return(old, new):
    assert ported(old).endswith(new or old)
