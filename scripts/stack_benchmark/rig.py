"""The stack in the sandbox, with Slack and GitHub on loopback, and a tally of what work took."""

import json
import os
import subprocess
import time
import urllib.request
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from iamend_sandbox import build, invocations
from iamend_sandbox.account import Account
from iamend_sandbox.basics import (
    ACCOUNT,
    CHECKOUT,
    REGION,
    STACK,
    Json,
    SandboxError,
    in_background,
    java,
)
from iamend_sandbox.control import CONTROL_PATH, Control
from iamend_sandbox.deploy import deploy
from iamend_sandbox.emulator import Moto
from iamend_sandbox.functions import Functions
from iamend_sandbox.gateway import Gateway
from iamend_sandbox.naming import Place
from iamend_sandbox.queues import QueueSource
from iamend_sandbox.runtime import Runtime
from iamend_sandbox.sandbox import OPEN_PARAMETERS, SLACK_APP
from iamend_sandbox.schedules import schedules_of
from iamend_sandbox.serving import json_response, serve
from iamend_sandbox.template import resolve, translate
from moto.dynamodb.models import dynamodb_backends
from werkzeug import Request, Response

from . import delivery
from .meter import Meter, MeteredCall

TRIAGE = "TriageFunction"
CLI = "the CLI"
CONFIG = Path(__file__).with_name("config.yaml")


@dataclass
class Tally:
    calls: list[MeteredCall] = field(default_factory=list)
    slack: list[tuple[str, Json]] = field(default_factory=list)
    invocations: Counter[str] = field(default_factory=Counter)
    items: list[Json] = field(default_factory=list)
    log: str = ""
    dead_letters: int = 0
    seconds: float = 0

    def calls_to(self, service: str) -> int:
        return sum(call.service == service for call in self.calls)

    def slack_calls(self, method: str) -> list[Json]:
        return [body for called, body in self.slack if called == method]

    def findings_of(self, role: Json) -> list[Json]:
        """Those that the work opened."""
        bodies = (json.loads(i["body"]["S"]) for i in self.items if i["pk"]["S"] == "finding")
        return [body["finding"] for body in bodies if body["finding"]["principal"] == role["Arn"]]


class Rig:
    def __init__(self, directory: Path, cleanup: ExitStack, *, build_jars: bool) -> None:
        self.directory = directory
        self.cleanup = cleanup
        jars = build.prepare(directory, build=build_jars)
        self.template = translate(CHECKOUT / "template.yaml")
        self._meter = Meter(Moto())
        gateway = Gateway(self._meter, self._meter)
        self.account = Account(gateway)
        self.place = Place(gateway.url)
        self._slack: list[tuple[str, Json]] = []
        slack = {
            "SlackApiUrl": f"http://{serve(self._answer_as_slack)}",
            "SlackSecretArn": self.account.create_secret("slack", json.dumps(SLACK_APP)),
        }
        self.github: list[str] = []
        github = {"GitHubSecretArn": self.account.create_secret("github", "sandbox-token")}
        self.config = directory / CONFIG.name
        github_url = f"http://{serve(self._answer_as_github)}"
        self.config.write_text(CONFIG.read_text("utf-8").replace("GITHUB_URL", github_url), "utf-8")
        self.stack = resolve(self.template, OPEN_PARAMETERS | slack | github, self.place)
        deploy(self.stack, self.account)

        shared = {"IAMEND_CONFIG": str(self.config), "LAMBDA_TASK_ROOT": str(directory)}
        self.functions = Functions(
            self.stack, self.account, jars.function_classpath, shared, directory
        )
        cleanup.callback(self.functions.stop)
        sources = []
        for mapping in self.stack.of_type("AWS::Lambda::EventSourceMapping").values():
            function = self.functions.named(mapping["FunctionName"])
            if function.logical_id == TRIAGE:
                self.batch_size = int(mapping["BatchSize"])
                self.concurrency = int(mapping["ScalingConfig"]["MaximumConcurrency"])
            else:
                sources.append(
                    QueueSource(mapping, function, self.account, gateway.message_signal())
                )
                in_background(sources[-1].run)
        schedules = schedules_of(self.stack, self.functions)
        gateway.routes[CONTROL_PATH] = Control(
            self.stack, self.functions, sources, schedules
        ).answer
        gateway.routes[invocations.INVOKE_PATH] = partial(invocations.invoke, self.functions)
        self._cli_jar = jars.cli
        self._user = self.account.create_user() | {"IAMEND_STACK": STACK}
        # The meter notes only callers that have a function's name.
        gateway.callers.by_key[self._user["AWS_ACCESS_KEY_ID"]].function = CLI
        self._workers: list[Runtime] = []
        self._tally = Tally()

    @property
    def calls(self) -> list[MeteredCall]:
        return self._meter.calls

    def emails(self, tally: Tally) -> int:
        topic = self.stack.outputs["IncidentTopicArn"]
        return sum(call.parameters.get("TopicArn") == topic for call in tally.calls)

    def create_role(self, name: str) -> Json:
        """With one inline policy, as kops makes them."""
        iam = self.account.client("iam")
        trust = _policy({"Action": "sts:AssumeRole", "Principal": {"AWS": ACCOUNT}})
        role: Json = iam.create_role(RoleName=name, AssumeRolePolicyDocument=trust)["Role"]
        own = _policy({"Action": ["ec2:DescribeRegions", "kms:GenerateRandom"], "Resource": "*"})
        iam.put_role_policy(RoleName=name, PolicyName=name, PolicyDocument=own)
        return role

    def send(self, events: list[str], batch_size: int = 0, workers: int = 0) -> None:
        """Gives the events to triage, by default as the template says, and waits for the rest."""
        workers = workers or self.concurrency
        while len(self._workers) < workers:
            self._workers.append(Runtime(self.functions.named(TRIAGE).launch))
            self.cleanup.callback(self._workers[-1].stop)
            self._workers[-1].initialised.wait()
        redrive = self.stack.resources["EventQueue"]["Properties"]["RedrivePolicy"]
        delivered = delivery.deliver(
            events,
            self._workers[:workers],
            batch_size or self.batch_size,
            int(redrive["maxReceiveCount"]),
        )
        self._tally.invocations[TRIAGE] += delivered.invocations
        self._tally.dead_letters += delivered.dead_letters
        self.settle()

    def settle(self) -> None:
        self._steer("settle")

    def cli(self, *arguments: str) -> str:
        """Status 1 only says that `check` found a gap."""
        command = [java(), "-XX:TieredStopAtLevel=1", "-Xmx256m", "-jar", str(self._cli_jar)]
        done = subprocess.run(
            [*command, *arguments],
            env=os.environ | self._user,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode > (arguments[0] == "check"):
            raise SandboxError(f"iamend {' '.join(arguments)}: {done.stdout}{done.stderr}")
        return done.stdout

    def store(self, items: list[tuple[str, Json]]) -> None:
        """Writes into the emulator's memory, which is far quicker than its API."""
        for table, item in items:
            dynamodb_backends[ACCOUNT][REGION].put_item(table, item)

    def empty_tables(self) -> None:
        """Earlier findings would add to a sweep's calls, and slow the emulator down."""
        self.settle()
        for table in dynamodb_backends[ACCOUNT][REGION].tables.values():
            table.items.clear()

    def sweep(self) -> None:
        self._steer("schedules/SweepFunction")

    @contextmanager
    def tally(self) -> Iterator[Tally]:
        """Filled in when the block ends."""
        self._tally = tally = Tally()
        calls, slack, started = len(self.calls), len(self._slack), self._started()
        items, logs, start = self.items(), self._logs(), time.monotonic()
        yield tally
        tally.seconds = time.monotonic() - start
        tally.calls, tally.slack = self.calls[calls:], self._slack[slack:]
        tally.invocations += self._started() - started
        tally.items = [item for key, item in self.items().items() if key not in items]
        tally.log = "".join(text[len(logs.get(log, "")) :] for log, text in self._logs().items())
        self._tally = Tally()

    def _started(self) -> Counter[str]:
        return Counter({function.logical_id: function.started for function in self.functions.all})

    def _logs(self) -> dict[Path, str]:
        return {log: log.read_text(encoding="utf-8") for log in self.directory.glob("*.log")}

    def items(self) -> dict[tuple[str, str, str], Json]:
        tables = dynamodb_backends[ACCOUNT][REGION].tables
        return {
            (name, item.hash_key.value, item.range_key.value): item.to_json()["Attributes"]
            for name in (
                t["TableName"] for t in self.stack.of_type("AWS::DynamoDB::Table").values()
            )
            for partition in tables[name].items.values()
            for item in partition.values()
        }

    def _steer(self, path: str) -> None:
        urllib.request.urlopen(f"{self.account.endpoint}{CONTROL_PATH}{path}", b"").close()

    def _answer_as_github(self, request: Request) -> Response:
        """It has no pull request, and notes any other question, as the first step to one."""
        if request.method == "GET" and request.path.endswith("/pulls"):
            return json_response([])
        self.github.append(f"{request.method} {request.path}")
        return json_response({"message": "Not Found"}, 404)

    def _answer_as_slack(self, request: Request) -> Response:
        if request.path.endswith("auth.test"):
            return json_response({"ok": True})
        body = json.loads(request.get_data())
        self._slack.append((request.path.strip("/"), body))
        stamp = body.get("ts", f"1700000000.{len(self._slack):06}")
        return json_response({"ok": True, "channel": body["channel"], "ts": stamp})


def _policy(statement: Json) -> str:
    return json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **statement}]})
