"""The three providers' wire formats, and what each refuses, as their SDKs and documentation describe them."""

import base64
import json
import time
from dataclasses import dataclass, field

from pydantic.alias_generators import to_snake

GEMINI, GROQ, CLAUDE = "Gemini", "Groq", "Claude"


def tokens(text):
    return -(-len(text) // 4)


@dataclass
class Asked:
    provider: str
    body: dict
    instructions: str
    text: str
    schema: dict
    max_tokens: int
    grounded: bool = False
    jpeg: bytes | None = None
    fault: str | None = None
    output_tokens: int = 0
    at: float = field(default_factory=time.monotonic)

    @property
    def shape(self):
        return self.schema["title"]

    @property
    def data(self):
        return json.loads(self.text)

    @property
    def input_tokens(self):
        """The schema is billed as input too."""
        return tokens(self.instructions + self.text + json.dumps(self.schema, separators=(",", ":")))


@dataclass
class Written:
    text: str
    stop: str
    citations: tuple = ()


class RejectedError(Exception):
    def __init__(self, status, message, *, malformed=False):
        super().__init__(message)
        self.status = status
        self.malformed = malformed


def _require(condition, message):
    if not condition:
        raise RejectedError(400, message, malformed=True)


def _nodes(schema):
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for child in (*children, *schema.get("anyOf", ()), *([schema["items"]] if "items" in schema else ())):
        yield from _nodes(child)


def _part(parts, kind):
    return next((part for part in parts if part["type"] == kind), None)


class _Wire:
    def error(self, status, message):
        raise NotImplementedError

    def slow_down(self, message, seconds):
        """The headers and body of a 429."""
        return {"retry-after": str(seconds)}, self.error(429, message)


class GeminiWire(_Wire):
    name = GEMINI
    path = "/v1/models/(?P<model>[^/:]+):generateContent"
    key = "stand-in-google-key-4f1c9a"
    key_variable = "GOOGLE_API_KEY"
    url_variable = "GOOGLE_GEMINI_BASE_URL"
    models = ("gemini-4-hydrogen", "gemini-3.8-flash", "gemini-3.5-flash-lite")

    def read(self, headers, body):
        if headers["x-goog-api-key"] != self.key:
            raise RejectedError(400, "API key not valid. Please pass a valid API key.")
        if body["model"] not in self.models:
            raise RejectedError(404, f"Model {body['model']} not found")
        config = body["generationConfig"]
        # Google reads a field's name in either style, and the SDK sends both.
        thinking = {to_snake(name): value for name, value in config["thinkingConfig"].items()}
        _require(thinking["thinking_level"] in ("LOW", "MEDIUM", "HIGH", "XHIGH"), "thinking_level")
        _require(config["responseMimeType"] == "application/json", "A schema needs application/json")
        parts = {to_snake(kind): part for each in body["contents"][0]["parts"] for kind, part in each.items()}
        image = parts.get("inline_data")
        return Asked(
            self.name,
            body,
            instructions=body["systemInstruction"]["parts"][0]["text"],
            text=parts["text"],
            schema=config["responseJsonSchema"],
            max_tokens=config["maxOutputTokens"],
            grounded=any("googleSearch" in tool for tool in body.get("tools", ())),
            jpeg=image and base64.urlsafe_b64decode(image["data"]),
        )

    def reply(self, asked, written):
        usage = {"promptTokenCount": asked.input_tokens, "candidatesTokenCount": asked.output_tokens}
        if written.stop == "blocked":
            return {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}, "usageMetadata": usage}
        stops = {"finished": "STOP", "truncated": "MAX_TOKENS", "refused": "SAFETY"}
        candidate = {"finishReason": stops[written.stop]}
        if written.text and written.stop != "refused":
            parts = [{"text": written.text, "thoughtSignature": "c2ln"}]
            candidate["content"] = {"role": "model", "parts": parts}
        if written.citations:
            chunks = [{"web": {"uri": url, "title": "Source"}} for url in written.citations]
            candidate["groundingMetadata"] = {"groundingChunks": chunks}
        return {"candidates": [candidate], "modelVersion": asked.body["model"], "usageMetadata": usage}

    def error(self, status, message, *details):
        return {"error": {"code": status, "message": message, "details": details}}

    def slow_down(self, message, seconds):
        """Google sends no Retry-After."""
        quota = {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": []}
        wait = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{seconds}s"}
        return {}, self.error(429, message, quota, wait)


class GroqWire(_Wire):
    name = GROQ
    path = "/openai/v1/chat/completions"
    key = "stand-in-groq-key-7be20d"
    key_variable = "GROQ_API_KEY"
    url_variable = "GROQ_BASE_URL"
    models = ("openai/gpt-oss-120b", "openai/gpt-oss-20b")

    def read(self, headers, body):
        if headers["authorization"] != f"Bearer {self.key}":
            raise RejectedError(401, "Invalid API Key")
        if body["model"] not in self.models:
            raise RejectedError(404, f"The model `{body['model']}` does not exist")
        _require(body.get("reasoning_effort") in (None, "low", "medium", "high"), "reasoning_effort")
        content = {message["role"]: message["content"] for message in body["messages"]}
        _require(all(isinstance(text, str) for text in content.values()), "content must be a string")
        wanted = body["response_format"]["json_schema"]
        _require(wanted["schema"].get("type") == "object", "The schema's root must be an object")
        for node in _nodes(wanted["schema"]):
            if wanted.get("strict") and node.get("type") == "object":
                _require(node.get("additionalProperties") is False, "additionalProperties must be false")
                _require(set(node.get("required", ())) == set(node["properties"]), "All must be required")
        return Asked(
            self.name,
            body,
            content["system"],
            content["user"],
            wanted["schema"],
            body["max_completion_tokens"],
        )

    def reply(self, asked, written):
        # Groq has no stop reason for a refusal: it arrives as prose where JSON should be.
        choice = {
            "index": 0,
            "finish_reason": "length" if written.stop == "truncated" else "stop",
            "message": {"role": "assistant", "content": written.text, "reasoning": "Brief."},
        }
        return {
            "id": "completion",
            "object": "chat.completion",
            "created": 0,
            "model": asked.body["model"],
            "choices": [choice],
            "usage": {
                "prompt_tokens": asked.input_tokens,
                "completion_tokens": asked.output_tokens,
                "total_tokens": asked.input_tokens + asked.output_tokens,
            },
        }

    def error(self, status, message):
        code = {401: "invalid_api_key", 404: "model_not_found"}.get(status)
        code = "rate_limit_exceeded" if status in (413, 429) else code
        return {"error": {"message": message, "type": "invalid_request_error", "code": code}}


class ClaudeWire(_Wire):
    name = CLAUDE
    path = "/v1/messages"
    key = "stand-in-anthropic-key-c83a51"
    key_variable = "ANTHROPIC_API_KEY"
    url_variable = "ANTHROPIC_BASE_URL"
    models = ("claude-sonnet-5-6", "claude-opus-5-6", "claude-haiku-5-5")
    unsupported = frozenset(
        {"minimum", "maximum", "exclusiveMinimum", "minLength", "maxLength", "maxItems", "oneOf", "not"}
    )

    def read(self, headers, body):
        if headers["authorization"] != f"Bearer {self.key}" and headers["x-api-key"] != self.key:
            raise RejectedError(401, "invalid x-api-key")
        if body["model"] not in self.models:
            raise RejectedError(404, f"model: {body['model']}")
        _require(headers["anthropic-version"], "anthropic-version is required")
        _require(not {"temperature", "top_p", "top_k"} & body.keys(), "Sampling parameters are not supported")
        _require("budget_tokens" not in body.get("thinking", {}), "Thinking budgets are not supported")
        _require(body.get("tool_choice", {}).get("type") not in ("any", "tool"), "Forced tool choice")
        _require(body["messages"][-1]["role"] == "user", "Prefill is not supported")
        schema = body["output_config"]["format"]["schema"]
        for node in _nodes(schema):
            _require(not self.unsupported & node.keys(), "A keyword is not supported")
            _require(
                "anyOf" not in node or not {"type", "properties"} & node.keys(), "anyOf must stand alone"
            )
            _require(node.get("type") != "object" or node.get("additionalProperties") is False, "Open object")
        parts = body["messages"][-1]["content"]
        image = _part(parts, "image")
        jpeg = image and base64.b64decode(image["source"]["data"])
        text = _part(parts, "text")["text"]
        return Asked(self.name, body, body["system"], text, schema, body["max_tokens"], jpeg=jpeg)

    def reply(self, asked, written):
        stops = {
            "finished": "end_turn",
            "truncated": "max_tokens",
            "refused": "refusal",
            "blocked": "refusal",
        }
        return {
            "id": "message",
            "type": "message",
            "role": "assistant",
            "model": asked.body["model"],
            "content": [
                {"type": "thinking", "thinking": "", "signature": "c2ln"},
                {"type": "text", "text": written.text},
            ],
            "stop_reason": stops[written.stop],
            "stop_sequence": None,
            "usage": {"input_tokens": asked.input_tokens, "output_tokens": asked.output_tokens},
        }

    def error(self, status, message):
        kinds = {
            401: "authentication_error",
            404: "not_found_error",
            429: "rate_limit_error",
            500: "api_error",
        }
        return {
            "type": "error",
            "error": {"type": kinds.get(status, "invalid_request_error"), "message": message},
        }


WIRES = {wire.name: wire for wire in (GeminiWire(), GroqWire(), ClaudeWire())}
