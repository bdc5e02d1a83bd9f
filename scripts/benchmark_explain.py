#!/usr/bin/env python3
"""Times `iamend explain`, as a whole process, against gzip, jq and an empty JVM.

The commands of a group take turns, and each ratio is worked out within a round, so that a busy
machine widens the range but does not favour either side.
"""

import argparse
import json
import os
import platform
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import benchmark_archives as archives

CHECKOUT = Path(__file__).resolve().parent.parent
DATA = CHECKOUT / "target" / "benchmark"
EXPLAIN = f"{shlex.quote(str(CHECKOUT / 'iamend'))} explain"
JDK_BIN = f"{os.environ['JAVA_HOME']}/bin/" if os.environ.get("JAVA_HOME") else ""
PASTED = (
    'E0715 12:45:14.646085 1 controller.go:329] "Reconciler error" err="failed to apply security '
    "groups to load balancer: AccessDenied: User: arn:aws:sts::111122223333:assumed-role/"
    "controllers.cluster-api-provider-aws.sigs.k8s.io/1 is not authorized to perform: "
    'elasticloadbalancing:SetSecurityGroups"\n'
)


@dataclass
class Contender:
    name: str
    command: str
    seconds: list[float] = field(default_factory=list)
    cpu_seconds: list[float] = field(default_factory=list)

    def run(self) -> None:
        cpu, start = children_cpu(), time.perf_counter()
        shell(self.command, subprocess.DEVNULL)
        self.seconds.append(time.perf_counter() - start)
        self.cpu_seconds.append(children_cpu() - cpu)


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def shell(command: str, output: int) -> bytes:
    result = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=DATA, stdout=output)
    if result.returncode:
        sys.exit(f"benchmark: status {result.returncode} from: {command}")
    return result.stdout


def checked(name: str, inputs: str, records: int, denials: int, prefix: str = "") -> Contender:
    """A run of explain whose counts are right. This first run also warms the page cache."""
    report = json.loads(shell(f"{prefix}{EXPLAIN} --format json {inputs}", subprocess.PIPE))
    found = (report["summary"]["records"], report["summary"]["denials"])
    if found != (records, denials):
        sys.exit(f"benchmark: {inputs}: expected {(records, denials)} records and denials: {found}")
    return Contender(name, f"{prefix}{EXPLAIN} {inputs}")


def cached(name: str, write: Callable[[Path, int], None], records: int) -> str:
    path = DATA / f"{records}-{name}"
    if not path.exists():
        print(f"benchmark: writing {path}", file=sys.stderr)
        partial = DATA / f"partial-{os.getpid()}-{name}"
        write(partial, records)
        partial.rename(path)
    return path.name


def spread(values: list[float]) -> str:
    return f"{statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def race(title: str, contenders: list[Contender], rounds: int) -> None:
    for _ in range(rounds):
        for contender in contenders:
            contender.run()
    base = contenders[0]
    print(f"\n| {title} | Seconds | CPU seconds | Times as long as {base.name} |")
    print("|---|---|---|---|")
    for each in contenders:
        ratio = spread([a / b for a, b in zip(each.seconds, base.seconds, strict=True)])
        cells = [each.name, spread(each.seconds), spread(each.cpu_seconds), ratio]
        print(f"| {' | '.join(cells[:3])} | {'' if each is base else ratio} |", flush=True)


def archive(title: str, path: str, files: str, query: str, records: int, rounds: int) -> None:
    explain = checked("explain", path, records, records // archives.ONE_DENIAL_IN)
    gzip = Contender("gzip -dc", f"gzip -dc {files}")
    jq = Contender("gzip -dc into jq", f"gzip -dc {files} | jq '{query}'")
    race(title, [explain, gzip, jq], rounds)


def one_file(records: int, rounds: int) -> None:
    path = cached("one.jsonl.gz", archives.write_one_file, records)
    archive("One file", path, path, "select(.errorCode)", records, rounds)


def many_files(records: int, rounds: int) -> None:
    path = cached("tree", archives.write_tree, records)
    archive("Many files", path, f"{path}/*", ".Records[] | select(.errorCode)", records, rounds)


def tenfold(records: int, rounds: int) -> None:
    small = cached("one.jsonl.gz", archives.write_one_file, records)
    large = cached("tenfold.jsonl.gz", archives.write_tenfold, records)
    denials = records // archives.ONE_DENIAL_IN
    heap = "JAVA_OPTS=-Xmx256m "
    once = checked("the archive", small, records, denials, heap)
    tenfold = checked("ten times the archive", large, 10 * records, 10 * denials, heap)
    race("In a 256 MB heap", [once, tenfold], rounds)


def start_up(_records: int, rounds: int) -> None:
    (DATA / "pasted.log").write_text(PASTED)
    (DATA / "Empty.java").write_text("class Empty { public static void main(String[] a) {} }")
    shell(f"{shlex.quote(JDK_BIN + 'javac')} Empty.java", subprocess.DEVNULL)
    empty = Contender("an empty JVM", f"{shlex.quote(JDK_BIN + 'java')} -cp . Empty")
    race("One pasted error", [empty, checked("explain", "- < pasted.log", 1, 1)], 4 * rounds)


def main() -> None:
    groups = {"one-file": one_file, "many-files": many_files, "tenfold": tenfold, "start": start_up}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=groups, help="run only this group")
    parser.add_argument("--records", type=int, default=400_000, help="default: %(default)s")
    parser.add_argument("--rounds", type=int, default=5, help="default: %(default)s")
    options = parser.parse_args()
    if options.rounds < 1 or options.records < 1 or options.records % archives.ONE_DENIAL_IN:
        parser.error("--rounds must be positive, and --records a positive multiple of 100")
    for tool in ("gzip", "jq"):
        if not shutil.which(tool):
            parser.error(f"{tool} is not installed")
    DATA.mkdir(parents=True, exist_ok=True)
    jq = shell("jq --version", subprocess.PIPE).decode().strip()
    print(f"{options.records:,} records; {os.cpu_count()} cores, {platform.machine()}; {jq}.")
    print(f"Load average at the start: {os.getloadavg()[0]:.1f}. Median (least to most).")
    for name in options.only or groups:
        groups[name](options.records, options.rounds)


if __name__ == "__main__":
    main()
