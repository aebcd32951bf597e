"""The part of the survey that follows macros, overloads and constants from one file into those that include it."""

import re
from collections import defaultdict
from collections.abc import Set
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from translations.targets.hip.half_comparisons import HALF_ORDER, needed_comparisons
from translations.targets.hip.host_halves import HALF_OPERATORS, may_compute_with_halves
from translations.targets.hip.host_math import calls_in_need, own_functions
from translations.targets.hip.pasting import aliases, pastes
from translations.targets.hip.shared_memory import OPT_INS, Constants, opt_ins
from translations.targets.hip.source import Source
from translations.targets.hip.vector_operators import VECTORS, vector_aliases

if TYPE_CHECKING:
    from translations.scanning.project import Project

# The version macros that the runtime lacks, each with the headers that bring it.
_VERSION_HEADERS = {
    "CUDA_VERSION": re.compile(r"cuda\.h|cuda[A-Z]\w*\.h|(?:cub|thrust|ATen|c10|torch)/.*"),
    "CUB_VERSION": re.compile(r"(?:cub|thrust)/.*|ATen/cuda/cub\w*\.cuh"),
}


class LanguageSurvey:
    def __init__(self, project: "Project") -> None:
        self._project = project
        self._source = cache(lambda path: Source(project.text(path)))  # only for the few files that are read again
        self._included = cache(lambda path: dict.fromkeys(project.included(path)))
        self._facts: dict[str, dict[str, Any]] = defaultdict(dict)
        self._calls: dict[str, dict[str, int]] = {}
        self._own: dict[str, set[str]] = {}
        self._aliases: dict[str, dict[str, str]] = {}
        self._vectors: dict[str, frozenset[str]] = {}
        self._first_include: dict[str, int] = {}
        self._having: dict[str, list[str]] = defaultdict(list)

    def read(self, path: str, source: Source) -> None:
        if calls := calls_in_need(source):
            self._calls[path] = {call.text: call.start for call in calls}
        for name in needed_comparisons(source):
            self._calls.setdefault(path, {})[name] = 0
        if own := own_functions(source):
            self._own[path] = own
        if found := vector_aliases(source):
            self._aliases[path] = found
        self._vectors[path] = VECTORS & source.words
        includes = source.directives.includes
        self._first_include[path] = next((include.start for include in includes if include.quoted), 0)
        features = {
            "half": may_compute_with_halves(source),
            "paste": any(pastes(source)),
            "opt-in": not OPT_INS.isdisjoint(source.words),
            "generic": "operator" in source.words and "template" in source.words,
        }
        for macro, headers in _VERSION_HEADERS.items():
            features[f"brings {macro}"] = any(headers.fullmatch(include.header) for include in includes)
            features[f"tests {macro}"] = macro in source.words
        for feature in filter(features.get, features):
            self._having[feature].append(path)

    def facts(self, features: Set[str]) -> dict[str, dict[str, Any]]:
        """By path, and only for the files of which there is something to say."""
        if "half" in features:
            for path in self._having["half"]:
                self._calls.setdefault(path, {})[HALF_OPERATORS] = 0  # ahead of every template that a half may reach
        else:  # `half` is a name of the project's
            for calls in self._calls.values():
                calls.pop(HALF_ORDER, None)
        for path in self._project.paths if self._calls or self._aliases else ():
            self._inherit(path)
        for macro in _VERSION_HEADERS:
            bringers = set(self._having[f"brings {macro}"])
            for path in self._having[f"tests {macro}"]:
                if bringers.isdisjoint(self._compiled_with(path)):
                    self._facts[path].setdefault("undefined", []).append(macro)
        for path in self._having["generic"]:
            self._facts[path]["vectors"] = sorted(
                {v for each in self._compiled_with(path) for v in self._vectors[each]}
            )
        for path in self._having["paste"]:
            sources = [self._source(each) for each in self._compiled_with(path)]
            self._facts[path]["pastes"] = {str(p.prefix.start): aliases(p, sources) for p in pastes(self._source(path))}
        for path in self._having["opt-in"]:
            family = [path, *self._included(path)]
            for _, kernel, size in opt_ins(self._source(path), Constants([self._source(each) for each in family])):
                for each in family if size is not None else ():
                    sizes = self._facts[each].setdefault("shared_bytes", {})
                    sizes[kernel] = max(sizes.get(kernel, 0), size or 0)
        return dict(self._facts)

    def _inherit(self, path: str) -> None:
        headers = self._included(path)
        # Each function, to the offset ahead of which it must be declared.
        needed = dict(self._calls.get(path, {}))
        for name in (name for header in headers for name in self._calls.get(header, ())):
            needed[name] = min(needed.get(name, self._first_include[path]), self._first_include[path])
        own = {name for each in (path, *headers) for name in self._own.get(each, ())}
        if math := {name: needed[name] for name in sorted(needed.keys() - own)}:
            self._facts[path]["math"] = math
        if found := {name: kind for each in (*headers, path) for name, kind in self._aliases.get(each, {}).items()}:
            self._facts[path]["vector_aliases"] = found

    @cached_property
    def _includers(self) -> dict[str, list[str]]:
        includers = defaultdict(list)
        for path in self._project.paths:
            for header in self._included(path):
                includers[header].append(path)
        return includers

    def _compiled_with(self, path: str) -> list[str]:
        """The file, those that include it, and all that they include."""
        roots = {path, *self._includers[path]}
        return sorted({each for root in roots for each in (root, *self._included(root)) if each in self._vectors})
