import re

import pytest

from tests.support.porting import HIP, port
from translations.targets.hip.ptx.tables import rows, special_registers
from translations.targets.hip.ptx.truth_tables import TABLES, formula

ADD_CC = 'asm("add.cc.u32 %0, %0, 1;" : "+r"(a));'
ADDC = 'asm("addc.u32 %0, %0, 0;" : "+r"(b));'
APPLY = '#define APPLY(op) asm(#op ".b32 %0, %0;" : "+r"(a))\n'
CHOICE = '#if A\n#define OP "not"\n#else\n#define OP "brev"\n#endif\n'
CHOSEN = 'asm(OP ".b32 %0, %0;" : "+r"(a));'


def device(statement):
    return f"__device__ void f(unsigned a, int b, float x, float *p) {{ {statement} }}\n"


def without_includes(result):
    return re.sub(r"#include .*\n", "", result.text("a.cu")).lstrip("\n")


def open_messages(result):
    return [finding.message for draft in result.drafts for finding in draft.findings if not finding.handled]


@pytest.mark.parametrize(
    ("ptx", "cpp"),
    [
        ('asm volatile("mov.u32 %0, %%laneid;" : "=r"(a));', "a = warp32::lane();"),
        ('asm("sub.f16x2 %0, %0, %0;" : "+r"(a));', "a = ptxcompat::sub_f16x2(a, a);"),
        ('asm("shr.u32 %0, %1, 3;" : "=r"(a) : "r"(b));', "a = unsigned(b) >> 3;"),
        ('asm("lop3.b32 %0, %0, %1, 5, 0x96;" : "+r"(a) : "r"(b));', "a = a ^ unsigned(b) ^ 5u;"),
        ('asm("shl.b32 %0, %0, 32;" : "+r"(a));', "a = ptxcompat::shl(a, 32u);"),
        ('asm("add.u32 %0, %1, 1;" : "=r"(a) : "r"(cudaSuccess));', "a = unsigned(hipSuccess) + 1u;"),
        ('asm("mul.f32 %0, %1, 0f40000000;" : "=f"(*p) : "f"(x + 1));', "*p = (x + 1) * 2.0f;"),
        ('asm("mov.b32 %0, %1;" /* bits */ : "=r"(a) : "f"(x));', "a = __float_as_uint(x) /* bits */;"),
        ('asm("mov.u64 %0, %1;" : "=l"(p) : "l"(p));', "ptxcompat::assign(p, uint64_t(p));"),
        ('{ int a; asm("not.b32 %0, %0;" : "+r"(a)); }', "{ int a; a = ~unsigned(a); }"),
        ('asm volatile("" : "+f"(x) : "r"(a) : "memory");', 'asm volatile("" : "+v"(x) : "v"(a) : "memory");'),
    ],
)
def test_one_instruction_becomes_one_statement_and_stays_so(ptx, cpp):
    result = port({"a.cu": device(ptx)})
    assert (without_includes(result), open_messages(result)) == (device(cpp), [])
    assert port(result.tree).tree == result.tree


def test_a_block_in_a_macro_keeps_line_endings_and_evaluates_its_argument_once():
    text = '#define SQUARE(r, v) \\\r\n\tasm("mul.lo.u32 %0, %1, %1;" \\\r\n\t: "=r"(r) : "r"(v))\r\n'
    lines = without_includes(port({"a.cu": text})).split(" \\\r\n")
    assert [line.strip() for line in lines] == [
        "#define SQUARE(r, v)",
        "do {",
        "const auto in1 = v;",
        "(r) = unsigned(in1) * unsigned(in1);",
        "} while (0)",
    ]
    assert all(line.startswith("\t") and "\n" not in line.removesuffix("\r\n") for line in lines[1:])


@pytest.mark.parametrize(
    ("statement", "name", "advice"),
    [
        ('asm("mov.b32 %0, 1; ldmatrix.sync.aligned.x1.m8n8.b16 {%0}, [%0];" : "=r"(a));', "ldmatrix", "rocWMMA"),
        ('asm("membar.gl; bar.sync 1, 64;");', "bar.sync", "__syncthreads"),
        ('asm("cp.async.bulk.commit_group;");', "cp.async.bulk", "tensor memory accelerator"),
        ('asm("mbarrier.inval.b64 [%0];" :: "l"(p));', "mbarrier", "atomic counter"),
        ('asm("AGAIN: add.u32 %0, %0, 1; bra AGAIN;" : "+r"(a));', "bra", "in C++"),
        ('asm("exit;");', "exit", "Return to the kernel"),
        ('asm("mov.u32 %0, %%nsmid;" : "=r"(a));', "mov.u32", "%nsmid"),
        ('asm("add.novel.u32 %0, %0, 1;" : "+r"(a));', "add.novel.u32", "plain C++"),
        ('asm("add.u32 %0, %0, " STEP ";" : "+r"(a));', "add.u32", "Macros"),
        ('asm(".reg .pred q; setp.eq.u32 q, 1, 1;"); asm("@q bar.sync 1, 64;");', "setp.eq.u32", "its registers"),
        ('asm("neg.f32 %0, %0;" : "+f"(*p++));', "neg.f32", "twice"),
        (ADDC, "addc.u32", "carry"),
        (f'{ADD_CC} asm("addc.u32 %0, %0, " N ";" : "+r"(b));', "add.cc.u32", "carry"),
    ],
)
def test_what_has_no_equivalent_stays_whole_and_is_named_with_an_alternative(statement, name, advice):
    result = port({"a.cu": device(statement)})
    assert without_includes(result) == device(statement)
    assert any(name in message and advice in message for message in open_messages(result))


@pytest.mark.parametrize(
    ("between", "is_shared"),
    [
        ("low(a);", True),
        ("b = 2 * low(a);", True),
        ("if (x) limbs::elsewhere<2>(a);", True),
        ("b = min(b, 3);", False),
        ("for (int i = 0; i < 2; i++) a++;", False),
    ],
)
def test_a_call_within_a_chain_may_set_its_carry(between, is_shared):
    text = f"__device__ int low(int &a) {{ {ADD_CC} return a; }}\n" + device(f"{ADD_CC} {ADDC} {between} {ADDC}")
    assert ("thread_carry" in port({"a.cu": text}).text("a.cu")) == is_shared


def test_a_carry_that_crosses_functions_is_kept_for_each_thread_in_every_file():
    header = f"__device__ void low(int &a) {{ {ADD_CC} }}\n__device__ void high(int &b) {{ {ADDC} }}\n"
    result = port({"limbs.h": header, "a.cu": '#include "limbs.h"\n' + device(f"{ADD_CC} high(b);")})
    assert [result.text(path).count("ptxcompat::thread_carry()") for path in ("limbs.h", "a.cu")] == [2, 1]
    assert result.codes(handled=False) == []
    assert port(result.tree).tree == result.tree


@pytest.mark.parametrize(
    ("macros", "ptx", "cpp"),
    [
        ('#define OP "not"\n', 'asm(OP ".b32 %0, %0;" : "+r"(a));', "a = ~a;"),
        ("", 'asm("ld.global.f32 %0, [%1];" : "=f"(x) : POINTER(p));', "x = ptxcompat::load<float>(p);"),
        (
            "#define N 3\n#define Q(x) #x\n#define S(x) Q(x)\n",
            'asm("add.u32 %0, %0, " S(N) ";" : "+r"(a));',
            "a = a + unsigned(N);",
        ),
        ('#define ADD(n) asm("add.u32 %0, %0, " #n ";" : "+r"(a))\n', "ADD(5);", "a = unsigned(a) + unsigned(n)"),
        ('#define ADD(n) asm("add.u32 %0, %0, " #n "0;" : "+r"(a))\n', "ADD(5);", "+ 50u"),
        (APPLY, "APPLY(not); APPLY(brev);", "#define APPLY(op) APPLY_PTX_##op(a)"),
        ('#define APPLY(op) asm(op " %0, %0;" : "+r"(a))\n', 'APPLY("not.b32");', "APPLY(not_b32);"),
    ],
)
def test_parts_that_macros_supply_are_worked_out(macros, ptx, cpp):
    result = port({"a.cu": macros + device(ptx)})
    assert cpp in result.text("a.cu")
    assert open_messages(result) == []
    assert port(result.tree).tree == result.tree


@pytest.mark.parametrize(
    ("macros", "ptx"),
    [
        (CHOICE + "#define A 1\n", CHOSEN),
        (CHOICE.replace("#else", "#elif B"), CHOSEN),
        (CHOICE.replace("brev", "unheard"), CHOSEN),
        (CHOICE + f"#define FLIP {CHOSEN}\n", "FLIP"),
        (APPLY, "APPLY(not); APPLY(unheard);"),
        (APPLY + "#define TWICE(op) APPLY(op); APPLY(op)\n", "TWICE(not);"),
        ('#define SAY(op) puts(#op); asm(#op " %0, %0;" : "+r"(a))\n', "SAY(not.b32);"),
    ],
)
def test_parts_that_macros_leave_in_doubt_stay(macros, ptx):
    assert port({"a.cu": macros + device(ptx)}).codes(handled=False) == ["inline-ptx"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("test", "ported"), [("A", "A"), ("defined(__CUDACC__)", "defined(__HIPCC__)")])
def test_the_if_that_chose_an_opcode_is_asked_again(test, ported, newline):
    text = CHOICE.replace("#if A", f"#if {test}") + device(f"if (b) {CHOSEN} else a = 0;")
    result = port({"a.cu": text.replace("\n", newline)})
    expected = f"if (b) \n#if {ported}\na = ~a;\n#else\na = __brev(a);\n#endif\n else a = 0;"
    assert expected.replace("\n", newline) in result.text("a.cu")
    assert open_messages(result) == []
    assert port(result.tree).tree == result.tree


def test_a_register_with_another_meaning_on_amd_asks_for_a_look():
    result = port({"a.cu": device('asm("mov.u32 %0, %%smid;" : "=r"(a));')})
    assert (without_includes(result), result.codes(handled=False)) == (
        device("a = __smid();"),
        ["ptx-hardware-register"],
    )


@pytest.mark.parametrize(
    "statement",
    ['asm("" : "+r"(a));', 'asm("movl %1, %0" : "=r"(a) : "r"(b));', 'asm("vadd.f32 q0, q1, q2; add.w r0, r1");'],
)
def test_host_assembly_is_left_alone(statement):
    text = f"void f(int a, int b) {{ {statement} }}\n"
    result = port({"a.cu": text})
    assert (without_includes(result), open_messages(result)) == (text, [])


@pytest.mark.parametrize(
    ("opening", "codes"),
    [
        ("#ifdef __HIP_PLATFORM_AMD__\n#else", []),
        ("#if !defined(__HIP_PLATFORM_AMD__)", []),
        ("#ifndef __HIP_PLATFORM_AMD__\n#else", ["inline-ptx"]),
    ],
)
def test_ptx_that_is_kept_for_nvidia_alone_blocks_nothing(opening, codes):
    assert port({"a.cu": device(f'\n{opening}\nasm("bar.sync 1, 64;");\n#endif\n')}).codes(handled=False) == codes


def test_every_helper_that_the_tables_name_exists():
    texts = [row.expression for group in rows().values() for row in group]
    texts += [register.expression for register in special_registers().values()]
    names = {f"{scope or 'ptxcompat'}::{name}" for scope, name in re.findall(r"(\w*)::(\w++)(?!\$)", " ".join(texts))}
    assert [name for name in names if not HIP.new_files([name])] == []


def test_a_long_name_between_a_parenthesis_and_a_block_does_not_hang_the_search_for_a_return_type():
    # With a pattern that can split a word in many ways, each further letter doubles the time, so this would not end.
    statement = f'if (b) {"A" * 80} {{ asm("not.b32 %0, %0;" : "+r"(a)); }}'
    assert "a = ~a;" in port({"a.cu": device(statement)}).text("a.cu")


def test_the_formula_of_every_truth_table_gives_that_table():
    def value(text):
        return eval(text.replace("$1", "0xF0").replace("$2", "0xCC").replace("$3", "0xAA").replace("u", "")) & 0xFF

    assert [value(formula(table)) for table in TABLES] == list(TABLES)
    assert max(formula(table).count("$") for table in TABLES) <= 6
