"""The sandbox's own endpoints, with which a script or a test steers it."""

import time
from dataclasses import dataclass

from werkzeug import Request, Response

from .functions import Functions
from .queues import QueueSource
from .schedules import Schedule
from .serving import json_response
from .template import Stack

CONTROL_PATH = "/_sandbox/"
PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Control:
    stack: Stack
    functions: Functions
    sources: list[QueueSource]
    schedules: list[Schedule]

    def answer(self, request: Request, _body: bytes) -> Response:
        match request.method, request.path.removeprefix(CONTROL_PATH).split("/"):
            case "GET", ["stack"]:
                return json_response(self.stack.as_json())
            case "POST", ["settle"]:
                return self._settle()
            case "POST", ["schedules"]:
                return self._fire(self.schedules)
            case "POST", ["schedules", name]:
                named = [s for s in self.schedules if name in (s.logical_id, s.function.logical_id)]
                return self._fire(named)
            case "POST", ["restart"]:
                self.functions.stop(for_good=False)
                return json_response({"restarted": True})
        expected = "GET stack, or POST settle, schedules, schedules/NAME or restart"
        return json_response({"error": f"expected {expected}"}, 404)

    def _fire(self, schedules: list[Schedule]) -> Response:
        if not schedules:
            known = ", ".join(schedule.logical_id for schedule in self.schedules)
            return json_response({"error": f"no such schedule; the stack has: {known}"}, 404)
        failures = [o.payload.decode() for o in map(Schedule.fire, schedules) if o.failed]
        return json_response({"error": failures}, 502) if failures else self._settle()

    def _settle(self) -> Response:
        """Waits until no message is queued and no function runs."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            # Work moves between queues while they are read, but only through an invocation.
            before = self._activity()
            idle = not any(running for _, running in before)
            if idle and all(map(QueueSource.is_empty, self.sources)) and before == self._activity():
                return json_response({"settled": True})
            time.sleep(0.05)
        return json_response({"error": f"still busy after {PATIENCE_SECONDS} seconds"}, 504)

    def _activity(self) -> list[tuple[int, int]]:
        return [(function.started, function.running) for function in self.functions.all]
