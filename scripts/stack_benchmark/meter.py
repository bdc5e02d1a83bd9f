"""The sandbox's record of the functions' calls, with the units that DynamoDB would bill."""

import json
import math
import threading
from dataclasses import dataclass

from iamend_sandbox.basics import Json
from iamend_sandbox.calls import Call, Caller, Recorder
from iamend_sandbox.emulator import Emulator
from werkzeug import Request, Response

READ_UNIT_BYTES = 4_096
WRITE_UNIT_BYTES = 1_024


@dataclass
class MeteredCall:
    function: str
    service: str
    operation: str
    parameters: Json
    read_units: int = 0
    write_units: int = 0
    refused: bool = False


class Meter(Recorder):
    """Stands on both sides of the gateway: it notes a call, then sees the emulator's answer."""

    def __init__(self, emulator: Emulator) -> None:
        super().__init__(None)
        self.calls: list[MeteredCall] = []
        self._emulator = emulator
        self._serving = threading.local()

    def note(self, caller: Caller | None, call: Call) -> None:
        self._serving.call = None
        if caller and caller.function:
            noted = MeteredCall(caller.function, call.service, call.operation, call.parameters)
            self._serving.call = noted
            self.calls.append(noted)

    def answer(self, request: Request, body: bytes, *, trusted: bool) -> Response:
        response = self._emulator.answer(request, body, trusted=trusted)
        call: MeteredCall | None = self._serving.call
        if call:
            call.refused = response.status_code != 200
            if call.service == "dynamodb":
                _bill(call, json.loads(response.get_data()))
        return response


def item_bytes(item: Json) -> int:
    """Names and values. iamend stores only strings, and numbers, which are counted as text."""
    return sum(
        len(name) + len(text.encode()) for name, value in item.items() for text in value.values()
    )


def _bill(call: MeteredCall, answer: Json) -> None:
    """Every read is consistent. A transaction costs double, even one that loses a race."""
    match call.operation:
        case "GetItem":
            call.read_units = _units([answer.get("Item", {})], READ_UNIT_BYTES)
        case "Query":
            call.read_units = _units(answer["Items"], READ_UNIT_BYTES)
        case "BatchGetItem":
            asked = sum(len(table["Keys"]) for table in call.parameters["RequestItems"].values())
            found = [item for items in answer["Responses"].values() for item in items]
            absent = asked - len(found)
            call.read_units = absent + sum(_units([item], READ_UNIT_BYTES) for item in found)
        case "TransactWriteItems":
            items = [p.get("Put", {}).get("Item", {}) for p in call.parameters["TransactItems"]]
            call.write_units = 2 * sum(_units([item], WRITE_UNIT_BYTES) for item in items)
        case other:
            raise NotImplementedError(f"the meter has no rule for DynamoDB's {other}")


def _units(items: list[Json], unit_bytes: int) -> int:
    return max(1, math.ceil(sum(map(item_bytes, items)) / unit_bytes))
