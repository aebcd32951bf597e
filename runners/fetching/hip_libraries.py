"""Headers of hipCUB, rocThrust, hipBLAS and the like, from Debian.

apt does the work, with the mirror and the keys that it is set to, but with lists of its own: nothing is installed
and no root is needed.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

from runners.fetching.folders import FetchError, say

# A package drops out of testing now and then. Stable's are as old as ROCm 5.7, and only these have every name in use.
_OF_ANY_AGE = ("libhiprand-dev", "librocrand-dev", "libhipfft-dev")
SUITES = {
    "testing": (
        *("libhipcub-dev", "librocprim-dev", "librocthrust-dev", "libhipsparse-dev"),
        *("libhipblas-dev", "libhipblas-common-dev", "libhipblaslt-dev", *_OF_ANY_AGE),
    ),
    "stable": _OF_ANY_AGE,
}
KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


def unpack_hip_libraries(root: Path) -> None:
    """Fill `root/include` with each of the packages that the mirror has."""
    mirror = _debian_mirror()
    say("Fetching the headers of hipCUB, rocThrust, hipBLAS and others from Debian...")
    with tempfile.TemporaryDirectory(dir=root) as folder:
        work, fetched = Path(folder), set[str]()
        for suite, packages in SUITES.items():
            if wanted := set(packages) - fetched:
                fetched |= _download(work / suite, mirror, suite, wanted)
        for package in work.glob("*/*.deb"):
            _run(["dpkg-deb", "--extract", str(package), "unpacked"], work)
        (work / "unpacked/usr/include").rename(root / "include")


def _download(work: Path, mirror: str, suite: str, wanted: set[str]) -> set[str]:
    """Returns those that the suite has."""
    options = _private_apt(work, mirror, suite)
    _run(["apt-get", *options, "update", "--error-on=any"], work)
    offered = wanted.intersection(_run(["apt-cache", *options, "pkgnames", "lib"], work).split())
    if offered:
        _run(["apt-get", *options, "download", *sorted(offered)], work)
    return offered


def _debian_mirror() -> str:
    if shutil.which("apt-get") and KEYRING.exists():
        listed = _run(["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"], Path("/"))
        for address in listed.split():
            if address.rstrip("/").endswith("/debian"):
                return address
    raise FetchError("this machine has no ROCm with them, and apt is not set to a Debian mirror")


def _private_apt(work: Path, mirror: str, suite: str) -> list[str]:
    for name in ("lists/partial", "cache", "empty"):
        (work / name).mkdir(parents=True)
    (work / "status").touch()
    (work / "sources.list").write_text(f"deb [arch=amd64 signed-by={KEYRING}] {mirror} {suite} main\n")
    # The machine's update hooks act on the machine's own lists and caches. Only a file can clear a list option.
    (work / "apt.conf").write_text(
        "".join(f"#clear APT::Update::{hook};\n" for hook in ("Pre-Invoke", "Post-Invoke", "Post-Invoke-Success"))
    )
    settings = {
        "Dir::Etc::SourceList": work / "sources.list",
        "Dir::Etc::SourceParts": work / "empty",
        "Dir::Etc::PreferencesParts": work / "empty",
        "Dir::State::Lists": work / "lists",
        "Dir::State::Status": work / "status",
        "Dir::Cache": work / "cache",
        "APT::Default-Release": "",
        "Acquire::Languages": "none",
    }
    return [f"--config-file={work / 'apt.conf'}", *(f"--option={name}={value}" for name, value in settings.items())]


def _run(command: list[str], folder: Path) -> str:
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=600)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise FetchError(f"{command[0]} did not finish: {error}") from error
    if done.returncode != 0:
        raise FetchError(f"{command[0]} failed: {done.stderr.strip()[-400:]}")
    return done.stdout
