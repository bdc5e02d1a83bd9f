"""A month's cost: each kind of work is counted once in the sandbox, then multiplied and priced."""

import json
import re
import time

from iamend_sandbox.basics import Json
from iamend_sandbox.sandbox import OPEN_PARAMETERS
from iamend_sandbox.template import Stack, resolve

from . import denials, storms
from .meter import item_bytes
from .prices import Unit, Usage
from .report import Bounds, Sizes, table
from .rig import Rig, Tally

MONTH_MINUTES = 730 * 60
GB = 1_024**3

# What the sandbox cannot show is assumed. docs/performance.md explains each figure.
POLLS_PER_MINUTE = 5 * 3
SECONDS_PER_INVOCATION = 0.1
SECONDS_PER_CALL = 0.025
SECONDS_TO_RESTORE = 1
CANARY_SECONDS = 10
SPOKE_CANARY_GB_SECONDS = 0.125 * 4
SPOKE_CANARY_MINUTES = 15
IDLE_LOOK_MINUTES = 6 * 60
# A transaction of three small index rows and a check of the case, which takes four kilobytes.
WRITE_UNITS_TO_RESCHEDULE = 2 * (3 + 4)
PLATFORM_LOG_BYTES = 400
ITEM_OVERHEAD_BYTES = 100

# The fleet.
CLUSTERS = 30
SPOKES = 11
UNKNOWN_FINDINGS_PER_CLUSTER = 8
LONE_DENIALS_PER_MINUTE = 1
UNKNOWN_DENIALS_PER_MINUTE = 5
NEW_FINDINGS = 150
STORM_EVENTS = 4 * 10_000
STATE_STORE_CALLS_PER_CLUSTER_MINUTE = 6

MEASURED_CLUSTERS = 3
# Triage keeps a role's policies, and spares the writer its repeats, for this long.
CACHE_SECONDS = 60
# What a cluster's nodes are denied. The first is granted, and the next two wait with a patch.
STANDING = [
    denials.NEEDED,
    "ecr:GetAuthorizationToken",
    "autoscaling:DescribeAutoScalingInstances",
    "iam:ListRoles",
    "sqs:ListQueues",
]


def run(rig: Rig, sizes: Sizes, _bounds: Bounds) -> None:
    work, metrics = _count_work(rig, sizes.events)
    sweeps = MONTH_MINUTES / _schedule_minutes(rig.stack, "SweepFunctionSchedule")
    default = _stack_with(rig, {})
    looks = work["A sweep, for each cluster"]
    idle = {
        "Alarms, dashboard and polling": _standing(default),
        "Sweeps of empty tables": work["An empty sweep"] * sweeps,
        "Daily calls that keep the snapshots": _snapshot_calls(default),
    }
    fleet = idle | {
        "Looks at findings that are being denied": looks * CLUSTERS * sweeps,
        "Spokes' canaries": _spoke_canary(default) * SPOKES,
        "New findings": work["A new finding"] * NEW_FINDINGS,
        "Lone repeats": work["A lone repeat"] * LONE_DENIALS_PER_MINUTE * MONTH_MINUTES,
        "Unknown principals' denials": work["An unknown principal's repeat"]
        * UNKNOWN_DENIALS_PER_MINUTE
        * MONTH_MINUTES,
        "Storms": work["1,000 events of a storm"] * (STORM_EVENTS / 1_000),
        "Custom metrics, as if each had data every hour": Usage({Unit.METRIC: metrics}),
        "Slack's secret": Usage({Unit.SECRET: 1}),
    }

    shown = [Unit.LAMBDA_REQUEST, Unit.SQS_REQUEST, Unit.READ, Unit.WRITE]
    table(
        ["Counted work", *(unit.label for unit in shown), "Dollars per 1,000"],
        (
            [name, *(f"{usage.amounts[unit]:,.1f}" for unit in shown), _dollars(usage * 1_000, 4)]
            for name, usage in work.items()
        ),
    )
    totals = [sum(month.values(), Usage()) for month in (idle, fleet)]
    table(
        ["A month, by cause", "Idle", "Fleet"],
        [
            *([name, _dollars(idle.get(name, Usage())), _dollars(fleet[name])] for name in fleet),
            ["Total", *map(_dollars, totals)],
        ],
    )
    table(
        ["A month, by price", "Idle", "Cost", "Fleet", "Cost"],
        (
            [unit.label, *(cell for total in totals for cell in _amount_and_cost(total, unit))]
            for unit in Unit
            if totals[1].amounts[unit]
        ),
    )
    moved_rows = Usage({Unit.WRITE: WRITE_UNITS_TO_RESCHEDULE * len(STANDING)})
    idle_looks = (looks + moved_rows) * CLUSTERS * (MONTH_MINUTES / IDLE_LOOK_MINUTES)
    print(f"\nOnce the fleet's findings are idle, looking at them costs {_dollars(idle_looks)}.")
    optional = _optional(rig, default)
    table(["Optional part", "A month"], ([name, _dollars(part)] for name, part in optional.items()))


def _count_work(rig: Rig, storm_events: int) -> tuple[dict[str, Usage], int]:
    """Also returns how many different custom metrics the work wrote."""
    nodes = [rig.create_role(f"nodes.c{n}.auto.example.com") for n in range(MEASURED_CLUSTERS)]
    others = [rig.create_role(f"application-{n}") for n in range(MEASURED_CLUSTERS)]
    known = [(role, action) for role in nodes for action in STANDING]
    unknown = [(r, f"app:Call{n}") for r in others for n in range(UNKNOWN_FINDINGS_PER_CLUSTER)]

    def one_at_a_time(requests: list[tuple[Json, str]]) -> Tally:
        with rig.tally() as tally:
            for role, action in requests:
                rig.send([denials.one(role, action)], workers=1)
        return tally

    # The first sweep after a deployment has more to do.
    rig.sweep()
    with rig.tally() as empty:
        rig.sweep()
    new = one_at_a_time(known)
    rig.send([denials.one(role, action) for role, action in unknown], workers=1)
    time.sleep(CACHE_SECONDS)
    lone = one_at_a_time(known)
    lone_unknown = one_at_a_time(unknown)
    # These send the day's digest, complete the index and bring the counts in Slack up to date.
    rig.sweep()
    rig.sweep()
    with rig.tally() as full:
        rig.sweep()
    role = rig.create_role("nodes.cost.auto.example.com")
    with rig.tally() as storm:
        rig.send(storms.repeats_of_one_denial(role, storm_events))

    def used(tally: Tally, events: int = 0) -> Usage:
        return _usage(tally, rig.stack, events)

    restore = Usage({Unit.LAMBDA_GB_SECOND: SECONDS_TO_RESTORE * _gb(rig.stack, "SweepFunction")})
    work = {
        "An empty sweep": used(empty) + restore,
        "A sweep, for each cluster": (used(full) - used(empty)) * (1 / MEASURED_CLUSTERS),
        "A new finding": used(new, len(known)) * (1 / len(known)),
        "A lone repeat": used(lone, len(known)) * (1 / len(known)),
        "An unknown principal's repeat": used(lone_unknown, len(unknown)) * (1 / len(unknown)),
        "1,000 events of a storm": used(storm, storm_events) * (1_000 / storm_events),
    }
    return work, len(_metric_names(new.log + lone.log + storm.log))


def _usage(tally: Tally, stack: Stack, events: int) -> Usage:
    """IAM and STS are free. A message is sent, received and deleted; an event is forwarded too."""
    invocations = sum(tally.invocations.values())
    gb_seconds = sum(
        _gb(stack, function) * SECONDS_PER_INVOCATION * count
        for function, count in tally.invocations.items()
    ) + sum(_gb(stack, call.function) * SECONDS_PER_CALL for call in tally.calls)
    return Usage(
        {
            Unit.LAMBDA_REQUEST: invocations,
            Unit.LAMBDA_GB_SECOND: gb_seconds,
            Unit.SQS_REQUEST: 3 * (events + tally.calls_to("sqs")),
            Unit.READ: sum(call.read_units for call in tally.calls),
            Unit.WRITE: sum(call.write_units for call in tally.calls),
            Unit.TABLE_GB: sum(item_bytes(i) + ITEM_OVERHEAD_BYTES for i in tally.items) / GB,
            Unit.EVENT: events + tally.calls_to("events"),
            Unit.SNS_PUBLISH: tally.calls_to("sns"),
            Unit.SECRET_READ: tally.calls_to("secretsmanager"),
            Unit.LOG_GB: (len(tally.log.encode()) + PLATFORM_LOG_BYTES * invocations) / GB,
        }
    )


def _standing(stack: Stack) -> Usage:
    """What the template costs with no work to do."""
    queues = len(stack.of_type("AWS::Lambda::EventSourceMapping"))
    watched = sum(
        sum("MetricStat" in metric for metric in alarm.get("Metrics", [])) or 1
        for alarm in stack.of_type("AWS::CloudWatch::Alarm").values()
    )
    return Usage(
        {
            Unit.SQS_REQUEST: queues * POLLS_PER_MINUTE * MONTH_MINUTES,
            Unit.ALARM_METRIC: watched,
            Unit.DASHBOARD: len(stack.of_type("AWS::CloudWatch::Dashboard")),
        }
    )


def _restored(stack: Stack, function: str) -> Usage:
    seconds = SECONDS_TO_RESTORE + SECONDS_PER_INVOCATION
    return Usage({Unit.LAMBDA_REQUEST: 1, Unit.LAMBDA_GB_SECOND: seconds * _gb(stack, function)})


def _snapshot_calls(stack: Stack) -> Usage:
    rules = [name for name in stack.resources if name.endswith("KeepSnapshot")]
    daily = (_restored(stack, rule.removesuffix("KeepSnapshot")) for rule in rules)
    return sum(daily, Usage()) * (MONTH_MINUTES / (24 * 60))


def _spoke_canary(stack: Stack) -> Usage:
    """Its own run, its forwarded event, and the restored triage that notes the time."""
    run_once = Usage(
        {
            Unit.LAMBDA_REQUEST: 1,
            Unit.LAMBDA_GB_SECOND: SPOKE_CANARY_GB_SECONDS,
            Unit.EVENT: 1,
            Unit.SQS_REQUEST: 3,
            Unit.READ: 1,
            Unit.WRITE: 2,
        }
    )
    return (run_once + _restored(stack, "TriageFunction")) * (MONTH_MINUTES / SPOKE_CANARY_MINUTES)


def _optional(rig: Rig, default: Stack) -> dict[str, Usage]:
    canary = _stack_with(rig, {"EnableCanary": "true"})
    # The canary's run, and the restored triage that hears it and makes no call.
    run_once = _restored(canary, "TriageFunction") + Usage(
        {
            Unit.LAMBDA_REQUEST: 1,
            Unit.LAMBDA_GB_SECOND: CANARY_SECONDS * _gb(canary, "CanaryFunction"),
            Unit.SQS_REQUEST: 3,
        }
    )
    runs = MONTH_MINUTES / _schedule_minutes(canary, "CanaryFunctionSchedule")
    secret_arn = rig.stack.parameters["SlackSecretArn"]
    buttons = _stack_with(rig, {"SlackSigningSecretArn": secret_arn})
    secret = Usage({Unit.SECRET: 1})
    data_events = CLUSTERS * STATE_STORE_CALLS_PER_CLUSTER_MINUTE * MONTH_MINUTES
    return {
        "The canary": _standing(canary)
        - _standing(default)
        + run_once * runs
        + Usage({Unit.METRIC: 1}),
        "Slack's buttons": _standing(buttons) - _standing(default) + secret,
        "Pull requests": secret,
        "Data events on the fleet's state buckets": Usage({Unit.DATA_EVENT: data_events}),
    }


def _stack_with(rig: Rig, parameters: dict[str, str]) -> Stack:
    return resolve(rig.template, OPEN_PARAMETERS | parameters, rig.place)


def _gb(stack: Stack, function: str) -> float:
    return int(stack.resources[function]["Properties"]["MemorySize"]) / 1_024


def _schedule_minutes(stack: Stack, rule: str) -> int:
    expression = stack.resources[rule]["Properties"]["ScheduleExpression"]
    return int(re.sub(r"rate\((\d+) minutes?\)", r"\1", expression))


def _metric_names(log: str) -> set[str]:
    records = (json.loads(line) for line in log.splitlines() if line.startswith('{"_aws"'))
    return {m["Name"] for r in records for m in r["_aws"]["CloudWatchMetrics"][0]["Metrics"]}


def _dollars(usage: Usage, places: int = 2) -> str:
    return f"${usage.dollars():.{places}f}"


def _amount_and_cost(total: Usage, unit: Unit) -> list[str]:
    amount = total.amounts[unit]
    text = f"{amount:,.3f}" if 0 < amount < 1 else f"{amount:,.0f}"
    return [text, _dollars(Usage({unit: amount}))]
