"""Gemini, through the Interactions API."""

import logging
import re
from functools import cache
from typing import TYPE_CHECKING, Any, get_type_hints

from google import genai
from google.genai._gaos.utils import queryparams, serializers
from google.genai._gaos.utils import url as paths

# The SDK raises these for interactions, but exports them nowhere else.
from google.genai._interactions_errors import APIConnectionError, APIStatusError
from pydantic import create_model

from housecheck.providers.adapter import CallError, Problem, Reply, Request, http_error

if TYPE_CHECKING:
    from google.genai.interactions import Interaction

_WEB_ADDRESS = re.compile(r"https?://[\w.~:/?#@!$&*+,;=%()-]+")
_STOPS: dict[str, Problem | None] = {
    "completed": None,
    "incomplete": Problem.TRUNCATED,
    "requires_continuation": Problem.TRUNCATED,
    "budget_exceeded": Problem.TRUNCATED,
}


def _create_model_once(name: str, *, body: tuple[Any, Any], __config__: Any) -> Any:
    return _wrapper_model(name, body, tuple(__config__.items()))


@cache
def _wrapper_model(name: str, body: tuple[Any, Any], config: Any) -> Any:
    return create_model(name, body=body, __config__=dict(config))  # type: ignore[call-overload]


class GeminiAdapter:
    def __init__(self, key: str, model: str, base_url: str | None) -> None:
        # Its debug lines hold the key and the prompt.
        logging.getLogger("google.genai").setLevel(logging.INFO)
        # It builds three pydantic models anew for each call: 30 ms, and 6 MB until a full collection.
        serializers.create_model = _create_model_once  # type: ignore[attr-defined, assignment]
        # Half of what is left goes on reading the same annotations, and on looking for generators to unroll.
        paths.get_type_hints = queryparams.get_type_hints = cache(get_type_hints)  # type: ignore[attr-defined, assignment]
        serializers._coerce_iterables_for_type = lambda data, typ: data
        self._model = model
        self._client = genai.Client(
            vertexai=False,
            api_key=key,
            http_options={"base_url": base_url, "retry_options": {"attempts": 1}},
        )
        self._interactions = self._client.aio.interactions

    async def generate(self, request: Request) -> Reply:
        try:
            interaction = await self._interactions.create(**self._body(request))
        except APIStatusError as error:
            # Google answers a wrong key with 400, not 401.
            if "API_KEY_INVALID" in error.response.text or "API key not valid" in error.response.text:
                raise CallError(Problem.KEY) from None
            raise http_error(error.response.status_code, error.response.headers.get("retry-after")) from None
        except APIConnectionError:
            raise CallError(Problem.UNREACHABLE) from None
        usage = interaction.usage
        return Reply(
            text=interaction.output_text or "",
            input_tokens=(usage.total_input_tokens or 0) if usage else 0,
            output_tokens=(usage.total_output_tokens or 0) + (usage.total_thought_tokens or 0)
            if usage
            else 0,
            problem=_STOPS.get(interaction.status, Problem.REFUSED),
            citations=_citations(interaction),
        )

    async def close(self) -> None:
        await self._client.aio.aclose()
        self._client.close()

    def _body(self, request: Request) -> dict[str, Any]:
        content = [{"type": "text", "text": request.data}]
        if request.jpeg_base64:
            content.append({"type": "image", "data": request.jpeg_base64, "mime_type": "image/jpeg"})
        return {
            "model": self._model,
            "system_instruction": request.instructions,
            "input": content,
            "store": False,
            "response_format": {"type": "text", "mime_type": "application/json", "schema": request.schema},
            "generation_config": {"thinking_level": "low", "max_output_tokens": request.max_tokens},
            "automatic_continuation": False,
            **({"tools": [{"type": "google_search"}]} if request.grounded else {}),
        }


def _citations(interaction: "Interaction") -> tuple[str, ...]:
    urls = (
        note.url
        for step in interaction.steps or ()
        if step.type == "model_output"
        for content in step.content or ()
        if content.type == "text"
        for note in content.annotations or ()
        if note.type == "url_citation"
    )
    return tuple(dict.fromkeys(url for url in urls if url and _WEB_ADDRESS.fullmatch(url)))
