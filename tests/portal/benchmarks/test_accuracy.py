import json
import re
import subprocess
import sys

import pytest

from portal.benchmarks.accuracy.arguments import read_arguments
from portal.benchmarks.accuracy.results import Attempt, Results
from portal.benchmarks.accuracy.scores import figures, table
from runners.toolchain import ensure_toolchain
from translations.errors import BadInput
from translations.programs.folders import find_projects, stage

PROGRAM = """#include <cstdio>
__global__ void fill(int* out) { out[threadIdx.x] = 3 * threadIdx.x; }
int main() {
    int *out, got[4];
    cudaMalloc(&out, sizeof got);
    fill<<<1, 4>>>(out);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    printf("%d\\n", got[3]);
}
"""


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def bench(*words):
    program = "import sys; from portal.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", program, "bench", "accuracy", "--json", *words]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout), result.stderr


def test_our_port_matches_where_a_wrong_peers_only_builds_and_a_second_run_resumes(tmp_path):
    write(tmp_path, {"all/maths/good/main.cu": PROGRAM, "all/maths/broken/main.cu": "int main() { oops }"})
    peer = tmp_path / "peer"
    peer.write_text("#!/bin/sh\nshift\nsed -i 's/cuda/hip/g; s/3 \\*/4 */; 1i #include <hip/hip_runtime.h>' \"$@\"\n")
    words = tmp_path / "all", "--peer", peer, "--results", tmp_path / "results"
    found, _ = bench(*words)
    assert [found[f"maths: {key}"] for key in ("projects", "originals_build", "originals_run")] == [2, 1, 1]
    assert (found["match_percent"], found["match_percent_where_original_runs"]) == (50, 100)
    assert (found["peer_ports_build"], found["peer_ports_match"]) == (1, 0)
    assert (tmp_path / "all/maths/good/main.cu").read_text() == PROGRAM
    assert bench(*words) == (found, "")


def test_a_table_gives_a_project_its_arguments(tmp_path):
    picky = PROGRAM.replace("int main() {", "int main(int count, char **words) {\n    if (count != 3) return 1;")
    write(tmp_path, {"all/given/main.cu": picky, "all/left/main.cu": picky, "runs.toml": "given = [\"1 'a b'\"]"})
    found, said = bench(tmp_path / "all", "--arguments", tmp_path / "runs.toml")
    assert (found["originals_build"], found["originals_run"], found["ports_match"]) == (2, 1, 1)
    assert re.search(r"given, crosswarp, \d+ s: matches", said)
    assert not (tmp_path / "all/given/crosswarp.toml").exists()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a = ", "not valid TOML"),
        ('a = "1 2"', "a must hold a string for each run"),
        ('a = ["\'"]', "split into words"),
    ],
)
def test_a_bad_table_of_arguments_is_bad_input(tmp_path, text, words):
    write(tmp_path, {"runs.toml": text})
    with pytest.raises(BadInput, match=words):
        read_arguments(tmp_path / "runs.toml")


def test_a_project_that_runs_out_of_time_counts_as_a_failure(tmp_path):
    write(tmp_path, {"slow/main.cu": PROGRAM})
    found, _ = bench(tmp_path, "--seconds", "0.001", "--build-only")
    assert found["ports_build"] == found["build_percent"] == 0
    assert found["crosswarp reason: It ran out of time, after N s."] == 1


def test_a_project_gets_what_it_borrows_without_the_siblings_programs(tmp_path):
    makefile = "app: main.cu ../b/util.cpp\n\tnvcc -I../b $^ -o $@\nrun: app\n\t./app ../data/in.txt\n"
    write(tmp_path / "all", {"a/Makefile": makefile, "a/main.cu": f'#include "util.h"\n{PROGRAM}', "data/in.txt": "1"})
    write(tmp_path / "all/b", {"Makefile": "b:\n\tnvcc main.cu\n", "main.cu": PROGRAM, "util.h": "", "util.cpp": ""})
    assert find_projects(tmp_path / "all", ["*"]) == ["a", "b"]
    stage(tmp_path / "all/a", tmp_path / "copy", ensure_toolchain())
    copied = {str(file.relative_to(tmp_path / "copy")) for file in (tmp_path / "copy").rglob("*") if file.is_file()}
    assert copied == {"a/Makefile", "a/main.cu", "b/util.h", "b/util.cpp", "data/in.txt"}


def test_a_pattern_that_matches_nothing_is_bad_input(tmp_path):
    write(tmp_path, {"a/main.cu": PROGRAM})
    with pytest.raises(BadInput, match="matches b"):
        find_projects(tmp_path, ["b*"])


def test_results_survive_a_cut_line_and_other_files_are_left_alone(tmp_path):
    Results(tmp_path / "results").add(Attempt("a", "crosswarp", judged=False))
    with (tmp_path / "results").open("a") as file:
        file.write('{"project": "b", "tra')
    results = Results(tmp_path / "results")
    assert results.get("a", "crosswarp", judged=False)
    assert results.get("a", "crosswarp", judged=True) is None
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(BadInput, match="not a results file"):
        Results(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


def test_reasons_that_differ_only_in_place_count_as_one():
    reasons = {"a": "no member 'x' (a.cu:1)", "b": "no member 'x' (b.cu:9)"}
    attempts = {"crosswarp": [Attempt(name, "crosswarp", True, reason=reason) for name, reason in reasons.items()]}
    assert figures(attempts, judged=True)["crosswarp reason: no member 'x'"] == 2
    assert "    2  no member 'x'" in table(attempts, judged=True)
