"""Storms of denials, and the bounds that their counts must keep."""

import json
import math
import random
import re
from collections import Counter
from collections.abc import Callable

from iamend_sandbox.basics import ACCOUNT, REGION, Json

from . import denials
from .report import Bounds, Sizes, side_by_side, table
from .rig import Rig, Tally

MOST_CALLS_PER_EVENT = 1.2
MOST_CALLS_PER_REPEAT = 0.1
FULL_STORM = 10_000
REDELIVERED_SHARE = 0.05
REDELIVERY_LAG = 500

# What docs/architecture.md allows a principal in a day. One more finding counts the overflow.
FINDINGS_WITHOUT_PATCH = 20
FINDINGS_PER_PATCHED_ACTION = 10

# A finding's own item, its case, its history, its delivery record and up to four index rows.
ITEMS_PER_FINDING = 8
# The events seen in each minute that a storm touches, the quota, and two items for each incident.
ITEMS_PER_STORM = 11
# One incident holds the findings that fit the quota, and another the overflow.
INCIDENTS_PER_STORM = 2
# GetRole, the two listings, and the role's one policy.
CALLS_PER_IAM_READ = 4

Naming = Callable[[int], tuple[str, str]]

# For each storm: the cluster, the most findings it may open, and its requests.
CHOSEN_NAMES: dict[str, tuple[str, int, Naming]] = {
    "Secrets": (
        "secrets.auto.example.com",
        1,
        lambda n: (
            "secretsmanager:GetSecretValue",
            f"arn:aws:secretsmanager:{REGION}:{ACCOUNT}:secret:guess-{n}-a1B2c3",
        ),
    ),
    "Buckets, each a new patch": (
        "buckets.open.example.com",
        FINDINGS_PER_PATCHED_ACTION + 1,
        lambda n: ("s3:ListBucket", f"arn:aws:s3:::guess-{n}"),
    ),
    "Actions": (
        "actions.auto.example.com",
        FINDINGS_WITHOUT_PATCH + 1,
        lambda n: (f"sqs:Guess{n}", f"arn:aws:sqs:{REGION}:{ACCOUNT}:guess-{n}"),
    ),
}


def repeats_of_one_denial(role: Json, count: int) -> list[str]:
    """One in twenty comes twice: in the same batch, or some batches later."""
    events = denials.storm(role, [(denials.NEEDED, "*")] * count)
    chance = random.Random(1)
    for at in sorted(chance.sample(range(count), int(count * REDELIVERED_SHARE)), reverse=True):
        events.insert(at + chance.randrange(1, REDELIVERY_LAG), events[at])
    return events


def repeats(rig: Rig, sizes: Sizes, bounds: Bounds) -> None:
    role = rig.create_role("nodes.repeats.auto.example.com")
    events = repeats_of_one_denial(role, sizes.events)
    rig.empty_tables()
    with rig.tally() as tally:
        rig.send(events)
        rig.sweep()
    per_event = len(tally.calls) / sizes.events
    # A small storm cannot spread the calls that open and grant its finding.
    most = MOST_CALLS_PER_REPEAT if sizes.events >= FULL_STORM else MOST_CALLS_PER_EVENT
    rows: dict[str, str | float] = {
        "Deliveries": len(events),
        **_one_of_everything("repeats", tally, role, sizes.events, bounds),
        "Edits of that message": len(tally.slack_calls("chat.update")),
        "The count that it shows": bounds.exactly("Slack's count", _shown(tally), sizes.events),
        "AWS calls, by all functions": len(tally.calls),
        "AWS calls per event": bounds.at_most("calls per event", per_event, most),
        "Transactions that lost a race": sum(call.refused for call in tally.calls),
        "Items stored": len(tally.items),
    }
    side_by_side("Repeats of one denial", {f"{sizes.events:,} events": rows})
    by_kind = Counter((call.function, call.service) for call in tally.calls)
    table(["Function", "Service", "Calls"], ([*kind, n] for kind, n in sorted(by_kind.items())))


def batch_sizes(rig: Rig, sizes: Sizes, bounds: Bounds) -> None:
    """A smaller batch takes more invocations, so each of these storms is at most 100 batches."""
    rows: list[list[str | float]] = []
    for size in (1, 2, 10, 25, rig.batch_size):
        count = min(sizes.events, 100 * size)
        rows.append([size, count])
        for workers in (1, rig.concurrency):
            role = rig.create_role(f"nodes.by-{size}-on-{workers}.auto.example.com")
            rig.empty_tables()
            with rig.tally() as tally:
                rig.send(repeats_of_one_denial(role, count), size, workers)
            _one_of_everything(f"batches of {size}, {workers} at once", tally, role, count, bounds)
            rows[-1].append(len(tally.calls) / count)
    table(["Batch size", "Events", "Calls per event, 1 worker", f"{rig.concurrency} workers"], rows)


def chosen_names(rig: Rig, sizes: Sizes, bounds: Bounds) -> None:
    columns = {
        title: _flood(rig, cluster, most, [naming(n) for n in range(sizes.events)], bounds)
        for title, (cluster, most, naming) in CHOSEN_NAMES.items()
    }
    side_by_side(f"{sizes.events:,} different names", columns)


def _one_of_everything(
    storm: str, tally: Tally, role: Json, count: int, bounds: Bounds
) -> dict[str, str]:
    findings = tally.findings_of(role)
    expected = {
        "Findings": (len(findings), 1),
        "Denials counted": (sum(finding["count"] for finding in findings), count),
        "IAM writes": (_iam_writes(tally), 1),
        "Slack messages": (len(tally.slack_calls("chat.postMessage")), 1),
        "Dead letters": (tally.dead_letters, 0),
    }
    return {name: bounds.exactly(f"{storm}: {name}", *pair) for name, pair in expected.items()}


def _flood(
    rig: Rig, cluster: str, most_findings: int, requests: list[tuple[str, str]], bounds: Bounds
) -> dict[str, str | float]:
    """Another role's real denial comes nine tenths of the way in, when the quota is spent."""
    attacker = rig.create_role(f"nodes.{cluster}")
    bystander = rig.create_role(f"nodes.beside-{cluster.split('.')[0]}.auto.example.com")
    events = denials.storm(attacker, requests)
    events.insert(len(events) * 9 // 10, denials.one(bystander))
    rig.empty_tables()
    with rig.tally() as tally:
        rig.send(events)

    findings = tally.findings_of(attacker)
    posts = [json.dumps(post) for post in tally.slack_calls("chat.postMessage")]
    real_posts = sum(bystander["RoleName"] in post for post in posts)
    real_grants = _iam_writes(tally, bystander)
    iam_reads = sum(
        call.operation.startswith(("Get", "List"))
        and call.parameters.get("RoleName") == attacker["RoleName"]
        for call in tally.calls
    )
    # Each worker reads the role once a minute and to open a finding. So does the writer, for each
    # finding. None of that depends on the number of events.
    minutes = math.ceil(tally.seconds / 60)
    most_reads = rig.concurrency * (minutes + most_findings) + minutes * most_findings
    most = {
        "Findings": (len(findings), most_findings),
        "Items stored, the real finding's too": (
            len(tally.items),
            ITEMS_PER_FINDING * (most_findings + 1) + 2 * ITEMS_PER_STORM,
        ),
        "Slack messages": (len(posts) - real_posts, INCIDENTS_PER_STORM),
        "Emails, the real finding's too": (rig.emails(tally), INCIDENTS_PER_STORM + 1),
        "SNS messages for programs, likewise": (
            tally.calls_to("sns") - rig.emails(tally),
            most_findings + 1,
        ),
        "IAM read calls": (iam_reads, CALLS_PER_IAM_READ * most_reads),
        "AWS calls per event": (len(tally.calls) / len(requests), MOST_CALLS_PER_EVENT),
    }
    exact = {
        "Denials counted": (sum(finding["count"] for finding in findings), len(requests)),
        "IAM writes for the attacker": (_iam_writes(tally) - real_grants, 0),
        "Grants for the other role": (real_grants, 1),
        "Slack messages about the other role": (real_posts, 1),
        "Dead letters": (tally.dead_letters, 0),
    }
    return {
        **{name: bounds.at_most(f"{cluster}: {name}", *pair) for name, pair in most.items()},
        "Different patches": len({json.dumps(f["patch"]) for f in findings if f["patch"]}),
        **{name: bounds.exactly(f"{cluster}: {name}", *pair) for name, pair in exact.items()},
    }


def _shown(tally: Tally) -> int:
    """The count in the last thing that Slack was sent."""
    field = re.search(r"(\d+) denials? ", json.dumps(tally.slack[-1:]))
    return int(field[1]) if field else 0


def _iam_writes(tally: Tally, role: Json | None = None) -> int:
    return sum(
        call.service == "iam"
        and not call.operation.startswith(("Get", "List"))
        and (role is None or call.parameters.get("RoleName") == role["RoleName"])
        for call in tally.calls
    )
