"""Which project file an #include means, worked out without the build's flags."""

import os.path
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from translations.scanning.cuda.system_headers import group_of

_SHARED_FOLDER = re.compile(r"(?:^|/)(?:inc|includes?|common|shared|utils?|third_?party|external)/", re.IGNORECASE)
_MANY_NAMESAKES = 32


class Resolved(NamedTuple):
    path: str
    folder: str | None  # the -I folder that finds it ("." for the root), if one is needed and would do


def nearness(path: str, other: str) -> tuple[int, int]:
    """Sorts the nearest first: the most folders in common, then the fewest to go down."""
    shared = _common_start(path, other).count("/")
    return -shared, other.count("/") - shared


class IncludeResolver:
    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = set(paths)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self._paths):
            self._by_name[posixpath.basename(path).lower()].append(path)
        self._cache: dict[tuple[str, str, bool], Resolved | None] = {}
        self._by_folder: dict[str, dict[str, list[str]]] = {}

    def has_file_named(self, name: str) -> bool:
        return name.lower() in self._by_name

    def resolve(self, includer: str, header: str, angled: bool) -> Resolved | None:
        key = (posixpath.dirname(includer), header, angled)
        if key not in self._cache:
            self._cache[key] = self._resolve(*key)
        return self._cache[key]

    def _resolve(self, folder: str, header: str, angled: bool) -> Resolved | None:
        group = group_of(header)
        beside = posixpath.normpath(posixpath.join(folder, header))
        if beside in self._paths and not angled:
            return Resolved(beside, None)
        if group is not None and group.standard:
            return None
        if beside in self._paths:
            return Resolved(beside, folder or ".")
        parts = posixpath.normpath(header).split("/")
        ups = parts.count("..")
        tail = "/" + "/".join(parts[ups:]).lstrip("/")
        found = self._nearest(folder + "/" if folder else "", tail)
        if found is None:
            return None
        if not f"/{found}".endswith(tail):
            return Resolved(found, None)  # written on a system that ignores case
        base = found[: len(found) + 1 - len(tail)]
        return Resolved(found, self._folder_below(base, ups, found))

    def _nearest(self, folder: str, tail: str) -> str | None:
        def rank(path: str) -> tuple[object, ...]:
            shared, depth = nearness(folder, path)
            alike = len(_common_start(folder, path))  # sort-cuda borrows from sort-omp
            return not f"/{path}".endswith(tail), shared, not _SHARED_FOLDER.search(path), -alike, depth

        for candidates in self._namesakes(folder, posixpath.basename(tail).lower()):
            if matching := [path for path in candidates if f"/{path}".lower().endswith(tail.lower())]:
                return min(matching, key=rank)
        return None

    def _namesakes(self, folder: str, name: str) -> list[list[str]]:
        """The files called `name`, in widening circles, so that a thousand programs with a common.h stay cheap."""
        everywhere = self._by_name.get(name, [])
        if len(everywhere) < _MANY_NAMESAKES:
            return [everywhere]
        if name not in self._by_folder:
            self._by_folder[name] = defaultdict(list)
            for path in everywhere:
                for ancestor in _ancestors(path):
                    self._by_folder[name][ancestor].append(path)
        return [self._by_folder[name].get(ancestor, []) for ancestor in _ancestors(folder)]

    def _folder_below(self, base: str, ups: int, found: str) -> str | None:
        """A folder from which `ups` times "../" leads to `base`."""
        if ups == 0:
            return base.rstrip("/") or "."
        depth = base.count("/") + ups
        deep = found if found.count("/") >= depth else None
        deep = deep or min(
            (path for path in self._paths if path.startswith(base) and path.count("/") >= depth), default=None
        )
        return "/".join(deep.split("/")[:depth]) if deep else None


def _ancestors(path: str) -> list[str]:
    return [*(path[: match.end()] for match in reversed(list(re.finditer("/", path)))), ""]


def _common_start(path: str, other: str) -> str:
    return os.path.commonprefix([path, other])  # noqa: RUF071 (characters are meant, not whole folders)
