"""Years of history: what a sweep and a listing read beside it, and indexing older tables."""

import dataclasses
import hashlib
import json
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from iamend_sandbox.basics import Json, SandboxError
from iamend_sandbox.runtime import Runtime

from . import denials
from .meter import MeteredCall
from .report import Bounds, Sizes, side_by_side
from .rig import CLI, Rig

CLOSED_FINDINGS = 100_000
OLDER_FINDINGS = 3_000
OPEN_FINDINGS = 20
HEAP_MB = 256
MOST_TIMES_THE_READS = 1.2
MOST_SWEEPS_TO_INDEX = 5
IDLE_SWEEPS = 6
IDLE_FOR = timedelta(days=7)

SWEEP = "SweepFunction"
MODEL = "model.history.example.com"
FINDING_PARTITIONS = ("finding", "case", "history")


@dataclasses.dataclass(frozen=True)
class Model:
    """What the real functions stored for one finding, to be copied for other roles."""

    finding: Json
    items: list[tuple[str, Json]]

    def copy(self, cluster: str, *, indexed: bool) -> list[tuple[str, Json]]:
        principal = self.finding["principal"].replace(MODEL, cluster)
        identity = "\n".join((principal, self.finding["action"], self.finding["patchHash"]))
        new_id = hashlib.sha256(identity.encode()).hexdigest()[: len(self.finding["id"])]

        def renamed(value: Json) -> Json:
            return {
                kind: text.replace(MODEL, cluster).replace(self.finding["id"], new_id)
                for kind, text in value.items()
            }

        return [
            (table, {name: renamed(value) for name, value in item.items()})
            for table, item in self.items
            if item["pk"]["S"] in FINDING_PARTITIONS
            or (indexed and item["pk"]["S"].startswith("closed#"))
        ]


def run(rig: Rig, _sizes: Sizes, bounds: Bounds) -> None:
    launch = dataclasses.replace(rig.functions.named(SWEEP).launch, memory_mb=HEAP_MB)
    runtime = Runtime(launch)
    rig.cleanup.callback(runtime.stop)

    def sweep() -> None:
        outcome = runtime.invoke(b"{}")
        if outcome.failed:
            raise SandboxError(f"the sweep failed: {outcome.payload.decode(errors='replace')}")
        rig.settle()

    waiting, closed = _models(rig)
    older = _index_older_tables(rig, waiting, closed, sweep, bounds)
    side_by_side("Tables with no index", {f"{OLDER_FINDINGS:,} closed findings": older})

    rig.empty_tables()
    roles = [rig.create_role(f"nodes.open-{n}.history.example.com") for n in range(OPEN_FINDINGS)]
    rig.send([denials.one(role) for role in roles])
    for _ in range(MOST_SWEEPS_TO_INDEX):
        sweep()
    work: dict[str, tuple[str, Callable[[], object]]] = {
        "A sweep": (SWEEP, sweep),
        "findings --open": (CLI, lambda: rig.cli("findings", "--open")),
        "findings --history --since 1d": (
            CLI,
            lambda: rig.cli("findings", "--history", "--since=1d"),
        ),
    }
    without = {name: _read_units(rig, *pair) for name, pair in work.items()}
    for n in range(CLOSED_FINDINGS):
        rig.store(closed.copy(f"closed-{n}.history.example.com", indexed=True))
    beside = {name: _read_units(rig, *pair) for name, pair in work.items()}
    side_by_side(
        f"Read units, with {OPEN_FINDINGS} open findings and a {HEAP_MB} MB heap",
        {
            "No closed finding": {**without},
            f"{CLOSED_FINDINGS:,} closed": {**beside},
            "Ratio": {
                name: bounds.at_most(name, beside[name] / without[name], MOST_TIMES_THE_READS)
                for name in work
            },
        },
    )
    rig.empty_tables()


def _models(rig: Rig) -> tuple[Model, Model]:
    """A finding that waits for approval, and the same once it is rejected."""
    rig.empty_tables()
    rig.send([denials.one(rig.create_role(f"nodes.{MODEL}"))])
    [finding] = json.loads(rig.cli("findings", "--format=json"))["findings"]
    waiting = _model(rig, finding)
    rig.cli("reject", finding["id"])
    rig.settle()
    return waiting, _model(rig, finding)


def _model(rig: Rig, finding: Json) -> Model:
    def earlier(time: re.Match[str]) -> str:
        return f"{datetime.fromisoformat(time[0]).replace(tzinfo=UTC) - IDLE_FOR:%Y-%m-%dT%H}"

    items = [
        (table, json.loads(re.sub(r"\d{4}-\d\d-\d\dT\d\d", earlier, json.dumps(item))))
        for (table, _, sort), item in rig.items().items()
        if finding["id"] in sort
    ]
    return Model(finding, items)


def _index_older_tables(
    rig: Rig, waiting: Model, closed: Model, sweep: Callable[[], None], bounds: Bounds
) -> dict[str, str | float]:
    rig.empty_tables()
    for n in range(OLDER_FINDINGS):
        rig.store(closed.copy(f"older-{n}.history.example.com", indexed=False))
    for n in range(OPEN_FINDINGS):
        cluster = f"idle-{n}.history.example.com"
        role_id = rig.create_role(f"nodes.{cluster}")["RoleId"]
        items = json.dumps(waiting.copy(cluster, indexed=False))
        rig.store(json.loads(re.sub(r"AROA[A-Z0-9]+", role_id, items)))
    history = {key: item for key, item in rig.items().items() if key[1] == "history"}

    sweeps = 0
    while not _is_indexed(rig) and sweeps <= MOST_SWEEPS_TO_INDEX:
        sweep()
        sweeps += 1
    # The first sweep of a complete index has every open finding decided again.
    sweep()
    before = len(rig.calls)
    for _ in range(IDLE_SWEEPS):
        sweep()
    reads = sum(call.operation == "GetRole" for call in rig.calls[before:])

    items_now = rig.items()
    lost = sum(items_now.get(key) != item for key, item in history.items())

    def listed(state: str) -> int:
        return len(json.loads(rig.cli("findings", f"--state={state}", "--format=json"))["findings"])

    exact = {
        "Closed findings listed afterwards": (listed("rejected"), OLDER_FINDINGS),
        "Waiting findings listed afterwards": (listed("awaiting-approval"), OPEN_FINDINGS),
        "Lines of history lost or changed": (lost, 0),
    }
    most = {
        "Sweeps until the index is complete": (sweeps, MOST_SWEEPS_TO_INDEX),
        # Each finding's turn comes once in six hours, so it can fall in these seconds.
        f"Reads of IAM in {IDLE_SWEEPS} sweeps, for {OPEN_FINDINGS} idle findings": (reads, 2),
    }
    return {
        **{name: bounds.at_most(name, *pair) for name, pair in most.items()},
        **{name: bounds.exactly(name, *pair) for name, pair in exact.items()},
    }


def _is_indexed(rig: Rig) -> bool:
    key = {"pk": {"S": "control"}, "sk": {"S": "index"}}
    stored = rig.account.client("dynamodb").get_item(
        TableName=rig.stack.outputs["LedgerTable"], Key=key
    )
    return "Item" in stored and bool(json.loads(stored["Item"]["body"]["S"]).get("complete"))


def _read_units(rig: Rig, function: str, work: Callable[[], object]) -> int:
    before = len(rig.calls)
    work()
    calls: list[MeteredCall] = rig.calls[before:]
    return sum(call.read_units for call in calls if call.function == function)
