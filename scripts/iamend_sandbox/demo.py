"""The default COMMAND: an upgrade that iamend bridges, and a grant approved and reverted."""

import json
import os
import subprocess
import sys
import urllib.request
import uuid
from datetime import UTC, datetime

import boto3
from botocore.exceptions import ClientError

from .basics import ACCOUNT, CHECKOUT, REGION, Json

UPGRADED = "upgraded.demo.example.com"
CONTROL_PLANE = f"masters.{UPGRADED}"
DENIED_SINCE_THE_UPGRADE = [
    "ec2:DescribeImages",
    "ec2:DescribeInstanceTopology",
    "ec2:GetInstanceTypesFromInstanceRequirements",
]
KOPS_NODES = "nodes.demo.example.com"
BUCKET = "demo-state-store"
KEY = "demo.example.com/pki/private/kube-router/6485871925.key"
INSTANCE = "i-0123456789abcdef0"


def narrate(text: str) -> None:
    print(f"\n### {text}", flush=True)


def iamend(*arguments: str) -> None:
    print(f"\n$ ./iamend {' '.join(arguments)}", flush=True)
    if status := subprocess.call([CHECKOUT / "iamend", *arguments]):
        sys.exit(status)


def steer(path: str, body: str = "") -> None:
    url = os.environ["AWS_ENDPOINT_URL"] + path
    request = urllib.request.Request(url, body.encode(), {"Content-Type": "text/plain"})
    urllib.request.urlopen(request).close()


def create_role(name: str) -> Json:
    trust = {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": ACCOUNT}}
    document = json.dumps({"Version": "2012-10-17", "Statement": [trust]})
    created = boto3.client("iam").create_role(RoleName=name, AssumeRolePolicyDocument=document)
    role: Json = created["Role"]
    return role


def report_denial(role: Json, action: str, resource: str) -> None:
    """Plays CloudTrail, which the emulator lacks."""
    service, operation = action.split(":")
    session = f"arn:aws:sts::{ACCOUNT}:assumed-role/{role['RoleName']}/{INSTANCE}"
    issuer = {"type": "Role", "arn": role["Arn"], "principalId": role["RoleId"]}
    record = {
        "eventID": str(uuid.uuid4()),
        "eventTime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "eventSource": f"{service}.amazonaws.com",
        "eventName": operation,
        "awsRegion": REGION,
        "recipientAccountId": ACCOUNT,
        "errorCode": "AccessDenied",
        "errorMessage": f"User: {session} is not authorized to perform: {action} on resource: "
        f"{resource} because no identity-based policy allows the {action} action",
        "userIdentity": {
            "type": "AssumedRole",
            "arn": session,
            "accountId": ACCOUNT,
            "sessionContext": {"sessionIssuer": issuer},
        },
    }
    entry = {"Source": f"aws.{service}", "DetailType": "AWS API Call via CloudTrail"}
    boto3.client("events").put_events(Entries=[entry | {"Detail": json.dumps(record)}])


def run_kops(release: str) -> None:
    """Plays `kops update cluster`, with the policy that the catalog has for the release."""
    cluster = [f"--cluster={UPGRADED}", f"--account={ACCOUNT}", f"--region={REGION}"]
    stores = [f"--state-store=s3://{BUCKET}", "--dns-zone=Z0123456789ABCDEF"]
    command = ["policy", "kops/control-plane", f"--release={release}", *cluster, *stores]
    printed = subprocess.run([CHECKOUT / "iamend", *command], capture_output=True, check=True)
    statements = [s for part in json.loads(printed.stdout)["policies"] for s in part["Statement"]]
    boto3.client("iam").put_role_policy(
        RoleName=CONTROL_PLANE,
        PolicyName=CONTROL_PLANE,
        PolicyDocument=json.dumps({"Version": "2012-10-17", "Statement": statements}),
    )


def upgrade(control_plane: Json) -> None:
    run_kops("1.26.6")
    for action in DENIED_SINCE_THE_UPGRADE:
        report_denial(control_plane, action, "*")
    print(f"{CONTROL_PLANE} is on kops 1.34 with 1.26's policy, and was denied", flush=True)


def update_cluster() -> None:
    run_kops("1.34.3")
    steer("/_sandbox/schedules/SweepFunction")
    print(f"{CONTROL_PLANE} now has kops 1.34's policy, and the sweep has run", flush=True)


def incident_ids() -> dict[str, str]:
    """By the name of the role."""
    steer("/_sandbox/settle")
    listing = subprocess.check_output([CHECKOUT / "iamend", "incidents", "--format", "json"])
    return {i["principal"].split("/")[-1]: i["id"] for i in json.loads(listing)["incidents"]}


def read_key_as(role: Json, *, should_succeed: bool) -> None:
    assumed = boto3.client("sts").assume_role(RoleArn=role["Arn"], RoleSessionName=INSTANCE)
    keys = assumed["Credentials"]
    node = boto3.Session(keys["AccessKeyId"], keys["SecretAccessKey"], keys["SessionToken"])
    try:
        node.client("s3").get_object(Bucket=BUCKET, Key=KEY)
        answer = "OK"
    except ClientError as refusal:
        answer = refusal.response["Error"]["Code"]
    print(f"\n{role['RoleName']} reads s3://{BUCKET}/{KEY}: {answer}", flush=True)
    if (answer == "OK") != should_succeed:
        sys.exit("demo: that is not the answer that the demo's own configuration gives")


def main() -> None:
    control_plane, nodes = create_role(CONTROL_PLANE), create_role(KOPS_NODES)
    boto3.client("s3").create_bucket(Bucket=BUCKET)
    boto3.client("s3").put_object(Bucket=BUCKET, Key=KEY, Body=b"not a real key")
    steer("/moto-api/reset-auth", "0")

    narrate("1. Four calls are denied, and make two incidents. The demo plays CloudTrail.")
    upgrade(control_plane)
    read_key_as(nodes, should_succeed=False)
    report_denial(nodes, "s3:GetObject", f"arn:aws:s3:::{BUCKET}/{KEY}")
    ids = incident_ids()
    iamend("incidents")

    narrate("2. One approval closes the whole gap, so the next denials never happen.")
    iamend("approve", ids[CONTROL_PLANE], "--yes")

    narrate("3. The lasting fix is to run kops again. The next sweep then removes the grant.")
    update_cluster()
    iamend("incidents")

    narrate("4. A grant works at once, and one command takes it away. The emulator enforces IAM.")
    iamend("approve", ids[KOPS_NODES], "--yes")
    read_key_as(nodes, should_succeed=True)
    iamend("revert", ids[KOPS_NODES], "--yes")
    read_key_as(nodes, should_succeed=False)

    narrate("5. The history keeps every step.")
    iamend("findings", "--history")

    narrate("To explore by yourself: scripts/sandbox -- bash")


if __name__ == "__main__":
    main()
