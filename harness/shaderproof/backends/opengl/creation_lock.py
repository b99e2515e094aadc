"""Makes the workers of a run create their OpenGL contexts one at a time on NVIDIA's Linux driver.

That driver interleaves concurrent creations, so that each finishes about as late as the last one of a sequence would.
"""

from __future__ import annotations

import os
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from shaderproof.util.directory_lock import lock_directory

_NVIDIA_DEVICE = Path("/dev/nvidiactl")
_TIMEOUT_SECONDS = 2


def lock_context_creation() -> AbstractContextManager[None]:
    """Returns a lock that all children of this process's parent share, if the driver benefits from that."""
    return lock_directory(Path(f"/proc/{os.getppid()}"), _TIMEOUT_SECONDS) if _NVIDIA_DEVICE.exists() else nullcontext()
