import pytest

from tests.support.porting import HIP, RUNTIME, port, ported


@pytest.mark.parametrize(
    ("cuda", "hip"),
    [
        ("cudaDeviceProp p; cudaFreeHost(h);", "hipDeviceProp_t p; hipHostFree(h);"),
        ("auto e = ::cudaGetLastError();", "auto e = ::hipGetLastError();"),
        ("void f() { return ::cudaFree(p); }", "void f() { return ::hipFree(p); }"),
        ("void f() { cuGetErrorString(e, &s); }", "void f() { hipDrvGetErrorString(e, &s); }"),
        ("int n = 1'000 * cudaSuccess + 2'0;", "int n = 1'000 * hipSuccess + 2'0;"),
        ("char q = '\"'; auto e = cudaSuccess;", "char q = '\"'; auto e = hipSuccess;"),
        (
            "#define OK cudaSuccess\n#define FREE(p) \\\n  cudaFree(p)",
            "#define OK hipSuccess\n#define FREE(p) \\\n  hipFree(p)",
        ),
        ("enum cudaError e; struct cudaDeviceProp p;", "hipError_t e; struct hipDeviceProp_t p;"),
        ("__nv_bfloat162 x; cuDoubleComplex z;", "__hip_bfloat162 x; hipDoubleComplex z;"),
        ("int d = CUFFT_INVERSE;", "int d = HIPFFT_BACKWARD;"),
        ("using namespace cub; cub::Sum s; int cub;", "using namespace hipcub; hipcub::Sum s; int cub;"),
        ("auto p = thrust::cuda::par; cv::cuda::Stream s;", "auto p = thrust::hip::par; cv::cuda::Stream s;"),
        ("#ifdef __DRIVER_TYPES_H__\n#endif", "#ifdef HIP_INCLUDE_HIP_DRIVER_TYPES_H\n#endif"),
        ("void CUDART_CB done(void *);", "void done(void *);"),
        ("void f() { k<2> << <dim3{1}, n >> 1 >> >(p); }", "void f() { k<2> <<<dim3{1}, n >> 1 >>>(p); }"),
        ("void f() { cudaEventCreate(&e, g); }", "void f() { hipEventCreateWithFlags(&e, g); }"),
        (
            "void f() { cudaFuncSetCacheConfig(k<1, 2>, c); }",
            "void f() { hipFuncSetCacheConfig(reinterpret_cast<const void *>(k<1, 2>), c); }",
        ),
        (
            "void f() { cublasGemmEx(h, CUDA_R_16F, CUDA_R_32F, a); }",
            "void f() { hipblasGemmEx(h, HIP_R_16F, HIPBLAS_COMPUTE_32F, a); }",
        ),
        (
            "void f() { cudaFree(a); g(); cudaFree(b), cudaFree(c); }",
            "void f() { hipFree(a); g(); hipFree(b), hipFree(c); }",
        ),
        ("void f() {\n  TRACE\n  cudaFree(a);\n}", "void f() {\n  TRACE\n  hipFree(a);\n}"),
        ("void f() {\n#ifdef fast\n  cudaFree(a);\n#endif\n}", "void f() {\n#ifdef fast\n  hipFree(a);\n#endif\n}"),
        ("int f() { return g(flags & cudaHostAllocMapped); }", "int f() { return g(flags & hipHostMallocMapped); }"),
    ],
)
def test_cuda_becomes_hip_and_stays_so(cuda, hip):
    assert ported(cuda) == hip
    assert ported(hip) == hip


@pytest.mark.parametrize(
    "text",
    [
        'auto s = "cudaFree \\" cudaFree"; // cudaFree \\\n cudaFree\n/* cudaFree */',
        'auto s = R"x(a )" cudaFree k<< <1,1>> >() )x";',
        "#error cudaFree isn't there\n",
        "#define cudaFree hipFree\n#define cudaMalloc(p, n) hipMalloc(p, n)\n",
        "#if defined(__CUDACC__) || defined(__HIPCC__)\n#endif\n",
        "friend O &operator<< <T>(O &, V<V<V<T>> >(x));",
        "void f() { api.cudaFree(p); api->cudaFree(p); mine::cudaFree(p); }",
        "struct cuComplex { float r; cuComplex twice(); };\ncuComplex z;",
        "void cudaCheck(int);\nint cudaDevice, cudaBlocks;\nvoid f() { cudaCheck(cudaDevice); }",
        "enum class Step { cudaMalloc, cudaFree };\nStep s = Step::cudaFree;",
    ],
)
def test_what_is_not_the_toolkits_is_left_alone_with_no_alarm(text):
    result = port({"a.cpp": text})
    assert result.text("a.cpp") == text
    assert result.codes(handled=False) == []


@pytest.mark.parametrize(
    "text",
    [
        "void f() { @Error_t cudaError = @Free(p); use(cudaError); }\nvoid g() { @Error| e; }",
        "void f(@Array *cudaArray) { @Free(cudaArray); }\n@Array *other;",
        "struct P { void cudaFree(); void r(); };\nvoid P::r() { cudaFree(); ::@Free(0); }\nvoid g() { @Free(0); }",
    ],
)
def test_an_own_name_hides_the_toolkits_only_within_its_scope(text):
    cuda, hip = text.replace("@", "cuda").replace("|", ""), text.replace("@", "hip").replace("|", "_t")
    assert ported(cuda) == hip


def test_one_programs_private_definition_does_not_stop_the_rename_in_another():
    use = "cuComplex z;\n"
    result = port({"a/c.h": "struct cuComplex {};\n", "a/m.cpp": '#include "c.h"\n' + use, "b/m.cpp": use})
    assert result.text("a/m.cpp").endswith(use)
    assert result.text("b/m.cpp") == "hipComplex z;\n"


def test_a_backfill_for_old_toolkits_is_renamed_with_its_uses():
    text = "#if OLD\n#define @MemcpyDefault 4\n#endif\nint k = @MemcpyDefault;\n"
    assert ported(text.replace("@", "cuda")) == text.replace("@", "hip")


def test_an_own_header_named_like_cudas_is_kept_only_where_it_is_meant():
    include = '#include "cuda.h"\n'
    result = port({"a/cuda.h": "#include <cuda.h>\n", "a/m.cpp": include, "b/m.cpp": include})
    assert [result.text(path) for path in ("a/cuda.h", "a/m.cpp", "b/m.cpp")] == [RUNTIME, include, RUNTIME]


def test_headers_that_become_one_are_included_once_in_each_branch():
    text = "#if A\n#include <cuda.h>\n#endif\n#include <cuda.h>\n#include <cuda_runtime.h>\n#include <cuda.h> // why\n"
    assert ported(text) == f"#if A\n{RUNTIME}#endif\n{RUNTIME}// why\n"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.cu", "// Licence\n\n@#include <cstdio>\nint2 x;\n"),
        ("a.CU", "// Licence\n\n@~// Does nothing.\n__global__ void k() {}\n"),
        ("a.cu", "@~__global__ void k() {}\n"),
        ("a.cuh", "#ifndef A\n#define A\n@~__device__ int f() { return 0; }\n#endif\n"),
        ("a.cpp", "@#include <cstdio>\n__global__ void k() {}\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_runtime_is_included_first_where_nvcc_did_so(path, text, newline):
    result = port({path: ("\ufeff" + text.replace("@", "").replace("~", "")).replace("\n", newline)})
    assert result.text(path) == ("\ufeff" + text.replace("@", RUNTIME).replace("~", "\n")).replace("\n", newline)
    assert [finding.code for finding in result.drafts[0].findings] == ["runtime-include"]


def test_the_runtime_include_moves_ahead_of_a_part_of_cub():
    result = port({"a.cu": "#include <cub/device/device_scan.cuh>\n#include <cuda_runtime.h>\n"})
    assert result.text("a.cu") == RUNTIME + "#include <hipcub/device/device_scan.hpp>\n"


def test_the_runtime_include_moves_ahead_of_a_header_that_relies_on_it():
    files = {"v.h": "int2 v;\n", "w.h": '#include "v.h"\n', "a.cu": '#include "w.h"\n#include <cuda_runtime.h>\n'}
    result = port(files)
    assert result.text("a.cu") == RUNTIME + '#include "w.h"\n'
    assert result.text("v.h") == files["v.h"]


def test_the_case_for_a_status_that_hip_lacks_goes_and_fall_through_is_kept():
    def switch(cases):
        return f"int f(int s) {{\n switch (s) {{\n{cases} default: return 0;\n }}\n}}\n"

    lacking = " case CUBLAS_STATUS_LICENSE_ERROR: return 2;\n"
    assert ported(switch(" case 1: return 1;\n" + lacking)) == switch(" case 1: return 1;\n")
    assert ported(switch(" case 1:\n" + lacking)) == switch(" case 1:\n return 2;\n")


def test_c_has_no_default_arguments():
    assert "hipHostMalloc(&p, n, hipHostMallocDefault)" in ported("void f() { cudaMallocHost(&p, n); }", "a.c")


def test_hipblas_v2_is_defined_only_for_projects_that_need_it():
    header = {"b.h": "#include <cublas_v2.h>\n"}
    assert port(header | {"a.cpp": "auto f = cublasSgemm;"}).text("b.h") == "#include <hipblas/hipblas.h>\n"
    assert port(header | {"a.cpp": "auto f = cublasCgemm;"}).text("b.h").startswith("#define HIPBLAS_V2\n#include")


@pytest.mark.parametrize(
    ("cuda", "hip", "is_plain"),
    [
        ("cudaFree(p); cub::Sum s;", "hipFree(p); hipcub::Sum s;", True),
        ('#include "cuda.h"', "#include <hip/hip_runtime.h>", True),
        ("cudaFree(p);", "hipFree(q);", False),
        ("cudaFree(p);", "hipHostFree(p);", False),
        ('puts("cudaFree");', 'puts("hipFree");', False),
        ("cudaThreadExit();", "hipDeviceReset();", False),
    ],
)
def test_only_name_for_name_swaps_count_as_renames(cuda, hip, is_plain):
    assert HIP.is_rename(cuda, hip) == is_plain


def test_only_an_operator_that_is_provably_hips_own_is_fenced_off():
    same = "inline float2 operator*(float2 a, float2 b) { return make_float2(a.x * b.x, a.y * b.y); }\n"
    other = same.replace("a.y * b.y", "a.y * b.x")
    fenced = f"#ifndef __HIP_PLATFORM_AMD__\n{same}#endif\n"
    assert ported(same) == ported(fenced) == fenced
    assert port({"a.cpp": same}).codes(handled=False) == []
    assert ported(other).endswith(f"CROSSWARP_PREFERRED {other}")


def test_a_type_that_came_with_cublas_gets_its_own_header():
    first = port({"c.h": "#include <cublas_v2.h>\n", "a.cpp": '#include "c.h"\n__nv_bfloat16 x;\n'})
    assert first.text("c.h") == "#include <hip/hip_bf16.h>\n#include <hipblas/hipblas.h>\n"
    assert port(first.tree).tree == first.tree
