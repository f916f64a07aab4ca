"""Runs a command under a cap on memory and CPU time, and writes down what it used.

    python -S launcher.py RESULT_FILE MEGABYTES SECONDS COMMAND...

It is a small process of its own because Linux counts a parent's memory towards the peak of its child.
"""

import os
import resource
import sys
import time

if __name__ == "__main__":
    result, megabytes, seconds, *command = sys.argv[1:]
    resource.setrlimit(resource.RLIMIT_DATA, (int(megabytes) * 10**6,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (int(seconds),) * 2)
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    used = (time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)
    with open(result, "w") as file:  # noqa: PTH123
        print(os.waitstatus_to_exitcode(status), *used, file=file)
