"""Gives a second try to an original that counts on the lanes of a warp running in step.

The emulators let each lane run ahead, which shows a missing barrier at once. But older CUDA leaves out __syncwarp on
purpose, and then gives another result in each order of threads, though on a GPU it gives one.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from runners.verdicts import Verdict
from translations.proving.proofs import Proof
from translations.proving.rig import Rig

IN_STEP = (
    "The original gives one result only while the lanes of a warp run in step, so both sides were run that way. "
    "Neither vendor's compiler promises it: add __syncwarp() where lanes pass data."
)


class Tried(NamedTuple):
    proof: Proof
    by_chance: bool = False  # the original's own results changed with the order of threads


def in_step_if_needed(rig: Rig, prove: Callable[[Rig], Tried]) -> Proof:
    first = prove(rig)
    if first.proof.verdict is Verdict.MATCHES or not first.by_chance or rig.in_step is None:
        return first.proof
    proof, by_chance = prove(rig.in_step)
    if by_chance or proof.verdict not in (Verdict.MATCHES, Verdict.DIFFERS):
        return first.proof
    chips = {chip: replace(each, allowances=(*each.allowances, IN_STEP)) for chip, each in proof.chips.items()}
    return replace(proof, chips=chips)
