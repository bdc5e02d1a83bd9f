"""Plays one step of the demo's upgrade, for someone who is exploring the sandbox."""

import argparse
import os
import sys

import boto3

from . import demo
from .basics import LOOPBACK, STACK


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/play", description=__doc__)
    parser.add_argument("step", choices=["upgrade", "kops-update"])
    step = parser.parse_args().step
    on_loopback = os.environ.get("AWS_ENDPOINT_URL", "").startswith(f"http://{LOOPBACK}:")
    if not on_loopback or os.environ.get("IAMEND_STACK") != STACK:
        parser.error("this changes IAM, so it runs only inside `scripts/sandbox -- bash`")
    roles = {role["RoleName"]: role for role in boto3.client("iam").list_roles()["Roles"]}
    role = roles.get(demo.CONTROL_PLANE)
    if step == "upgrade":
        demo.upgrade(role or demo.create_role(demo.CONTROL_PLANE))
        demo.steer("/_sandbox/settle")
    elif role is None:
        parser.error(f"there is no role {demo.CONTROL_PLANE} yet; run `scripts/play upgrade` first")
    else:
        demo.update_cluster()
    return 0


if __name__ == "__main__":
    sys.exit(main())
