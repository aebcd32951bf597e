"""The compilers, headers and servers, fetched once into the user's cache folder."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from runners.fetching import conda, hip_headers, hip_libraries
from runners.fetching.folders import FetchError, fill_once, is_filled, say, versioned
from runners.home import user_cache

ARCHITECTURES = ("gfx1100", "gfx942", "gfx90a")
DEFAULT_ARCHITECTURES = ("gfx1100", "gfx942")
AMD_SHARED_BYTES = 64 * 1024  # the most that each of them gives a block
ORIGINAL_ARCHITECTURE = "sm_90"
OLDEST_HIP = 6


@dataclass(frozen=True)
class Toolchain:
    prefix: Path  # a conda environment; its bin/ has the compilers, postgres, valkey-server and bwrap
    hip_root: Path  # holds include/hip: the machine's ROCm, or the fetched headers
    hip_libraries_root: Path | None = None  # holds include/hipcub and others, where hip_root does not
    notes: tuple[str, ...] = ()  # what is absent, and why

    @property
    def bubblewrap(self) -> Path:
        return self.prefix / "bin/bwrap"

    @property
    def hip_include_dirs(self) -> tuple[Path, ...]:
        return tuple(root / "include" for root in (self.hip_root, self.hip_libraries_root) if root)

    @property
    def cuda_include_dirs(self) -> tuple[Path, ...]:
        include = self.prefix / "targets/x86_64-linux/include"
        return (include, include / "cccl")

    @cached_property
    def hip_version(self) -> str:
        return ".".join(map(str, _hip_version(self.hip_root)))

    @cached_property
    def packages(self) -> dict[str, str]:
        """The version of each conda package."""
        records = (record.stem.rsplit("-", 2) for record in sorted((self.prefix / "conda-meta").glob("*.json")))
        return {name: version for name, version, _build in records}

    @cached_property
    def identity(self) -> str:
        """Changes whenever a compiler or a set of headers does."""
        headers = [
            f"{entry.name}@{entry.lstat().st_mtime_ns}"
            for folder in self.hip_include_dirs
            for entry in sorted(folder.iterdir())
        ]
        return versioned("toolchain", repr(self.packages), self.hip_version, *headers)


def ensure_toolchain(*, retry_optional: bool = False) -> Toolchain:
    """The toolchain, fetched first if need be. Raises FetchError if a required part cannot be had."""
    prefix = fill_once(_prefix_folder(), conda.install_packages)
    hip_root, notes = _installed_rocm()
    if hip_root is None:
        hip_root = fill_once(_headers_folder(), hip_headers.unpack_hip_headers)
    if (hip_root / "include/hipcub").is_dir():
        return Toolchain(prefix, hip_root, None, notes)

    libraries = _libraries_folder()
    if problem := _fetch_optional(libraries, retry_optional):
        return Toolchain(prefix, hip_root, None, (*notes, problem))
    return Toolchain(prefix, hip_root, libraries, notes)


def fetched_toolchain() -> Toolchain | None:
    """The toolchain if this machine has it already. Nothing is fetched."""
    hip_root = _installed_rocm()[0] or (_headers_folder() if is_filled(_headers_folder()) else None)
    if hip_root is None or not is_filled(_prefix_folder()):
        return None
    return Toolchain(_prefix_folder(), hip_root, _libraries_folder() if is_filled(_libraries_folder()) else None)


def _prefix_folder() -> Path:
    return user_cache() / versioned("conda", *conda.PACKAGES, *conda.LEFT_OUT)


def _headers_folder() -> Path:
    return user_cache() / versioned("hip", hip_headers.REQUIREMENT)


def _libraries_folder() -> Path:
    return user_cache() / versioned("hip-libraries", repr(hip_libraries.SUITES))


def _fetch_optional(folder: Path, retry: bool) -> str | None:
    """A failure is remembered, so that a machine with no mirror does not wait for one at every start."""
    failure = folder.with_name(f"{folder.name}.failed")
    if not is_filled(folder) and failure.exists() and not retry:
        return failure.read_text()
    try:
        fill_once(folder, hip_libraries.unpack_hip_libraries)
    except FetchError as error:
        note = (
            f"The headers of hipCUB, rocThrust, hipBLAS and the like are absent: {error}. Code that needs them stays "
            "unchecked. Set ROCM_PATH to a ROCm that has them, or run `crosswarp doctor` to try again."
        )
        failure.write_text(note)
        say(note)
        return note
    return None


def _installed_rocm() -> tuple[Path | None, tuple[str, ...]]:
    """The machine's ROCm if it can be used, and otherwise a note on any that was passed over."""
    chosen = os.environ.get("ROCM_PATH")
    root = Path(chosen or "/opt/rocm").resolve()
    version = _hip_version(root)
    if version and version[0] >= OLDEST_HIP:
        return root, ()
    if version:
        return None, (f"The ROCm in {root} is older than {OLDEST_HIP}.0, so fetched HIP headers are used.",)
    if chosen:
        return None, (f"ROCM_PATH is {chosen}, which has no include/hip, so fetched HIP headers are used.",)
    return None, ()


def _hip_version(root: Path) -> tuple[int, ...]:
    header = root / "include/hip/hip_version.h"
    text = header.read_text() if header.is_file() else ""
    return tuple(map(int, re.findall(r"#define HIP_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)", text)))
