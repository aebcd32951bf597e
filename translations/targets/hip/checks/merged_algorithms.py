"""Two of CUB's algorithms that are one value in hipCUB, in code that tells them apart."""

import re

from translations.targets.hip.passage import Passage

_SAME_AS = {
    "BLOCK_SCAN_RAKING_MEMOIZE": "BLOCK_SCAN_RAKING",
    "BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED": "BLOCK_LOAD_WARP_TRANSPOSE",
    "BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED": "BLOCK_STORE_WARP_TRANSPOSE",
}
_TEST_BEFORE = re.compile(r"(?:[=!]=|\bcase)\s*(?:\w*\s*::\s*)*$")
_TEST_AFTER = re.compile(r"\s*[=!]=")
_LONGEST_TEST = 80


def check(passage: Passage) -> None:
    code = passage.source.code
    for token in passage.source.find(_SAME_AS.keys()):
        before = code[max(token.start - _LONGEST_TEST, 0) : token.start]
        if _TEST_BEFORE.search(before) or _TEST_AFTER.match(code, token.end):
            passage.report("merged-algorithm", token, _SAME_AS[token.text])
