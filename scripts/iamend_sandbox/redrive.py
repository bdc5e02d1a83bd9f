"""SQS's message move tasks, which moto lacks. A task is over by the time that it is answered."""

import time
import uuid

from werkzeug import Response

from . import naming
from .account import Account
from .basics import Json
from .serving import json_response


class MoveTasks:
    def __init__(self, account: Account) -> None:
        self._sqs = account.client("sqs")
        self._endpoint = account.endpoint
        self._newest_first: list[Json] = []

    def start(self, request: Json) -> Response:
        if not {"SourceArn", "DestinationArn"} <= request.keys():
            reason = "The sandbox needs both SourceArn and DestinationArn"
            return json_response({"__type": "UnsupportedOperation", "message": reason}, 400)
        started = int(time.time() * 1000)
        source = naming.queue_url(self._endpoint, request["SourceArn"])
        destination = naming.queue_url(self._endpoint, request["DestinationArn"])
        # All are taken first, or one that fails again at once would go round for ever.
        messages: list[Json] = []
        while batch := self._receive(source):
            messages += batch
        for message in messages:
            attributes = message.get("MessageAttributes", {})
            self._sqs.send_message(
                QueueUrl=destination, MessageBody=message["Body"], MessageAttributes=attributes
            )
            self._sqs.delete_message(QueueUrl=source, ReceiptHandle=message["ReceiptHandle"])
        result = {
            "Status": "COMPLETED",
            "StartedTimestamp": started,
            "ApproximateNumberOfMessagesMoved": len(messages),
            "ApproximateNumberOfMessagesToMove": len(messages),
        }
        self._newest_first.insert(0, request | result)
        return json_response({"TaskHandle": str(uuid.uuid4())})

    def results(self, request: Json) -> Response:
        tasks = [task for task in self._newest_first if task["SourceArn"] == request["SourceArn"]]
        return json_response({"Results": tasks[: request.get("MaxResults", 1)]})

    def _receive(self, url: str) -> list[Json]:
        received = self._sqs.receive_message(
            QueueUrl=url,
            MaxNumberOfMessages=10,
            MessageAttributeNames=["All"],
            VisibilityTimeout=600,
        )
        return list(received.get("Messages", []))
