"""Keeps a test's call stack in one block of memory.

CPython holds frames in blocks of 16 KiB. It maps a block when a call crosses into it and unmaps it on the
return, so a loop that sits on a boundary makes two system calls and a page fault for each turn. Under
pytest's own frames, templates and the ORM run at just that depth. A server's stack is too shallow to matter.
See https://github.com/python/cpython/issues/142183.
"""

# A block is rounded up to a power of two, so a frame of 256 KiB leaves as much again for those that it calls.
FRAME_WORDS = 2**15


def deep_stack(function):
    function.__code__ = function.__code__.replace(co_stacksize=FRAME_WORDS)
    return function
