"""Triage's start-up: unprimed against a minimal handler, and primed against a warm event.

The contenders take turns, and each ratio is worked out within a round. Every event comes from a
new role, so each one opens a finding and makes the same calls.
"""

import ctypes
import dataclasses
import os
import shutil
import statistics
import subprocess
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmark_explain import JDK_BIN, spread
from iamend_sandbox.basics import SandboxError
from iamend_sandbox.runtime import Launch, Runtime

from . import delivery, denials
from .report import Bounds, Sizes, table
from .rig import TRIAGE, Rig

MOST_TIMES_MINIMAL = 1.3
MOST_TIMES_EARLIER = 1.1
MOST_TIMES_WARM = 3
# The compiler is still at work for the first few dozen events, which would flatter the ratio.
WARM_UP_EVENTS = 100
WARM_EVENTS = 9
INITIALIZATION = "AWS_LAMBDA_INITIALIZATION_TYPE"


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float


class Course:
    """Times events, and notes which calls each one led to."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._roles = 0
        self.call_sequences: set[tuple[str, ...]] = set()

    def event(self) -> list[delivery.Message]:
        _empty_findings(self._rig)
        self._roles += 1
        role = self._rig.create_role(f"nodes.start-{self._roles}.auto.example.com")
        return delivery.messages([denials.one(role)])

    def cold(self, launch: Launch) -> Timing:
        """From the start of the process to its first answer."""
        event, start = self.event(), time.perf_counter()
        with _running(launch) as runtime:
            self._invoke(runtime, event)
            return Timing(time.perf_counter() - start, _cpu_seconds(runtime))

    def next_event(self, runtime: Runtime) -> Timing:
        event = self.event()
        cpu, start = _cpu_seconds(runtime), time.perf_counter()
        self._invoke(runtime, event)
        return Timing(time.perf_counter() - start, _cpu_seconds(runtime) - cpu)

    def _invoke(self, runtime: Runtime, event: list[delivery.Message]) -> None:
        before = len(self._rig.calls)
        if delivery.invoke(runtime, event):
            raise SandboxError("triage handed an event back")
        self.call_sequences.add(tuple(call.operation for call in self._rig.calls[before:]))


def run(rig: Rig, sizes: Sizes, bounds: Bounds) -> None:
    primed = _isolated(rig)
    unprimed = dataclasses.replace(
        primed, environment=primed.environment | {INITIALIZATION: "on-demand"}
    )
    minimal = _with_handler(unprimed, rig.directory, "MinimalHandler")
    serial = _with_handler(unprimed, rig.directory, "io.iamend.lambda.SerialTriageHandler")
    course = Course(rig)
    earlier = [_with_jar(unprimed, sizes.earlier_jar)] if sizes.earlier_jar else []
    earlier_cold: list[Timing] = []
    baseline, cold, one_thread, first, warm = [], [], [], [], []
    calls_while_priming = 0
    load = os.getloadavg()[0]
    # This loads the emulator's services and fills the page cache.
    for launch in (minimal, unprimed):
        course.cold(launch)
    for _ in range(sizes.rounds):
        baseline.append(course.cold(minimal))
        cold.append(course.cold(unprimed))
        one_thread.append(course.cold(serial))
        earlier_cold += map(course.cold, earlier)
        before = len(rig.calls)
        with _running(primed) as runtime:
            runtime.initialised.wait()
            calls_while_priming += len(rig.calls) - before
            first.append(course.next_event(runtime))
            later = [course.next_event(runtime) for _ in range(WARM_UP_EVENTS + WARM_EVENTS)]
            del later[:WARM_UP_EVENTS]
        wall, cpu = [each.wall for each in later], [each.cpu for each in later]
        warm.append(Timing(statistics.median(wall), statistics.median(cpu)))

    print(f"\n{sizes.rounds} rounds, from a load average of {load:.1f}. Median (least to most).")
    _compare("Minimal handler", baseline, "Triage, unprimed", cold, MOST_TIMES_MINIMAL)
    _compare("Triage, on one thread", one_thread, "Triage, unprimed", cold, 1)
    if earlier:
        _compare("The earlier jar", earlier_cold, "Triage, unprimed", cold, MOST_TIMES_EARLIER)
    _compare("Warm event", warm, "First event after priming", first, MOST_TIMES_WARM)
    counts = {
        "Different sequences of calls, over all events": (len(course.call_sequences), 1),
        "Calls that reached AWS while priming": (calls_while_priming, 0),
    }
    table(["Check", "Count"], ([name, bounds.exactly(name, *n)] for name, n in counts.items()))


def _compare(
    base_name: str, base: list[Timing], name: str, timings: list[Timing], target: float
) -> None:
    pairs = list(zip(timings, base, strict=True))
    wall, cpu = [a.wall / b.wall for a, b in pairs], [a.cpu / b.cpu for a, b in pairs]
    rows = [
        [label, spread([1000 * t.wall for t in each]), spread([1000 * t.cpu for t in each])]
        for label, each in ((base_name, base), (name, timings))
    ]
    verdict = "met" if statistics.median(wall) <= target else "missed"
    rows.append([f"Ratio (target {target}: {verdict})", spread(wall), spread(cpu)])
    table(["", "Milliseconds", "The JVM's CPU milliseconds"], rows)


def _isolated(rig: Rig) -> Launch:
    """Triage with a table and a queue of its own, so that no other function competes for a core."""
    launch = rig.functions.named(TRIAGE).launch
    queue = rig.account.client("sqs").create_queue(QueueName="start-up")["QueueUrl"]
    own = {"IAMEND_WRITER_QUEUE": queue, "IAMEND_FINDINGS_TABLE": "start-up"}
    return dataclasses.replace(
        launch, environment=launch.environment | own | {INITIALIZATION: "snap-start"}
    )


def _empty_findings(rig: Rig) -> None:
    """moto copies a table for each transaction, and a full one would flatter the ratios."""
    dynamo = rig.account.client("dynamodb")
    if "start-up" in dynamo.list_tables()["TableNames"]:
        dynamo.delete_table(TableName="start-up")
    declared = rig.stack.resources["FindingsTable"]["Properties"]
    shape = {key: declared[key] for key in ("AttributeDefinitions", "KeySchema", "BillingMode")}
    dynamo.create_table(TableName="start-up", **shape)


def _with_handler(triage: Launch, directory: Path, handler: str) -> Launch:
    """The other handler goes into a copy of the function's jar, so that all else is equal."""
    name = handler.rpartition(".")[2]
    source = Path(__file__).with_name(f"{name}.java")
    javac = [f"{JDK_BIN}javac", "-cp", triage.classpath, "-d", str(directory), str(source)]
    if subprocess.call(javac):
        raise SandboxError(f"{source} does not compile")
    copy = Path(shutil.copy(triage.classpath.split(os.pathsep)[0], directory / f"{name}.jar"))
    compiled = f"{handler.replace('.', '/')}.class"
    with zipfile.ZipFile(copy, "a", zipfile.ZIP_DEFLATED) as jar:
        jar.write(directory / compiled, compiled)
    return dataclasses.replace(_with_jar(triage, copy), handler=f"{handler}::handleRequest")


def _with_jar(triage: Launch, jar: Path) -> Launch:
    runtime_client = triage.classpath.split(os.pathsep)[1:]
    return dataclasses.replace(triage, classpath=os.pathsep.join([str(jar), *runtime_client]))


@contextmanager
def _running(launch: Launch) -> Iterator[Runtime]:
    runtime = Runtime(launch)
    try:
        yield runtime
    finally:
        runtime.stop()


def _cpu_seconds(runtime: Runtime) -> float:
    """/proc counts in hundredths of a second, which is more than a warm event takes."""
    clock = ctypes.c_int()
    if ctypes.CDLL(None).clock_getcpuclockid(runtime.pid, ctypes.byref(clock)):
        raise SandboxError("a function's JVM has ended")
    return time.clock_gettime(clock.value)
