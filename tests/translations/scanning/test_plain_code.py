import random
import re

import pytest

from translations.scanning.cuda import syntax
from translations.scanning.cuda.plain_code import in_doubt
from translations.scanning.project import Project

HEAD = "template <typename T, int N> __global__ void k(const T *__restrict__ in, std::size_t n) "
STATEMENTS = [
    "const int i = blockIdx.x * blockDim.x + threadIdx.x;",
    "if (i >= n || !in) return;",
    "for (unsigned j = 0; j < N; j += 2) { sum += in[i * N + j] * 0.5f; }",
    "if (a != b) { p->x = (float)q[1]; } else { f(a, -b, g()); }",
    "out[i] = a > b ? static_cast<T>(a) : ~b << 2;",
    "__shared__ float tile[N][N + 1];",
    "cudaMalloc((void **)&p, n * sizeof(float));",
]


def marked_lines(text):
    return Project({"a.cu": text.encode()}).file("a.cu").parse_errors


def test_an_ordinary_kernel_leaves_nothing_for_the_parser():
    assert in_doubt(HEAD, "{" + "\n".join(STATEMENTS) + "}") == ""
    assert in_doubt("void f(int a, const char *b);", "") == ""


def test_only_the_statements_that_are_not_plain_are_left():
    assert in_doubt(HEAD, "{ a = 1; k<<<1, 2>>>(a); b = 2; }") == "void f(){; k<<<1, 2>>>(a);; }"


@pytest.mark.parametrize("seed", range(5))
def test_a_lost_bracket_or_semicolon_marks_the_line_that_the_parser_names(seed):
    chance, marked = random.Random(seed), 0
    for _ in range(60):
        body = "{\n" + "\n".join(chance.sample(STATEMENTS, 4)) + "\n}"
        lost = chance.choice(list(re.finditer(r"[;()\[\]]", body))).start()
        text = f"void f(int n) {body[:lost]} {body[lost + 1 :]}"
        row = syntax.first_error(text)
        if row is not None and marked_lines(text):
            marked += 1
            assert marked_lines(text) == (row + 1,)
        assert row is None or in_doubt("void f(int n) ", text.removeprefix("void f(int n) "))
    assert marked > 30


@pytest.mark.parametrize(
    "text",
    [
        "void f(int a,) { g(); }",
        "void f(int a int b);",
        "void f() { int = 3; }",
        "void f() { x = (); }",
        "void f() { x = a ? b; }",
        "void f() { if () x = 1; }",
        "void f() { g(); if (a) }",
        "void f() { for (i = 0; i < n) g(); }",
        "void f() { g(a,); }",
    ],
)
def test_a_slip_in_code_that_is_nearly_plain_marks_the_file(text):
    assert marked_lines(text) == (1,)


def test_an_empty_block_is_no_fault():
    assert marked_lines("void f() { {} }") == ()
