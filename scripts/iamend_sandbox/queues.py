"""SQS event source mappings."""

import json
import threading
import time

from botocore.exceptions import BotoCoreError, ClientError

from . import naming
from .account import Account
from .basics import REGION, Json, SandboxError, say
from .functions import Function
from .gateway import LONGEST_WAIT_SECONDS
from .runtime import Outcome

BACKLOG = [
    "ApproximateNumberOfMessages",
    "ApproximateNumberOfMessagesNotVisible",
    "ApproximateNumberOfMessagesDelayed",
]


class QueueSource:
    """Feeds one queue to one function. The queue's own redrive policy makes the dead letters."""

    def __init__(
        self, mapping: Json, function: Function, account: Account, signal: threading.Event
    ) -> None:
        self._arn = mapping["EventSourceArn"]
        if ":sqs:" not in self._arn or "FilterCriteria" in mapping:
            raise SandboxError(f"{function.logical_id}: only unfiltered SQS sources are emulated")
        self.function = function
        self._sqs = account.client("sqs")
        self._url = naming.queue_url(account.endpoint, self._arn)
        self._signal = signal
        self._batch_size = int(mapping.get("BatchSize", 10))
        self._partial = "ReportBatchItemFailures" in mapping.get("FunctionResponseTypes", [])

    def is_empty(self) -> bool:
        counts = self._sqs.get_queue_attributes(QueueUrl=self._url, AttributeNames=BACKLOG)
        return not any(map(int, counts["Attributes"].values()))

    def run(self) -> None:
        while True:
            self._signal.clear()
            try:
                if batch := self._receive():
                    self._deliver(batch)
                else:
                    self._signal.wait(LONGEST_WAIT_SECONDS)
            except SandboxError:
                return
            except (BotoCoreError, ClientError) as failure:
                say(f"cannot poll {self._arn}: {failure}")
                time.sleep(5)

    def _receive(self) -> list[Json]:
        batch: list[Json] = []
        while len(batch) < self._batch_size:
            received = self._sqs.receive_message(
                QueueUrl=self._url,
                MaxNumberOfMessages=min(10, self._batch_size - len(batch)),
                AttributeNames=["All"],
                MessageAttributeNames=["All"],
            )
            if not received.get("Messages"):
                break
            batch += received["Messages"]
        return batch

    def _deliver(self, batch: list[Json]) -> None:
        event = {"Records": [self._record(message) for message in batch]}
        outcome = self.function.invoke(json.dumps(event).encode())
        failed = self._failures(outcome, {message["MessageId"] for message in batch})
        for message in batch:
            handle = {"QueueUrl": self._url, "ReceiptHandle": message["ReceiptHandle"]}
            if message["MessageId"] in failed:
                self._sqs.change_message_visibility(
                    **handle, VisibilityTimeout=LONGEST_WAIT_SECONDS
                )
            else:
                self._sqs.delete_message(**handle)

    def _failures(self, outcome: Outcome, ids: set[str]) -> set[str]:
        """As in Lambda, a report that cannot be read fails the whole batch."""
        if outcome.failed:
            return ids
        if not self._partial:
            return set()
        try:
            report = json.loads(outcome.payload or b"null") or {}
            named = {item["itemIdentifier"] for item in report.get("batchItemFailures") or []}
        except (ValueError, AttributeError, KeyError, TypeError):
            return ids
        return named if named <= ids else ids

    def _record(self, message: Json) -> Json:
        return {
            "messageId": message["MessageId"],
            "receiptHandle": message["ReceiptHandle"],
            "body": message["Body"],
            "md5OfBody": message["MD5OfBody"],
            "attributes": message.get("Attributes", {}),
            "messageAttributes": {
                name: {"stringValue": value.get("StringValue"), "dataType": value["DataType"]}
                for name, value in message.get("MessageAttributes", {}).items()
            },
            "eventSource": "aws:sqs",
            "eventSourceARN": self._arn,
            "awsRegion": REGION,
        }
