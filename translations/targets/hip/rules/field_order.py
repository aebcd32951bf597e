"""Names the fields in the braces that fill a struct which HIP orders otherwise: see `tables/field_orders.tsv`."""

import re

from translations.targets.hip.execution_spaces import typed_arguments
from translations.targets.hip.names import pairs
from translations.targets.hip.passage import Rewrite

_BRACE = re.compile(r"(?:\s+\w+)?\s*=?\s*\{")
_LABEL = re.compile(r"\.([A-Za-z]\w*)\s*=\s*")


def apply(rewrite: Rewrite) -> None:
    source, orders = rewrite.source, pairs("field_orders.tsv")
    for struct in rewrite.uses(orders.keys()):
        brace = _BRACE.match(source.code, struct.end)
        if not brace or (close := source.closers.get(brace.end() - 1)) is None:
            continue
        items = [item for item in typed_arguments(source, brace.end(), close) if item.text]
        fields = orders[struct.text].split()
        if not 1 < len(items) <= len(fields) or "#" in source.code[brace.end() : close]:
            continue
        values = {}
        for field, item in zip(fields, items, strict=False):
            label = _LABEL.match(item.text)
            values[label[1] if label else field] = rewrite.edited(item.start + (label.end() if label else 0), item.end)
        is_tall = "\n" in source.text[items[0].end : items[1].start]
        gap = source.newline + " " * (items[1].start - source.line_start(items[1].start)) if is_tall else " "
        text = f",{gap}".join(f".{field} = {value}" for field, value in sorted(values.items()))
        rewrite.supersede(
            brace.end() - 1,
            items[-1].end,
            source.text[brace.end() - 1 : items[0].start] + text,
            "field-order",
            struct.text,
        )
