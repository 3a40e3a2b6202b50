"""The reports that were last drawn, in memory that gunicorn's workers share. Django's caches would keep
them in one process, or leave them on a disk.
"""

import hashlib
import mmap
import pickle
import struct
import time
from typing import Any

SLOTS, SLOT_BYTES = 24, 4 * 2**20
# The key's digest, when it was written, and the length and checksum of what follows.
_HEADER = struct.Struct("32sdI32s")
_STARTS = range(0, SLOTS * SLOT_BYTES, SLOT_BYTES)
# Only what is written takes memory. There is no lock: a slot that is half written fails its checksum.
_memory = mmap.mmap(-1, SLOTS * SLOT_BYTES)


def get(key: str) -> Any:
    name = _digest(key.encode())
    for start in _STARTS:
        found, _, length, checksum = _HEADER.unpack_from(_memory, start)
        if found == name:
            content = _memory[start + _HEADER.size : start + _HEADER.size + length]
            return pickle.loads(content) if _digest(name + content) == checksum else None
    return None


def put(key: str, value: object) -> None:
    """In place of that key's last value, or else of the oldest. One that is too large is not kept."""
    name, content = _digest(key.encode()), pickle.dumps(value)
    if _HEADER.size + len(content) <= SLOT_BYTES:
        headers = {start: _HEADER.unpack_from(_memory, start) for start in _STARTS}
        start = min(_STARTS, key=lambda each: (headers[each][0] != name, headers[each][1]))
        slot = _HEADER.pack(name, time.monotonic(), len(content), _digest(name + content)) + content
        # Nothing of a longer one is left behind it.
        slot = slot.ljust(min(_HEADER.size + headers[start][2], SLOT_BYTES), b"\0")
        _memory[start : start + len(slot)] = slot


def clear() -> None:
    for start in _STARTS:
        _memory[start : start + 32] = bytes(32)


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()
