"""A stand-in for the Messages API on loopback, which says what it is told to."""

import json
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from pms_sim.wire import Answer, Loopback, Request, serving

Json = dict[str, Any]


class Scripted(NamedTuple):
    content: list[Json]
    stop_reason: str = "tool_use"
    status: int = 200
    delay: float = 0
    error: str = "scripted"


def installments(*parts: Json) -> Scripted:
    return Scripted(
        [{"type": "tool_use", "id": "toolu_1", "name": "report_installments", "input": {"installments": parts}}]
    )


def calling(tool: str, /, **arguments: Any) -> Scripted:
    return Scripted([{"type": "tool_use", "id": "toolu_1", "name": tool, "input": arguments}])


def prose(text: str) -> Scripted:
    return Scripted([{"type": "text", "text": text}], "end_turn")


class ScriptedModel(Loopback):
    def __init__(self, script: Callable[[Json], Scripted]) -> None:
        super().__init__()
        self.script = script
        self.requests: list[Json] = []

    def respond(self, request: Request) -> Answer:
        self.requests.append(asked := json.loads(request.body))
        said = self.script(asked)
        time.sleep(said.delay)
        message = {
            "type": "message",
            "id": "msg_1",
            "role": "assistant",
            "model": asked["model"],
            "content": said.content,
            "stop_reason": said.stop_reason,
            "usage": {"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 20},
        }
        error = {"type": "error", "error": {"type": "api_error", "message": said.error}}
        # The product keeps its client, and a connection left open could reach a later server on this port.
        return Answer(message if said.status == 200 else error, said.status, {"Connection": "close"})


def scripted_model(script: Callable[[Json], Scripted]) -> AbstractContextManager[ScriptedModel]:
    return serving(ScriptedModel(script))
