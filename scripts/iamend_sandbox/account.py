"""The emulated account: its clients, its one user, and credentials for roles."""

import json
import os
from typing import Any

import boto3
from botocore.config import Config

from .basics import ACCOUNT, LOOPBACK, REGION, STACK, Json
from .gateway import Gateway

USER = "sandbox"


def forget_real_aws() -> None:
    """Leaves no setting that could lead this process, or one that it starts, to real AWS."""
    for name in [name for name in os.environ if name.startswith(("AWS_", "MOTO_"))]:
        del os.environ[name]
    for name in ("NO_PROXY", "no_proxy"):
        os.environ[name] = ",".join(filter(None, (os.environ.get(name), LOOPBACK)))
    os.environ.update(
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
        AWS_EC2_METADATA_DISABLED="true",
        AWS_REGION=REGION,
        AWS_DEFAULT_REGION=REGION,
    )


class Account:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._session = boto3.Session(ACCOUNT, gateway.callers.by_key[ACCOUNT].secret)
        self._clients: dict[str, Any] = {}
        self.endpoint = gateway.url

    def client(self, service: str) -> Any:
        if service not in self._clients:
            # CloudFormation takes "60" for 60, so a template's values are passed as they are.
            config = Config(parameter_validation=False, retries={"total_max_attempts": 1})
            self._clients[service] = self._session.client(
                service, endpoint_url=self.endpoint, config=config
            )
        return self._clients[service]

    def create_user(self) -> dict[str, str]:
        """An administrator, as the environment of a process that acts as it."""
        iam = self.client("iam")
        iam.create_user(UserName=USER)
        everything = {"Effect": "Allow", "Action": "*", "Resource": "*"}
        policy = json.dumps({"Version": "2012-10-17", "Statement": [everything]})
        iam.put_user_policy(UserName=USER, PolicyName="administrator", PolicyDocument=policy)
        return self._environment(iam.create_access_key(UserName=USER)["AccessKey"], None)

    def assume_for(self, function: str, role: str) -> dict[str, str]:
        assumed = self.client("sts").assume_role(RoleArn=role, RoleSessionName=function[:64])
        return self._environment(assumed["Credentials"], function)

    def create_secret(self, name: str, value: str) -> str:
        secrets = self.client("secretsmanager")
        return str(secrets.create_secret(Name=f"{STACK}/{name}", SecretString=value)["ARN"])

    def _environment(self, credentials: Json, function: str | None) -> dict[str, str]:
        caller = self._gateway.callers.by_key[credentials["AccessKeyId"]]
        caller.function = function
        caller.trusted = True
        environment = {
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_ACCESS_KEY_ID": credentials["AccessKeyId"],
            "AWS_SECRET_ACCESS_KEY": credentials["SecretAccessKey"],
        }
        if "SessionToken" in credentials:
            environment["AWS_SESSION_TOKEN"] = credentials["SessionToken"]
        return environment
