"""Which processor torch runs on."""

from typing import TYPE_CHECKING, Literal

from harness.errors import InputError

if TYPE_CHECKING:
    import torch

Device = Literal["auto", "cpu", "cuda", "mps"]


def choose_device(device: Device = "auto") -> "torch.device":
    """The named device; for "auto", CUDA or else Apple's MPS when present, or else the CPU."""
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if device == "auto":
        return torch.device(next(name for name in present if present[name]))
    if not present[device]:
        raise InputError(f"device: torch finds no {device} device on this machine; use cpu or auto")
    return torch.device(device)


def has_bfloat16(device: "torch.device") -> bool:
    """In hardware: emulated, it is far slower than float32."""
    import torch

    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
