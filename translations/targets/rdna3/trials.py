"""What assembly must pass beyond a HIP port, in which a block's index is not so easily lost."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from math import prod

from runners.devices.base import KernelEntry
from runners.judge.elements import Declared
from runners.judge.kernels import Case, InstanceTrial, Port
from runners.judge.outcomes import Outcome, unproven
from runners.judge.reference import HANG_MARGIN, Original, Reference
from runners.launches import Conditions, Mark
from runners.verdicts import Verdict
from translations.proving.proofs import listed

ONE_BLOCK = "so a port that ignores it would pass too."


class AssemblyTrial(InstanceTrial):
    """`axes` are those of blockIdx that the original reads.

    Where the launches are a program's own, an axis that it leaves flat beside others only makes the evidence partial.
    """

    def __init__(
        self,
        original: Original,
        kernel: KernelEntry,
        scalars: Sequence[Declared],
        cases: Sequence[Case],
        port_key: str,
        *,
        axes: str,
        demand_every_axis: bool,
    ) -> None:
        super().__init__(original, kernel, scalars, cases, port_key)
        self._axes = axes
        self._demand_every_axis = demand_every_axis

    @property
    def skipped(self) -> list[str]:
        return [*super().skipped, *([self._doubt] if self.usable and self._untried and not self._is_in_doubt else [])]

    def judge(self, port: Port, *, demand_hidden: bool) -> Outcome:
        outcome = super().judge(port, demand_hidden=demand_hidden)
        return unproven(self._doubt) if outcome.verdict is Verdict.MATCHES and self._is_in_doubt else outcome

    @property
    def _is_in_doubt(self) -> bool:
        return bool(self._untried) and (self._demand_every_axis or self._untried == self._axes)

    @property
    def _doubt(self) -> str:
        names = listed([f"blockIdx.{axis}" for axis in self._untried])
        return f"The kernel reads {names}, but no compared launch has work in a second block there, {ONE_BLOCK}"

    @cached_property
    def _untried(self) -> str:
        compared = [each for _, each in (*self.usable, *self.hidden)]
        return "".join(
            axis for axis in self._axes if not any(self._works_later(each, "xyz".index(axis)) for each in compared)
        )

    def _works_later(self, reference: Reference, axis: int) -> bool:
        """Whether the blocks after the first along this axis write or print anything."""
        launch = reference.launch
        step, count = prod(launch.grid[:axis]), launch.grid[axis]
        later = tuple(each for each in launch.blocks or range(prod(launch.grid)) if each // step % count)
        if not later:
            return False
        part = launch if launch.cooperative else replace(launch, blocks=later)  # its blocks wait for each other
        limit = Conditions(max_ticks=2 * reference.replays[0].ticks + HANG_MARGIN)
        ((replay,),) = self._original.replay([part], [limit])
        return bool(replay.printed or (replay.marks & Mark.WRITTEN).any())
