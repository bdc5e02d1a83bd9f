"""Brings the parts up in order."""

import json
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from . import build, invocations, naming
from .account import Account
from .basics import ACCOUNT, STACK, SandboxError, in_background, say
from .calls import Recorder
from .control import CONTROL_PATH, Control
from .deploy import deploy
from .emulator import Moto, Remote
from .functions import Functions
from .gateway import Gateway
from .options import Options
from .queues import QueueSource
from .redrive import MoveTasks
from .schedules import schedules_of
from .template import Stack, resolve, translate

# Writes are on for every principal, and no boundary is required.
OPEN_PARAMETERS = {
    "WritablePrincipals": f"arn:aws:iam::{ACCOUNT}:role/*,arn:aws:iam::{ACCOUNT}:user/*",
    "AllowWritesWithoutBoundary": "true",
}

SLACK_SIGNING_SECRET = "sandbox-signing-secret"
SLACK_APP = {"botToken": "xoxb-sandbox", "channel": "C0SANDBOX"}
SLACK_REQUEST_FUNCTION = "SlackRequestFunction"


def start(options: Options, directory: Path, cleanup: ExitStack) -> dict[str, str]:
    """Returns what the command's environment gains."""
    jars = build.prepare(directory, build=not options.no_build)
    # The JVM checks the configuration while Python loads the emulator; nothing is deployed yet.
    with subprocess.Popen(
        build.validation(jars, options.config), stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
    ) as validation:
        template = translate(options.template)
        emulator = Remote(options.emulator_url) if options.emulator_url else Moto()
    if validation.returncode:
        sys.exit(2)

    say(f"deploying {options.template.name} as the stack {STACK}")
    gateway = Gateway(emulator, Recorder(options.record))
    account = Account(gateway)
    declared = template.get("Parameters", {})
    defaults = {name: value for name, value in OPEN_PARAMETERS.items() if name in declared}
    stack = resolve(template, defaults | _parameters(options, account), naming.Place(gateway.url))
    deploy(stack, account)

    logs = (options.logs or directory / "logs").absolute()
    logs.mkdir(parents=True, exist_ok=True)
    shared = {"IAMEND_CONFIG": str(options.config.absolute()), "LAMBDA_TASK_ROOT": str(directory)}
    functions = Functions(stack, account, jars.function_classpath, shared, logs)
    cleanup.callback(functions.stop)
    environment = account.create_user() | {"IAMEND_STACK": STACK, "IAMEND_SANDBOX_LOGS": str(logs)}
    _connect(stack, functions, gateway, account, options.schedule_speed)
    if options.slack_url:
        environment |= _slack_environment(stack, functions, gateway.url)
    say(f"ready at {gateway.url}")
    return environment


def _parameters(options: Options, account: Account) -> dict[str, str]:
    plain = {}
    secrets = {}
    if options.slack_url:
        plain["SlackApiUrl"] = options.slack_url
        secrets["SlackSecretArn"] = json.dumps(SLACK_APP)
        secrets["SlackSigningSecretArn"] = SLACK_SIGNING_SECRET
    if options.github_token:
        secrets["GitHubSecretArn"] = options.github_token
    secrets |= options.secret
    arns = {name: account.create_secret(name, value) for name, value in secrets.items()}
    return plain | arns | dict(options.parameter)


def _connect(
    stack: Stack, functions: Functions, gateway: Gateway, account: Account, speed: int
) -> None:
    sources = [
        QueueSource(
            mapping, functions.named(mapping["FunctionName"]), account, gateway.message_signal()
        )
        for mapping in stack.of_type("AWS::Lambda::EventSourceMapping").values()
        if mapping.get("Enabled") not in (False, "false")
    ]
    schedules = schedules_of(stack, functions)
    names = [
        naming.function_name(url["TargetFunctionArn"])
        for url in stack.of_type("AWS::Lambda::Url").values()
    ]
    gateway.routes = {
        invocations.INVOKE_PATH: partial(invocations.invoke, functions),
        naming.FUNCTION_URL_PATH: partial(
            invocations.call_url, {name: functions.named(name) for name in names}
        ),
        CONTROL_PATH: Control(stack, functions, sources, schedules).answer,
    }
    moves = MoveTasks(account)
    gateway.operations = {
        "sqs:StartMessageMoveTask": moves.start,
        "sqs:ListMessageMoveTasks": moves.results,
    }
    for source in sources:
        in_background(source.run)
    in_background(partial(_warm_up, sources))
    for schedule in schedules if speed else []:
        in_background(partial(schedule.run, speed))


def _warm_up(sources: list[QueueSource]) -> None:
    """One after another, so that the command keeps a core."""
    for source in sources:
        source.function.warm_up()


def _slack_environment(stack: Stack, functions: Functions, endpoint: str) -> dict[str, str]:
    properties = stack.of_type("AWS::Lambda::Function").get(SLACK_REQUEST_FUNCTION)
    if properties is None:
        raise SandboxError(f"--slack-url needs the template's {SLACK_REQUEST_FUNCTION}")
    # Slack waits three seconds for an answer; on AWS, SnapStart hides the JVM's start.
    functions.named(SLACK_REQUEST_FUNCTION).warm_up()
    url = f"{endpoint}{naming.FUNCTION_URL_PATH}{properties['FunctionName']}/"
    return {"IAMEND_SLACK_REQUEST_URL": url, "IAMEND_SLACK_SIGNING_SECRET": SLACK_SIGNING_SECRET}
