import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runners.devices.base import BuildFailed
from runners.emulator.ptx.constants import parse_integer
from runners.emulator.ptx.control_flow import number_sites
from runners.emulator.ptx.linking import Linker
from runners.emulator.ptx.lowering import lower
from runners.emulator.ptx.parsing import parse_module
from runners.emulator.ptx.source import module_source
from runners.emulator.ptx.syntax import Function, Label, PtxError, Relocation, Unsupported
from runners.toolchain import Toolchain
from tests.runners.emulator.ptx.running import HEAD

QUICK = settings(derandomize=True, max_examples=150, deadline=None, database=None)
WORDS = [
    *(
        "add.s32",
        "ld.shared.v2.b32",
        "st.param.b32",
        "mov.b64",
        "call",
        "bra",
        "brx.idx",
        "atom.cas.b32",
        "vadd4.u32.u32.u32",
    ),
    *(
        "tex.2d.v4.f32.f32",
        "mul.f32",
        "mov",
        "ld",
        "a",
        "b",
        "p",
        "k",
        "s",
        "%tid.x",
        "a.b1",
        "_",
        "0f3F800000",
        "-1",
        "1.5",
    ),
    *(
        "[a]",
        "[s+4]",
        "{a,b}",
        "{}",
        "a|p",
        "(a)",
        "!p",
        "@p",
        "done:",
        "done",
        ",",
        ",",
        ";",
        ";",
        ".reg .b32",
        "{",
        "}",
    ),
]


def kernel(body: str) -> str:
    return f"{HEAD}.entry k() {{ .reg .b32 a, b; .reg .pred p; .shared .b8 s[8]; {body} }}"


def parsed(body: str) -> Function:
    return parse_module(kernel(body)).functions["k"]


def test_an_inner_scope_hides_registers_and_labels() -> None:
    outer, inner, label, _, after, _ = parsed(
        "mov.b32 a, 1; { .reg.b32 a; @!p bra L; L: mov.b32 a, 2; } not.b32 a,a; L:"
    ).body
    assert inner.operands == (label,)
    assert after.operands[0] is outer.operands[0]


def test_comments_and_odd_file_names_do_not_confuse_the_parser() -> None:
    module = parse_module(kernel("/* } ; */ ret; // {\r\n") + '\r\n.file 1 "a//b \\303\\251;.cu"\r\n')
    assert module.files == {1: "a//b é;.cu"}
    assert len(module.functions["k"].body) == 1


def test_initial_values_may_hold_single_bytes_of_addresses() -> None:
    variable = parse_module(HEAD + ".global .u8 v[3] = {9, 0xFF(generic(v)+2), 0xFF00(v)};").variables["v"]
    assert variable.initial == b"\x09\0\0"
    assert variable.relocations == (Relocation(1, 1, "v", 2, 0), Relocation(2, 1, "v", 0, 8))


def test_a_kernel_is_charged_only_for_the_shared_memory_that_it_reaches() -> None:
    linker = Linker(
        parse_module(
            HEAD + ".shared .align 8 .b8 big[1000]; .shared .b8 small[3]; .extern .shared .align 16 .b8 rest[];"
            ".func f() { .reg .b32 a; mov.b32 a, big; }"
            ".entry both() { .reg .b32 a; mov.b32 a, small; call f; }"
            ".entry one() { .reg .b32 a; mov.b32 a, small; mov.b32 a, rest; }"
        ),
        "m",
    )
    assert [linker.shared_layout(linker.module.functions[name]).size for name in ("both", "one")] == [1008, 3]


def test_sites_follow_the_flow_of_control_and_not_the_layout() -> None:
    body = parsed(
        "head: @p bra arm; join: activemask.b32 a; @p bra latch; activemask.b64 a; ret;"
        "arm: activemask.b16 a; bra join; latch: bra head;"
    ).body
    sites = number_sites(body, lambda each: each.opcode.name == "activemask")
    order = ["head" if isinstance(each, Label) else each.opcode.types[0] for each in sorted(sites, key=sites.get)]
    assert order == ["b16", "b32", "head", "b64"]


@pytest.mark.parametrize("opcode", ["add.new.s32 a, a, b", "ld.shared::cluster.b32 a, [b]", "wgmma.fence.sync.aligned"])
def test_what_is_not_understood_is_named_and_never_guessed(opcode: str) -> None:
    source = module_source(Linker(parse_module(kernel(f"{opcode};")), "m"))
    assert f'cw_unsupported("the PTX instruction {opcode.split()[0]}")' in source


def test_text_that_is_not_ptx_is_refused_with_its_start(toolchain: Toolchain) -> None:
    with pytest.raises(BuildFailed, match="int main") as failure:
        lower(toolchain, "int main() {}", "m", str)
    assert failure.value.unsupported


@QUICK
@given(st.integers(0, 2**64 - 1), st.sampled_from(["{:d}", "{:#x}U", "0{:o}", "{:#b}", "-(-{:#X})", "~~{:d} | 0"]))
def test_an_integer_reads_the_same_in_every_notation(value: int, notation: str) -> None:
    assert parse_integer(notation.format(value)) == value


@QUICK
@given(st.sampled_from(WORDS[:13]), st.lists(st.sampled_from(WORDS), max_size=5), st.sampled_from([" ", ", "]))
def test_any_statement_is_translated_or_refused_without_a_crash(first: str, words: list[str], gap: str) -> None:
    try:
        source = module_source(Linker(parse_module(kernel(f"{first} {gap.join(words)};")), "m"))
    except (PtxError, Unsupported) as error:
        assert str(error)
    else:
        assert "cw_module_m" in source
