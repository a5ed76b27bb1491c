"""Responses: JSON, and one shape for every refusal."""

from __future__ import annotations

from collections.abc import Mapping

from fastapi import Response
from pydantic import BaseModel, Field
from pydantic_core import to_json

from rollwise import InputError, RollwiseError, TableError
from rollwise_cli.terminal.messages import TerminalVoice

#: The status of each error that HTTP has its own for, by its code.
_STATUSES = {
    "foreign-host": 403,
    "client-left": 408,
    "body-too-large": 413,
    "not-sent-as-json": 415,
    "busy": 429,
    "stopped": 503,
}


class Refusal(BaseModel):
    error: str = Field(description="The cause and, where there is one, the fix.")
    code: str = Field(description="A short name for the kind of error, which does not change.")


class _ApiVoice(TerminalVoice):
    """An argument of the library is a key here, and a table is built by a command on the server."""

    def argument(self, name: str) -> str:
        return f'"{name.rstrip("_")}"'


def reply(data: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    # The standard encoder takes four times as long over a list of moves.
    return Response(to_json(data), status, headers, "application/json")


def refusal(error: RollwiseError) -> Refusal:
    return Refusal(error=error.worded(_ApiVoice()), code=error.code)


def refuse(error: RollwiseError) -> Response:
    headers = {"Retry-After": "2"} if error.code == "busy" else None
    return reply(refusal(error), _status(error), headers)


def _status(error: RollwiseError) -> int:
    if error.code in _STATUSES:
        return _STATUSES[error.code]
    if isinstance(error, InputError):
        return 400
    return 500 if isinstance(error, TableError) else 422
