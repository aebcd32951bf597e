"""Kernels launched from device code."""

import re
from collections.abc import Iterator

from translations.targets.hip.execution_spaces import device_function
from translations.targets.hip.passage import Passage
from translations.targets.hip.ptx.context import macro_at
from translations.targets.hip.source import Source, Token


def check(passage: Passage) -> None:
    source = passage.source
    for launch in _launches(source):
        if not passage.on_host(launch.start) and device_function(source, launch.start):
            passage.report("dynamic-parallelism", launch)


def _launches(source: Source) -> Iterator[Token]:
    """Each `<<<`, and each use of a macro of this file that comes to one."""
    chevrons = (source.span(*match.span()) for match in re.finditer("<<<", source.code))
    waiting = [token for token in chevrons if source.before(token).text != "operator"]
    macros = set()
    while waiting:
        yield (launch := waiting.pop())
        if (macro := macro_at(source, launch.start)) and macro.name not in macros:
            macros.add(macro.name)
            waiting += source.find({macro.name})
