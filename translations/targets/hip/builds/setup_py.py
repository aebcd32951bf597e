"""Ports the setup.py of a PyTorch extension.

On ROCm, CUDAExtension compiles .cu files with hipcc, hands it the flags under 'nvcc' unchanged, links HIP's runtime,
and takes the chips from PYTORCH_ROCM_ARCH unless a flag names some. CUDA_HOME is None there.
"""

import ast
import re
import warnings
from collections.abc import Iterator

from translations.targets.hip.builds import toolkit
from translations.targets.hip.builds.document import Document, Edit, Note
from translations.targets.hip.builds.flags import Use, flag_uses, flags
from translations.targets.hip.builds.libraries import libraries, link_flag_edits

_STRING = re.compile(r"""(?P<prefix>[fr]?)(?P<quote>["'])(?P<text>.*)(?P=quote)""")
_COMMA = re.compile(r"\s*,")


def port_setup_py(document: Document) -> None:
    if "cpp_extension" not in document.text:
        return  # a compiler driver of its own, which findings point to
    original = document.text
    if script := _read(original):
        document.apply(script.edits())
    if document.text != original and (script := _read(document.text)):
        document.apply(script.emptied_statements())


def _read(text: str) -> "_Script | None":
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text.removeprefix("\ufeff"))
    except (SyntaxError, ValueError, RecursionError):
        return None
    return _Script(text, tree)


class _Script:
    def __init__(self, text: str, tree: ast.Module) -> None:
        self._text, self._tree = text, tree
        self._starts = [int(text.startswith("\ufeff")), *(match.end() for match in re.finditer(r"\r\n?|\n", text))]
        self._parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}

    def edits(self) -> Iterator[Edit]:
        nodes = list(ast.walk(self._tree))
        imported = {node.name for node in nodes if isinstance(node, ast.alias)}
        for node in nodes:
            if isinstance(node, ast.List | ast.Tuple):
                yield from self._list_edits(node)
            for block in (getattr(node, field, None) for field in ("body", "orelse")):
                if isinstance(block, list):
                    yield from self._append_edits(block)
            if isinstance(node, ast.alias | ast.Name | ast.Attribute) and self._is_cuda_home(node, imported):
                start, end = self._span(node)
                at = self._text.index("CUDA_HOME", start, end)
                note = Note("build-tools", "CUDA_HOME", "became ROCM_HOME. In PyTorch for ROCm, CUDA_HOME is None.")
                yield Edit(at, at + len("CUDA_HOME"), "ROCM_HOME", note)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str) and toolkit.FOLDER.match(node.value):
                start, end = self._span(node)
                for match in re.compile(rf"{toolkit.FOLDER.pattern}(/lib64)?").finditer(self._text, start, end):
                    note = Note("build-tools", match[0], "became ROCm's folder.")
                    yield Edit(*match.span(), toolkit.ROCM + "/lib" * bool(match[1]), note)

    def emptied_statements(self) -> Iterator[Edit]:
        """As in `flags += []`. A block that has nothing else gets `pass`."""
        for block in (getattr(node, field, None) for node in ast.walk(self._tree) for field in ("body", "orelse")):
            idle = list(filter(_adds_nothing, block)) if isinstance(block, list) else []
            for statement in idle:
                yield Edit(*self._span(statement), "pass" * (idle == block and statement is idle[0]))

    def _is_cuda_home(self, node: ast.alias | ast.Name | ast.Attribute, imported: set[str]) -> bool:
        if isinstance(node, ast.Attribute):
            return node.attr == "CUDA_HOME" and ast.unparse(node.value).endswith("cpp_extension")
        name = node.name if isinstance(node, ast.alias) else node.id
        return name == "CUDA_HOME" and name in imported and "ROCM_HOME" not in imported

    def _list_edits(self, node: ast.List | ast.Tuple) -> Iterator[Edit]:
        changes = list(self._changes(node.elts, self._label(node)))
        if isinstance(node, ast.Tuple) and changes:
            gone = {index for first, last, _, _ in changes for index in range(first, last + 1)}
            left = [self._text[slice(*self._span(item))] for index, item in enumerate(node.elts) if index not in gone]
            left += [word for _, _, words, _ in changes for word in words]
            if len(left) < 2:  # which is a tuple only when spelled so
                yield Edit(*self._span(node), f"({left[0]},)" if left else "()", changes[0][3])
                return
        for first, last, words, note in changes:
            start, end = self._span(node.elts[first])[0], self._span(node.elts[last])[1]
            if not words and (comma := _COMMA.match(self._text, end)):
                end = comma.end()
            elif not words and first:  # the last of the list, whose neighbour's comma may stay
                start -= self._text[start - 1] == " " and self._text[start - 2] == ","
            yield Edit(start, end, ", ".join(words), note)

    def _append_edits(self, block: list[ast.stmt]) -> Iterator[Edit]:
        """As in flags.append("-gencode"), where the next statement appends the value."""
        appended = list(map(_appended, block))
        label = " ".join(ast.unparse(call.func) for call in appended if call)
        changes = list(self._changes([call.args[0] if call else None for call in appended], label))
        is_emptied = sum(last - first + 1 for first, last, words, _ in changes if not words) == len(block)
        for first, last, words, note in changes:
            call = appended[first]
            assert call and isinstance(call.func, ast.Attribute)
            owner = self._text[slice(*self._span(call.func.value))]
            text = f"{owner}.append({words[0]})" if len(words) == 1 else f"{owner}.extend([{', '.join(words)}])"
            text = text if words else "pass" * (is_emptied and first == 0)
            yield Edit(self._span(block[first])[0], self._span(block[last])[1], text, note)

    def _changes(
        self, items: "list[ast.expr] | list[ast.expr | None]", label: str
    ) -> Iterator[tuple[int, int, list[str], Note | None]]:
        """The first and last item to replace, and the literals that take their place."""
        literals = [_STRING.fullmatch(self._text, *self._span(item)) if item else None for item in items]
        skip = -1
        for index, literal in enumerate(literals):
            if literal is None or index == skip:
                continue
            text, last, prefix = literal["text"], index, literal["prefix"]
            library = libraries().get(text) if "librar" in label and "dlink" not in label else None
            if library and library.to is not None:
                yield (
                    index,
                    index,
                    [f"{literal['quote']}{library.to}{literal['quote']}"] * bool(library.to),
                    library.note(text, library.to),
                )
                continue
            flag = flags().get(text)
            if flag and flag.value and index + 1 < len(items) and items[index + 1]:
                value, last = literals[index + 1], index + 1
                if value is None and flag.to:
                    continue  # what the expression holds is not known
                text, prefix = (f"{text}='{value['text']}'", value["prefix"]) if value else (f"{text}=$value", "")
                text = text.replace("'", "") if " " not in text else text
            if change := _translated(text, for_nvcc=bool(re.search("nvcc|cuda", label))):
                skip, quote = last, literal["quote"]
                yield index, last, [f"{prefix}{quote}{word}{quote}" for word in change[0]], change[1]

    def _label(self, node: ast.AST) -> str:
        """The names that a value goes by: its key, keyword or variable."""
        names = []
        while (parent := self._parents.get(node)) and not isinstance(node, ast.stmt):
            match parent:
                case ast.Dict(keys=keys, values=values) if node in values and (key := keys[values.index(node)]):
                    return ast.unparse(key).lower()
                case ast.keyword(arg=str(name)):
                    return name.lower()
                case ast.Assign(targets=[target, *_]) | ast.AugAssign(target=target) | ast.Call(func=target):
                    names.append(ast.unparse(target).lower())
            node = parent
        return " ".join(names)

    def _span(self, node: ast.expr | ast.stmt | ast.alias) -> tuple[int, int]:
        def offset(line: int, column: int) -> int:  # ast counts a line's bytes
            start = self._starts[line - 1]
            return start + len(self._text[start : start + column].encode()[:column].decode(errors="ignore"))

        return offset(node.lineno, node.col_offset), offset(node.end_lineno or 1, node.end_col_offset or 0)


def _appended(statement: ast.stmt) -> ast.Call | None:
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr="append"), args=[_]) as call):
            return call
    return None


def _adds_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.AugAssign(op=ast.Add(), value=ast.List(elts=[])):
            return True
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr="extend"), args=[ast.List(elts=[])])):
            return True
    return False


def _translated(text: str, *, for_nvcc: bool) -> tuple[list[str], Note | None] | None:
    if link := next(link_flag_edits(text, 0, len(text)), None):
        return (link.text.split(), link.note) if (link.start, link.end) == (0, len(text)) else None
    use: Use | None = next(flag_uses(text, 0, len(text), for_nvcc=for_nvcc), None)
    if use is None or (use.start, use.end) != (0, len(text)) or use.flag.to is None:
        return None
    if use.is_architecture:
        return [], Note(
            "build-architectures", use.written, "was dropped. PyTorch reads the chips from PYTORCH_ROCM_ARCH."
        )
    return use.words, use.note
