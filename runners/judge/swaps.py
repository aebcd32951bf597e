"""An order-free comparison for a word whose last value is left to a race among atomic swaps.

Two kernels that start it alike and offer it the same swaps can leave the same values there, whichever thread wins.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from runners.judge.elements import Column, Flags
from runners.judge.memory import Window
from runners.judge.outcomes import Outcome, agrees, unproven
from runners.launches import Replay, Swaps


def without_swapped(
    window: Window, column: Column, unstable: Flags, replays: Sequence[Replay]
) -> tuple[Column, frozenset[Swaps]]:
    """Takes out the unstable elements that get the same swaps in every replay, and returns those swaps too."""
    steady = frozenset.intersection(*(replay.swaps for replay in replays))
    by_address = {each.address: each for each in steady if each.size == column.size}
    addresses = window.places(column.slots * column.size)
    swapped = unstable & np.isin(addresses, np.array(list(by_address), np.uint64))
    return replace(column, slots=column.slots[~swapped]), frozenset(
        by_address[each] for each in addresses[swapped].tolist()
    )


def compare_swaps(name: str, expected: frozenset[Swaps], got: Replay) -> Outcome:
    """Other swaps are no proof of a fault, since a compiler may merge those of one thread."""
    if odd := expected - got.swaps:
        return unproven(
            f"{len(odd):,} elements of {name} change with the order of threads, and the port does not offer them the "
            "same atomic swaps as the original."
        )
    return agrees(f"Where a race among atomic swaps decides {name}, the swaps were compared, in any order.")
