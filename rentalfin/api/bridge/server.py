"""The MCP server itself: each call goes to the API, which decides everything."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import mcp_types as types
from mcp.server.lowlevel import Server
from mcp_types.version import is_version_at_least

from ledger.errors import RentalfinError
from rentalfin.api.bridge.backends import Backend, Json
from rentalfin.api.bridge.tools import Bridged, tools_from

_ASKS_BY_RESULT_SINCE = "2026-07-28"
_QUESTION = "post"
_AGREEMENT = {
    "type": "object",
    "properties": {_QUESTION: {"type": "boolean", "title": "Post this entry", "default": False}},
    "required": [_QUESTION],
}
_Result = types.CallToolResult | types.InputRequiredResult


class Bridge:
    def __init__(self, backend: Backend, *, token: str | None, read_only: bool) -> None:
        schema = backend.schema()
        self._backend, self._token = backend, token
        self._tools = tools_from(schema, read_only=read_only)
        # Few threads that last, because each keeps a database connection.
        self._threads = ThreadPoolExecutor(4)
        self.server: Server[Any] = Server(
            "rentalfin", instructions=schema["info"]["description"], on_list_tools=self._list, on_call_tool=self._call
        )

    async def ask_api(self, method: str, path: str, arguments: Json, token: str | None) -> tuple[int, Json]:
        try:
            return await asyncio.wrap_future(self._threads.submit(self._backend.call, method, path, arguments, token))
        except RentalfinError as error:
            return 503, {"code": "unavailable", "detail": str(error)}

    async def _list(self, context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[bridged.tool for bridged in self._tools.values()])

    async def _call(self, context: Any, params: types.CallToolRequestParams) -> _Result:
        if not (bridged := self._tools.get(params.name)):
            return _result(404, {"detail": f"There is no tool {params.name}."})
        # Over HTTP there is no operator: each request brings its own token.
        token = self._token if context.request is None else bearer(context.request.headers.get("authorization", ""))
        arguments = {name: value for name, value in (params.arguments or {}).items() if value is not None}
        if bridged.method == "GET":
            return _result(*await self.ask_api("GET", bridged.path, arguments, token))
        return await self._write(context, params, bridged, arguments, token)

    async def _write(
        self, context: Any, params: types.CallToolRequestParams, bridged: Bridged, arguments: Json, token: str | None
    ) -> _Result:
        if arguments.get("confirmed") is True and _can_ask(context):
            status, preview = await self.ask_api("POST", bridged.path, arguments | {"confirmed": False}, token)
            if status != 200 or not preview["previewed_before"]:
                return _write_result(status, preview)
            reply = await _ask_the_user(context, params, preview["summary"])
            if isinstance(reply, types.InputRequiredResult):
                return reply
            if reply.action != "accept" or (reply.content or {}).get(_QUESTION) is not True:
                return _write_result(422, {"detail": "The user did not agree. Nothing was posted."})
        return _write_result(*await self.ask_api("POST", bridged.path, arguments, token))


def bearer(authorization: str) -> str:
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _can_ask(context: Any) -> bool:
    asks = getattr(context.session.client_capabilities, "elicitation", None)
    return asks is not None and (asks.form is not None or asks.url is None)


async def _ask_the_user(
    context: Any, params: types.CallToolRequestParams, message: str
) -> types.ElicitResult | types.InputRequiredResult:
    if not is_version_at_least(context.protocol_version, _ASKS_BY_RESULT_SINCE):
        reply: types.ElicitResult = await context.session.elicit_form(message, _AGREEMENT, context.request_id)
        return reply
    # The client asks, and calls again with the answer. It counts only for the question that was put.
    answer = (params.input_responses or {}).get(_QUESTION)
    if isinstance(answer, types.ElicitResult) and params.request_state == message:
        return answer
    question = types.ElicitRequest(params=types.ElicitRequestFormParams(message=message, requested_schema=_AGREEMENT))
    return types.InputRequiredResult(input_requests={_QUESTION: question}, request_state=message)


def _write_result(status: int, answer: Json) -> types.CallToolResult:
    return (
        _result(200, {"status": "rejected", "reason": answer["detail"]}) if status == 422 else _result(status, answer)
    )


def _result(status: int, answer: Json) -> types.CallToolResult:
    if status != 200:
        return types.CallToolResult(content=[types.TextContent(text=str(answer.get("detail", status)))], is_error=True)
    text = json.dumps(answer, ensure_ascii=False, separators=(",", ":"))
    return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=answer)
