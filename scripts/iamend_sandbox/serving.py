"""HTTP servers on free loopback ports."""

import json
import logging
from collections.abc import Callable

from werkzeug import Request, Response
from werkzeug.serving import make_server

from .basics import LOOPBACK, in_background


def serve(handler: Callable[[Request], Response]) -> str:
    """Serves until this process ends, and returns host:port."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server(LOOPBACK, 0, Request.application(handler), threaded=True)
    in_background(server.serve_forever)
    return f"{LOOPBACK}:{server.port}"


def json_response(value: object, status: int = 200) -> Response:
    return Response(json.dumps(value), status, content_type="application/json")
