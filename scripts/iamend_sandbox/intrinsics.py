"""CloudFormation's intrinsic functions, which moto evaluates only in part."""

import base64
import json
import re
from collections.abc import Callable
from typing import Any

from .basics import Json, SandboxError

NO_VALUE = object()


class Intrinsics:
    """Evaluates a template's expressions. `lookup` gives a resource's Ref or attribute."""

    def __init__(
        self, template: Json, values: Json, lookup: Callable[[str, str | None], str]
    ) -> None:
        self._template = template
        self._values = {**values, "AWS::NoValue": NO_VALUE}
        self._lookup = lookup

    def holds(self, condition: str) -> bool:
        return bool(self.evaluate(self._template["Conditions"][condition]))

    def evaluate(self, node: Any) -> Any:
        if isinstance(node, list):
            return [value for value in map(self.evaluate, node) if value is not NO_VALUE]
        if not isinstance(node, dict):
            return node
        if len(node) == 1:
            [(name, argument)] = node.items()
            if name == "Ref":
                return self._reference(argument)
            if name == "Condition" and isinstance(argument, str):
                return self.holds(argument)
            if name == "Fn::If":
                return self.evaluate(argument[1] if self.holds(argument[0]) else argument[2])
            if name.startswith("Fn::"):
                return self._call(name.removeprefix("Fn::"), self.evaluate(argument))
        pairs = ((key, self.evaluate(value)) for key, value in node.items())
        return {key: value for key, value in pairs if value is not NO_VALUE}

    def _reference(self, name: str) -> Any:
        if name in self._values:
            return self._values[name]
        resource, _, attribute = name.partition(".")
        return self._lookup(resource, attribute or None)

    def _substitute(self, text: str, variables: Json) -> str:
        def replace(match: re.Match[str]) -> str:
            name = match[1]
            if name.startswith("!"):
                return "${" + name[1:] + "}"
            return as_text(variables[name] if name in variables else self._reference(name))

        return re.sub(r"\$\{([^}]+)\}", replace, text)

    def _call(self, function: str, argument: Any) -> Any:
        match function, argument:
            case "Sub", str(text):
                return self._substitute(text, {})
            case "Sub", [text, variables]:
                return self._substitute(text, variables)
            case "GetAtt", str(path):
                return self._reference(path)
            case "GetAtt", [resource, attribute]:
                return self._lookup(resource, attribute)
            case "Join", [separator, parts]:
                return separator.join(map(as_text, parts))
            case "Split", [separator, text]:
                return text.split(separator)
            case "Select", [index, items]:
                return items[int(index)]
            case "FindInMap", [mapping, first, second]:
                return self._template["Mappings"][mapping][first][second]
            case "Base64", str(text):
                return base64.b64encode(text.encode()).decode()
            case "Equals", [left, right]:
                return as_text(left) == as_text(right)
            case "Not", [operand]:
                return not operand
            case "And", [*operands]:
                return all(operands)
            case "Or", [*operands]:
                return any(operands)
            case "Contains", [items, wanted]:
                return wanted in items
            case "EachMemberEquals", [items, wanted]:
                return all(item == wanted for item in items)
        raise SandboxError(f"cannot evaluate Fn::{function} of {json.dumps(argument)}")


def as_text(value: object) -> str:
    """A scalar as CloudFormation spells it."""
    return value if isinstance(value, str) else json.dumps(value)
