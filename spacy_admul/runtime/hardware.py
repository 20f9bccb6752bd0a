"""Which device, precision and thread count to use."""

import multiprocessing
import os
import platform
import warnings
from functools import cache

import torch

from spacy_admul.errors import AdmulError

PRECISIONS = ("auto", "float32", "bfloat16", "float16", "int8")

if hasattr(os, "register_at_fork"):
    # A forked child hangs in torch's thread pool if its parent has used it.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def resolve_device(name: str) -> torch.device:
    if name == "auto":
        return _automatic_device(os.getpid())
    try:
        device = torch.device(name)
    except RuntimeError:
        device = None
    if device is None or device.type not in ("cpu", "cuda", "mps"):
        raise AdmulError(f"device is 'auto', 'cpu', 'cuda', 'cuda:N' or 'mps', not '{name}'.")
    if device.type == "cuda" and (device.index or 0) >= (count := torch.cuda.device_count()):
        raise AdmulError(f"device '{name}' was asked for, but torch sees {count} CUDA devices.")
    if device.type == "mps" and not torch.backends.mps.is_available():
        raise AdmulError("device 'mps' was asked for, but torch can't use Apple's GPU here.")
    if device.type != "cpu" and (obstacle := _obstacle(device, os.getpid())):
        raise AdmulError(f"device '{name}' can't be used. {obstacle}")
    return device


@cache
def _automatic_device(pid: int) -> torch.device:
    if not torch.cuda.is_available():
        return torch.device("cpu")
    if obstacle := _obstacle(torch.device("cuda"), pid):
        warnings.warn(
            f"spacy-admul uses the CPU, as it can't use the GPU. {obstacle}", stacklevel=1
        )
    return torch.device("cpu" if obstacle else "cuda")


@cache
def _obstacle(device: torch.device, pid: int) -> str | None:
    """Why this process can't compute on a GPU that torch sees. Only trying tells for sure."""
    try:
        torch.ones(1, device=device).add(1).item()
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        cause = str(error).strip().partition("\n")[0]
        if "forked subprocess" in cause:
            return "A forked process can't. Start workers with 'forkserver' or 'spawn', not 'fork'."
        if "no kernel image" in cause:
            return (
                f"This build of torch ({torch.__version__}) has no code for the "
                f"{device_name(device)}. Install one that has: see pytorch.org/get-started."
            )
        return f"torch says: {cause}"
    return None


def device_name(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    if device.type == "cpu":
        return f"{platform.machine()} CPU ({torch.backends.cpu.get_cpu_capability()})"
    return device.type


def float_type(precision: str, device: torch.device, *, training: bool) -> torch.dtype:
    """The type that torch computes in."""
    if precision not in ("auto", "int8"):
        return getattr(torch, precision)
    if device.type == "cpu":
        return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
    if not training:
        return torch.float16
    if device.type == "cuda":
        # Older cards only emulate bfloat16.
        return torch.bfloat16 if torch.cuda.get_device_capability(device)[0] >= 8 else torch.float16
    return torch.float32


def thread_count() -> int:
    """Threads to compute with: OMP_NUM_THREADS if set, else the process's CPU allowance."""
    if "OMP_NUM_THREADS" in os.environ:
        return torch.get_num_threads()
    if multiprocessing.parent_process() is not None:
        # One of several workers, which between them already fill the cores.
        return 1
    return min(torch.get_num_threads(), _cpu_allowance())


@cache
def _cpu_allowance() -> int:
    # joblib reads the affinity mask and the cgroup quota, which torch ignores.
    from joblib import cpu_count

    return cpu_count()
