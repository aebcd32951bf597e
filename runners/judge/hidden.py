"""Makes inputs that no producer of a port has seen, from one that the original is known to accept."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from runners.judge.elements import FLOATS, Column, Declared, Flags, Values, columns, typical_size
from runners.judge.memory import joined
from runners.judge.reference import Original, Reference, Touched, references
from runners.launches import PAGE_BYTES, Element, Launch, Mark

ARENA = range(1 << 44, 3 << 43)  # see the runtime's device.h
TEXTURE_BYTES, TEXEL_FORMAT = 64, slice(48, 50)  # see the host API's textures/description.h
WANTED = 2
MOST_TRIED = 16
NUDGES = 3  # one may hit the very value that the original cannot do without
MOST_ARGUMENTS = 4
FEWEST_SORTED = 6  # fewer may be in order by chance
FEWEST_FLAGS = 16  # so many values of only two kinds are flags or states, and a third kind may index out of range
COSTLY_TICKS = 20_000_000
EXTREME_BYTES = (0x00, 0x7B)  # repeated, the second is huge and finite in every type
LARGEST_FILLED = 100  # fits every integer type
MADE_UP = (0.1, 1)
FIELD_SIZES = (1e-6, 1e6)
TICK_FACTOR, TICK_MARGIN = 10, 5_000_000

Random = np.random.Generator
Change = Callable[[Values, Random], Values]


def hidden_references(original: Original, known: Reference, scalars: Sequence[Declared], seed: int) -> list[Reference]:
    """References for changed inputs on which the original still runs cleanly, and gives other results.

    `scalars` has the type of each argument, and no element for one that is not a plain number.
    """
    limit = TICK_FACTOR * known.replays[0].ticks + TICK_MARGIN
    random = np.random.default_rng(seed)

    def usable(launches: Iterator[Launch], most: int) -> list[Reference]:
        batch = list(islice(launches, most))
        return [each for each in references(original, batch, limit) if _is_usable(each, known)] if batch else []

    found: list[Reference] = []
    in_order, unsorted = (_variants(known, scalars, random, order=order) for order in (True, False))
    for variants in (*[in_order] * (MOST_TRIED // WANTED), unsorted):
        found = found or [each for each in usable(variants, WANTED) if each.is_unlike(known)]
    if not found:
        tried = references(original, list(islice(_variants(known, scalars, random, order=True), WANTED)), limit)
        completed = filter(None, (_completed(each, random) for each in tried))
        found = [each for each in usable(completed, WANTED) if each.is_unlike(known)]
    most = MOST_ARGUMENTS if known.replays[0].ticks < COSTLY_TICKS else 1
    found += usable(_other_arguments(known.launch, scalars, random), most)
    # A smaller size alone shows a fixed bound, but not results that were learnt by heart.
    return found if not known.reads_input or any(each.is_unlike(known) for each in found) else []


def _is_usable(hidden: Reference, known: Reference) -> bool:
    """The change must not have led the original into behaviour that it never has, and that no port need copy."""

    def troubles(reference: Reference) -> list[bool]:
        kinds = ((each.fault or each.races, each.divides_by_zero, each.shifts_too_far) for each in reference.replays)
        return [any(kind) for kind in zip(*kinds, strict=True)]

    is_troubled = any(new and not old for new, old in zip(troubles(hidden), troubles(known), strict=True))
    if hidden.fault or is_troubled or (known.is_stable and not hidden.is_stable):
        return False
    return hidden.is_telling or hidden.is_unlike(known)  # the known input catches a kernel that does nothing


def _variants(known: Reference, scalars: Sequence[Declared], random: Random, *, order: bool) -> Iterator[Launch]:
    """From changing everything to changing the least, since integers may be indices or sizes."""
    inputs = [each for each in known.buffers if each.read.any() and not each.window.buffer.pristine]
    inputs = [each for each in inputs if not describes_a_texture(each, known.launch)]
    largest = sorted(inputs, key=lambda each: -int(each.read.sum()))[:3]

    def changed(
        integers_of: Sequence[Touched], change: Change, floats_of: Sequence[Touched] = inputs, move: Change = _moved
    ) -> Launch:
        parts = []
        for each in known.buffers:
            data = each.window.data(known.launch.memory)
            if any(each is other for other in inputs):
                for column in columns(each.read & ~address_bytes(data), each.elements, each.declared):
                    if any(each is other for other in (floats_of if column.format else integers_of)):
                        old = column.read(data)
                        new = (move if column.format else change)(old, random)
                        column.write(data, ordered_like(old, new, column.slots) if order else new)
            parts.append((each.window, data))
        arguments = known.launch.arguments
        if floats_of is inputs:
            arguments = _moved_floats(arguments, scalars, random)
        return replace(known.launch, memory=joined(parts), arguments=arguments)

    yield changed(inputs, _redrawn)
    if any(not column.format for each in inputs for column in columns(each.read, each.elements, each.declared)):
        yield changed(inputs, _shuffled)
        yield changed((), _shuffled)
        for each in largest:
            yield changed([each], _redrawn, floats_of=())
        for _ in range(NUDGES):
            yield changed(inputs, _one_nudged, floats_of=())
    yield from _extreme_starts(known, inputs)
    yield changed((), _shuffled, move=_filled)
    for each in largest if len(inputs) > 1 else ():  # floats too may say where to read
        yield changed((), _shuffled, floats_of=[each])


def _completed(hidden: Reference, random: Random) -> Launch | None:
    """A recording holds only the pages that were touched. This makes up those that a changed index leads to."""
    parts, lacks_any = [], False
    for each in hidden.buffers:
        data = each.window.data(hidden.launch.memory, absent=0)
        absent = each.read & np.repeat(~np.isin(each.window.addresses, hidden.launch.memory.addresses), PAGE_BYTES)
        lacks_any |= bool(absent.any())
        for column in columns(absent, each.elements, each.declared):
            if column.format:  # integers stay zero, which is a harmless index
                column.write(data, random.uniform(*MADE_UP, len(column.slots)))
        parts.append((each.window, data))
    return replace(hidden.launch, memory=joined(parts)) if lacks_any and not hidden.fault else None


def _extreme_starts(known: Reference, inputs: Sequence[Touched]) -> Iterator[Launch]:
    """An atomic minimum or maximum comes out the same from any nearby start, so these start it low, and then high."""
    atomic = {id(each): each.read & each.window.marked(known.replays, Mark.ATOMIC) for each in inputs}
    for byte in EXTREME_BYTES if any(flags.any() for flags in atomic.values()) else ():
        parts = []
        for each in known.buffers:
            data = each.window.data(known.launch.memory)
            parts.append((each.window, np.where(atomic.get(id(each), False), np.uint8(byte), data)))
        yield replace(known.launch, memory=joined(parts))


def describes_a_texture(touched: Touched, launch: Launch) -> bool:
    """Whether it looks like a `TextureDescription`, which is the runtime's own and no input of the program."""
    if touched.window.buffer.size != TEXTURE_BYTES or touched.read.sum() != TEXTURE_BYTES:
        return False
    data = touched.window.data(launch.memory)[touched.read]
    return bool(address_bytes(data)[0] and np.isin(data[TEXEL_FORMAT], (1, 2, 4)).all())


def _other_arguments(launch: Launch, scalars: Sequence[Declared], random: Random) -> Iterator[Launch]:
    """One at a time, since a change to one may be more than the original accepts."""
    for index, (scalar, argument) in enumerate(zip(scalars, launch.arguments, strict=False)):
        other = argument
        if scalar.element is Element.INTEGER and scalar.size >= 4:
            value = int.from_bytes(argument, "little", signed=True)
            if value not in ARENA:  # a texture object is an address in an integer
                other = _smaller(value, random).to_bytes(len(argument), "little", signed=True)
        elif scalar.element is Element.UNKNOWN:
            other = _moved_fields(argument, random)
        if other != argument:
            yield replace(launch, arguments=(*launch.arguments[:index], other, *launch.arguments[index + 1 :]))


def _smaller(value: int, random: Random) -> int:
    """Stays a power of two, or a multiple of the same one, since kernels count on that without saying so."""
    step = value & -value
    if value <= 1 or step == value:
        return value // 2 if value > 1 else value
    return value - step * int(random.integers(1, min(value // step, 8)))


def _moved_fields(struct: bytes, random: Random) -> bytes:
    """Nudges the words that look like floats. Pointers and small integers never do."""
    data = np.frombuffer(struct + bytes(-len(struct) % 8), np.uint8).copy()
    with np.errstate(invalid="ignore"):
        sizes = np.abs(data.view("f4"))
        floats = (sizes > FIELD_SIZES[0]) & (sizes < FIELD_SIZES[1]) & ~address_bytes(data)[::4]
    data.view("u4")[floats] -= random.integers(1 << 16, 1 << 18, int(floats.sum()), np.uint32)
    return data.tobytes()[: len(struct)]


def ordered_like(old: Values, new: Values, slots: Values | None) -> Values:
    """A sorted table stays sorted, for the searches and row offsets that rely on it.

    The ends of each stretch of `slots` stay as they are, so it still fits between the entries that nothing read.
    """
    rising, falling = (old[1:] >= old[:-1]).all(), (old[1:] <= old[:-1]).all()
    if len(old) < FEWEST_SORTED or rising == falling:
        return new
    ordered = np.sort(new)[:: 1 if rising else -1]
    if slots is None:
        return ordered
    gaps = np.diff(slots) > 1
    firsts, lasts = np.append(True, gaps), np.append(gaps, True)
    stretch = np.cumsum(firsts) - 1
    ends = old[firsts][stretch], old[lasts][stretch]
    ordered = np.clip(ordered, np.minimum(*ends), np.maximum(*ends))
    return np.where(firsts | lasts, old, ordered)


def address_bytes(data: Values) -> Flags:
    words = data.view("u8")
    return np.repeat((words >= ARENA.start) & (words < ARENA.stop), 8)


def _moved(values: Values, random: Random) -> Values:
    """Keeps to about the same range, and to positive numbers where there were no others, for logarithms and roots."""
    size = typical_size(values) or 1.0
    with np.errstate(invalid="ignore", over="ignore"):
        lowest = -1 if (values < 0).any() else 0
        return values * random.uniform(0.5, 0.9, len(values)) + size * random.uniform(lowest, 1, len(values)) / 10


def _filled(values: Values, random: Random) -> Values:
    """Zeros say nothing of the range, and fractions of 1 come to nothing in a kernel that rounds."""
    return values if values.any() else random.uniform(0, LARGEST_FILLED, len(values))


def _moved_floats(arguments: Sequence[bytes], scalars: Sequence[Declared], random: Random) -> tuple[bytes, ...]:
    moved = list(arguments)
    for index, scalar in enumerate(scalars):
        if scalar.element in FLOATS and len(moved[index]) == FLOATS[scalar.element].size:
            column = Column(scalar.element, len(moved[index]), np.zeros(1, np.intp))
            data = np.frombuffer(moved[index], np.uint8).copy()
            column.write(data, _moved(column.read(data), random))
            moved[index] = data.tobytes()
    return tuple(moved)


def _redrawn(values: Values, random: Random) -> Values:
    """From among the values there are, so that a divisor stays off zero and an index in range."""
    distinct = np.unique(values)
    if values.itemsize == 1 and np.isin(distinct, (0, 1)).all():  # compilers disagree on a bool that holds more
        flipped: Values = values ^ random.integers(1 if len(values) == 1 else 0, 2, len(values)).astype(values.dtype)
        return flipped
    if len(distinct) > 2 or (len(distinct) == 2 and len(values) >= FEWEST_FLAGS):
        # Without the extremes, or a minimum and a maximum would come out as before.
        return random.choice(distinct[1:-1] if len(distinct) > 8 else distinct, len(values))
    raised: Values = values + random.integers(1 if len(values) == 1 else 0, 4, len(values)).astype(values.dtype)
    return raised


def _shuffled(values: Values, random: Random) -> Values:
    return random.permutation(values)


def _one_nudged(values: Values, random: Random) -> Values:
    nudged = values.copy()
    nudged[random.integers(len(values))] ^= 1
    return nudged
