"""Keeps the meaning of the project's operators on vector types, beside the element-wise ones that HIP has built in."""

import re

from translations.targets.hip.names import names
from translations.targets.hip.passage import Rewrite
from translations.targets.hip.vector_operators import PREFERRED, Clash, Operator, clashing_operators, is_scalar


def apply(rewrite: Rewrite) -> None:
    if "operator" not in rewrite.source.words:
        return
    known = rewrite.surroundings.language
    operators = list(clashing_operators(rewrite.source, known.get("vector_aliases", {})))
    # HIP's `v *= 2` goes by way of `v *= {2, 2}`, which may then be the project's.
    preferred = {each.sign for each in operators if each.clash == Clash.AMBIGUOUS and not each.is_element_wise}
    for operator in operators:
        if operator.clash == Clash.AMBIGUOUS:
            if not (operator.is_element_wise and _fence_off(rewrite, operator)):
                first = operator.first
                _replace_first(rewrite, operator, f"{PREFERRED} {names().renames.get(first.text, first.text)}")
        elif operator.clash == Clash.GENERIC:
            _forward_vectors(rewrite, operator, known.get("vectors", []))
        elif not operator.is_element_wise or (operator.sign.endswith("=") and operator.sign in preferred):
            _forward_scalars(rewrite, operator)


def _replace_first(rewrite: Rewrite, operator: Operator, text: str, code: str = "operator-preferred") -> bool:
    """Replacing, not inserting, keeps the text in the operator's own unit."""
    source = rewrite.source
    written = source.code[operator.name.start : source.code.index("(", operator.name.end)]
    name = " ".join(written.split()) if source.after(operator.name).is_word else f"operator{operator.sign}"
    return rewrite.replace(operator.first.start, operator.first.end, text, code, name)


def _fence_off(rewrite: Rewrite, operator: Operator) -> bool:
    source, first, body = rewrite.source, operator.first, operator.body
    if not body or source.directives.at(first.start) or source.before(first).text == ">":
        return False
    starts_line = not source.text[source.line_start(first.start) : first.start].strip()
    ends_line = not source.text[body.end : source.line_end(body.end)].strip()
    if not (starts_line and ends_line) or rewrite.layout.unit_at(first.start) != rewrite.layout.unit_at(body.start):
        return False
    opening = f"#ifndef __HIP_PLATFORM_AMD__{source.newline}{first.text}"
    return _replace_first(rewrite, operator, opening, "built-in-operator") and rewrite.replace(
        body.end - 1, body.end, f"}}{source.newline}#endif"
    )


def _forward_scalars(rewrite: Rewrite, operator: Operator) -> None:
    """Adds the overload that takes `z + 1` to an operator written for `z + 1.0f`."""
    scalar = next((each for each in operator.parameters if is_scalar(each.type)), None)
    if scalar and all(each.name for each in operator.parameters):
        parameters = [f"Number {each.name}" if each is scalar else each.code for each in operator.parameters]
        values = [
            f"static_cast<{each.type}>({each.name})" if each is scalar else each.name for each in operator.parameters
        ]
        head = f"template <class Number, hipcompat::if_converts<Number, {scalar.type}> = 0>{rewrite.source.newline}"
        _append(rewrite, operator, [head + _forwarder(rewrite, operator, parameters, "", values)])


def _forward_vectors(rewrite: Rewrite, operator: Operator, vectors: list[str]) -> None:
    """Adds a plain overload for each of the project's vector types that has just the fields that the template uses."""
    template = re.fullmatch(r"\s*(?:class|typename)\s+(\w+)\s*", operator.template)
    if template and operator.body and all(each.name for each in operator.parameters):
        rank = max("xyzw".index(field) + 1 for field in re.findall(r"\.\s*([xyzw])\b", operator.body.text))
        parameters, values = [each.code for each in operator.parameters], [each.name for each in operator.parameters]
        text = _forwarder(rewrite, operator, parameters, f" <{template[1]}>", values)
        fitting = [vector for vector in vectors if vector.endswith(str(rank))]
        _append(rewrite, operator, [re.sub(rf"\b{template[1]}\b", vector, text) for vector in fitting])


def _forwarder(rewrite: Rewrite, operator: Operator, parameters: list[str], arguments: str, values: list[str]) -> str:
    specifiers = rewrite.source.code[operator.first.start : operator.name.start].split()
    is_inline = any("inline" in word for word in specifiers)
    name = f"operator{operator.sign}"
    head = " ".join([PREFERRED, *([] if is_inline else ["inline"]), *specifiers, name])
    text = f"{head}({', '.join(parameters)}) {{ return {name}{arguments}({', '.join(values)}); }}"
    return re.sub(r"\w+", lambda word: names().renames.get(word[0], word[0]), text)


def _append(rewrite: Rewrite, operator: Operator, overloads: list[str]) -> None:
    source, body = rewrite.source, operator.body
    is_friend = "friend" in source.code[operator.first.start : operator.name.start].split()
    if body and overloads and not is_friend and not source.directives.at(body.start):
        text = source.newline.join(["}", *overloads])
        rewrite.replace(body.end - 1, body.end, text, "operator-forwarded", f"operator{operator.sign}")
