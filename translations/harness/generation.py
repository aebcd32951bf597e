"""Makes up launches for a kernel that no program launches. This is the way in to the package."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from runners.devices.base import Device, DeviceCode, KernelEntry
from runners.launches import Dim, Launch, Mark
from runners.programs import TranslationUnit
from translations.harness.context import Context
from translations.harness.filling import Draft, Filler
from translations.harness.hints import read_hints
from translations.harness.inputs import Inputs, NoHarness, Role
from translations.harness.search import Failure, Found, Search, together
from translations.harness.settings import VALUE_FIELD, HarnessSettings
from translations.harness.shapes import Shapes
from translations.harness.signature import parameters
from translations.scanning.cuda.codebase import Codebase
from translations.scanning.project import Project
from translations.scanning.units import LaunchSite


@dataclass(frozen=True)
class Subject:
    text: str  # of the kernel's unit
    launch_sites: Sequence[LaunchSite]
    unit: TranslationUnit
    sources: Mapping[str, bytes]  # from which the code was built
    project: Project | None = None  # for the variables that launch sites use, which a slice lacks


@dataclass(frozen=True, slots=True)
class Planned:
    """A row of the reviewer's form."""

    name: str
    type: str
    role: str
    used: str  # the values or range; empty if there was no launch, or nothing to choose
    field: str  # its name in `HarnessSettings.from_form`; empty if a value would have no effect


@dataclass(frozen=True)
class Harness:
    launches: list[Launch] = field(default_factory=list)
    descriptions: list[str] = field(default_factory=list)  # one for each launch
    problem: str = ""  # why there are no launches
    plan: list[Planned] = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)  # of the buffers, by address
    by_chance: bool = False  # there are none, and the order of threads may be why


def generate(
    device: Device, code: DeviceCode, kernel: KernelEntry, subject: Subject, settings: HarnessSettings
) -> Harness:
    """`device` and `code` are the original's. The same arguments always give the same harness."""
    signature = parameters(kernel, subject.text)
    context = _context(subject)
    hints = read_hints(kernel, signature, subject.text, subject.launch_sites, context, partial(_code_before, subject))
    try:
        inputs = Inputs(kernel, signature, code.contents.symbols, context, hints.code)
    except NoHarness as problem:
        return Harness(problem=str(problem))
    filler = Filler(kernel, inputs, settings.values, hints.cooperative)
    shapes = Shapes(inputs.scalars, hints, settings)
    search = Search(filler, shapes, uses_atomics="atomic" in hints.code.lower() or "atom." in subject.text)
    searches = [search.among(shapes.candidates(turn)) for turn in range(len(settings.sizes))]
    if as_launched := shapes.as_launched():
        searches.append(search.exactly(as_launched))
    results = [each for each in together(searches, partial(device.replay, code)) if each]
    found = list(_described(results, inputs).items())
    return Harness(
        [replace(each.launch, ordinal=index) for index, (_, each) in enumerate(found)],
        [description for description, _ in found],
        "" if found else _problem(search.failures),
        list(_plan(filler, [each.draft for _, each in found])),
        {region.address: region.name for region in inputs.regions},
        not found and any(failure.by_chance for failure in search.failures),
    )


def _context(subject: Subject) -> Context:
    built = Codebase(subject.sources)
    files = [(built, source) for path in subject.sources if (source := built.source(path))]
    if project := subject.project:
        launchers = [site.path for site in subject.launch_sites[:2]]
        paths = dict.fromkeys(path for launcher in launchers for path in (launcher, *project.included(launcher)))
        files += [(project.codebase, source) for path in paths if (source := project.codebase.source(path))]
    return Context(files, subject.unit.defines)


def _code_before(subject: Subject, site: LaunchSite) -> str:
    codebase = subject.project.codebase if subject.project else Codebase(subject.sources)
    source = codebase.source(site.path) if subject.project or site.path in subject.sources else None
    return source.code[: source.line_start(site.line)] if source else ""


def _described(results: Sequence[Found], inputs: Inputs) -> dict[str, Found]:
    """Launches of one shape are told apart by number, and those with the same values too are left out."""
    described: dict[str, Found] = {}
    seen: dict[str, set[tuple[bytes, ...]]] = defaultdict(set)
    for each in results:
        shape, values = _describe(each, inputs), (*each.launch.arguments, each.launch.memory.data.tobytes())
        if values not in seen[shape]:
            seen[shape].add(values)
            described[shape if len(seen[shape]) == 1 else f"{shape}, input {len(seen[shape])}"] = each
    return described


def _describe(found: Found, inputs: Inputs) -> str:
    def sides(dimensions: Dim) -> str:
        return "x".join(map(str, dimensions)).removesuffix("x1").removesuffix("x1")

    shape = found.draft.shape
    shown = [f"{each.name}={shape.values[each.name]}" for each in inputs.scalars if each.role in (Role.SIZE, Role.FLAG)]
    blocks = f"{sides(shape.grid)} block{'s' * (math.prod(shape.grid) > 1)} of {sides(shape.block)}"
    return ", ".join([*shown, blocks])


def _problem(failures: Sequence[Failure]) -> str:
    if not failures:
        return "The original takes too long on every input that was tried."
    final = [failure for failure in failures if failure.is_final]
    kinds = Counter(failure.reason.partition(":")[0] for failure in final or failures)
    reason = next(each.reason for each in failures if each.reason.startswith(kinds.most_common(1)[0][0]))
    return (
        f"The original {reason}." if final else f"No input that was tried suits the original. Most often it {reason}."
    )


def _plan(filler: Filler, drafts: Sequence[Draft]) -> Iterator[Planned]:
    for scalar in filler.inputs.scalars:
        used = ", ".join(dict.fromkeys(str(draft.shape.values[scalar.name]) for draft in drafts))
        yield Planned(scalar.name, scalar.type, scalar.role.value, used, VALUE_FIELD + scalar.name)
    for region in filler.inputs.regions:
        if region.element.scalars:
            continue
        marks = [draft.marks[region] for draft in drafts if region in draft.marks]
        if drafts and not any((each & Mark.READ).any() for each in marks):
            yield Planned(region.name, region.type, "output" if marks else "unused", "", "")
        else:
            used = ", ".join(dict.fromkeys(each for draft in drafts for each in filler.describe(region, draft)))
            yield Planned(region.name, region.type, region.role.value, used, VALUE_FIELD + region.name)
