import pytest

from runners.builds import Sources
from runners.compilers.builder import Builder
from runners.toolchain import ensure_toolchain
from translations.scanning.project import Project

TREE = {
    "include/maths.cuh": """#pragma once
#include <torch/extension.h>
#include "config.h"
namespace maths {
struct Vec { real x; __device__ real twice() const; };
__device__ inline real Vec::twice() const { return 2 * x; }
__device__ inline Vec operator+(Vec a, Vec b) { return {a.x + b.x}; }
template <class T> struct Limit;
template <> struct Limit<float> { static constexpr int value = 7; };
__device__ inline int clip(int v) { return v; }
__device__ inline real clip(real v) { return v < FLT_MAX ? v : 0; }
__device__ inline int unused(int v) { return v; }
inline at::Tensor scale(at::Tensor t) { return t; }
}
""",
    "include/config.h": """#ifndef CONFIG_H
#define CONFIG_H
#define PRECISION 32
#if PRECISION == 32
typedef float real;
#else
typedef double real;
#endif
enum Mode { FAST, EXACT };
#define PICK(n) pick_##n
#endif
""",
    "src/rows.inc": "1, 2, EXACT\n",
    "src/main.cu": """#include <mpi.h>
#include <cudnn.h>
#include <GL/glut.h>
#include "nowhere.h"
#ifdef NEVER
#include "maths.cuh"
#endif
#include "maths.cuh"
using namespace at;
using namespace maths;
MPI_Comm world;
__constant__ int table[] = {
#include "rows.inc"
};
__device__ int pick_1() { return Limit<real>::value; }
__global__ void plain(real *out, uint32_t world) {
  real scale = (Vec{1} + Vec{2}).twice();
  out[0] = clip(scale) + table[world] + PICK(1)();
}
template <class T, int N> __global__ void generic(const T *in, T *out) { out[0] = in[N]; }
template <class T> __global__ void listed(T *out) { *out = 1; }
template __global__ void listed<short>(short *);
#define MAKE(T) __global__ void fill_##T(T *out) { *out = 0; }
MAKE(int)
template <class T> void run(T *data) { constexpr int n = 2 * 4; generic<T, n><<<1, 1>>>(data, data); }
int main() { MPI_Init(0, 0); double *data; run(data); run<real>(0); }
""",
}


def project_of(tree):
    return Project({path: text.encode() for path, text in tree.items()})


def lines_of(project, path, name):
    unit = next(unit for unit in project.file(path).units if unit.name == name)
    return unit.line, unit.line + unit.text.count("\n")


@pytest.fixture(scope="module")
def builder():
    return Builder(ensure_toolchain())


def kernels_of(build):
    assert build.built, build.diagnostics
    return len(build.kernels)


def test_slices_build_and_generate_code_without_the_hosts_libraries(builder):
    project = project_of(TREE)
    spans = [lines_of(project, "src/main.cu", name) for name in ("plain", "generic", "listed", "MAKE")]
    text = project.slice_many("src/main.cu", spans, "src/main.cu")
    assert kernels_of(builder.original(Sources({"s.cu": text.encode()}, "s.cu"))) == 5


def test_the_slice_of_a_hip_tree_builds_for_amd(builder):
    project = project_of(TREE | {"include/config.h": "#include <hip/hip_runtime.h>\n" + TREE["include/config.h"]})
    spans = [lines_of(project, "src/main.cu", name) for name in ("plain", "generic")]
    text = project.slice_many("src/main.cu", spans, "src/main.cu")
    assert kernels_of(builder.port(Sources({"s.cu": text.encode()}, "s.cu"), ["gfx942"])["gfx942"]) == 3


def test_errors_point_back_to_the_projects_files(builder):
    project = project_of(
        {"a b.cu": '#include "é.h"\n__global__ void k() { f(); }', "é.h": "\n\n__device__ void f() { oops; }"}
    )
    build = builder.original(Sources({"s.cu": project.slice("a b.cu", 2, 2, "a b.cu").encode()}, "s.cu"))
    assert [(error.path, error.line) for error in build.errors] == [("é.h", 3)]


def test_dependencies_are_the_units_that_hold_the_slice():
    project = project_of(TREE)
    plain = next(unit for unit in project.file("src/main.cu").units if unit.name == "plain")
    names = {unit.key: unit.name for file in project.files() for unit in file.units}
    assert sorted(names[key] for key in project.dependencies(plain)) == [
        *["Vec::twice", "clip", "clip", "config.h", "main.cu", "maths.cuh", "operator+", "pick_1"],
        "rows.inc",
    ]


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("", []),
        ("namespace cg = cooperative_groups;", ["cooperative_groups.h"]),
        ("cub::WarpReduce<int> r; curandState s;", ["cub/cub.cuh", "curand_kernel.h"]),
        ("CUBLAS_OWN; s.cublasHandle;", []),
    ],
)
def test_a_library_header_is_kept_only_when_its_names_are_used(body, kept):
    headers = ["cooperative_groups.h", "cub/cub.cuh", "curand_kernel.h", "cublas_v2.h", "nccl.h", "iostream"]
    text = (
        "".join(f"#include <{header}>\n" for header in headers)
        + f"#define CUBLAS_OWN\n__global__ void k() {{ {body} }}"
    )
    sliced = project_of({"a.cu": text}).slice("a.cu", 8, 8, "a.cu")
    assert [header for header in headers if f"<{header}>" in sliced] == kept


@pytest.mark.parametrize(
    ("host", "instances"),
    [
        ("void f() { k<float, 1 << 2><<<1, 1>>>(0); }", ["::k<float, 1<<2>"]),
        ("void f(int *x) { k<<<1, 1>>>(x + 1); }", ["::k<int>"]),
        ("template <class U> void f() { k<U><<<1, 1>>>(0); } template void f<long>();", ["::k<long>"]),
        ("#define GO(n) k<char, n><<<1, 1>>>(0)\nvoid f() { GO(1); GO(2); }", ["::k<char, 1>", "::k<char, 2>"]),
        ("void f() { using Local = int; k<Local><<<1, 1>>>(0); }", []),
        ("template <class U> void f() { k<U><<<1, 1>>>(0); }", []),
    ],
)
def test_instances_are_offered_only_where_their_arguments_are_known(host, instances):
    project = project_of({"a.cu": f"template <class T, int N = 1> __global__ void k(T *x) {{}}\n{host}"})
    assert project.instances("a.cu", 1, 1, "a.cu") == instances


def test_a_function_with_its_name_in_parentheses_is_kept_after_a_templated_return_type():
    text = "template <class T> using Same = T;\n__device__ Same<int> (least)(int a) { return a; }\n"
    text += "__global__ void k(int *p) { *p = least(1); }"
    assert "(least)(int a)" in project_of({"a.cu": text}).slice("a.cu", 3, 3, "a.cu")
