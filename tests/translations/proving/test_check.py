"""`crosswarp check`, on real compilers and emulators."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

KERNELS = Path(__file__).with_name("kernels") / "main.cu"
IN_STEP = KERNELS.with_name("in_step.cu")
PROGRAM = """\
#include <cstdio>
#include <ctime>
#include <cuda_runtime.h>

__global__ void square(int *values, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) for (int turn = 0; turn < TURNS; ++turn) values[i] = values[i] * values[i] + turn;
}

int main() {
    static int values[COUNT];
    int *on_device;
    for (int i = 0; i < COUNT; ++i) values[i] = i;
    cudaMalloc(&on_device, sizeof values);
    cudaMemcpy(on_device, values, sizeof values, cudaMemcpyHostToDevice);
    square<<<(COUNT + 127) / 128, 128>>>(on_device, COUNT);
    cudaMemcpy(values, on_device, sizeof values, cudaMemcpyDeviceToHost);
    printf("%d at %ld\\n", values[3], time(nullptr));
    fprintf(fopen("last.txt", "w"), "%d\\n", values[COUNT - 1]);
    return STATUS;
}
"""


def check(folder, original, port, *options):
    for side, name, text in (("cuda", "main.cu", original), ("hip", "main.hip", port)):
        (folder / side).mkdir(exist_ok=True)
        hip = text.replace("cuda_runtime.h", "hip/hip_runtime.h").replace("cuda", "hip")
        (folder / side / name).write_text(hip if side == "hip" else text)
    command = [Path(sys.executable).with_name("crosswarp"), "check", folder / "cuda", folder / "hip", "--json"]
    done = subprocess.run([*command, *options], capture_output=True, text=True)
    report = json.loads(done.stdout or pytest.fail(done.stderr))
    assert done.returncode == (report["verdict"] != "matches")
    return report


def program(count=200, turns=1, status=0):
    return f"#define COUNT {count}\n#define TURNS {turns}\n#define STATUS {status}\n{PROGRAM}"


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    text = KERNELS.read_text()
    return {row["name"]: row for row in check(tmp_path_factory.mktemp("k"), text, f"#define PORT\n{text}")["kernels"]}


@pytest.mark.parametrize(
    ("name", "verdict", "words"),
    [
        ("through_struct", "matches", "gfx1100 and gfx942"),
        ("sum_in_another_order", "matches", "gfx1100 and gfx942"),
        ("append_with_atomics", "matches", "gfx1100 and gfx942"),
        ("flags_as_indices", "matches", "gfx1100 and gfx942"),
        ("never_launched", "matches", "gfx1100 and gfx942"),
        ("search_of_sorted_table", "matches", "gfx1100 and gfx942"),
        ("writes_back_unchanged", "matches", "gfx1100 and gfx942"),
        ("rounds_zeros", "matches", "gfx1100 and gfx942"),
        ("copies_a_rounded_result", "matches", "gfx1100 and gfx942"),
        ("running_minimum", "matches", "gfx1100 and gfx942"),
        ("uninitialised_on_other_inputs", "matches", "gfx1100 and gfx942"),
        ("floats_as_places", "matches", "gfx1100 and gfx942"),
        ("reads_beyond_the_recording", "matches", "gfx1100 and gfx942"),
        ("reverses_bits", "matches", "gfx1100 and gfx942"),
        ("finds_a_repeat", "matches", "gfx1100 and gfx942"),
        ("magnifies_the_last_bit", "matches", "gfx1100 and gfx942"),
        ("widens_halves_inexactly", "differs", "a hidden input"),
        ("masked_by_bools", "matches", "gfx1100 and gfx942"),
        ("last_swap_wins", "matches", "gfx1100 and gfx942"),
        ("launched_with_no_work", "matches", "gfx1100 and gfx942"),
        ("never_launched_and_divides", "matches", "gfx1100 and gfx942"),
        ("launched_with_no_work_and_wrong", "differs", "the generated harness"),
        ("clamp_dropped", "differs", "a hidden input of a wide range"),
        ("atomic_dropped", "differs", "sum[0] without the original's atomics"),
        ("size_hard_coded", "differs", "left alone in the original"),
        ("sorts_one_pair_too_many", "differs", "values[2] is 3, and left alone"),
        ("last_element_dropped", "differs", "out[299]"),
        ("assumes_32_lanes", "differs", "Differs on gfx942. On launch 1 of 1: out[32] is 0, and 1 in the original."),
        ("barrier_dropped", "differs", "shared memory"),
        ("result_hard_coded", "differs", "a hidden input"),
        ("input_overwritten", "differs", "in[0] is 0, and left alone in the original"),
        ("reads_too_far", "differs", "thread"),
        ("hangs", "differs", "gfx1100 and gfx942"),
        ("never_launched_and_wrong", "differs", "the generated harness"),
        ("never_launched_and_reads_too_far", "differs", "read 4 bytes at offset"),
        ("never_launched_and_loads_ahead", "compiles", "With larger buffers the results agree"),
        ("does_nothing", "compiles", "A kernel that does nothing would pass too"),
        ("last_swap_wins_and_one_is_wrong", "compiles", "same atomic swaps"),
        ("last_swap_wins_and_adds_too", "compiles", "same atomic swaps"),
        ("last_writer_wins", "compiles", "order of threads"),
    ],
)
def test_each_kernel_gets_its_own_verdict(kernels, name, verdict, words):
    assert kernels[name]["verdict"] == verdict, kernels[name]["reason"]
    assert words in kernels[name]["reason"]


@pytest.mark.parametrize(
    ("old", "new", "verdict", "words"),
    [
        ("", "", "matches", "The whole program does what the original does"),
        (
            "sizeof values, cudaMemcpyDeviceToHost",
            "796, cudaMemcpyDeviceToHost",
            "differs",
            "796 bytes from the device",
        ),
        ("values[COUNT - 1]", "values[COUNT - 2]", "differs", "last.txt has “39204”"),
        ("return STATUS", "return 3", "differs", "exits with status 3"),
    ],
)
def test_host_code_is_judged_as_a_whole_program(tmp_path, old, new, verdict, words):
    report = check(tmp_path, program(), program().replace(old, new), "--arch", "gfx942")
    assert (report["verdict"], report["kernels"][0]["verdict"], report["partial"]) == (verdict, "matches", False)
    assert words in report["programs"][0]["reason"]


def test_two_runs_that_fail_alike_prove_nothing(tmp_path):
    report = check(tmp_path, program(status=1), program(status=1), "--arch", "gfx942")
    assert report["verdict"] == "compiles"
    assert "exits with status 1" in report["programs"][0]["reason"]


def test_a_program_too_large_to_run_is_sampled_with_its_last_block(tmp_path):
    large = program(count=4_000_037, turns=2000)
    report = check(tmp_path, large, large, "--arch", "gfx942")
    assert (report["verdict"], report["partial"]) == ("matches", True)
    assert "of 31,251 blocks" in report["kernels"][0]["coverage"][0]
    wrong = check(tmp_path, large, large.replace("i < count", "i < count - 1"), "--arch", "gfx942")
    assert "values[4000036]" in wrong["kernels"][0]["reason"]


@pytest.mark.parametrize(
    ("old", "new", "verdict", "words"),
    [
        ("", "", "matches", "until launch 2"),
        ("(on_device, 9)", "(on_device, 8)", "differs", "Copy 2"),
        ("sizeof values, cudaMemcpyDeviceToHost", "796, cudaMemcpyDeviceToHost", "compiles", "796 bytes from"),
    ],
)
def test_a_sampled_program_is_compared_while_its_data_is_real_and_then_by_sizes(tmp_path, old, new, verdict, words):
    small = "square<<<1, 128>>>(on_device, 9);\n    cudaMemcpy(values, on_device, 64, cudaMemcpyDeviceToHost);\n"
    large = program(count=4_000_037, turns=2000).replace("square<<<", f"{small}    square<<<")
    (row,) = check(tmp_path, large, large.replace(old, new), "--arch", "gfx942")["programs"]
    assert row["verdict"] == verdict
    assert words in row["reason"] + row["coverage"][0]


def allowances(row):
    return " ".join(each for chip in row["architectures"].values() for each in chip["allowances"])


@pytest.fixture(scope="module")
def in_step(tmp_path_factory):
    text = IN_STEP.read_text()
    return {row["name"]: row for row in check(tmp_path_factory.mktemp("s"), text, f"#define PORT\n{text}")["kernels"]}


@pytest.mark.parametrize(
    ("name", "verdict", "ran_in_step"),
    [
        ("scan_without_syncwarp", "matches", True),
        ("shift_structs", "matches", True),
        ("through_global_memory", "matches", True),
        ("never_launched", "matches", True),
        ("wrong_neighbour", "differs", True),
        ("races_across_warps", "compiles", False),
        ("syncwarp_dropped", "differs", False),
    ],
)
def test_only_an_original_that_counts_on_its_lanes_being_in_step_is_run_so(in_step, name, verdict, ran_in_step):
    assert in_step[name]["verdict"] == verdict, in_step[name]["reason"]
    assert ("run in step" in allowances(in_step[name])) == ran_in_step


def test_a_whole_program_is_run_in_step_too(tmp_path):
    text = f"#define ONLY_SCAN\n{IN_STEP.read_text()}"
    (row,) = check(tmp_path, text, text, "--arch", "gfx942")["programs"]
    assert (row["verdict"], "run in step" in allowances(row)) == ("matches", True)
    command = [Path(sys.executable).with_name("crosswarp"), "exec", tmp_path / "cuda", "--on", "emu-sm90", "--in-step"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == f"{sum(range(32))}\n"


@pytest.mark.parametrize(
    ("use", "verdict"),
    [
        ('printf("%d\\n", limit);', "matches"),
        ("square<<<1, 128>>>(on_device + (limit - 49152) * 100, 1);", "differs"),
    ],
)
def test_a_program_that_asks_for_the_shared_memory_limit_is_compared_under_amds(tmp_path, use, verdict):
    ask = "cudaDeviceProp device; cudaGetDeviceProperties(&device, 0); int limit = device.sharedMemPerBlock;"
    original = program().replace("    square<<<", f"    {ask} {use}\n    square<<<")
    (row,) = check(tmp_path, original, original.replace("cudaDeviceProp ", "hipDeviceProp_t "))["programs"]
    assert row["verdict"] == verdict, row["reason"]
    assert ("AMD's 64 KB" in allowances(row)) == (verdict == "matches")
