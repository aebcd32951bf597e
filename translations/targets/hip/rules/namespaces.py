"""`cub` becomes `hipcub`, and Thrust's `cuda` system becomes `hip`."""

from translations.targets.hip.passage import Rewrite
from translations.targets.hip.source import Source, Token


def apply(rewrite: Rewrite) -> None:
    source = rewrite.source
    for token in source.find({"cub"}):
        if _is_namespace(source, token) and not source.is_member(token):
            rewrite.replace(token.start, token.end, "hipcub")
    if "thrust" in source.words:
        for token in source.find({"cuda", "cuda_category"}):
            scope = source.before(source.before(token))
            in_system = source.qualifier(token) == "system" and source.qualifier(scope) == "thrust"
            if source.qualifier(token) == "thrust" or in_system:
                rewrite.replace(token.start, token.end, token.text.replace("cuda", "hip"))


def _is_namespace(source: Source, token: Token) -> bool:
    previous = source.before(token)
    is_aliased = previous.text == "=" and source.before(source.before(previous)).text == "namespace"
    return source.after(token).text == "::" or previous.text == "namespace" or is_aliased
