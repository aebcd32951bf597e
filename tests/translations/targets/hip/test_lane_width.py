import pytest

from tests.support.porting import HIP, port
from translations.scanning.project import Project
from translations.scanning.units import UnitKind

GROUPS = "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"


def last_line(text, **headers):
    files = {f"{name}.h": header for name, header in headers.items()}
    return port(files | {"a.cu": text}).text("a.cu").splitlines()[-1]


def header_of(files):
    return port(files).text("crosswarp.h")


REWRITES = [
    ("#define SUM(v) FOLD(__shfl_down_sync, v, warpSize)", "#define SUM(v) FOLD(warp32::shfl_down, v, warp32::size)"),
    ("int n = __shfl_xor(v, 1) + __ballot(p);", "int n = warp32::active_shfl_xor(v, 1) + warp32::active_ballot(p);"),
    ("#define size 9\nint n = warpSize;", "int n = 32;"),
    ("int n = a ? b : c * warpSize;", "int n = a ? b : c * warp32::size;"),
    (
        "int f(int warpSize) { return warpSize; } int n = warpSize;",
        "int f(int warpSize) { return warpSize; } int n = warp32::size;",
    ),
    ("int n = 2 * all[i].p->warpSize + (*q).warpSize;", "int n = 2 * warp32::size + warp32::size;"),
    ("int n = a::query(i++)->warpSize;", "int n = ((void)a::query(i++), warp32::size);"),
    (
        "void f(cudaDeviceProp p) { int warpSize = p.warpSize; }",
        "void f(hipDeviceProp_t p) { int warpSize = warp32::size; }",
    ),
    (
        "void f() { cuDeviceGetAttribute(&p.warpSize, CU_DEVICE_ATTRIBUTE_WARP_SIZE, d); }",
        "void f() { warp32::get_attribute(&p.warpSize, hipDeviceAttributeWarpSize, d); }",
    ),
    (
        "int ask(int a) { return cudaDeviceGetAttribute(&n, a, 0); } int n = ask(cudaDevAttrWarpSize);",
        "int ask(int a) { return warp32::get_attribute(&n, a, 0); } int n = ask(hipDeviceAttributeWarpSize);",
    ),
    ("#define S(way, v) __shfl_##way##_sync(~0u, v, 1)", "#define S(way, v) warp32::shfl_##way(~0u, v, 1)"),
    ("#define V(kind, p) __ ## kind ## _sync(~0u, p)", "#define V(kind, p) warp32::kind(~0u, p)"),
    ("void f(App &a) { int warpSize = a.gpu.warpSize; }", "void f(App &a) { int warpSize = warp32::size; }"),
    (
        "struct C { int warpSize; }; vector<cudaDeviceProp> all;\n"
        "auto &p = all.front(); int n = p.warpSize + c.warpSize;",
        "auto &p = all.front(); int n = warp32::size + c.warpSize;",
    ),
    (
        "__device__ int f(int v, int l) { return __shfl(v, l); }",
        "__device__ int f(CROSSWARP_MAYBE_UNSET int v, int l) { return warp32::active_shfl(v, l); }",
    ),
    (
        "__device__ int f(int v, int l) { return __shfl(v, l); }\n__device__ int g(int l, int w) { return f(w, l); }",
        "__device__ int g(int l, CROSSWARP_MAYBE_UNSET int w) { return f(w, l); }",
    ),
    ("cuda::atomic<int, cuda::thread_scope_block> a;", "hipcompat::atomic<int, hipcompat::thread_scope_block> a;"),
    ("cub::WarpReduce<Pair<int, A<1 << 2>>> r;", "hipcub::WarpReduce<Pair<int, A<1 << 2>>, 32> r;"),
    (
        "cub::WarpLoad<int, 4> l; cub::WarpScan<int, 8> s;",
        "hipcub::WarpLoad<int, 4, hipcub::WARP_LOAD_DIRECT, 32> l; hipcub::WarpScan<int, 8> s;",
    ),
    (
        "namespace c = cub; int n = c::LaneId() + my::LaneId();",
        "namespace c = hipcub; int n = warp32::lane() + my::LaneId();",
    ),
    ("using cub::LaneMaskLt; int n = LaneMaskLt();", "using warp32::lanemask_lt; int n = warp32::lanemask_lt();"),
    ("int n = CUB_WARP_THREADS(0) >> CUB_PTX_LOG_WARP_THREADS;", "int n = 32 >> 5;"),
    ("auto a = ::cuda::std::plus<>(); cv::cuda::maximum(x);", "auto a = ::std::plus<>(); cv::cuda::maximum(x);"),
]


@pytest.mark.parametrize(("cuda", "hip"), REWRITES)
def test_a_warp_stays_32_lanes_wide(cuda, hip):
    assert last_line(cuda) == hip


@pytest.mark.parametrize("cuda", [cuda for cuda, _ in REWRITES])
def test_porting_it_again_changes_nothing_and_finds_nothing(cuda):
    first = port({"a.cu": cuda})
    again = port(first.tree)
    assert again.tree == first.tree
    assert again.codes(handled=False) == []


@pytest.mark.parametrize(
    "text",
    [
        "void f() { p.warpSize = 8; q->warpSize *= 2; }",
        "struct Plan { int warpSize; int twice() { return 2 * warpSize; } }; int f(Plan p) { return p.warpSize; }",
        "#define warpSize 16\nint n = warpSize;",
        "#define __shfl(v) mine(v)\nint n = __shfl(v);",
        "int n = votes.__any(1);",
    ],
)
def test_the_projects_own_names_and_assignments_stay(text):
    assert last_line(text) == text.splitlines()[-1]


def test_a_member_that_a_header_declares_stays_in_the_methods_of_its_class():
    text = '#include "plan.h"\nint Plan::f() { return warpSize; } __device__ int g() { return warpSize; }'
    assert last_line(text, plan="struct Plan { int warpSize; int f(); };") == (
        "int Plan::f() { return warpSize; } __device__ int g() { return warp32::size; }"
    )


def test_a_backfill_for_old_toolkits_keeps_its_name_and_its_callers_get_the_helper():
    text = "#if OLD\n#define __syncwarp() old()\n#endif\n__device__ void f() { __syncwarp(); }"
    assert port({"a.cu": text}).text("a.cu").endswith(text.replace("{ __syncwarp", "{ warp32::sync"))


def test_a_query_whose_attribute_is_pasted_together_reports_32():
    text = (
        "#define ASK(name, to) cudaDeviceGetAttribute(&to, cudaDevAttr##name, 0)\nvoid f(int n) { ASK(WarpSize, n); }\n"
    )
    assert "warp32::get_attribute(&to, " in port({"a.cu": text}).text("a.cu")


def test_a_wrapper_in_a_header_reports_32_only_where_the_project_asks_it_for_the_warp_size():
    files = {"ask.h": "int ask(int a) { cudaDeviceGetAttribute(&n, a, 0); }"}
    assert "warp32::get_attribute" in port(files | {"a.cu": "int n = ask(cudaDevAttrWarpSize);"}).text("ask.h")
    assert "warp32" not in port(files | {"a.cu": "int n = ask(cudaDevAttrClockRate);"}).text("ask.h")


def test_cub_gets_its_width_where_a_header_opened_the_namespace():
    text = '#include "all.h"\nWarpScan<int>::TempStorage t;'
    assert last_line(text, all="using namespace cub;") == "WarpScan<int, 32>::TempStorage t;"
    assert last_line(text, all="struct Other;") == "WarpScan<int>::TempStorage t;"


def test_a_kernel_called_reduce_does_not_bring_in_a_rival_overload():
    kernel = "using namespace cooperative_groups;\n__global__ void reduce() { coalesced_threads(); }\n"
    assert "reduce" not in header_of({"a.cu": kernel + "void f() { launch((void *)reduce, 1); reduce<<<1, 1>>>(); }"})


def test_c_code_reads_the_warp_size_as_a_number():
    assert port({"a.c": "int f(void) { return p.warpSize; }"}).text("a.c").endswith("{ return 32; }")


def test_each_kernel_gets_one_note_however_many_shuffles_it_has():
    body = "(int *p) {\n  *p = __shfl_sync(~0u, *p, 1);\n  *p = __ballot_sync(~0u, *p) + warpSize;\n}\n"
    result = port({"a.cu": f"__global__ void a{body}__global__ void b{body}"})
    assert result.codes(handled=True).count("warp-of-32") == 2


def test_blocks_and_grids_alone_keep_hips_cooperative_groups():
    assert "cg32" not in port({"a.cu": GROUPS + "__global__ void k() { cg::this_grid().sync(); }"}).text("a.cu")


def test_a_tile_in_one_file_moves_the_alias_in_another_and_brings_only_what_is_used():
    kernel = '#include "g.h"\n__global__ void k() { cg::tiled_partition<32>(cg::this_thread_block()).sync(); }'
    files = {"g.h": GROUPS, "a.cu": kernel}
    assert "namespace cg = cg32;" in port(files).text("g.h")
    header = header_of(files)
    assert "class thread_block_tile" in header
    assert not any(unused in header for unused in ("coalesced_group", "reduce", "arrivals", "grid_group"))
    assert "arrivals" in header_of(files | {"a.cu": kernel.replace("32", "Size")})


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        ("x = __shfl_down(v, 1);", "warp-shuffle"),
        ("x = __shfl_sync(~0u, v, 1);", "warp-mask"),
        ("x = __ballot(v);", "ballot-width"),
        ("x = __any(v);", "warp-vote"),
        ("__syncwarp();", "syncwarp"),
        ("x = warpSize;", "warp-size"),
        ("x = properties.warpSize;", "warp-size"),
        ("hipcub::WarpScan<int> s;", "cub-warp-width"),
        ("hipcub::WarpScan<int, 20> s;", "cub-odd-width"),
        ("hipDeviceGetAttribute(&n, hipDeviceAttributeWarpSize, 0);", "warp-size"),
        ("if (lane < 16) { x = warp32::shfl(~0u, a, 20); } else x = warp32::shfl(~0u, b, 0);", "split-warp-call"),
        ("cg::this_cluster();", "cooperative-groups-member"),
    ],
)
def test_an_edit_that_goes_by_the_wave_again_is_found(edit, code):
    findings = HIP.inspect(UnitKind.KERNEL, f"__global__ void k() {{ {edit} }}", HIP.survey(Project({})))
    assert [finding.code for finding in findings] == [code]


@pytest.mark.parametrize(
    ("shift", "is_clamped"),
    [
        ("(1u << live) - 1", True),
        ("(1 << (n - base)) - 1", True),
        ("FULL >> (warpSize - lane)", True),
        ("m & (~0u << (lane + 1))", True),
        ("m >> lane + 1", True),
        ("m >> lane + 1 - n", False),
        ("(1u << lane) - 1", False),
        ("(1u << (threadIdx.x & 31)) - 1", False),
        ("(m << n) | (m >> (32 - n))", False),
        ("m >> (32 - n) / 2", False),
    ],
)
def test_a_mask_whose_shift_may_reach_32_is_clamped_in_warp_code_only(shift, is_clamped):
    text = f"__device__ int f() {{ return __any_sync({shift}, 1); }} __device__ int g() {{ return {shift}; }}"
    result = port({"a.cu": text})
    assert result.text("a.cu").count("hipcompat::clamped(") == is_clamped
    assert port(result.tree).tree == result.tree


@pytest.mark.parametrize(
    ("function", "is_clamped"),
    [
        ("__device__ unsigned low_mask(int n) { return (1u << n) - 1; }", True),
        ("__device__ unsigned low(int n) { return 0xffffffffu >> (32 - n); }", True),
        ("__device__ unsigned top(unsigned hash, int n) { return hash >> (32 - n); }", False),
        ("unsigned low_mask(int n) { return 0xffffffffu >> (32 - n); }", False),
    ],
)
def test_a_mask_that_a_header_makes_is_clamped_too(function, is_clamped):
    assert ("hipcompat::clamped(" in port({"a.cuh": function}).text("a.cuh")) == is_clamped
