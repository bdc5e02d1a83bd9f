"""Plays the event queue and its source mapping, since the emulated queue is slow in a storm."""

import json
import uuid
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from iamend_sandbox.basics import SandboxError
from iamend_sandbox.runtime import Runtime


@dataclass
class Message:
    id: str
    body: str
    receipts: int = 0


@dataclass
class Delivered:
    invocations: int = 0
    dead_letters: int = 0


def invoke(runtime: Runtime, batch: list[Message]) -> set[str]:
    """The ids of the messages that the function hands back."""
    records = [{"messageId": message.id, "body": message.body} for message in batch]
    outcome = runtime.invoke(json.dumps({"Records": records}).encode())
    if outcome.failed:
        raise SandboxError(f"the function failed: {outcome.payload.decode(errors='replace')}")
    return {item["itemIdentifier"] for item in json.loads(outcome.payload)["batchItemFailures"]}


def messages(bodies: list[str]) -> list[Message]:
    return [Message(str(uuid.uuid4()), body) for body in bodies]


def deliver(
    bodies: list[str], workers: list[Runtime], batch_size: int, most_receipts: int
) -> Delivered:
    """The workers race for batches. What they hand back comes again once the rest is done."""
    delivered = Delivered()
    waiting = messages(bodies)
    while waiting:
        batches = deque(waiting[at : at + batch_size] for at in range(0, len(waiting), batch_size))
        delivered.invocations += len(batches)
        with ThreadPoolExecutor(len(workers)) as pool:
            shares = [pool.submit(_drain, worker, batches) for worker in workers]
            try:
                handed_back = [message for share in shares for message in share.result()]
            finally:
                # After a failure or Ctrl-C, the pool must not wait for the rest of the storm.
                batches.clear()
        waiting = [message for message in handed_back if message.receipts < most_receipts]
        delivered.dead_letters += len(handed_back) - len(waiting)
    return delivered


def _drain(worker: Runtime, batches: deque[list[Message]]) -> list[Message]:
    handed_back: list[Message] = []
    while True:
        try:
            batch = batches.popleft()
        except IndexError:
            return handed_back
        for message in batch:
            message.receipts += 1
        failed = invoke(worker, batch)
        handed_back += [message for message in batch if message.id in failed]
