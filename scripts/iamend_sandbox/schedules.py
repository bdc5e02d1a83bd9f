"""Scheduled rules and EventBridge Scheduler's schedules."""

import json
import re
import time
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime

from .basics import ACCOUNT, REGION, Json, SandboxError
from .functions import Function, Functions
from .runtime import Outcome
from .template import Stack

SECONDS = {"minute": 60, "hour": 3_600, "day": 86_400}


@dataclass(frozen=True)
class Schedule:
    logical_id: str
    expression: str
    function: Function
    input: str | None

    def fire(self) -> Outcome:
        event = {
            "version": "0",
            "id": str(uuid.uuid4()),
            "detail-type": "Scheduled Event",
            "source": "aws.events",
            "account": ACCOUNT,
            "time": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "region": REGION,
            "resources": [],
            "detail": {},
        }
        return self.function.invoke((self.input or json.dumps(event)).encode())

    def run(self, speed: int) -> None:
        """A cron expression counts as daily."""
        rate = re.fullmatch(r"rate\((\d+) (minute|hour|day)s?\)", self.expression)
        period = int(rate[1]) * SECONDS[rate[2]] if rate else SECONDS["day"]
        while True:
            time.sleep(max(period / speed, 1))
            try:
                self.fire()
            except SandboxError:
                return


def schedules_of(stack: Stack, functions: Functions) -> list[Schedule]:
    declared: Json = stack.of_type("AWS::Events::Rule") | stack.of_type("AWS::Scheduler::Schedule")
    return [
        Schedule(name, rule["ScheduleExpression"], functions.named(to["Arn"]), to.get("Input"))
        for name, rule in declared.items()
        if "ScheduleExpression" in rule and rule.get("State") != "DISABLED"
        for to in rule.get("Targets") or [rule["Target"]]
    ]
