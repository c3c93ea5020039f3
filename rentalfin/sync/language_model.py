"""The language model, through Anthropic's SDK. A local server with the same API works too."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from reservations.notes.asking import LanguageModel, ModelError, Reply

MAX_TOKENS = 2000
_NO_POINT_RETRYING = (401, 402, 403, 404)


def configured_model() -> LanguageModel | None:
    if not (settings.ANTHROPIC_API_KEY or settings.ANTHROPIC_BASE_URL):
        return None
    return AnthropicModel(
        settings.MODEL, settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL, settings.MODEL_TIMEOUT_SECONDS
    )


class AnthropicModel:
    def __init__(self, name: str, key: str | None, base_url: str | None, timeout: float) -> None:
        self._model = name
        self.name = f"{name} at {urlsplit(base_url).hostname}" if base_url else name
        self.parallel_calls = settings.MODEL_PARALLEL_CALLS
        # The one retry is the caller's, so that each request is logged. A local server takes any key.
        self._options: dict[str, Any] = {
            "api_key": key or "none",
            "base_url": base_url,
            "timeout": timeout,
            "max_retries": 0,
        }
        self._client: Any = None

    def call_tool(self, *, system: str, message: str, tool: str, schema: dict[str, Any]) -> Reply:
        """One forced tool, because llama.cpp ignores a structured output format."""
        import anthropic  # takes over a second, and most syncs never need it

        self._client = self._client or anthropic.Anthropic(**self._options)
        try:
            response = self._client.messages.create(
                model=self._model,
                max_tokens=MAX_TOKENS,
                system=system,
                messages=[{"role": "user", "content": message}],
                tools=[{"name": tool, "description": "Report what was read.", "input_schema": schema}],
                tool_choice={"type": "tool", "name": tool},
            )
        except anthropic.APIStatusError as error:
            raise ModelError(f"HTTP {error.status_code}", lasting=error.status_code in _NO_POINT_RETRYING) from error
        except anthropic.APITimeoutError as error:
            raise ModelError("no answer within RENTALFIN_MODEL_TIMEOUT") from error
        except (anthropic.APIError, ValueError) as error:
            raise ModelError(str(error)) from error
        if not isinstance(response, anthropic.types.Message) or not response.usage or response.content is None:
            raise ModelError("the answer is not a message")

        answers = [block.input for block in response.content if block.type == "tool_use"]
        problem = ""
        if response.stop_reason not in ("tool_use", "end_turn"):
            problem = f"it stopped with {response.stop_reason}"
        elif len(answers) != 1:
            problem = "it must be exactly one call of the tool"
        usage = response.usage
        read = (usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens)
        answer = answers[0] if answers else None
        return Reply(answer, problem, sum(filter(None, read)), usage.output_tokens or 0, str(response.model))
