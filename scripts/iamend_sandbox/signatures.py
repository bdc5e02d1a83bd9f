"""Signature Version 4. moto neither routes nor checks a presigned request, and STS does both."""

import hashlib
import hmac
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from werkzeug import Request

# AWS allows this much, whatever X-Amz-Expires says, outside S3.
LIFETIME = timedelta(minutes=15)


@dataclass(frozen=True)
class Signature:
    access_key: str
    scope: str
    signed_headers: str
    value: str
    presigned: bool

    @property
    def service(self) -> str:
        return self.scope.split("/")[2]

    def as_header(self) -> str:
        return (
            f"AWS4-HMAC-SHA256 Credential={self.access_key}/{self.scope}, "
            f"SignedHeaders={self.signed_headers}, Signature={self.value}"
        )


def read(request: Request) -> Signature | None:
    header = request.headers.get("Authorization")
    fields = (
        dict(re.findall(r"(\w+)=([^,\s]+)", header))
        if header
        else {key.removeprefix("X-Amz-"): value for key, value in request.args.items()}
    )
    access_key, _, scope = fields.get("Credential", "").partition("/")
    if scope.count("/") != 3:
        return None
    signed_headers = fields.get("SignedHeaders", "")
    return Signature(access_key, scope, signed_headers, fields.get("Signature", ""), not header)


def is_valid(signature: Signature, secret: str, request: Request, body: bytes) -> bool:
    date = (request.args if signature.presigned else request.headers).get("X-Amz-Date", "")
    try:
        signed_at = datetime.strptime(date, "%Y%m%dT%H%M%SZ").replace(tzinfo=UTC)
    except ValueError:
        return False
    if abs(datetime.now(UTC) - signed_at) > LIFETIME:
        return False
    digest = hashlib.sha256(_canonical(signature, request, body).encode()).hexdigest()
    text = "\n".join(("AWS4-HMAC-SHA256", date, signature.scope, digest))
    key = f"AWS4{secret}".encode()
    for part in (*signature.scope.split("/"), text):
        key = hmac.digest(key, part.encode(), "sha256")
    return key.hex() == signature.value


def _canonical(signature: Signature, request: Request, body: bytes) -> str:
    query = sorted(
        (quote(name, safe=""), quote(value, safe=""))
        for name, value in request.args.items(multi=True)
        if name != "X-Amz-Signature"
    )
    headers = "".join(
        f"{name}:{' '.join(request.headers.get(name, '').split())}\n"
        for name in signature.signed_headers.split(";")
    )
    return "\n".join(
        (
            request.method,
            quote(request.path),
            "&".join(f"{name}={value}" for name, value in query),
            headers,
            signature.signed_headers,
            hashlib.sha256(body).hexdigest(),
        )
    )
