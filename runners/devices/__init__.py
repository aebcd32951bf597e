"""Where programs and kernels run. `base.Device` is the interface, and each kind of device is one module."""

from runners.devices.base import Device
from runners.toolchain import ARCHITECTURES, ORIGINAL_ARCHITECTURE, Toolchain

ORIGINAL_DEVICE = "emu-sm90"
RDNA3_DEVICE = "emu-rdna3"  # runs machine code, where the others run what comes before it
_EMULATED = {ORIGINAL_DEVICE: ORIGINAL_ARCHITECTURE} | {f"emu-{chip}": chip for chip in ARCHITECTURES}
DEVICE_NAMES = (*_EMULATED, RDNA3_DEVICE)  # those that every machine has
GPU_NAMES = ("nvidia", "amd")


def open_device(name: str, toolchain: Toolchain, *, in_step: bool = False) -> Device:
    """Costs nothing until it is used. A device may be shared between threads. Raises NoGpu for one that is absent.

    `in_step` is for the emulators that let a lane run ahead of its wave. The other devices never do.
    """
    # Imported here, since both kinds import `base` from this package.
    if name in GPU_NAMES:
        from runners.devices.gpu import GpuDevice
        from runners.gpu.detection import choose_gpu

        return GpuDevice(choose_gpu(name), toolchain.bubblewrap)
    if name == RDNA3_DEVICE:
        from runners.rdna3.device import Rdna3Device

        return Rdna3Device(toolchain)
    from runners.devices.emulated import EmulatedDevice

    if name not in _EMULATED:
        raise ValueError(f"There is no device called {name}. There are {', '.join((*DEVICE_NAMES, *GPU_NAMES))}.")
    return EmulatedDevice(name, _EMULATED[name], toolchain, in_step=in_step)
