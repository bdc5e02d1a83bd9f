"""A SAM template and its parameters, turned into plain resources with every value filled in."""

import json
import logging
import re
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

import boto3
import yaml
from samtranslator.model.exceptions import InvalidDocumentException
from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator
from samtranslator.yaml_helper import yaml_parse

from . import naming
from .basics import REGION, STACK, Json, SandboxError
from .intrinsics import Intrinsics, as_text
from .naming import Place


@dataclass(frozen=True)
class Stack:
    """The resources whose conditions hold, each after those that it refers to."""

    account: str
    parameters: dict[str, str]
    resources: dict[str, Json]
    outputs: dict[str, str]

    def of_type(self, kind: str) -> dict[str, Json]:
        """The properties of each such resource, by logical id."""
        return {
            logical_id: resource["Properties"]
            for logical_id, resource in self.resources.items()
            if resource["Type"] == kind
        }

    def as_json(self) -> Json:
        return {
            "Account": self.account,
            "Parameters": self.parameters,
            "Resources": self.resources,
            "Outputs": self.outputs,
        }


def translate(file: Path) -> Json:
    """What CloudFormation's SAM transform makes of the file."""
    logging.getLogger("samtranslator").setLevel(logging.ERROR)
    try:
        source = yaml_parse(file.read_text(encoding="utf-8"))
        for resource in source["Resources"].values():
            if resource["Type"] == "AWS::Serverless::Function":
                # As `sam deploy` does once it has uploaded the jar.
                resource["Properties"]["CodeUri"] = "s3://sandbox/function.jar"
        source.get("Globals", {}).get("Function", {}).pop("CodeUri", None)
        translator = Translator({}, Parser(), boto_session=boto3.Session(region_name=REGION))
        translated: Json = json.loads(json.dumps(translator.translate(source, {}), default=str))
    except InvalidDocumentException as invalid:
        causes = " ".join(cause.message for cause in invalid.causes)
        raise SandboxError(f"{file}: {causes}") from invalid
    except (OSError, yaml.YAMLError) as unreadable:
        raise SandboxError(f"{file}: {unreadable}") from unreadable
    return translated


def resolve(template: Json, overrides: dict[str, str], place: Place) -> Stack:
    return _Resolver(template, _parameters(template, overrides), place).stack()


def _pseudo_parameters(place: Place) -> Json:
    return {
        "AWS::AccountId": place.account,
        "AWS::Partition": "aws",
        "AWS::Region": place.region,
        "AWS::StackId": f"arn:aws:cloudformation:{place.region}:{place.account}:stack/{STACK}/1",
        "AWS::StackName": STACK,
        "AWS::URLSuffix": "amazonaws.com",
    }


def _parameters(template: Json, overrides: dict[str, str]) -> dict[str, str]:
    declared = template.get("Parameters", {})
    for name in overrides.keys() - declared.keys():
        raise SandboxError(f"the template has no parameter {name}; it has {', '.join(declared)}")
    values = {}
    for name, declaration in declared.items():
        if name not in overrides and "Default" not in declaration:
            raise SandboxError(f"the parameter {name} has no default; use --parameter {name}=VALUE")
        values[name] = overrides.get(name, as_text(declaration.get("Default")))
        allowed = [as_text(value) for value in declaration.get("AllowedValues", [])]
        pattern = declaration.get("AllowedPattern")
        for item in _items(values[name]) if _is_list(declaration) else [values[name]]:
            if allowed and item not in allowed:
                raise SandboxError(f"{name} is {item!r}; expected one of {', '.join(allowed)}")
            if pattern and not re.fullmatch(pattern, item):
                raise SandboxError(f"{name} is {item!r}; expected it to match {pattern}")
    return values


def _is_list(declaration: Json) -> bool:
    return "List" in declaration["Type"]


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


class _Resolver:
    def __init__(self, template: Json, parameters: dict[str, str], place: Place) -> None:
        self._template = template
        self._parameters = parameters
        self._place = place
        self._referred_to: set[str] = set()
        values = {
            name: _items(value) if _is_list(template["Parameters"][name]) else value
            for name, value in parameters.items()
        }
        self._intrinsics = Intrinsics(template, values | _pseudo_parameters(place), self._lookup)
        self._declared = self._in_force(template["Resources"])

    def stack(self) -> Stack:
        self._check_rules()
        resources = {logical_id: self._resource(logical_id) for logical_id in self._declared}
        order = TopologicalSorter({key: value["DependsOn"] for key, value in resources.items()})
        outputs = {
            name: as_text(self._intrinsics.evaluate(output["Value"]))
            for name, output in self._in_force(self._template.get("Outputs", {})).items()
        }
        return Stack(
            self._place.account,
            self._parameters,
            {k: resources[k] for k in order.static_order()},
            outputs,
        )

    def _in_force(self, section: Json) -> Json:
        return {
            name: entry
            for name, entry in section.items()
            if "Condition" not in entry or self._intrinsics.holds(entry["Condition"])
        }

    def _check_rules(self) -> None:
        for name, rule in self._template.get("Rules", {}).items():
            if self._intrinsics.evaluate(rule.get("RuleCondition", True)):
                for assertion in rule["Assertions"]:
                    if not self._intrinsics.evaluate(assertion["Assert"]):
                        reason = assertion.get("AssertDescription", "an assertion failed")
                        raise SandboxError(f"the parameters break the rule {name}: {reason}")

    def _resource(self, logical_id: str) -> Json:
        declared = self._declared[logical_id]
        explicit = declared.get("DependsOn", [])
        self._referred_to = {explicit} if isinstance(explicit, str) else set(explicit)
        properties = self._intrinsics.evaluate(declared.get("Properties", {}))
        form = naming.FORMS.get(declared["Type"])
        if form and form.name_property:
            properties[form.name_property] = self._name(logical_id)
        needs = sorted(self._referred_to & self._declared.keys())
        return {**declared, "Properties": properties, "DependsOn": needs}

    def _name(self, logical_id: str) -> str:
        declared = self._declared[logical_id]
        form = naming.FORMS.get(declared["Type"])
        given = self._intrinsics.evaluate(
            declared.get("Properties", {}).get(form.name_property if form else None)
        )
        if isinstance(given, str):
            return given
        generated = f"{STACK}-{logical_id}"
        return generated.lower() if declared["Type"] == "AWS::S3::Bucket" else generated

    def _lookup(self, logical_id: str, attribute: str | None) -> str:
        if logical_id not in self._declared:
            raise SandboxError(f"the template refers to {logical_id}, which it does not create")
        self._referred_to.add(logical_id)
        declared = self._declared[logical_id]
        given = declared.get("Properties", {})
        properties = self._intrinsics.evaluate(
            {key: given[key] for key in naming.NAMING_PROPERTIES if key in given}
        )
        return naming.attribute(
            declared["Type"], self._name(logical_id), properties, attribute, self._place
        )
