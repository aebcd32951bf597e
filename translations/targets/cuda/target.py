"""The target itself."""

from collections.abc import Mapping, Sequence

from runners.gpu.toolkits import NVIDIA
from runners.toolchain import ORIGINAL_ARCHITECTURE
from translations.scanning.units import UnitKind
from translations.targets.base import Finding, FindingKind, Survey
from translations.targets.cuda.proposing import finding_kinds
from translations.targets.cuda.workbench import CudaWorkbench
from translations.targets.standalone import Exhibit, Source


class CudaTarget:
    name = "cuda"
    label = "CUDA"
    source_label = "C++"
    summary = "Functions of a C++ project, plain or tuned with OpenMP and SIMD, ported to NVIDIA's GPUs."
    rules_version = "2"
    architectures: tuple[str, ...] = (ORIGINAL_ARCHITECTURE,)
    default_architectures: tuple[str, ...] = (ORIGINAL_ARCHITECTURE,)
    source_lexer = port_lexer = "cuda"
    trial_device = NVIDIA

    def finding_kinds(self) -> Mapping[str, FindingKind]:
        return finding_kinds()

    def inspect(self, kind: UnitKind, text: str, survey: Survey) -> tuple[Finding, ...]:
        """What can be wrong with a port shows when it is built and run."""
        return ()

    def open(self, source: Source) -> CudaWorkbench:
        return CudaWorkbench(source)

    def exhibits(self, source: str, text: str) -> Sequence[Exhibit]:
        return ()

    def for_prompt(self, source: str) -> str:
        return source


TARGET = CudaTarget()
