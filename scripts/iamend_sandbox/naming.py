"""Each resource's physical name, Ref and attributes.

They follow from the template alone, so that it can be resolved before anything is created.
"""

from dataclasses import dataclass

from .basics import ACCOUNT, REGION, Json, SandboxError


def _regional(service: str, resource: str) -> str:
    return f"arn:aws:{service}:{{Region}}:{{Account}}:{resource}"


@dataclass(frozen=True)
class Place:
    """Where a stack is deployed."""

    endpoint: str
    account: str = ACCOUNT
    region: str = REGION


@dataclass(frozen=True)
class Form:
    """How one type of resource is named. The patterns take {Name}, {Arn} and its properties."""

    name_property: str | None
    arn: str
    ref: str = "{Name}"


FORMS = {
    "AWS::CloudTrail::Trail": Form("TrailName", _regional("cloudtrail", "trail/{Name}")),
    "AWS::CloudWatch::Alarm": Form("AlarmName", _regional("cloudwatch", "alarm:{Name}")),
    "AWS::DynamoDB::Table": Form("TableName", _regional("dynamodb", "table/{Name}")),
    "AWS::Events::EventBus": Form("Name", _regional("events", "event-bus/{Name}")),
    "AWS::Events::Rule": Form("Name", _regional("events", "rule/{Name}")),
    "AWS::IAM::ManagedPolicy": Form(
        "ManagedPolicyName", "arn:aws:iam::{Account}:policy{Path}{Name}", "{Arn}"
    ),
    "AWS::IAM::Role": Form("RoleName", "arn:aws:iam::{Account}:role{Path}{Name}"),
    "AWS::Lambda::Alias": Form("Name", _regional("lambda", "function:{Function}:{Name}"), "{Arn}"),
    "AWS::Lambda::Function": Form("FunctionName", _regional("lambda", "function:{Name}")),
    "AWS::Lambda::Url": Form(None, _regional("lambda", "function:{Function}")),
    "AWS::Lambda::Version": Form(None, _regional("lambda", "function:{Function}:1"), "{Arn}"),
    "AWS::Logs::LogGroup": Form("LogGroupName", _regional("logs", "log-group:{Name}:*")),
    "AWS::S3::Bucket": Form("BucketName", "arn:aws:s3:::{Name}"),
    "AWS::Scheduler::Schedule": Form("Name", _regional("scheduler", "schedule/default/{Name}")),
    "AWS::SecretsManager::Secret": Form(
        "Name", _regional("secretsmanager", "secret:{Name}"), "{Arn}"
    ),
    "AWS::SNS::Topic": Form("TopicName", _regional("sns", "{Name}"), "{Arn}"),
    "AWS::SQS::Queue": Form("QueueName", _regional("sqs", "{Name}"), "{QueueUrl}"),
}

NAMING_PROPERTIES = ("Path", "FunctionName", "TargetFunctionArn")

FUNCTION_URL_PATH = "/_sandbox/url/"


def function_name(name_or_arn: str) -> str:
    """Without the version or alias: the sandbox has one version of each function."""
    return name_or_arn.split("function:")[-1].split(":")[0]


def queue_url(endpoint: str, arn: str) -> str:
    return "/".join((endpoint, *arn.split(":")[-2:]))


def attribute(kind: str, name: str, properties: Json, wanted: str | None, place: Place) -> str:
    """The attribute of the resource with this physical name, or its Ref where none is wanted."""
    form = FORMS.get(kind)
    if form is None:
        if wanted is None:
            return name
        raise SandboxError(f"the attribute {wanted} of {kind} is unknown; add it to naming.py")
    function = function_name(
        properties.get("FunctionName") or properties.get("TargetFunctionArn", "")
    )
    known = {"Name": name, "Path": properties.get("Path", "/"), "Function": function}
    known |= {"Account": place.account, "Region": place.region}
    arn = form.arn.format(**known)
    known |= dict.fromkeys(("Arn", "TopicArn", "AliasArn", "FunctionArn", "PolicyArn"), arn)
    known |= {
        form.name_property or "Name": name,
        "Version": "1",
        "QueueUrl": queue_url(place.endpoint, arn),
        "FunctionUrl": f"{place.endpoint}{FUNCTION_URL_PATH}{function}/",
    }
    if wanted is None:
        return form.ref.format(**known)
    if wanted not in known:
        raise SandboxError(f"the attribute {wanted} of {kind} is unknown; add it to naming.py")
    return str(known[wanted])
