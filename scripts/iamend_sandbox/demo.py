"""The default COMMAND: one denial that gets a suggestion, and one that is approved and reverted."""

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

CAPA_NODES = "nodes.cluster-api-provider-aws.sigs.k8s.io"
USER_DATA = f"arn:aws:secretsmanager:{REGION}:{ACCOUNT}:secret:aws.cluster.x-k8s.io/demo-0-a1B2c3"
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


def finding_ids() -> dict[str, str]:
    """By the name of the role."""
    steer("/_sandbox/settle")
    listing = subprocess.check_output([CHECKOUT / "iamend", "findings", "--format", "json"])
    return {f["principal"].split("/")[-1]: f["id"] for f in json.loads(listing)["findings"]}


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
    capa, kops = create_role(CAPA_NODES), create_role(KOPS_NODES)
    boto3.client("s3").create_bucket(Bucket=BUCKET)
    boto3.client("s3").put_object(Bucket=BUCKET, Key=KEY, Body=b"not a real key")
    steer("/moto-api/reset-auth", "0")

    narrate("1. Two nodes are denied. The emulator enforces IAM; the demo plays CloudTrail.")
    read_key_as(kops, should_succeed=False)
    print(f"{CAPA_NODES} is reported as unable to fetch its user data", flush=True)
    report_denial(kops, "s3:GetObject", f"arn:aws:s3:::{BUCKET}/{KEY}")
    report_denial(capa, "secretsmanager:GetSecretValue", USER_DATA)
    ids = finding_ids()
    iamend("findings")

    narrate("2. Suggest. No scope covers the CAPA role, so iamend only says what would fix it.")
    iamend("show", ids[CAPA_NODES])

    narrate("3. Approve. A scope covers the kops role, and the sandbox's user is an approver.")
    iamend("approve", ids[KOPS_NODES], "--yes")
    read_key_as(kops, should_succeed=True)

    narrate("4. Revert. One command takes the grant away, and the history keeps every step.")
    iamend("revert", ids[KOPS_NODES], "--yes")
    read_key_as(kops, should_succeed=False)
    iamend("findings", "--history")

    narrate("To explore by yourself: scripts/sandbox -- bash")


if __name__ == "__main__":
    main()
