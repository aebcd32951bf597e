"""What each kind of build file becomes."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.porting import run_clang
from translations.targets.hip.builds import inspect_build_file, port_build_file
from translations.targets.hip.builds.flags import flags

CHIPS = "HIP_ARCH ?= gfx1100,gfx942\n"
OFFLOAD = "--offload-arch=$(HIP_ARCH)"


def ported(path, text):
    result = port_build_file(path, text)[0]
    assert port_build_file(path, result)[0] == result
    return result


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('-O2 -Xcompiler "-fPIC -Wall" -Xcompiler="-fopenmp"', "-O2 -fPIC -Wall -fopenmp"),
        ("-DBIAS=3,SCALE=$(S) --define-macro A,B -UC,D", "-DBIAS=3 -DSCALE=$(S) -DA -DB -UC -UD"),
        ("-I../a,$(B)/b --include-path=c,d -isystem e,f", "-I../a -I$(B)/b -Ic -Id -isystem e -isystem f"),
        (
            r"-DA=1 -DB=2\,c -DC=$(subst a,b,c) $(if $(X),-DD,-DE) -Ia",
            r"-DA=1 -DB=2\,c -DC=$(subst a,b,c) $(if $(X),-DD,-DE) -Ia",
        ),
        ("--compiler-options '-fPIC,-Wall' -O2", "-fPIC -Wall -O2"),
        (
            r"-Xcompiler -Wl\,-rpath\,. -Xlinker -rpath,/x -Xlinker --as-needed",
            "-Wl,-rpath,. -Wl,-rpath,/x -Xlinker --as-needed",
        ),
        ("-ccbin=$(shell which g++) -G -x cu --std=c++14", "-g -x hip -std=c++14"),
        ("--ptxas-options=-v -fmad=false -ftz=false", "-Rpass-analysis=kernel-resource-usage -ffp-contract=off"),
        ("-lcuda -lcudart -lcublas -lcurand -lm # -lcudart", "-lamdhip64 -lhipblas -lhiprand -lm # -lcudart"),
        ("-O2 \\\n  -maxrregcount 32 \\\n  -g \\\n  --expt-relaxed-constexpr", "-O2 \\\n  -g"),
    ],
)
def test_flags_become_clangs(old, new):
    assert ported("Makefile", f"NVCCFLAGS = {old}\n") == f"NVCCFLAGS = {new}\n"


@pytest.mark.parametrize(
    "flags",
    [
        "-arch sm_80",
        "-arch=native",
        "-arch=compute_70 -code=sm_70,sm_75",
        '-gencode=arch=compute_70,code=\\"sm_70,compute_70\\" \\\n  -gencode arch=compute_80,code=[sm_80,compute_80]',
        "$(foreach a,70 80,-gencode arch=compute_$(a),code=sm_$(a))",
    ],
)
def test_architectures_become_one_flag(flags):
    assert ported("common.mk", f"FLAGS = {flags}\n") == f"{CHIPS}FLAGS = {OFFLOAD}\n"


def test_other_tools_flags_and_messages_stay():
    text = "# nvcc -G\nnvcc-docs:\n\t@echo 'needs nvcc -arch=sm_80'\n\tgzip -dc a.gz | cmake -G Ninja -t 4\n"
    text += "\tcc -arch x86_64 a.c\n"
    assert port_build_file("Makefile", text) == (text, ())


def test_the_toolkit_becomes_rocm_and_host_files_learn_the_platform():
    text = "app: a.o b.cpp\n\tg++ -I/usr/local/cuda-12.1/include $^ -L$(CUDA_HOME)/lib64 -lcudart\n"
    assert ported("Makefile", text) == (
        "ROCM_PATH ?= /opt/rocm\n\napp: a.o b.cpp\n"
        "\tg++ -D__HIP_PLATFORM_AMD__ -I$(ROCM_PATH)/include $^ -L$(ROCM_PATH)/lib -lamdhip64\n"
    )


def test_a_folder_that_is_worked_out_from_nvccs_place_is_the_toolkit():
    text = "TOP = $(dir $(shell which nvcc))..\nCXXFLAGS += -isystem $(TOP)/include\nLDLIBS = -L$(TOP)/lib64\n"
    expected = "CXXFLAGS += -D__HIP_PLATFORM_AMD__ -isystem $(TOP)/include\nLDLIBS = -L$(TOP)/lib\n"
    assert ported("Makefile", text).endswith(expected)


def test_a_command_that_named_no_chip_gets_the_default_ones_and_its_objects_stay_objects():
    text = "app:\n\tnvcc a.cu b.o -o app\n"
    assert ported("Makefile", text) == f"{CHIPS}\napp:\n\thipcc {OFFLOAD} a.cu -xnone b.o -o app\n"


def test_c_files_are_not_given_a_cxx_standard():
    text = "CC = nvcc\nCFLAGS = -std=c++17\n%.o: %.c\n\t$(CC) $(CFLAGS) -c $<\n"
    assert ported("Makefile", text).endswith("\t$(CC) $(filter-out -std=%,$(CFLAGS)) -c $<\n")


def test_a_byte_order_mark_and_line_endings_stay():
    text = "\ufeffproject(a CUDA)\r\nadd_library(a a.cu) # the kernels\r\n"
    result = ported("CMakeLists.txt", text)
    assert result.startswith("\ufeffset(CMAKE_HIP_ARCHITECTURES")
    assert result.endswith("# the kernels\r\nset_source_files_properties(a.cu PROPERTIES LANGUAGE HIP)\r\n")
    assert result.count("\n") == result.count("\r\n") == 4


def test_findings_give_their_lines_on_both_sides():
    text = "CC = nvcc\nFLAGS = -arch=sm_80\nLIBS = -lcudnn\n"
    result, findings = port_build_file("Makefile", text)
    assert [(f.code, f.source_line, f.port_line, f.handled) for f in findings] == [
        ("build-tools", 1, 2, True),
        ("build-architectures", None, 1, True),
        ("build-architectures", 2, 3, True),
        ("build-library", 3, 4, False),
    ]
    assert [(f.code, f.port_line) for f in inspect_build_file(result)] == [("build-library", 4)]


def test_a_persons_edit_that_keeps_nvcc_gets_findings():
    found = inspect_build_file("# nvcc is slow\nNVCC ?= nvcc\napp: a.cu\n\t$(NVCC) -arch=sm_80 a.cu -lcublas -lm\n")
    assert [(f.code, f.port_line) for f in found] == [("build-compiler", 2), ("build-flag", 4), ("build-library", 4)]


def test_cmake_finds_a_library_in_the_branch_that_links_it_and_keeps_the_projects_names():
    text = "if(USE_CUDA_BLAS)\n  target_link_libraries(cuda_app CUDA::cublas ${CUDA_SOURCES})\nendif()\n"
    assert ported("CMakeLists.txt", text) == (
        "if(USE_CUDA_BLAS)\n  list(APPEND CMAKE_PREFIX_PATH $ENV{ROCM_PATH} /opt/rocm)\n"
        "  find_package(hipblas REQUIRED)\n  target_link_libraries(cuda_app roc::hipblas ${CUDA_SOURCES})\nendif()\n"
    )


def test_cmake_checks_for_hip_where_it_checked_for_cuda():
    text = "check_language(CUDA)\nif(CMAKE_CUDA_COMPILER)\n  enable_language(CUDA)\nendif()\n"
    assert ported("CMakeLists.txt", text).endswith(text.replace("CUDA", "HIP"))


def test_a_script_calls_hipcc():
    assert ported("build.sh", "nvcc -arch=sm_80 -G \\\n  -L$CUDA_HOME/lib64 a.cu -lcufft\n") == (
        "hipcc --offload-arch=${HIP_ARCH:-gfx1100,gfx942} -g \\\n  -L${ROCM_PATH:-/opt/rocm}/lib a.cu -lhipfft\n"
    )


def test_a_pytorch_extension_keeps_its_class_and_changes_its_flags_and_libraries():
    text = """from torch.utils.cpp_extension import CUDA_HOME, CUDAExtension
chips = []
if CUDA_HOME:
    chips.append("-gencode")
    chips.append(f"arch=compute_{n},code=sm_{n}")
CUDAExtension("é", ["a.cu"], libraries=["cublas", "m"], extra_compile_args={
    "cxx": ["-O3"],
    "nvcc": [
        "-O3",
        "-gencode", "arch=compute_80,code=sm_80",
        "--expt-relaxed-constexpr",
        "-U__CUDA_NO_HALF_OPERATORS__",
        '-Xcompiler', '-fPIC,-Wall',
        "--threads", str(4),
    ] + chips,
})
"""
    expected = """from torch.utils.cpp_extension import ROCM_HOME, CUDAExtension
chips = []
if ROCM_HOME:
    pass
CUDAExtension("é", ["a.cu"], libraries=["hipblas", "m"], extra_compile_args={
    "cxx": ["-O3"],
    "nvcc": [
        "-O3",
        "-U__HIP_NO_HALF_OPERATORS__",
        '-fPIC', '-Wall',
    ] + chips,
})
"""
    assert ported("setup.py", text) == expected
    assert inspect_build_file(expected) == ()
    assert len(inspect_build_file(text)) >= 4


def test_clang_takes_every_flag_that_the_table_writes(toolchain):
    written = {new for flag in flags().values() for new in (flag.to or "", *flag.values.values()) if "{" not in new}
    words = {word for text in written for word in text.split() if word.startswith("-")} - {"-x"}
    result = run_clang(toolchain, "-###", *sorted(words), "-", text="")
    assert (len(words) > 12, result.returncode) == (True, 0), result.stderr
    assert "error:" not in result.stderr


NVCC_FLAGS = (
    "-O2|-G|-arch=sm_80|-gencode arch=compute_70,code=sm_70|-Xcompiler -Wall|--use_fast_math|-lcudart|-Xptxas -O3"
    "|--extended-lambda|-rdc=true|-DN=1|-maxrregcount=32"
)
FLAGS = st.lists(st.sampled_from(NVCC_FLAGS.split("|")), max_size=6)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(FLAGS, st.sampled_from([" ", " \\\n\t"]), st.sampled_from(["\n", "\r\n"]))
def test_any_mix_of_flags_leaves_nothing_of_nvccs_in_any_language(chosen, gap, newline):
    strings = [word for flag in chosen for word in flag.split()]
    texts = {
        "Makefile": f"F = {gap.join(chosen)}\nkept = 1\na: a.cu\n\tnvcc $(F) $<\n",
        "CMakeLists.txt": f'set(CMAKE_CUDA_FLAGS "{" ".join(chosen)}")\nkept(1)\n',
        "setup.py": f"from torch.utils import cpp_extension\nnvcc_flags = {strings}\nkept = 1\n",
    }
    for path, text in texts.items():
        result = ported(path, text.replace("\n", newline))
        assert inspect_build_file(result) == ()
        assert result.count("-DN=1") == chosen.count("-DN=1")
        assert f"{newline}kept" in result
        assert f"\\{newline}kept" not in result
        assert result.count("\n") == result.count(newline)
    ast.parse(result)


PIECES = (
    "nvcc|-gencode|-Xcompiler|$(|)|(|\"|'|\\\n|\n|\t| |=|:|,|;|#|CUDA|set|project|add_library|a.cu|CUDA_PATH|-dlink|-o"
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=24).map("".join))
def test_broken_files_get_findings_within_their_lines(text):
    for path in ("Makefile", "CMakeLists.txt", "setup.py", "build.sh", "meson.build"):
        result, findings = port_build_file(path, text)
        assert all((f.port_line or 0) <= result.count("\n") + 1 for f in findings)
        assert all((f.source_line or 0) <= text.count("\n") + 1 for f in findings)


def test_a_suffix_rule_gets_the_default_chips():
    assert ported("Makefile", ".cu.o:\n\tnvcc -c $<\n").endswith(f"\thipcc {OFFLOAD} -c $<\n")


def test_a_test_of_cudas_version_selects_what_it_did():
    text = 'if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 11.4 OR 12 GREATER "${CUDAToolkit_VERSION_MAJOR}")\n'
    text += "  stop()\nendif()\n"
    was = "#[[was CUDA's version]]"
    assert ported("CMakeLists.txt", text).startswith(f"if(13.0 {was} VERSION_LESS 11.4 OR 12 GREATER 13 {was})\n")


GENCODE = '"-gencode", "arch=compute_90,code=sm_90"'


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f'nvcc = ({GENCODE}, "-O3")', 'nvcc = ("-O3",)'),
        (f"nvcc = {GENCODE}", "nvcc = ()"),
        (f"nvcc += [{GENCODE}]\nkept = 1", "kept = 1"),
        (f"if new:\n    nvcc.extend([{GENCODE}])\n    nvcc += [{GENCODE}]", "if new:\n    pass"),
    ],
)
def test_what_dropped_flags_leave_of_a_setup_script_keeps_its_type_and_does_something(old, new):
    head = "from torch.utils import cpp_extension\n"
    assert ported("setup.py", f"{head}{old}\n") == f"{head}{new}\n"


def test_a_cmake_branch_goes_with_its_last_command():
    head = "if(DEBUG)\n  add_compile_options(-g)\n"
    text = f"{head}else()\n  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)\nendif()\n"
    assert ported("CMakeLists.txt", text) == f"{head}endif()\n"
