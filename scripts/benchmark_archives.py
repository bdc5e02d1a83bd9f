"""Made-up CloudTrail archives with the mix and record size of a busy cluster's account."""

import gzip
import json
import random
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

ACCOUNT = "111122223333"
CLUSTERS = ["prod.example.com", "staging.example.com", "dev.example.com"]
START = datetime(2026, 3, 1, tzinfo=UTC)
SPAN = timedelta(days=30)
RECORDS_PER_FILE = 200
ONE_DENIAL_IN = 100
GZIP_LEVEL = 6

CALLS = [
    ("ec2", "DescribeInstances"),
    ("ec2", "DescribeVolumes"),
    ("ec2", "DescribeSubnets"),
    ("ec2", "CreateTags"),
    ("autoscaling", "DescribeAutoScalingGroups"),
    ("elasticloadbalancing", "DescribeTargetHealth"),
    ("route53", "ListHostedZones"),
    ("kms", "Decrypt"),
    ("ecr", "GetAuthorizationToken"),
    ("s3", "GetObject"),
]


class Trail:
    """A repeatable stream of records: 1% denials, and 2% other errors."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.sessions = [self._session() for _ in range(60)]

    def records(self, count: int) -> Iterator[str]:
        for index in range(count):
            yield self.record(index / count, denied=index % ONE_DENIAL_IN == 0)

    def record(self, progress: float, *, denied: bool) -> str:
        service, operation = self.random.choice(CALLS)
        session, identity = self.random.choice(self.sessions)
        name = f"{self.random.getrandbits(68):017x}"
        parameters: object = {
            "instancesSet": {"items": [{"instanceId": f"i-{name}"}]},
            "filterSet": {"items": [{"name": "vpc-id", "valueSet": {"items": [{"value": "v"}]}}]},
        }
        resource = "*"
        if service == "s3":
            parameters = {"bucketName": "example-state-store", "key": f"backups/{name}"}
            resource = f'"arn:aws:s3:::example-state-store/backups/{name}"'
        error = {}
        if denied:
            action = f"{service}:{operation}"
            error = {
                "errorCode": "Client.UnauthorizedOperation" if service == "ec2" else "AccessDenied",
                "errorMessage": f"User: {session} is not authorized to perform: {action} on "
                f"resource: {resource} because no identity-based policy allows the {action} action",
            }
        elif self.random.random() < 0.02:
            error = {"errorCode": "ThrottlingException", "errorMessage": "Rate exceeded"}
        record = {
            "eventVersion": "1.10",
            "userIdentity": identity,
            "eventTime": f"{START + SPAN * progress:%Y-%m-%dT%H:%M:%SZ}",
            "eventSource": f"{service}.amazonaws.com",
            "eventName": operation,
            "awsRegion": "us-east-1",
            "sourceIPAddress": f"203.0.113.{self.random.randrange(256)}",
            "userAgent": f"aws-sdk-go-v2/1.36.3 ua/2.1 os/linux lang/go#1.24.2 api/{service}#1.2",
            **error,
            "requestParameters": parameters,
            "responseElements": None,
            "requestID": self._id(),
            "eventID": self._id(),
            "readOnly": operation != "CreateTags",
            "eventType": "AwsApiCall",
            "managementEvent": True,
            "recipientAccountId": ACCOUNT,
            "eventCategory": "Management",
            "tlsDetails": {
                "tlsVersion": "TLSv1.3",
                "cipherSuite": "TLS_AES_128_GCM_SHA256",
                "clientProvidedHostHeader": f"{service}.us-east-1.amazonaws.com",
            },
        }
        return json.dumps(record, separators=(",", ":"))

    def _id(self) -> str:
        return str(uuid.UUID(int=self.random.getrandbits(128), version=4))

    def _session(self) -> tuple[str, object]:
        role = f"{self.random.choice(['masters', 'nodes'])}.{self.random.choice(CLUSTERS)}"
        role_id = f"AROA{uuid.uuid5(uuid.NAMESPACE_DNS, role).hex[:17].upper()}"
        instance = f"i-{self.random.getrandbits(68):017x}"
        arn = f"arn:aws:sts::{ACCOUNT}:assumed-role/{role}/{instance}"
        return arn, {
            "type": "AssumedRole",
            "principalId": f"{role_id}:{instance}",
            "arn": arn,
            "accountId": ACCOUNT,
            "accessKeyId": f"ASIA{self.random.getrandbits(64):016X}",
            "sessionContext": {
                "sessionIssuer": {
                    "type": "Role",
                    "principalId": role_id,
                    "arn": f"arn:aws:iam::{ACCOUNT}:role/{role}",
                    "accountId": ACCOUNT,
                    "userName": role,
                },
                "attributes": {"creationDate": "2026-03-01T00:00:00Z", "mfaAuthenticated": "false"},
                "ec2RoleDelivery": "2.0",
            },
        }


def write_one_file(path: Path, count: int) -> None:
    """JSON Lines in one gzip stream."""
    with gzip.open(path, "wt", GZIP_LEVEL) as out:
        out.writelines(f"{record}\n" for record in Trail(1).records(count))


def write_tree(root: Path, count: int) -> None:
    """The same records in small `Records` files, as a trail delivers them."""
    root.mkdir()
    records = Trail(1).records(count)
    for first in range(0, count, RECORDS_PER_FILE):
        batch = ",".join(next(records) for _ in range(min(RECORDS_PER_FILE, count - first)))
        packed = gzip.compress(f'{{"Records":[{batch}]}}\n'.encode(), GZIP_LEVEL)
        (root / f"{ACCOUNT}_CloudTrail_us-east-1_{first:09}.json.gz").write_bytes(packed)


def write_tenfold(path: Path, count: int) -> None:
    """Ten times the records. The others repeat, to save time; every denial is a new event."""
    trail = Trail(1)
    denials = count // ONE_DENIAL_IN
    others = bytearray()
    for first in range(denials, count, 10_000):
        size = min(10_000, count - first)
        others += _member([trail.record(first / count, denied=False) for _ in range(size)])
    with path.open("wb") as out:
        for _ in range(10):
            out.write(others)
            out.write(_member([trail.record(i / denials, denied=True) for i in range(denials)]))


def _member(records: list[str]) -> bytes:
    return gzip.compress("".join(f"{record}\n" for record in records).encode(), GZIP_LEVEL)
