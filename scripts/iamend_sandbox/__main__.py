"""Starts the sandbox, runs the command in it, and stops everything."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from types import FrameType

from botocore.exceptions import BotoCoreError, ClientError

from . import options, sandbox
from .account import forget_real_aws
from .basics import SandboxError, say

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
GRACE_SECONDS = 5


def _leave(number: int, _frame: FrameType | None) -> None:
    sys.exit(128 + number)


def _run(command: list[str], environment: dict[str, str]) -> int:
    """The command's status, as a shell would give it."""
    try:
        process = subprocess.Popen(command, env=os.environ | environment)
    except OSError as failure:
        say(f"cannot run {command[0]}: {failure.strerror}")
        return 127 if isinstance(failure, FileNotFoundError) else 126
    if sys.stdin and sys.stdin.isatty():
        # The terminal sends Ctrl-C to the command too, which decides what it means.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        status = process.wait()
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(GRACE_SECONDS)
        process.kill()
    return 128 - status if status < 0 else status


def main() -> int:
    chosen = options.parse(sys.argv[1:])
    forget_real_aws()
    for number in ENDING_SIGNALS:
        signal.signal(number, _leave)
    with ExitStack() as cleanup:
        directory = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="iamend-sandbox-"))
        try:
            return _run(chosen.command, sandbox.start(chosen, Path(directory), cleanup))
        except (SandboxError, OSError, BotoCoreError, ClientError) as failure:
            say(str(failure))
            return 2
        finally:
            # A second signal must not interrupt the clean-up.
            for number in ENDING_SIGNALS:
                signal.signal(number, signal.SIG_IGN)


if __name__ == "__main__":
    exit_status = main()
    # The servers' threads would otherwise go on while the interpreter takes itself apart.
    os._exit(exit_status)
