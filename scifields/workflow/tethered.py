"""Snakemake, but it and its jobs end when the command that started it does, however that dies."""

import gc
import os
import signal
import sys
from threading import Thread

gc.disable()  # imports make many objects and no garbage
from snakemake.cli import main  # noqa: E402

gc.freeze()
gc.enable()


def _stop_with_the_command() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns when the other end of the pipe closes
    # Outputs appear whole or not at all, so local jobs can simply be killed. Jobs in a cluster's
    # queue have to be cancelled, which Snakemake does on an interrupt.
    os.killpg(0, signal.SIGINT if "--profile" in sys.argv else signal.SIGKILL)


Thread(target=_stop_with_the_command, daemon=True).start()
main()
