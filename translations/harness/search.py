"""Finds launches on which the original is well behaved, by asking the emulator.

Each search is a generator that yields jobs and is sent their replays, so that `together` can batch many searches.
"""

import math
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from runners.devices.base import Job
from runners.launches import PAGE_BYTES, Conditions, Dim, FaultKind, Launch, Mark, Order, Replay
from translations.harness.filling import FLOATS, PROBE_BYTES, Bytes, Draft, Filler, Style
from translations.harness.inputs import Region
from translations.harness.shapes import Shape, Shapes

T = TypeVar("T")
Asking = Generator[list[Job], list[Replay], T]

MOST_TICKS = 10_000_000  # of one launch
TICK_BUDGET = 200_000_000  # of one search
_JOB_TICKS, _THREAD_TICKS = 2_000_000, 200  # about what it costs to start each
MOST_CALLS = 32
LARGEST_BUFFER = 4 << 20
_MOST_GROWTH_STEPS = 5
_PROBE = Conditions(poison=0, max_ticks=MOST_TICKS)  # zero is a harmless index, count and number
_CHECKS = (
    Conditions(max_ticks=MOST_TICKS),
    Conditions(poison=0x3B, max_ticks=MOST_TICKS),
    Conditions(Order.REVERSE, max_ticks=MOST_TICKS),
)


@dataclass(frozen=True)
class Found:
    draft: Draft
    launch: Launch


@dataclass(frozen=True)
class Failure:
    reason: str  # completes "the original ..."
    other_values_may_help: bool = True
    is_final: bool = False
    by_chance: bool = False  # it may lie in the order of threads


def together(searches: Sequence[Asking[T]], replay: Callable[[list[Job]], list[Replay]]) -> list[T | None]:
    """Each one's result, or None if it ran out of calls or ticks."""
    results: list[T | None] = [None] * len(searches)
    answers: dict[int, list[Replay] | None] = dict.fromkeys(range(len(searches)))
    spent = [0] * len(searches)
    for call in range(MOST_CALLS + 1):
        asked = {}
        for index, answer in answers.items():
            try:
                jobs = next(searches[index]) if answer is None else searches[index].send(answer)
            except StopIteration as end:
                results[index] = end.value
            else:
                if spent[index] < TICK_BUDGET:
                    asked[index] = jobs
        if not asked or call == MOST_CALLS:
            break
        replays = iter(replay([job for jobs in asked.values() for job in jobs]))
        answers = {index: [next(replays) for _ in jobs] for index, jobs in asked.items()}
        for index, answer in answers.items():
            threads = sum(math.prod((*job.launch.grid, *job.launch.block)) for job in asked[index])
            spent[index] += threads * _THREAD_TICKS + sum(each.ticks + _JOB_TICKS for each in answer or ())
    return results


class Search:
    def __init__(self, filler: Filler, shapes: Shapes, uses_atomics: bool) -> None:
        self._filler = filler
        self._shapes = shapes
        self._uses_atomics = uses_atomics
        self.failures: list[Failure] = []

    def among(self, candidates: Iterable[Shape]) -> Asking[Found | None]:
        for shape in candidates:
            for draft in (yield from self._probed(shape)):
                if found := (yield from self._with_any_values(draft)):
                    return found
            if any(failure.is_final for failure in self.failures):
                break
        return None

    def exactly(self, shape: Shape) -> Asking[Found | None]:
        return (yield from self._with_any_values(Draft(shape)))

    def _probed(self, shape: Shape) -> Asking[list[Draft]]:
        """The two most promising grids. One covers the work if a further block would find nothing more to do."""
        grids = self._shapes.grids(shape)
        clean: list[Draft] = []
        faulty: list[Draft] = []
        for batch in (grids[:1], grids[1:]):
            drafts = [Draft(replace(shape, grid=each)) for grid in batch for each in (grid, _widened(grid))]
            replays = (yield [Job(self._filler.launch(draft), _PROBE) for draft in drafts]) if drafts else []
            for draft, own, wider in zip(drafts[::2], replays[::2], replays[1::2], strict=True):
                failure = self._grow(draft, own) or _misbehaviour(own)
                if failure is None and wider.fault is None and 0 < _work(own) == _work(wider):
                    smaller = [
                        Draft(replace(shape, grid=grid))
                        for grid in grids
                        if math.prod(grid) < math.prod(draft.shape.grid)
                    ]
                    return [draft, *smaller[:1], *smaller[1:][-1:]]
                if failure:
                    self.failures.append(failure)
                if own.fault and own.fault.kind is FaultKind.OUT_OF_TICKS and not clean:
                    return []
                if failure is None and not _is_contended(own):
                    clean.append(draft)
                elif failure is None or (failure.other_values_may_help and draft.marks):
                    faulty.append(draft)
        # Where nothing bounds the work, a block for each row is the likeliest, and otherwise the first grid.
        rows = (math.prod(shape.sizes) // max(shape.sizes), 1, 1)
        clean.sort(key=lambda draft: rows[0] == 1 or draft.shape.grid != rows)
        several = [draft for draft in clean if math.prod(draft.shape.grid) > 1]
        return [*(several or faulty)[:1], *clean[-1:]] if len(grids) > 1 else [*clean, *faulty]

    def _with_any_values(self, probed: Draft) -> Asking[Found | None]:
        has_integers = any(
            _holds_integers(region) and (marks & Mark.READ).any() for region, marks in probed.marks.items()
        )
        for style in list(Style)[: 2 + has_integers]:
            outcome = yield from self._settled(Draft(probed.shape, style, dict(probed.marks)))
            if isinstance(outcome, Found):
                return outcome
            self.failures.append(outcome)
            if not outcome.other_values_may_help:
                break
        return None

    def _settled(self, draft: Draft) -> Asking[Found | Failure]:
        """Fills what the kernel reads, which may lead it to read more, until the buffers stop growing."""
        for _ in range(_MOST_GROWTH_STEPS):
            before = self._extents(draft)
            (replay,) = yield [Job(self._filler.launch(draft), _PROBE)]
            if failure := self._grow(draft, replay):
                return failure
            if self._extents(draft) == before:
                break
        if failure := _misbehaviour(replay):
            return failure
        launch = self._filler.launch(draft, trimmed=True)
        replays = yield [Job(launch, conditions) for conditions in _CHECKS]
        return self._flaw(draft, launch, replays) or Found(draft, launch)

    def _extents(self, draft: Draft) -> list[tuple[int, int]]:
        """How much of each buffer is touched, and in which ways."""
        ways = np.uint8(Mark.READ | Mark.ATOMIC)
        return [(len(marks), int(np.bitwise_or.reduce(marks) & ways)) for marks in draft.marks.values()]

    def _grow(self, draft: Draft, replay: Replay) -> Failure | None:
        addresses = replay.memory.addresses
        for region in self._filler.inputs.regions:
            first, last = np.searchsorted(
                addresses, np.array([region.address, region.address + PROBE_BYTES], np.uint64)
            )
            if first == last:
                continue
            pages = (addresses[first:last] - np.uint64(region.address)).astype(np.intp) // PAGE_BYTES
            if pages[-1] >= LARGEST_BUFFER // PAGE_BYTES:
                return Failure(f"reaches more than {LARGEST_BUFFER >> 20} MB into {region.name}")
            known = draft.marks.get(region, np.zeros(0, np.uint8))
            dense = np.zeros((max(pages[-1] + 1, -(-len(known) // PAGE_BYTES)), PAGE_BYTES), np.uint8)
            dense[pages] = replay.marks[first:last]
            marks = dense.reshape(-1)
            # Types cannot be merged bit by bit, and the first that was seen must stay so that the values do.
            marks[: len(known)] = np.where(
                known != 0, known | marks[: len(known)] & ~np.uint8(Mark.ELEMENT), marks[: len(known)]
            )
            if marks.any():
                draft.marks[region] = marks[: len(marks) - int((marks[::-1] != 0).argmax())]
        return None

    def _flaw(self, draft: Draft, launch: Launch, replays: Sequence[Replay]) -> Failure | None:
        plain, other_poison, reverse = replays
        if failure := next(filter(None, map(_misbehaviour, replays)), None):
            return failure
        if plain.divides_by_zero:
            return Failure("divides an integer by zero")
        written = plain.marks & Mark.WRITTEN != 0
        if not plain.printed and not (written & (plain.memory.data != _before(launch, plain))).any():
            return Failure("changes nothing")
        if not _same_results(plain, other_poison):
            return Failure("reads shared memory that it never wrote", other_values_may_help=False, by_chance=True)
        if _is_contended(plain) or not (self._uses_atomics or _same_results(plain, reverse)):
            return Failure("gives results that depend on the order of its threads", by_chance=not _is_contended(plain))
        share = _share_not_finite(plain, written)
        if share > (0.02 if draft.style is Style.WIDE else 0.9):
            return Failure("gives little but NaN or infinity")
        return None


def _widened(grid: Dim) -> Dim:
    return grid[0] + 1, grid[1] + (grid[1] > 1), grid[2]


def _work(replay: Replay) -> int:
    """Bytes read, or else written. A block with nothing to read may still write its empty sum."""
    return int(np.count_nonzero(replay.marks & Mark.READ) or np.count_nonzero(replay.marks & Mark.WRITTEN))


def _holds_integers(region: Region) -> bool:
    layout = region.element.layout
    return layout is None or any(slot.number and not slot.number.is_float for slot in layout.slots)


def _misbehaviour(replay: Replay) -> Failure | None:
    if fault := replay.fault:
        if fault.kind is FaultKind.UNSUPPORTED:
            return Failure(f"cannot be emulated: {fault.message.rstrip('.')}", False, is_final=True)
        if fault.kind is FaultKind.OUT_OF_TICKS:
            return Failure("takes too long")
        return Failure(f"faults: {fault.message.rstrip('.')}", fault.kind is not FaultKind.LAUNCH_REFUSED)
    race = next((race for race in replay.races if not race.same_wave), None)
    return Failure(f"has a race: {race.message.rstrip('.')}") if race else None


def _is_contended(replay: Replay) -> bool:
    """Whether blocks update the same place with nothing to order them. All of them setting one flag is harmless."""
    wanted = Mark.CONTENDED | Mark.READ
    return bool((replay.marks & (wanted | Mark.ATOMIC) == wanted).any())


def _before(launch: Launch, replay: Replay) -> Bytes:
    data = np.full_like(replay.memory.data, _CHECKS[0].poison)
    _, ours, theirs = np.intersect1d(replay.memory.addresses, launch.memory.addresses, return_indices=True)
    data[ours] = launch.memory.data[theirs]
    return data


def _same_results(one: Replay, other: Replay) -> bool:
    written, also_written = (each.marks & Mark.WRITTEN != 0 for each in (one, other))
    return np.array_equal(written, also_written) and np.array_equal(
        one.memory.data[written], other.memory.data[written]
    )


def _share_not_finite(replay: Replay, written: Bytes) -> float:
    count = 0
    for number in FLOATS:
        chosen = replay.memory.data[written & (replay.marks & Mark.ELEMENT == number.element)]
        bits = chosen[: len(chosen) - len(chosen) % number.size].view(f"u{number.size}")
        infinity = number.encode(np.array([np.inf])).view(f"u{number.size}")[0, 0]
        count += number.size * int(np.count_nonzero(bits & infinity == infinity))
    return count / max(int(np.count_nonzero(written)), 1)
