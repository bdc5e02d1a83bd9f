"""Creates a resolved stack's resources in the emulator."""

import copy
import json
import time

from .account import Account
from .basics import STACK, Json, SandboxError
from .gateway import LONGEST_WAIT_SECONDS
from .template import Stack

# The sandbox plays Lambda and the schedules itself, and `_fill_gaps` adds what moto skips.
THROUGH_CLOUDFORMATION = frozenset(
    {
        "AWS::DynamoDB::Table",
        "AWS::Events::EventBus",
        "AWS::Events::Rule",
        "AWS::IAM::ManagedPolicy",
        "AWS::IAM::Role",
        "AWS::Logs::LogGroup",
        "AWS::S3::Bucket",
        "AWS::SNS::Topic",
        "AWS::SQS::Queue",
        "AWS::SSM::Parameter",
    }
)


def deploy(stack: Stack, account: Account) -> None:
    cloudformation = account.client("cloudformation")
    cloudformation.create_stack(
        StackName=STACK,
        TemplateBody=json.dumps(_emulator_template(stack), separators=(",", ":")),
        Parameters=[{"ParameterKey": k, "ParameterValue": v} for k, v in stack.parameters.items()],
        Capabilities=["CAPABILITY_NAMED_IAM"],
    )
    while True:
        [created] = cloudformation.describe_stacks(StackName=STACK)["Stacks"]
        if created["StackStatus"] == "CREATE_COMPLETE":
            break
        if created["StackStatus"] != "CREATE_IN_PROGRESS":
            reason = created.get("StackStatusReason", "the emulator gives no reason")
            raise SandboxError(f"the stack is {created['StackStatus']}: {reason}")
        time.sleep(0.2)
    _fill_gaps(stack, account)


def _emulator_template(stack: Stack) -> Json:
    kept = {k: v for k, v in stack.resources.items() if v["Type"] in THROUGH_CLOUDFORMATION}
    return {
        "Parameters": {name: {"Type": "String", "Default": ""} for name in stack.parameters},
        "Resources": {
            logical_id: {
                "Type": resource["Type"],
                "DependsOn": [other for other in resource["DependsOn"] if other in kept],
                "Properties": _adapted(logical_id, resource),
            }
            for logical_id, resource in kept.items()
        },
        "Outputs": {name: {"Value": value} for name, value in stack.outputs.items()},
    }


def _adapted(logical_id: str, resource: Json) -> Json:
    properties: Json = copy.deepcopy(resource["Properties"])
    if resource["Type"] == "AWS::SQS::Queue":
        properties.pop("ReceiveMessageWaitTimeSeconds", None)
        if "DelaySeconds" in properties:
            properties["DelaySeconds"] = min(int(properties["DelaySeconds"]), LONGEST_WAIT_SECONDS)
    elif resource["Type"] == "AWS::IAM::Role":
        # moto would store them unserialised, and then fail to list the account.
        properties.pop("Policies", None)
    elif resource["Type"] == "AWS::Events::Rule":
        # moto would send every event to a schedule's targets, and to a disabled rule's.
        if "EventPattern" not in properties or properties.get("State") == "DISABLED":
            properties.pop("Targets", None)
        if any(":lambda:" in target["Arn"] for target in properties.get("Targets", [])):
            raise SandboxError(f"{logical_id}: the sandbox reaches functions through queues only")
    return properties


def _fill_gaps(stack: Stack, account: Account) -> None:
    for table in stack.of_type("AWS::DynamoDB::Table").values():
        if expiry := table.get("TimeToLiveSpecification"):
            account.client("dynamodb").update_time_to_live(
                TableName=table["TableName"], TimeToLiveSpecification=expiry
            )
        if recovery := table.get("PointInTimeRecoverySpecification"):
            account.client("dynamodb").update_continuous_backups(
                TableName=table["TableName"], PointInTimeRecoverySpecification=recovery
            )
    inline_policies = [
        {**policy, "Roles": [role["RoleName"]]}
        for role in stack.of_type("AWS::IAM::Role").values()
        for policy in role.get("Policies", [])
    ]
    for policy in (*inline_policies, *stack.of_type("AWS::IAM::Policy").values()):
        for role in policy.get("Roles", []):
            account.client("iam").put_role_policy(
                RoleName=role,
                PolicyName=policy["PolicyName"],
                PolicyDocument=json.dumps(policy["PolicyDocument"]),
            )
    for policy in stack.of_type("AWS::SQS::QueuePolicy").values():
        for url in policy["Queues"]:
            attributes = {"Policy": json.dumps(policy["PolicyDocument"])}
            account.client("sqs").set_queue_attributes(QueueUrl=url, Attributes=attributes)
    for policy in stack.of_type("AWS::SNS::TopicPolicy").values():
        for topic in policy["Topics"]:
            document = json.dumps(policy["PolicyDocument"])
            account.client("sns").set_topic_attributes(
                TopicArn=topic, AttributeName="Policy", AttributeValue=document
            )
    bus_statements = [
        {"Sid": policy["StatementId"], **policy["Statement"]}
        for policy in stack.of_type("AWS::Events::EventBusPolicy").values()
    ]
    if bus_statements:
        document = json.dumps({"Version": "2012-10-17", "Statement": bus_statements})
        account.client("events").put_permission(Policy=document)
    for subscription in stack.of_type("AWS::SNS::Subscription").values():
        address = {key: subscription[key] for key in ("TopicArn", "Protocol", "Endpoint")}
        rest = {
            key: value if isinstance(value, str) else json.dumps(value)
            for key, value in subscription.items()
            if key not in address
        }
        account.client("sns").subscribe(**address, Attributes=rest)
    for secret in stack.of_type("AWS::SecretsManager::Secret").values():
        account.client("secretsmanager").create_secret(
            Name=secret["Name"], SecretString=secret.get("SecretString", "sandbox")
        )
    for alarm in stack.of_type("AWS::CloudWatch::Alarm").values():
        account.client("cloudwatch").put_metric_alarm(**alarm)
