"""Gemini, through generateContent.

Not the Interactions API: its client builds new classes for each call, which fill a server's memory, and it
exports no errors.
"""

import logging
import re
from typing import Any

from aiohttp import ClientError
from google import genai
from google.genai.errors import APIError
from google.genai.types import (
    Candidate,
    FinishReason,
    GenerateContentResponse,
    GenerateContentResponseUsageMetadata,
)

from housecheck.providers.adapter import CallError, Problem, Reply, Request, http_error

_WEB_ADDRESS = re.compile(r"https?://[\w.~:/?#@!$&*+,;=%()-]+")
_RETRY_DELAY = re.compile(r"'retryDelay': '([\d.]+)s'")
_STOPS: dict[FinishReason | None, Problem | None] = {
    FinishReason.STOP: None,
    FinishReason.MAX_TOKENS: Problem.TRUNCATED,
    FinishReason.CONTINUATION: Problem.TRUNCATED,
    FinishReason.MALFORMED_RESPONSE: Problem.INVALID,
}


class GeminiAdapter:
    def __init__(self, key: str, model: str, base_url: str | None) -> None:
        # Its debug lines hold the key and the prompt.
        logging.getLogger("google.genai").setLevel(logging.INFO)
        self._model = model
        # Here in a thread, or else on the event loop at the first reply.
        GenerateContentResponse.model_rebuild()
        self._client = genai.Client(
            vertexai=False,
            api_key=key,
            http_options={"base_url": base_url, "retry_options": {"attempts": 1}},
        )

    async def generate(self, request: Request) -> Reply:
        try:
            response = await self._client.aio.models.generate_content(**self._body(request))
        except APIError as error:
            raise _failure(error) from None
        except ClientError:
            raise CallError(Problem.UNREACHABLE) from None
        # A prompt that is blocked has no candidate, and so no stop reason.
        candidate = response.candidates[0] if response.candidates else Candidate()
        usage = response.usage_metadata or GenerateContentResponseUsageMetadata()
        return Reply(
            text=response.text or "",
            input_tokens=usage.prompt_token_count or 0,
            output_tokens=(usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0),
            problem=_STOPS.get(candidate.finish_reason, Problem.REFUSED),
            citations=_citations(candidate),
        )

    async def close(self) -> None:
        await self._client.aio.aclose()
        self._client.close()

    def _body(self, request: Request) -> dict[str, Any]:
        parts: list[dict[str, Any]] = [{"text": request.data}]
        if request.jpeg_base64:
            parts.append({"inline_data": {"data": request.jpeg_base64, "mime_type": "image/jpeg"}})
        return {
            "model": self._model,
            "contents": [{"role": "user", "parts": parts}],
            "config": {
                "system_instruction": request.instructions,
                "response_mime_type": "application/json",
                "response_json_schema": request.schema,
                "thinking_config": {"thinking_level": "LOW"},
                "max_output_tokens": request.max_tokens,
                "automatic_continuation": False,
                "automatic_function_calling": {"disable": True},
                **({"tools": [{"google_search": {}}]} if request.grounded else {}),
            },
        }


def _failure(error: APIError) -> CallError:
    """Google answers a wrong key with 400, not 401, and names a wait in the body, not in a header."""
    body = str(error.details)
    if "API_KEY_INVALID" in body or "API key not valid" in body:
        return CallError(Problem.KEY)
    delay = _RETRY_DELAY.search(body)
    return http_error(error.code, delay[1] if delay else error.response.headers.get("retry-after"))


def _citations(candidate: Candidate) -> tuple[str, ...]:
    chunks = candidate.grounding_metadata and candidate.grounding_metadata.grounding_chunks
    urls = (chunk.web.uri for chunk in chunks or () if chunk.web)
    return tuple(dict.fromkeys(url for url in urls if url and _WEB_ADDRESS.fullmatch(url)))
