"""Makes moto deliver events as EventBridge does."""

import copy
from typing import Any

from moto.events.models import Rule, events_backends
from moto.events.utils import EventTemplateParser

from .basics import Json


def mend() -> None:
    _deliver_whole()
    _forward_unchanged()


def _deliver_whole() -> None:
    """moto rebuilds each event from a text template, which loses its account on the way."""
    transform = EventTemplateParser.parse

    def parse(input_template: str, input_paths_map: Json, event: Any) -> Json:
        if input_template:
            return transform(input_template, input_paths_map, event)
        return {field: value for field, value in event.items() if field != "ingestion-time"}

    EventTemplateParser.parse = staticmethod(parse)  # type: ignore[method-assign]


def _forward_unchanged() -> None:
    """moto puts a forwarded event anew, as the receiver's. AWS keeps it, and goes one hop."""
    send = Rule.send_to_targets

    def send_to_all_but_buses(rule: Rule, event: Any, transform_input: bool) -> None:
        local = copy.copy(rule)
        local.targets = [target for target in rule.targets if not _is_bus(target)]
        send(local, event, transform_input)

    def send_to_targets(self: Rule, original_event: Any, transform_input: bool = True) -> None:
        send_to_all_but_buses(self, original_event, transform_input)
        for target in filter(_is_bus, self.targets):
            if self.event_pattern.matches_event(original_event):
                _, _, _, region, account, resource = target["Arn"].split(":")
                bus = events_backends[account][region].describe_event_bus(resource.split("/")[1])
                for rule in bus.rules.values():
                    send_to_all_but_buses(rule, original_event, transform_input)

    Rule.send_to_targets = send_to_targets  # type: ignore[method-assign]


def _is_bus(target: Json) -> bool:
    return ":event-bus/" in target["Arn"]
