"""Runs a toolkit's compilers in the sandbox, and does each step once for the same inputs."""

import hashlib
import pickle
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from runners.builds import Sources
from runners.cache import DiskCache
from runners.compilers.diagnostics import first_error, read_diagnostics
from runners.compilers.staging import staged
from runners.cores import one_core
from runners.devices.base import BuildFailed
from runners.emulator.steps import RUNNERS, source_hash
from runners.gpu.toolkits import Toolkit
from runners.home import home
from runners.sandbox import Ending, Limits, Outcome, run_sandboxed
from runners.sandbox.limits import MB
from runners.toolchain import Toolchain

CACHE_BYTES = 4 << 30
LIMITS = Limits(seconds=900, memory_bytes=8192 * MB, disk_bytes=4096 * MB)
OWN = "/runners"  # where compilers see this package's parent
HIP_ON_CUDA = "/hip-on-cuda"
_OWN_SOURCES = ("gpu/native/*", "emulator/hostapi/process/*")


class Workshop:
    def __init__(self, toolkit: Toolkit, sandbox: Path | Toolchain) -> None:
        """`sandbox` is bubblewrap, to work among the machine's own software, or the toolchain, to see only that."""
        self.toolkit = toolkit
        self.tools = toolkit.tools(sandbox) if isinstance(sandbox, Path) else sandbox
        self._cache = DiskCache(home() / "cache/gpu", CACHE_BYTES, shelves=64)

    def compile(
        self, command: Sequence[str], sources: Sources, products: Sequence[str], headers: Mapping[str, str]
    ) -> Outcome:
        """`headers` appear in HIP_ON_CUDA."""

        def make() -> Outcome:
            with ExitStack() as stack:
                inputs = stack.enter_context(staged(sources))
                if headers:
                    inputs[HIP_ON_CUDA] = _written(headers, stack.enter_context(tempfile.TemporaryDirectory()))
                outcome = self._run(command, products, inputs, {})
            if outcome.succeeded:
                return outcome
            output = outcome.stderr.decode(errors="replace")
            diagnostics = read_diagnostics(output, sources)
            first = first_error(diagnostics, output, sources)
            raise BuildFailed(f"{sources.entry} does not compile: {first}", diagnostics)

        return self._once((command, sources.digest, sorted(headers.items()), source_hash("compilers/staging.py")), make)

    def make(self, what: str, command: Sequence[str], product: str, files: Mapping[str, bytes] = {}) -> bytes:
        """A step that needs no sources but `files` and Crosswarp's own. `what` starts the message if it fails."""

        def make() -> Outcome:
            outcome = self._run(command, [product], {OWN: RUNNERS}, files)
            if outcome.succeeded and product in outcome.files:
                return outcome
            raise BuildFailed(f"{what}: {' '.join(outcome.stderr.decode(errors='replace').split())[:600]}")

        digests = [(name, hashlib.sha256(data).hexdigest()) for name, data in files.items()]
        return self._once((command, digests, source_hash(*_OWN_SOURCES)), make).files[product]

    def _once(self, inputs: object, make: Callable[[], Outcome]) -> Outcome:
        key = hashlib.sha256(repr((self.toolkit, inputs)).encode()).hexdigest()
        if not (stored := self._cache.get(key)):
            with self._cache.filling(key):
                if not (stored := self._cache.get(key)):
                    self._cache.put(key, stored := pickle.dumps(make()))
        outcome: Outcome = pickle.loads(stored)
        return outcome

    def _run(
        self, command: Sequence[str], products: Sequence[str], inputs: Mapping[str, Path], files: Mapping[str, bytes]
    ) -> Outcome:
        with one_core():
            outcome = run_sandboxed(
                self.tools, command, inputs=inputs, files=files.items(), collect=products, limits=LIMITS
            )
        if outcome.ending is not Ending.EXITED:
            raise BuildFailed(f"A compiler was stopped because {LIMITS.describe(outcome.ending)}.", unsupported=True)
        return outcome


def _written(headers: Mapping[str, str], folder: str) -> Path:
    for name, text in headers.items():
        file = Path(folder, name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return Path(folder)
