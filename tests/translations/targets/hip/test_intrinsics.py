import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.porting import HIP, port
from translations.scanning.units import UnitKind
from translations.targets.hip.features import texture_names
from translations.targets.hip.helper_header import used_helpers
from translations.targets.hip.intrinsics import intrinsics

TESTS = Path(__file__).parents[3]
PROGRAM = Path(__file__).with_name("programs") / "intrinsics"
TEXTURES = TESTS / "runners/emulator/hostapi/programs/textures.cu"
FP16, BF16 = "#include <cuda_fp16.h>\n", "#include <cuda_bf16.h>\n"


def crosswarp(*arguments):
    command = [Path(sys.executable).with_name("crosswarp"), *arguments]
    return subprocess.run(command, capture_output=True, text=True).stdout


def kernel(body, parameters="float *p", before=""):
    return port({"a.cu": f"{before}__global__ void k({parameters}) {{ {body} }}\n"}).text("a.cu")


def run_port(source, folder):
    text = port({"main.cu": source.read_bytes()}).text("main.cu")
    for path, each in {"main.cu": text, **HIP.new_files([text])}.items():
        (folder / path).write_text(each)
    return crosswarp("exec", folder, "--on", "emu-gfx942")


def test_every_intrinsic_gives_the_bits_that_it_gave_in_cuda(tmp_path):
    original = crosswarp("exec", PROGRAM, "--on", "emu-sm90").splitlines()
    assert len(original) > 450
    assert run_port(PROGRAM / "main.cu", tmp_path).splitlines() == original


def test_software_textures_give_the_bits_that_a_real_gpu_gives(tmp_path):
    assert run_port(TEXTURES, tmp_path).splitlines() == TEXTURES.with_suffix(".expected").read_text().splitlines()


def test_a_software_texture_has_the_layout_that_the_judge_records(tmp_path):
    report = crosswarp("port", TESTS / "cases/texture-linear-filter", "--out", tmp_path / "port", "--arch", "gfx942")
    assert "Kernels: 1 (1 matches)" in report
    assert "Verdict: matches" in report


def test_every_name_in_the_tables_has_a_helper():
    helpers = [intrinsic.helper.removesuffix("()") for intrinsic in intrinsics().values()]
    helpers += [f"hipcompat::{name}" for name in texture_names("device")]
    helpers += [f"hipcompat::{name[4].lower()}{name[5:]}" for name in texture_names("host") | texture_names("copies")]
    assert used_helpers(" ".join(helpers)) == set(helpers)


def test_the_program_calls_every_intrinsic_in_the_table():
    assert intrinsics().keys() - set(re.findall(r"\w+", (PROGRAM / "main.cu").read_text())) == set()


@pytest.mark.parametrize("source", [PROGRAM / "main.cu", TEXTURES], ids=["intrinsics", "textures"])
def test_porting_a_port_changes_nothing_and_leaves_nothing_to_do(source):
    first = port({"main.cu": source.read_bytes()})
    second = port(first.tree)
    assert second.tree == first.tree
    assert first.codes(handled=False) == second.codes(handled=False) == []


@pytest.mark.parametrize(
    ("body", "before", "is_rewritten"),
    [
        ("*p = 32 - 2 * __popc(n);", "", True),
        ("*p = __popc(n);", "", False),
        ("*p = __float2int_rn(p[1] * 1e3f);", "", False),
        ("float big = 3e9f; *p = __float2int_rn(big);", "", True),
        ("int lane = __ffs(n) - 1;", "", False),
        ("*p = __hadd(n, n);", "", True),
        ("*p = __hadd(n, n);", FP16, True),
        ("*p = __hadd((int)p[0], (int)p[1]);", FP16, True),
        ("*p = tex2DLod<float>(n, 0, 0, 0);", "", True),
        ("__half h; *p = __hadd(h, h);", FP16, False),
        ("x = __hgt2(x, y);", FP16, False),
        ("x = __hgt2(x, y);", BF16, True),
        ("*p = __float2half_rz(1.1f);", FP16, False),
        ("*p = __vadd4(n, n);", "__device__ int __vadd4(int a, int b) { return a; }\n", False),
        ("*p = tex2D(n, n);", "__device__ int tex2D(int a, int b) { return a; }\n", False),
        ("*p = maps.tex2D<float>(n, n);", "", False),
    ],
)
def test_a_call_is_rewritten_only_where_hip_would_differ(body, before, is_rewritten):
    assert ("hipcompat::" in kernel(body, "float *p, int n", before)) == is_rewritten


@pytest.mark.parametrize("name", ["__ldcs", "make_bfloat162"])
def test_a_backfill_for_old_toolkits_keeps_its_name_while_calls_go_to_the_helper(name):
    backfill = f"#ifdef OLD\n__device__ float {name}(const float *p) {{ return *p; }}\n#endif\n"
    text = kernel(f"*p = {name}(p);", before=backfill)
    assert backfill in text
    assert f"*p = hipcompat::{name.lstrip('_')}(p);" in text


@pytest.mark.parametrize(
    ("parameters", "body", "before", "is_added"),
    [
        ("__half *p", "atomicAdd(&p[1], v);", FP16, True),
        ("floatX *p", "atomicAdd(p + 1, v);", BF16, True),
        ("float2 *p", "atomicAdd(p, v);", "", True),
        ("float2 *p", "atomicAdd(&p[1].x, v);", "", False),
        ("float *p", "atomicAdd(p, v);", FP16, False),
        ("T *p", "atomicAdd(p, v);", "", False),
    ],
)
def test_overloads_are_added_only_where_a_call_may_need_them(parameters, body, before, is_added):
    assert ('crosswarp.h"\nusing hipcompat::atomicAdd;\n' in kernel(body, parameters, before)) == is_added


def test_one_mipmap_keeps_every_file_on_hardware_textures_with_a_warning():
    result = port(
        {
            "k.cu": "__global__ void k(cudaTextureObject_t t, float *p) { *p = tex2D<float>(t, 0, 0); }\n",
            "m.cu": "void f() { cudaGetMipmappedArrayLevel(&a, m, 0); cudaCreateTextureObject(&t, &r, &s, 0); }\n",
        }
    )
    assert "hipcompat" not in result.text("k.cu") + result.text("m.cu")
    assert result.codes(handled=False) == ["texture-fetch"]
    assert any("cudaGetMipmappedArrayLevel" in each.message for draft in result.drafts for each in draft.findings)


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("__vadd4(a, b)", "missing-intrinsic"),
        ("__fadd_rd(a, b)", "directed-rounding"),
        ("__half2int_rn(h)", "conversion-rounding"),
        ("__saturatef(a)", "different-intrinsic"),
        ("__stcs(p, a)", "cache-hint"),
    ],
)
def test_an_edit_that_brings_an_intrinsic_back_gets_a_finding(call, code):
    findings = HIP.inspect(UnitKind.KERNEL, f"__global__ void k() {{ {call}; }}", {})
    assert [finding.code for finding in findings] == [code]


@pytest.mark.parametrize(
    ("host_code", "is_added"),
    [
        ("void f(half *a) { a[0] += a[1]; }", True),
        ("bool f(half a, half b) { return a < b; }", True),
        ("void f() { reference<half, 2>(1); }", True),
        ("void f(half *a) { cudaMalloc(&a, 2 * sizeof(half)); k<half><<<1, 1>>>(a + 1); }", False),
        ("__device__ half f(half a) { return a * a; }", False),
    ],
)
def test_half_operators_are_added_only_where_host_code_may_use_them(host_code, is_added):
    assert ("using namespace hipmath::half_operators;" in kernel("", before=f"{FP16}{host_code}\n")) == is_added


@pytest.mark.parametrize(
    ("code", "is_added"),
    [
        (FP16 + "__device__ bool f(half a, half b) { return a >= b; }", True),
        (FP16 + "__device__ bool f(const __half *a, half b) { return a[1] <= b; }", True),
        (FP16 + "__device__ bool f(half *a, half *b, half c) { return a <= b && c < *a; }", False),
        ("__device__ bool f(int n, int half) { n = half * n; return n >= 1; }", False),
    ],
)
def test_halves_that_are_compared_or_equal_get_cudas_answer_for_nan(code, is_added):
    assert ("using namespace hipmath::half_order;" in kernel("", before=f"{code}\n")) == is_added
