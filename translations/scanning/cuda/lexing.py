"""Blanking out what is not code. Every view of a text keeps its length, so one offset serves them all."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

IDENTIFIER = re.compile(r"(?<![\w$])(?:[^\W\d]|\$)[\w$]*+")
TOKEN = re.compile(r"""[\w$]++|"[^"]*+"|::|\#\#|->|\.\.\.|[^\s\\]""")

_COMMENT_OR_LITERAL = re.compile(
    r"""
      //(?:[^\r\n\\]++|\\\r?\n|\\)*+
    | /\*.*?(?:\*/|\Z)
    | "(?<=R")(?:(?<!\w..)|(?<=[uUL8]R"))([^\s()\\"]{0,16})\(.*?(?:\)\1"|\Z)
    | "(?:[^"\\\r\n]++|\\\r\n|\\.)*+"?
    | '(?:(?<![0-9]')|(?<=u8'))(?:\\.[^'\r\n]{0,9}|[^'\\\r\n]{1,4})'
    """,
    re.VERBOSE | re.DOTALL,
)
_NEXT_TOKEN = re.compile(r"[\s\\]*+([][(){},;=+*/%<>&|]|" + TOKEN.pattern + ")")  # the same tokens, a third sooner
_LONE_CR = re.compile(r"\r(?!\n)")
_PARENTHESIS = re.compile(r"[()]")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def with_plain_newlines(text: str) -> str:
    """Compilers end a line at a lone carriage return too."""
    return _LONE_CR.sub("\n", text) if "\r" in text else text


def mask(text: str) -> str:
    """`text` with spaces for its comments and characters, and for the inside of its strings."""
    masked = _COMMENT_OR_LITERAL.sub(_blank, with_plain_newlines(text))
    return masked.replace("\ufeff", " ").replace("\xef\xbb\xbf", "   ").replace("\x1a", " ").replace("\0", " ")


@lru_cache(maxsize=1)
def code_tokens(text: str) -> Sequence[str]:
    """The last text's are kept, since a dataset asks about each of its texts twice in a row."""
    return _NEXT_TOKEN.findall(mask(text) + ";")[:-1]  # with a token at the end, no search for one fails


def unclosed_comment(text: str) -> int | None:
    if text.rfind("/*") > text.rfind("*/"):
        for match in _COMMENT_OR_LITERAL.finditer(text):
            if match.group().startswith("/*") and not match.group().endswith("*/"):
                return match.start()
    return None


def _blank(match: re.Match[str]) -> str:
    found = match.group()
    if found[0] == "/" or len(found) < 2:
        return " " * len(found)
    if found[0] == "'":
        return "0".ljust(len(found))
    return '"' + " " * (len(found) - 2) + '"'


def is_identifier(token: str) -> bool:
    return token.isidentifier() or ("$" in token and token.replace("$", "_").isidentifier())


def after_parentheses(code: str, opening: int, limit: int) -> int | None:
    """The offset after the parenthesis that closes the one at `opening`."""
    depth = 0
    for match in _PARENTHESIS.finditer(code, opening, limit):
        depth += 1 if match.group() == "(" else -1
        if depth == 0:
            return match.end()
    return None


def after_group(tokens: list[str], opening: int) -> int:
    """The index after the bracket that closes the one at `opening`, or the end."""
    opener = tokens[opening]
    closer = _CLOSERS[opener]
    depth, index = 1, opening + 1
    try:
        while depth:
            close = tokens.index(closer, index)
            depth += tokens[index:close].count(opener) - 1
            index = close + 1
    except ValueError:
        return len(tokens)
    return index


def after_angles(tokens: list[str], opening: int) -> int:
    """The index after the template argument list that starts at `opening`, or the end."""
    depth = 0
    index = opening
    while index < len(tokens):
        token = tokens[index]
        if token in _CLOSERS:
            index = after_group(tokens, index)
            continue
        following = tokens[index + 1] if index + 1 < len(tokens) else ""
        if token == "<" and following != "=" and (index == opening or is_identifier(tokens[index - 1])):
            if following == "<":
                index += 1
            else:
                depth += 1
        elif token == ">" and (following != "=" or depth == 1):
            depth -= 1
        index += 1
        if depth <= 0:
            break
    return index


def split_at_commas(tokens: list[str]) -> list[list[str]]:
    """As the preprocessor splits arguments: only parentheses protect a comma."""
    parts: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if token == "," and depth == 0:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def split_arguments(tokens: list[str]) -> tuple[tuple[str, ...], ...]:
    """As the compiler splits a list: brackets of every kind protect a comma."""
    parts = []
    start = index = 0
    compares = False  # once a "<" is seen to have no partner
    while index < len(tokens):
        token = tokens[index]
        if token in _CLOSERS:
            index = after_group(tokens, index)
        elif token == "<" and not compares and tokens[index + 1 : index + 2] not in (["<"], ["="]):
            end = after_angles(tokens, index) if tokens[index - 1] != "<" else index + 1
            compares = end > index + 1 and tokens[end - 1] != ">"
            index = index + 1 if compares else end
        else:
            index += 1
            if token == ",":
                parts.append(tuple(tokens[start : index - 1]))
                start = index
    return (*parts, tuple(tokens[start:])) if tokens else ()


def spelled(tokens: Iterable[str]) -> str:
    """Tokens as source text, with a space only between two words."""
    return re.sub(r"(?<![\w$,]) | (?![\w$])", "", " ".join(tokens))
