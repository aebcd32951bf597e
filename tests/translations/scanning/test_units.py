import pytest

from translations.scanning.assembly import join
from translations.scanning.project import Project
from translations.scanning.units import UnitKind


def scan(text, **headers):
    tree = {"a.cu": text.encode(), **{f"{name}.h": body.encode() for name, body in headers.items()}}
    file = Project(tree).file("a.cu")
    assert join(file, {}) == tree["a.cu"]
    return file


def kernels(text, **headers):
    return [name for unit in scan(text, **headers).units for name in unit.kernels]


def helpers(text, **headers):
    return [unit.name for unit in scan(text, **headers).units if unit.kind is UnitKind.HELPER]


@pytest.mark.parametrize(
    "text",
    [
        "__global__ void k() {}",
        "void __global__ k(int *x) {};",
        'extern "C" __global__ void k() {}',
        'extern "C" {\n__global__ void k() {}\n}',
        "namespace a::b { namespace { static __global__ void k() {} } }",
        "template <class T, int N = (3 > 2), class U = Pair<T, Box<T>>> __global__ void k(T x) {}",
        "template <int N, bool Small = N < 4> __global__ void k() {}",
        "template <int N = Size{}> __global__ void k() {}",
        "template <> __global__ void k<float, 4>(float x) {}",
        "__launch_bounds__(256, 2)\n__global__ void k() {}",
        "__global__ void __launch_bounds__(max(1, 2)) __cluster_dims__(2, 1, 1) k() {}",
        "__global__ void TUNED(256) k() {}",
        "[[deprecated]] __attribute__((global)) void k() {}",
        "__global__ void k(Options options = {}, void (*f)(int) = nullptr) {}",
        "template <class T> __global__ std::enable_if_t<is_real<T>::value> k(T x) {}",
        "__global__ auto k() -> void {}",
        '__global__ void k() { printf("}"); char c = \'}\'; /* } */ int n = 1\'000; auto r = R"x(})")x"; }',
        "#define KERNEL __global__\nKERNEL void k() {}",
        "#ifdef __CUDACC__\n#define G __global__\n#else\n#define G\n#endif\nG void k() {}",
        "#ifndef __CUDACC__\n#define __global__\n#endif\n__global__ void k() {}",
        "#define HEAD(name) __global__ void name(int n)\nHEAD(k) {}",
        "MY_KERNEL void k() {}",
        "BEGIN_LIBRARY(x)\n__global__ void k() {}\nEND_LIBRARY",
        "#if 0\nit's { not code\n#endif\n__global__ void k() {}",
    ],
)
def test_a_kernel_is_found_however_it_is_written(text):
    assert kernels(text) == ["k"]


@pytest.mark.parametrize(
    "text",
    [
        "__global__ void k(int);",
        "__global__ void k(Options options = {});",
        "template __global__ void k<float>(float);",
        "// __global__ void k() {}",
        "// goes on \\\n__global__ void k() {}",
        'const char *s = R"(\n__global__ void k() {}\n)";',
        "__device__ int table[] = {1, 2};",
        "void run() { each([] __device__ (int i) { return i; }); }",
    ],
)
def test_what_defines_no_device_function_stays_in_the_host_unit(text):
    assert [unit.kind for unit in scan(text).units] == [UnitKind.HOST]


@pytest.mark.parametrize(
    "broken",
    ["void f() { if (x) {\n}", "int x = 3", "f(", "}}", "struct S { int a; }", "#endif", "@@ ?? ;", "using X = int"],
)
@pytest.mark.parametrize("keyword", ["__global__", "G"])
def test_broken_code_hides_no_kernel(broken, keyword):
    text = f"#define G __global__\n{keyword} void before() {{}}\n{broken}\n{keyword} void after() {{}}\n"
    assert kernels(text) == ["before", "after"]


def test_a_kernel_that_never_closes_ends_before_the_next():
    file = scan("__global__ void a() {\n  if (x) {\n}\n\n__global__ void b() {}\n")
    assert [unit.text for unit in file.units[1:]] == ["__global__ void a() {\n  if (x) {\n}", "__global__ void b() {}"]
    assert file.parse_errors == (1,)


@pytest.mark.parametrize(
    "text",
    [
        "__global__ void k() {\n#if A\n if (a) {\n#else\n if (b) {\n#endif\n }\n}",
        "#if A\n__global__ void k(int a) {\n#else\n__global__ void k(long a) {\n#endif\n if (a) {}\n}",
        "__global__ void k() {\n#if A\n a();\n}\n#else\n b();\n}\n#endif",
        "#if A\n__global__ void k(int a,\n#else\n__global__ void k(long a,\n#endif\n int b) {}",
        "#ifdef __CUDACC__\n__global__\n#endif\nvoid k() {}",
    ],
)
def test_a_kernel_that_straddles_branches_takes_the_whole_conditional(text):
    file = scan(f"int before;\n{text}\nint after;\n")
    assert [(unit.name, unit.text) for unit in file.units[1:]] == [("k", text)]
    assert file.parse_errors == ()


MAKER = "#define MAKE(T) \\\n  __global__ void fill_##T(T *x) { *x = 0; }"


def test_a_macro_that_makes_kernels_is_one_unit_with_all_their_names():
    host, unit = scan(f"{MAKER}\n#define BOTH MAKE(int) MAKE(long)\nMAKE(float)\nMAKE(double);\nBOTH\n").units
    assert (unit.text, unit.kernels) == (MAKER, ("fill_float", "fill_double", "fill_int", "fill_long"))
    assert "MAKE(float)" in host.text


def test_a_use_of_a_headers_macro_is_the_kernel_unit():
    _, unit = scan('#include "make.h"\nMAKE(float)\nint x;', make=MAKER).units
    assert (unit.text, unit.kernels) == ("MAKE(float)", ("fill_float",))


def test_macros_that_expand_for_ever_do_not_stop_the_scan():
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(60))
    assert kernels(f"#define A B\n#define B A\n#define M0 x\n{doubling}A M60;\n__global__ void k() {{}}") == ["k"]


def test_device_functions_and_classes_with_them_are_helpers():
    text = """#include "hd.h"
    __device__ float a(float x) { return x; }
    BOTH int b() { return 1; }
    template <class T> struct Box { T v; BOTH T get() const { return v; } };
    struct Plain { int v; int get() { return v; } };
    __device__ Grid::Grid() : rows{1}, columns{2} { clear(); }
    inline __host__ __device__ float2 operator*(float2 a, float b) { return a; }
    int host() { return 0; }
    """
    assert helpers(text, hd="#define BOTH __host__ __device__") == ["a", "b", "Box", "Grid::Grid", "operator*"]


def test_a_unit_takes_its_indentation_and_the_comments_that_touch_it():
    own = "  // Adds.\r\n  /* Twice. */\r\n  __global__ void k() {\r\n  }  // k"
    host, unit = scan(f"// Section\r\n\r\nint x; // of x\r\n{own}\r\n// Next\r\n").units
    assert (unit.text, unit.line) == (own, 4)
    assert host.text == "// Section\r\n\r\nint x; // of x\r\n/* [kernel k] */\r\n// Next\r\n"


@pytest.mark.parametrize("licence", ["/* Copyright 2020\n */\n", "// Copyright 2020\n// Use it freely.\n"])
def test_a_licence_header_stays_with_the_file(licence):
    assert scan(licence + "__global__ void k() {}").units[1].text == "__global__ void k() {}"


def test_markers_differ_from_each_other_and_from_the_text():
    file = scan("/* [kernel k] */\n\n__global__ void k(int) {}\n__global__ void k(float) {}")
    assert [unit.marker for unit in file.units[1:]] == ["/* [kernel k #2] */", "/* [kernel k #3] */"]


def test_keys_survive_edited_bodies_and_moved_lines():
    parts = [
        "__global__ void k(int) { /*1*/ BODY }",
        "__global__ void k(float) { /*2*/ BODY }",
        "namespace n { __global__ void k(int) { /*3*/ BODY } }",
        "#if A\n__global__ void j() { /*4*/ BODY }\n#else\n__global__ void j() { /*5*/ BODY }\n#endif",
    ]

    def keys(text):
        return {unit.text.split("/*")[1][0]: unit.key for unit in scan(text).units[1:]}

    before = keys("\n".join(parts).replace("BODY", ""))
    assert len(set(before.values())) == 5
    assert keys("\n\n".join(reversed(parts)).replace("BODY", "work();")) == before


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("int f() {\n\n  return 1 +* / 2;\n}", (3,)),
        ("int x;\n/* never closed\nint y;", (2,)),
        ("#if A\nint x;", (1,)),
        ("int f() {\n  FOR_EACH(i, 3) { g(i); }\n}", ()),
        ("void f() { k << <1, 2 >> > (3); }", ()),
        ("void f() { k<<<1, {2, 2}>>>(3); }", ()),
        ("const char *s = QUOTE(uniform float a; uniform float b;);", ()),
    ],
)
def test_only_real_faults_mark_a_file(text, lines):
    assert scan(text).parse_errors == lines


@pytest.mark.parametrize(
    "filler",
    ["{" * 30_000, "namespace a {" * 5_000, "(" * 30_000, "#if A\n" * 5_000, "A(;" * 10_000, "f(){{\n}\n" * 5_000],
    ids=["blocks", "namespaces", "parentheses", "conditions", "calls", "functions"],
)
def test_very_deep_nesting_is_scanned(filler):
    assert kernels(f"{filler}\n;__global__ void k() {{}}") == ["k"]


def test_a_megabyte_line_is_scanned():
    assert kernels("int t[] = {" + "1," * 500_000 + "}; __global__ void k() {}") == ["k"]


def test_files_are_known_by_name_and_build_files_by_mentioning_cuda():
    kernel = b"__global__ void k() {}"
    sources = dict.fromkeys(["A.CU", "b.cpp", "c.inl", "d.cu.in", "e.H"], kernel)
    builds = {"Makefile": b"CC = nvcc", "x/CMakeLists.txt": b"project(x CUDA)", "setup.py": b"CUDAExtension()"}
    others = {"docs/Makefile": b"html:", "notes.md": kernel, "blob.h": bytes(range(256))}
    project = Project(sources | builds | others)
    kinds = {file.path: [unit.kind for unit in file.units] for file in project.files()}
    assert kinds == {key: ["host", "kernel"] for key in sources} | {key: ["build"] for key in builds}
    assert [project.file(path) for path in others] == [None] * 3


def test_defined_names_are_definitions_and_never_uses_or_prototypes():
    text = b"""
    #define cudaCheck(x) x
    struct cuComplex { float r; };
    typedef struct { int a; } Pair, *PairPointer;
    using Real = float;
    enum Mode { FAST = 1, SLOW };
    float (*const handlers[2])(float), scale = cudaFactor;
    void own() { cudaFree(0); }
    cudaError_t cudaMalloc(void **, size_t);
    extern int cudaFlag;
    struct cudaDeviceProp;
    struct cudaExtent extent;
    template <> struct hash<half> {};
    void Pool::cudaReset() {}
    using cub::BlockScan;
    #if 0
    #define cudaMemcpy memcpy
    #endif
    """
    expected = "cudaCheck cuComplex Pair PairPointer Real Mode FAST SLOW handlers scale own extent"
    assert Project({"a.cu": text}).defined_names() == set(expected.split())
