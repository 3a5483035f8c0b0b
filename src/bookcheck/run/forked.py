"""Taking charge of a kernel that the warm server has forked."""

import contextlib
import json
import os
import signal
import time
from pathlib import Path

from jupyter_client.blocking.client import BlockingKernelClient


class ForkedKernelManager:
    """What nbval uses of Jupyter's ``KernelManager``."""

    def __init__(self, pid: int, connection_file: Path) -> None:
        self._pid, self._connection_file, self._has_ended = pid, connection_file, False

    def client(self) -> BlockingKernelClient:
        client = BlockingKernelClient()
        while self.is_alive():
            # The kernel writes this file once it has its ports.
            with contextlib.suppress(FileNotFoundError, ValueError):
                client.load_connection_info(
                    json.loads(self._connection_file.read_bytes())
                )
                client.start_channels(hb=False)
                return client
            time.sleep(0.01)
        raise RuntimeError("the kernel died as it started")

    def is_alive(self) -> bool:
        self._has_ended = self._has_ended or bool(os.waitpid(self._pid, os.WNOHANG)[0])
        return not self._has_ended

    def shutdown_kernel(self, now: bool) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._pid, signal.SIGKILL)
        if self.is_alive():
            os.waitpid(self._pid, 0)
