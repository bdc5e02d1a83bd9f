"""Runs the chosen groups against one sandbox, and exits with 1 if a count breaks its bound."""

import argparse
import os
import platform
import signal
import sys
import tempfile
import traceback
from contextlib import ExitStack
from pathlib import Path

from iamend_sandbox.account import forget_real_aws
from iamend_sandbox.basics import SandboxError

from . import cost, history, start_up, storms, upgrade
from .report import Bounds, Sizes
from .rig import Rig

# The cost group comes first, because it starts from empty tables.
GROUPS = {
    "cost": cost.run,
    "repeats": storms.repeats,
    "batches": storms.batch_sizes,
    "names": storms.chosen_names,
    "upgrade": upgrade.run,
    "history": history.run,
    "start": start_up.run,
}
FEWEST_EVENTS = 200


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/benchmark-stack", description=__doc__)
    add = parser.add_argument
    add("--only", action="append", choices=GROUPS, help="run only this group")
    add("--events", type=int, default=10_000, help="denials in a storm (default: %(default)s)")
    add("--rounds", type=int, default=11, help="of each start-up timing (default: %(default)s)")
    add("--earlier-jar", type=Path, help="a Lambda jar whose cold start to compare with")
    add("--no-build", action="store_true", help="use the jars as they are")
    options = parser.parse_args()
    if options.events < FEWEST_EVENTS or options.rounds < 1:
        parser.error(f"--events must be at least {FEWEST_EVENTS}, and --rounds positive")

    if options.earlier_jar and not options.earlier_jar.is_file():
        parser.error(f"--earlier-jar: there is no file {options.earlier_jar}")
    forget_real_aws()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _frame: sys.exit(128 + received))
    bounds = Bounds()
    with ExitStack() as cleanup:
        directory = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="iamend-benchmark-"))
        rig = Rig(Path(directory), cleanup, build_jars=not options.no_build)
        print(f"{os.cpu_count()} cores, {platform.machine()}.", flush=True)
        for name, group in GROUPS.items():
            if name in (options.only or GROUPS):
                group(rig, Sizes(options.events, options.rounds, options.earlier_jar), bounds)
    for broken in bounds.broken:
        print(f"benchmark: {broken}", file=sys.stderr)
    return 1 if bounds.broken else 0


if __name__ == "__main__":
    try:
        exit_status = main()
    except SandboxError as failure:
        print(f"benchmark: {failure}", file=sys.stderr)
        exit_status = 2
    except BrokenPipeError:
        exit_status = 128 + signal.SIGPIPE
    except Exception:
        traceback.print_exc()
        exit_status = 2
    # The servers' threads would otherwise go on while the interpreter takes itself apart.
    os._exit(exit_status)
