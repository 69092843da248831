"""A kernel without Landlock, and a root with only Docker's default capabilities. As a script, it runs a command so."""

import errno
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from reglab.runner.sandbox import jail, linux

DOCKER_CAPABILITIES = 0xA80425FB
PR_CAPBSET_DROP, LAST_CAPABILITY = 24, 40
needs_root = pytest.mark.skipif(
    sys.platform != "linux" or bool(jail.missing_capabilities()), reason="a jail needs root on Linux"
)


def restrict_this_thread():
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    for name in "mount", "unshare":
        rules.add_rule(pyseccomp.ERRNO(errno.EPERM), name)
    rules.load()
    for bit in range(LAST_CAPABILITY + 1):
        if not DOCKER_CAPABILITIES >> bit & 1:
            linux.system_call("prctl", PR_CAPBSET_DROP, bit, 0, 0, 0)
    linux.keep_capabilities(linux.capabilities() & DOCKER_CAPABILITIES)


def like_docker(function):
    """Call it in a restricted thread. The threads and processes that it starts are restricted too."""
    with ThreadPoolExecutor(1, initializer=restrict_this_thread) as thread:
        return thread.submit(function).result()


LIKE_DOCKER = [sys.executable, __file__]

if __name__ == "__main__":
    restrict_this_thread()
    os.execvp(sys.argv[1], sys.argv[1:])
