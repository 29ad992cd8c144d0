"""The engines: each takes requests to one kind of model or server."""

import os

# PyTorch reads this at its first allocation. Huge pages spare it most of its page faults on Linux.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
