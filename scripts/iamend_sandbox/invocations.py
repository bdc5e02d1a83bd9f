"""The two ways to call a function over HTTP: Lambda's Invoke, and a function URL."""

import base64
import json
import time
import uuid

from werkzeug import Request, Response

from .basics import LOOPBACK, Json, in_background
from .functions import Function, Functions
from .gateway import LONGEST_WAIT_SECONDS
from .naming import FUNCTION_URL_PATH
from .serving import json_response

INVOKE_PATH = "/2015-03-31/functions/"
ASYNCHRONOUS_ATTEMPTS = 3


def invoke(functions: Functions, request: Request, body: bytes) -> Response:
    name, _, operation = request.path.removeprefix(INVOKE_PATH).partition("/")
    function = functions.find(name)
    if function is None:
        return _lambda_error(404, "ResourceNotFoundException", f"Function not found: {name}")
    if (request.method, operation) != ("POST", "invocations"):
        return _lambda_error(400, "InvalidRequestContentException", "Only Invoke is emulated")
    event = body or b"{}"
    match request.headers.get("X-Amz-Invocation-Type"):
        case "DryRun":
            return Response(status=204)
        case "Event":
            in_background(lambda: _retry(function, event))
            return Response(status=202)
    outcome = function.invoke(event)
    headers = {"X-Amz-Function-Error": "Unhandled"} if outcome.failed else {}
    return Response(outcome.payload, headers=headers, content_type="application/json")


def call_url(exposed: dict[str, Function], request: Request, body: bytes) -> Response:
    """`exposed` holds the functions that have a URL, by name."""
    name, _, path = request.path.removeprefix(FUNCTION_URL_PATH).partition("/")
    if name not in exposed:
        return json_response({"Message": "Forbidden"}, 403)
    outcome = exposed[name].invoke(json.dumps(_url_event(request, f"/{path}", body)).encode())
    if outcome.failed:
        return Response("Internal Server Error", 502)
    reply = json.loads(outcome.payload or b"null")
    if not isinstance(reply, dict) or "statusCode" not in reply:
        return json_response(reply)
    text = reply.get("body") or ""
    content = base64.b64decode(text) if reply.get("isBase64Encoded") else text
    return Response(content, reply["statusCode"], reply.get("headers"))


def _url_event(request: Request, path: str, body: bytes) -> Json:
    textual = request.is_json or request.mimetype.startswith("text/")
    return {
        "version": "2.0",
        "routeKey": "$default",
        "rawPath": path,
        "rawQueryString": request.query_string.decode(errors="replace"),
        "headers": {name.lower(): value for name, value in request.headers},
        "requestContext": {
            "accountId": "anonymous",
            "requestId": str(uuid.uuid4()),
            "timeEpoch": int(time.time() * 1000),
            "http": {"method": request.method, "path": path, "sourceIp": LOOPBACK},
        },
        "body": body.decode(errors="replace") if textual else base64.b64encode(body).decode(),
        "isBase64Encoded": not textual,
    }


def _retry(function: Function, event: bytes) -> None:
    for _ in range(ASYNCHRONOUS_ATTEMPTS):
        if not function.invoke(event).failed:
            return
        time.sleep(LONGEST_WAIT_SECONDS)


def _lambda_error(status: int, kind: str, message: str) -> Response:
    response = json_response({"Type": "User", "Message": message}, status)
    response.headers["X-Amzn-ErrorType"] = kind
    return response
