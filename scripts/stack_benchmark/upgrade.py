"""An upgrade that leaves three control planes on an old policy, from first denial to retirement."""

import json
from datetime import UTC, datetime, timedelta

from iamend_sandbox.basics import ACCOUNT, REGION, Json, SandboxError

from . import denials
from .report import Bounds, Sizes, side_by_side
from .rig import TRIAGE, Rig, Tally

CLUSTERS = [f"{name}.upgrade.example.com" for name in ("dev", "stage", "prod")]
OLD, NEW = "1.26.6", "1.34.3"
DENIED_ACTIONS = 15
ROUNDS_PER_SWEEP = 3
MOST_REPLIES = 4
MOST_EMAILS = 12
MOST_LINES = 70

# The same as config.yaml declares. They are the add-ons that run on the control plane's role.
FLAGS = [
    "kops/control-plane",
    "--feature=aws-load-balancer-controller,cluster-autoscaler",
    "--state-store=s3://example-state-store",
    "--dns-zone=Z0123456789ABCDEF",
    f"--account={ACCOUNT}",
    f"--region={REGION}",
]


def run(rig: Rig, _sizes: Sizes, bounds: Bounds) -> None:
    rig.empty_tables()
    roles = {cluster: rig.create_role(f"masters.{cluster}") for cluster in CLUSTERS}
    for cluster, role in roles.items():
        _run_kops(rig, role, cluster, OLD)
    gap = _missing(rig, roles[CLUSTERS[0]], CLUSTERS[0])
    if len(gap) <= DENIED_ACTIONS:
        raise SandboxError(f"the upgrade adds only {len(gap)} actions, so none would stay undenied")
    start = datetime.now(UTC) - timedelta(hours=1)
    rounds = [
        [
            denials.denial(role, action, "*", 0, start + timedelta(hours=n / DENIED_ACTIONS))
            for role in roles.values()
        ]
        for n, action in enumerate(gap[:DENIED_ACTIONS])
    ]
    lines = _lines_of_explain(rig, roles[CLUSTERS[0]], [events[0] for events in rounds])

    with rig.tally() as tally:
        for n, events in enumerate(rounds, 1):
            rig.send(events, workers=1)
            if n % ROUNDS_PER_SWEEP == 0:
                rig.sweep()
        waiting = _incidents(rig)
        for incident in waiting:
            rig.cli("approve", incident["id"], "--yes")
        rig.sweep()
        grants = sum(len(_grants(rig, role)) for role in roles.values())
        gaps = sum(len(_missing(rig, role, cluster)) for cluster, role in roles.items())
        for cluster, role in roles.items():
            _run_kops(rig, role, cluster, NEW)
        rig.sweep()
        rig.sweep()

    posts = tally.slack_calls("chat.postMessage")
    threads = [post["thread_ts"] for post in posts if "thread_ts" in post]
    emails = rig.emails(tally)
    exact = {
        "Findings": (sum(len(tally.findings_of(r)) for r in roles.values()), 3 * DENIED_ACTIONS),
        "Top-level Slack messages": (len(posts) - len(threads), 3),
        "Approvals": (len(waiting), 3),
        "Inline policies from those approvals": (grants, 3),
        "Requests to GitHub towards a pull request": (len(rig.github), 0),
        "Gaps left afterwards": (gaps, 0),
        "Grants left once kops has run": (sum(len(_grants(rig, r)) for r in roles.values()), 0),
        "Incidents left open": (len(_incidents(rig)), 0),
    }
    most = {
        "Replies in the longest thread": (
            max(map(threads.count, threads), default=0),
            MOST_REPLIES,
        ),
        "Emails": (emails, MOST_EMAILS),
        "Lines of explain's text, for one role": (lines, MOST_LINES),
    }
    rows: dict[str, str | float] = {
        "Actions that the old policy lacks": len(gap),
        **{name: bounds.exactly(f"upgrade: {name}", *pair) for name, pair in exact.items()},
        **{name: bounds.at_most(f"upgrade: {name}", *pair) for name, pair in most.items()},
        **_burst(rig, gap[:DENIED_ACTIONS], bounds),
    }
    side_by_side(f"From kops {OLD} to {NEW}", {"3 roles": rows})


def _burst(rig: Rig, actions: list[str], bounds: Bounds) -> dict[str, str]:
    """A fourth role is denied them all at once, and triage gets them in three batches."""
    cluster = "burst.upgrade.example.com"
    role = rig.create_role(f"masters.{cluster}")
    _run_kops(rig, role, cluster, OLD)
    with rig.tally() as tally:
        rig.send([denials.one(role, action) for action in actions], len(actions) // 3, workers=1)
    triage, writer = _reads(tally, TRIAGE), _reads(tally, "WriterFunction")
    batches = tally.invocations["WriterFunction"]
    return {
        "Reads of one role in a burst, by triage": bounds.exactly("triage's reads", triage, 1),
        "By the writer, at most one for each of its batches": bounds.at_most(
            "the writer's reads", writer, batches
        ),
    }


def _reads(tally: Tally, function: str) -> int:
    return sum(call.function == function and call.operation == "GetRole" for call in tally.calls)


def _run_kops(rig: Rig, role: Json, cluster: str, release: str) -> None:
    """Gives the role the policy that this release of kops would, as the catalog has it."""
    printed = rig.cli("policy", *FLAGS, f"--cluster={cluster}", f"--release={release}")
    statements = [s for policy in json.loads(printed)["policies"] for s in policy["Statement"]]
    document = json.dumps({"Version": "2012-10-17", "Statement": statements})
    name = role["RoleName"]
    rig.account.client("iam").put_role_policy(
        RoleName=name, PolicyName=name, PolicyDocument=document
    )


def _policy_names(rig: Rig, role: Json) -> list[str]:
    listing = rig.account.client("iam").list_role_policies(RoleName=role["RoleName"])
    return list(listing["PolicyNames"])


def _grants(rig: Rig, role: Json) -> list[str]:
    return [name for name in _policy_names(rig, role) if name.startswith("iamend-")]


def _policy_flags(rig: Rig, role: Json) -> list[str]:
    flags = []
    for n, name in enumerate(_policy_names(rig, role)):
        held = rig.account.client("iam").get_role_policy(RoleName=role["RoleName"], PolicyName=name)
        file = rig.directory / f"policy-{n}.json"
        file.write_text(json.dumps(held["PolicyDocument"]), encoding="utf-8")
        flags.append(f"--policy={file}")
    return flags


def _missing(rig: Rig, role: Json, cluster: str) -> list[str]:
    """The actions of the new release that the role lacks, its grants included."""
    report = rig.cli(
        "check",
        *FLAGS,
        f"--cluster={cluster}",
        f"--release={NEW}",
        "--format=json",
        *_policy_flags(rig, role),
    )
    return sorted({entry["action"] for entry in json.loads(report)["missing"]})


def _lines_of_explain(rig: Rig, role: Json, events: list[str]) -> int:
    file = rig.directory / "events.jsonl"
    file.write_text("\n".join(events), encoding="utf-8")
    text = rig.cli("explain", f"--config={rig.config}", *_policy_flags(rig, role), str(file))
    return len(text.splitlines())


def _incidents(rig: Rig) -> list[Json]:
    return list(json.loads(rig.cli("incidents", "--format=json"))["incidents"])
