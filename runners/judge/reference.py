"""What the original does on one launch, and whether a port's replay of it agrees."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from runners.devices.base import Device, DeviceCode, Job
from runners.judge.elements import FLOATS, Bytes, Column, Declared, Flags, columns, typical_size
from runners.judge.memory import POISON, Window, joined, touched, windows
from runners.judge.outcomes import Outcome, agrees, combined, differs, unproven
from runners.judge.swaps import compare_swaps, without_swapped
from runners.judge.text import compare_text
from runners.judge.values import Expectation, mismatch
from runners.launches import Buffer, Conditions, Element, FaultKind, Launch, Mark, Order, Pages, Replay, Rounding, Swaps
from runners.verdicts import Verdict

# Each has its own poison, so that a result which rests on unwritten shared memory changes between them.
ORDERS = (
    Conditions(Order.FORWARD, poison=POISON),
    Conditions(Order.REVERSE, poison=0x3B),
    Conditions(Order.SHUFFLED, poison=0x00),
)
ROUNDINGS = (Conditions(rounding=Rounding.UP, poison=POISON), Conditions(rounding=Rounding.DOWN, poison=POISON))
COPIED_SIZES = (1e-20, 1e20)  # outside which a float's bits may as well be a small integer's
# A port that works this much harder than its original is taken to hang.
HANG_FACTOR, HANG_MARGIN = 200, 50_000_000
DIVIDES_BY_ZERO = "The original divides an integer by zero, to which each chip has its own answer."


@dataclass(frozen=True)
class Original:
    device: Device
    code: DeviceCode
    declared: Callable[[Launch, Buffer], Declared]

    def replay(self, launches: Sequence[Launch], conditions: Sequence[Conditions]) -> list[list[Replay]]:
        """For each launch, a replay under each of the conditions."""
        replays = self.device.replay(self.code, [Job(launch, each) for launch in launches for each in conditions])
        return [replays[start : start + len(conditions)] for start in range(0, len(replays), len(conditions))]


@dataclass(frozen=True)
class Touched:
    """One buffer, as the original used it."""

    window: Window
    declared: Declared
    before: Bytes  # with poison in every byte that is not `kept`
    kept: Flags  # what the original reads, and all of a buffer that it only reads, where a port may look elsewhere
    read: Flags
    written: Flags
    elements: Bytes


class Reference:
    def __init__(self, original: Original, launch: Launch, replays: Sequence[Replay]) -> None:
        """`replays` are the original's under `ORDERS`."""
        self.launch = launch
        self.replays = replays
        self._original = original

    @cached_property
    def buffers(self) -> list[Touched]:
        found = []
        used = [window.buffer for window in windows(self.launch.buffers, touched(self.replays))]
        for window in windows(used, np.union1d(touched(self.replays), self.launch.memory.addresses)):
            read, written = window.marked(self.replays, Mark.READ), window.marked(self.replays, Mark.WRITTEN)
            kept = read | (window.buffer.pristine or not written.any())
            before = np.where(kept, window.data(self.launch.memory), np.uint8(POISON))
            elements = np.maximum.reduce([window.elements(replay) for replay in self.replays])
            declared = self._original.declared(self.launch, window.buffer)
            found.append(Touched(window, declared, before, kept, read, written, elements))
        _type_copied_floats(found, self.replays[0])
        return found

    @property
    def reads_input(self) -> bool:
        return any(each.read.any() and not each.window.buffer.pristine for each in self.buffers)

    @cached_property
    def fault(self) -> str:
        """Why the original cannot serve as a reference here, if it cannot."""
        for replay in self.replays:
            if replay.fault and replay.fault.kind is FaultKind.UNSUPPORTED:
                return f"The emulator cannot run the original. {replay.fault.message}"
            if replay.fault and not replay.fault.survived:
                return f"The original itself faults. {replay.fault.message}"
        return ""

    @cached_property
    def is_telling(self) -> bool:
        """Whether a kernel that does nothing would be caught."""
        return bool(self.replays[0].printed or self._swaps) or any(
            expectation.tells_apart(each.before) for each, expectation in self._expectations
        )

    @property
    def is_stable(self) -> bool:
        return not any(expectation.unstable.any() for _, expectation in self._expectations)

    @property
    def is_left_to_chance(self) -> bool:
        """Whether the order of threads decides some values, and not just where they lie."""
        return any(expectation.is_left_to_chance for _, expectation in self._expectations)

    @property
    def _may_stray(self) -> bool:
        """In another order, a right port may follow an index from memory that a sample lacks, or that is poisoned."""
        if self.launch.blocks is not None:
            return not self.is_stable
        return any(
            expectation.is_left_to_chance and each.read.any() and not expectation.column.format
            for each, expectation in self._expectations
        )

    def port_jobs(self) -> list[Job]:
        limit = HANG_FACTOR * max(replay.ticks for replay in self.replays) + HANG_MARGIN
        return [
            Job(replace(self.launch, memory=self._given(conditions.poison)), replace(conditions, max_ticks=limit))
            for conditions in ORDERS
        ]

    def _given(self, poison: int) -> Pages:
        """No one poison shows every stray update: adding 1 to a huge float changes nothing.

        Nor does smoothing or sorting any poison, so the last order has the real data where the original never goes.
        """
        parts = []
        for each in self.buffers:
            real = each.kept | ~each.written if poison == ORDERS[-1].poison else each.kept
            parts.append((each.window, np.where(real, each.window.data(self.launch.memory), np.uint8(poison))))
        return joined(parts)

    def judge(self, replays: Sequence[Replay]) -> Outcome:
        """`replays` are a port's, of `port_jobs`."""
        outcome = combined(self._outcomes(replays))
        if outcome.verdict is Verdict.DIFFERS and self.replays[0].divides_by_zero:
            return replace(outcome, reason=f"{outcome.reason} {DIVIDES_BY_ZERO}")
        return outcome

    def is_unlike(self, other: "Reference") -> bool:
        """Whether this reference would catch a kernel that always gave the other's results."""
        if self.replays[0].printed != other.replays[0].printed:
            return True
        if any(swaps - other.replays[0].swaps for _, swaps in self._swaps):
            return True
        if not self._expectations:  # then any write that changes a byte would be a stray
            afters = ((each, each.window.after(other.replays[0], each.before)) for each in self.buffers)
            return any((each.read & (after != each.before)).any() for each, after in afters)
        return any(
            expectation.tells_apart(each.window.after(other.replays[0], each.before))
            for each, expectation in self._expectations
        )

    def _outcomes(self, replays: Sequence[Replay]) -> Iterator[Outcome]:
        judged: list[Replay] = []
        for replay, conditions in zip(replays, ORDERS, strict=True):
            if replay.fault and replay.fault.kind is FaultKind.UNSUPPORTED:
                yield unproven(f"The emulator cannot run the port. {replay.fault.message}")
            elif replay.fault and not (replay.fault.survived and any(each.fault for each in self.replays)):
                if replay.fault.kind is FaultKind.OUT_OF_BOUNDS and self._may_stray:
                    yield unproven(f"The original's results change with the order of threads. {replay.fault.message}")
                else:
                    yield differs(replay.fault.message)
            elif not any(_same_results(replay, earlier) for earlier in judged):
                judged.append(replay)
                yield self._with_race(combined(self._comparisons(replay, conditions.poison)), replays)
        yield from map(partial(self._lost_atomics, replays), self.buffers)
        if race := self._new_race(replays, same_wave=False):
            yield differs(f"The port has a race in shared memory that the original does not. {race}")

    def _comparisons(self, replay: Replay, poison: int) -> Iterator[Outcome]:
        for each, expectation in self._expectations:
            yield expectation.judge(each.window.after(replay, each.before))
        for each, swaps in self._swaps:
            yield compare_swaps(each.declared.name, swaps, replay)
        yield from map(
            partial(self._stray_writes, replay, poison), windows(self.launch.buffers, replay.memory.addresses)
        )
        printed = [_in_any_order(each.printed) for each in self.replays]
        yield compare_text("What the kernel prints", printed[0], _in_any_order(replay.printed), lambda: printed[1:])

    def _stray_writes(self, replay: Replay, poison: int, window: Window) -> Outcome:
        strays = window.marked([replay], Mark.WRITTEN) & ~window.marked(self.replays, Mark.WRITTEN)
        if not strays.any():
            return agrees()
        given = self.launch.memory if window.buffer.pristine else self._given(poison)
        before, after = window.data(given, poison), window.data(replay.memory)
        # Poison that is copied over poison changes nothing here, and would change real data.
        blind = ~window.marked([replay], Mark.READ) & ~window.marked(self.replays, Mark.READ)
        altered = (before != after) | (strays & blind & (not window.buffer.pristine))
        declared = self._original.declared(self.launch, window.buffer)
        for column in columns(strays, window.elements(replay), declared):
            changed = altered.view(f"u{column.size}") != 0
            if changed[column.slots].any():
                first = int(changed[column.slots].argmax())
                index = window.offset(int(column.slots[first]) * column.size) // column.size
                among = (strays | window.marked(self.replays, Mark.WRITTEN)).view(f"u{column.size}") != 0
                wrong = (changed & (strays.view(f"u{column.size}") != 0))[among]
                found = mismatch(declared.name, index, "left alone", column.show(column.read(after)[first]), wrong)
                if self.is_stable:
                    return differs(found)
                return unproven(f"The original's results change with the order of threads. {found}")
        return agrees()

    def _lost_atomics(self, replays: Sequence[Replay], buffer: Touched) -> Outcome:
        """Emulated threads take turns, so an update that should be atomic and is not still gives the right sum."""
        marked = buffer.window.marked
        atomic = buffer.written & marked(self.replays, Mark.ATOMIC) & ~marked(self.replays, Mark.CONTENDED)
        if not atomic.any():
            return agrees()
        plain = atomic & marked(replays, Mark.READ) & marked(replays, Mark.WRITTEN) & ~marked(replays, Mark.ATOMIC)
        if not plain.any():
            return agrees()
        contended = plain & marked(replays, Mark.CONTENDED)
        index = buffer.window.offset(int((contended if contended.any() else plain).argmax())) // buffer.declared.size
        found = f"The port updates {buffer.declared.name}[{index}] without the original's atomics"
        if contended.any() and not self.launch.cooperative:
            return differs(f"{found}, from several blocks, so a GPU would lose updates.")
        return unproven(f"{found}. That is right only if no two threads do so at once, which a run cannot show.")

    def _with_race(self, outcome: Outcome, replays: Sequence[Replay]) -> Outcome:
        race = self._new_race(replays, same_wave=False) or self._new_race(replays, same_wave=True)
        return replace(outcome, reason=f"{outcome.reason} {race}") if race and outcome.mismatch else outcome

    def _new_race(self, replays: Sequence[Replay], *, same_wave: bool) -> str:
        def races(among: Sequence[Replay]) -> list[str]:
            return [race.message for replay in among for race in replay.races if race.same_wave == same_wave]

        return "" if races(self.replays) else next(iter(races(replays)), "")

    @property
    def _expectations(self) -> list[tuple[Touched, Expectation]]:
        return self._compared[0]

    @property
    def _swaps(self) -> list[tuple[Touched, frozenset[Swaps]]]:
        return self._compared[1]

    @cached_property
    def _compared(self) -> tuple[list[tuple[Touched, Expectation]], list[tuple[Touched, frozenset[Swaps]]]]:
        """What is compared by its value, and what by the swaps that it gets."""
        by_value, by_swaps = [], []
        for each in self.buffers:
            runs = [each.window.after(replay, each.before) for replay in self.replays]
            for column in columns(each.written, each.elements, each.declared):
                expectation = self._expectation(each, column, runs)
                if self.replays[0].swaps and expectation.is_left_to_chance:
                    rest, swaps = without_swapped(each.window, column, expectation.unstable, self.replays)
                    by_swaps += [(each, swaps)] if swaps else []
                    expectation = self._expectation(each, rest, runs)
                by_value += [(each, expectation)] if len(expectation.values) else []
        return by_value, by_swaps

    def _expectation(self, buffer: Touched, column: Column, runs: Sequence[Bytes]) -> Expectation:
        size = self._input_size if column.format and not column.read(runs[0]).any() else 0.0
        rounded = partial(self._rounded, buffer)
        return Expectation(buffer.declared.name, column, runs, rounded, buffer.window.offset, size)

    @cached_property
    def _input_size(self) -> float:
        """Stands in for the size of outputs that are all zero."""
        inputs = (
            (each, column) for each in self.buffers for column in columns(each.read, each.elements, each.declared)
        )
        sizes = (typical_size(column.read(each.before)) for each, column in inputs if column.format)
        return min(filter(None, sizes), default=0.0)

    def _rounded(self, buffer: Touched) -> list[Bytes]:
        return [buffer.window.after(replay, buffer.before) for replay in self._rounded_replays]

    @cached_property
    def _rounded_replays(self) -> list[Replay]:
        limit = 4 * self.replays[0].ticks + HANG_MARGIN  # a loop that converges may never do so when rounded one way
        (replays,) = self._original.replay([self.launch], [replace(each, max_ticks=limit) for each in ROUNDINGS])
        return [replay for replay in replays if replay.fault is None or replay.fault.survived]


def references(original: Original, launches: Sequence[Launch], most_ticks: int | None = None) -> list[Reference]:
    orders = [replace(each, max_ticks=most_ticks or each.max_ticks) for each in ORDERS]
    replayed = zip(launches, original.replay(launches, orders), strict=True)
    return [Reference(original, launch, replays) for launch, replays in replayed]


def _type_copied_floats(buffers: Sequence[Touched], replay: Replay) -> None:
    """A word that is only moved has no type. If it has the very bits of a float that the launch made, it is a copy."""
    untyped = [
        (each, flags)
        for each in buffers
        if each.declared.element is Element.UNKNOWN
        and (flags := each.written & (each.elements == Element.UNKNOWN)).any()
    ]
    for element in (Element.FLOAT, Element.DOUBLE) if untyped else ():
        size, made = FLOATS[element].size, []
        for each in buffers:
            data = each.window.data(replay.memory)
            for column in columns(each.written, each.elements, each.declared):
                if column.element is element:
                    sizes = np.abs(column.read(data))
                    made.append(
                        data.view(f"u{size}")[column.slots][(sizes > COPIED_SIZES[0]) & (sizes < COPIED_SIZES[1])]
                    )
        for each, flags in untyped if made else ():
            is_copy = np.isin(each.window.data(replay.memory).view(f"u{size}"), np.concatenate(made))
            each.elements[flags & np.repeat(is_copy, size)] = element


def _same_results(one: Replay, other: Replay) -> bool:
    if (one.printed, one.swaps) != (other.printed, other.swaps) or not np.array_equal(
        one.memory.addresses, other.memory.addresses
    ):
        return False
    written, also_written = (each.marks & np.uint8(Mark.WRITTEN) for each in (one, other))
    return np.array_equal(written, also_written) and not ((one.memory.data != other.memory.data) & (written != 0)).any()


def _in_any_order(printed: bytes) -> bytes:
    return b"\n".join(sorted(printed.split(b"\n")))
