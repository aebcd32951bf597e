"""Points the intrinsics that `##` puts together, as in `__fadd_##mode`, to their helpers."""

import re

from translations.targets.hip.intrinsics import intrinsics
from translations.targets.hip.passage import Rewrite
from translations.targets.hip.pasting import macro_arguments
from translations.targets.hip.ptx.context import macro_at
from translations.targets.hip.source import WORD

_CHAIN = re.compile(r"(?<![\w#])__\w*(?:\s*##\s*\w+)+")


def apply(rewrite: Rewrite) -> None:
    source, newline = rewrite.source, rewrite.source.newline
    if "##" not in source.code:
        return
    defined = {line.rest.partition(" ")[0] for line in source.directives.all if line.keyword == "define"}
    for chain in _CHAIN.finditer(source.code):
        if not (macro := macro_at(source, chain.start())):
            continue
        given = f"(?:{'|'.join(map(re.escape, macro_arguments(macro.name, [source])))}|)"
        made = re.compile("".join(given if word in macro.parameters else word for word in WORD.findall(chain[0])))
        for name in filter(made.fullmatch, intrinsics()):
            helper = intrinsics()[name].helper
            if intrinsics()[name].when == "always" and name not in defined:
                defined.add(name)
                start = source.line_start(macro.start)
                rewrite.insert(start, f"#define {name} {helper}{newline}", "pasted-alias", name, helper)
