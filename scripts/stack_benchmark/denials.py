"""Made-up denials, as EventBridge delivers them, in the shape of a bundled example."""

import json
import uuid
from datetime import UTC, datetime, timedelta

from iamend_sandbox.basics import ACCOUNT, CHECKOUT, Json

EXAMPLE = (CHECKOUT / "events" / "kops-node-kube-router-key.json").read_text(encoding="utf-8")
NODES = 200
STORM_LENGTH = timedelta(minutes=5)

# Upstream gives it to kops's nodes, and it is safe to grant automatically.
NEEDED = "ec2:DescribeInstanceTypes"


def denial(role: Json, action: str, resource: str, node: int, when: datetime) -> str:
    service, operation = action.split(":")
    instance = f"i-{node:017x}"
    session = f"arn:aws:sts::{ACCOUNT}:assumed-role/{role['RoleName']}/{instance}"
    time = f"{when:%Y-%m-%dT%H:%M:%SZ}"
    event = json.loads(EXAMPLE.replace("111122223333", ACCOUNT))
    event.update(id=str(uuid.uuid4()), source=f"aws.{service}", time=time)
    record = event["detail"]
    del record["resources"]
    record.update(
        eventID=str(uuid.uuid4()),
        eventTime=time,
        eventSource=f"{service}.amazonaws.com",
        eventName=operation,
        errorCode="Client.UnauthorizedOperation" if service == "ec2" else "AccessDenied",
        errorMessage=f"User: {session} is not authorized to perform: {action} on resource: "
        f"{resource} because no identity-based policy allows the {action} action",
        requestParameters=None,
    )
    record["userIdentity"].update(principalId=f"{role['RoleId']}:{instance}", arn=session)
    record["userIdentity"]["sessionContext"]["sessionIssuer"].update(
        principalId=role["RoleId"], arn=role["Arn"], userName=role["RoleName"]
    )
    return json.dumps(event)


def one(role: Json, action: str = NEEDED, resource: str = "*") -> str:
    return denial(role, action, resource, 0, datetime.now(UTC))


def storm(role: Json, requests: list[tuple[str, str]]) -> list[str]:
    """One denial for each action and resource, from all the nodes, over the last five minutes."""
    start = datetime.now(UTC) - STORM_LENGTH
    return [
        denial(role, action, resource, index % NODES, start + STORM_LENGTH * index / len(requests))
        for index, (action, resource) in enumerate(requests)
    ]
