"""The searches for hazards in ported code. To add one, copy `launch_bounds.py` and list it here.

A hazard that a word alone gives away needs no code: list the word under `names` in `findings/`.
"""

from collections.abc import Callable

from translations.targets.hip.checks import (
    device_launches,
    device_properties,
    duplicate_cases,
    guards,
    hazardous_words,
    headers,
    host_min_max,
    inline_ptx,
    intrinsics,
    lane_width,
    launch_bounds,
    leftovers,
    library_members,
    merged_algorithms,
    other_arguments,
    pasted_names,
    shared_memory,
    spin_locks,
    split_warp_calls,
    vector_operators,
    volatile_warp,
)
from translations.targets.hip.passage import Passage

# A word gets only the first finding made for it, so the catch-all comes last.
CHECKS: tuple[Callable[[Passage], None], ...] = (
    headers.check,
    inline_ptx.check,
    pasted_names.check,
    other_arguments.check,
    launch_bounds.check,
    lane_width.check,
    split_warp_calls.check,
    host_min_max.check,
    vector_operators.check,
    volatile_warp.check,
    device_properties.check,
    shared_memory.check,
    guards.check,
    spin_locks.check,
    device_launches.check,
    duplicate_cases.check,
    merged_algorithms.check,
    library_members.check,
    intrinsics.check,
    hazardous_words.check,
    leftovers.check,
)
