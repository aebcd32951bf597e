"""The steps of a build: each runs in the sandbox, and is done once for the same inputs."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

from runners.builds import Sources
from runners.cache import DiskCache
from runners.compilers.builder import COMPILE_LIMITS
from runners.compilers.diagnostics import first_error, read_diagnostics
from runners.compilers.staging import staged
from runners.cores import one_core
from runners.devices.base import BuildFailed
from runners.home import home
from runners.sandbox import Ending, Outcome, run_sandboxed
from runners.toolchain import Toolchain

CACHE_BYTES = 4 << 30
RUNNERS = Path(__file__).parent.parent
EMULATOR = "/emulator"  # where compilers see this package
_OWN_SOURCES = ("emulator/steps.py", "emulator/relocatable/*/*", "compilers/staging.py")

Files = dict[str, bytes]


class Steps:
    def __init__(self, toolchain: Toolchain) -> None:
        self.toolchain = toolchain
        self._cache = DiskCache(home() / "cache/emulator", CACHE_BYTES)

    def key(self, *inputs: object) -> str:
        """For a step that depends on `inputs`, on the toolchain, and on the code that drives it."""
        parts = [digest(each) if isinstance(each, bytes) else each for each in inputs]
        return digest(repr((self.toolchain.identity, source_hash(*_OWN_SOURCES), parts)).encode())

    def recall(self, key: str) -> Files | None:
        stored = self._cache.get(key)
        return _unpacked(stored) if stored else None

    def once(self, key: str, make: Callable[[], Files]) -> Files:
        """`make` must not call this in turn: two keys may share a lock."""
        if (files := self.recall(key)) is not None:
            return files
        with self._cache.filling(key):
            if (files := self.recall(key)) is None:
                with one_core():
                    files = make()
                self._cache.put(key, _packed(files))
            return files

    def compile(self, command: Sequence[str], sources: Sources, products: Sequence[str]) -> Files:
        with staged(sources) as inputs:
            outcome = self.run(command, products, inputs=inputs | {EMULATOR: RUNNERS / "emulator"})
        if outcome.succeeded:
            return outcome.files
        output = outcome.stderr.decode(errors="replace")
        diagnostics = read_diagnostics(output, sources)
        first = first_error(diagnostics, output, sources)
        raise BuildFailed(f"{sources.entry} does not compile: {first}", diagnostics)

    def run(
        self,
        command: Sequence[str],
        products: Sequence[str],
        *,
        inputs: Mapping[str, Path] | None = None,
        files: Iterable[tuple[str, bytes]] = (),
    ) -> Outcome:
        outcome = run_sandboxed(
            self.toolchain, command, inputs=inputs, files=files, collect=products, limits=COMPILE_LIMITS
        )
        if outcome.ending is not Ending.EXITED:
            why = COMPILE_LIMITS.describe(outcome.ending)
            raise BuildFailed(f"A compiler was stopped because {why}.", unsupported=True)
        return outcome


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@cache
def source_hash(*patterns: str) -> str:
    """Of the files of this package that match."""
    paths = sorted(path for pattern in patterns for path in RUNNERS.glob(pattern))
    return digest(b"".join(path.read_bytes() for path in paths if path.is_file() and "__pycache__" not in path.parts))


def _packed(files: Files) -> bytes:
    sizes = {name: len(data) for name, data in files.items()}
    return b"".join([json.dumps(sizes).encode(), b"\n", *files.values()])


def _unpacked(stored: bytes) -> Files:
    header, _, body = stored.partition(b"\n")
    sizes = json.loads(header)
    return {name: body[end - sizes[name] : end] for name, end in zip(sizes, accumulate(sizes.values()), strict=True)}
