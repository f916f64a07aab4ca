"""The HTTP side that an app calls: the Web API, response URLs, uploads and downloads."""

import json

from aiohttp import web

from tests.support.slack.traffic import RefusedError
from tests.support.slack.workspace import BOT_TOKEN

_JSON_FIELDS = ("blocks", "attachments", "view", "files", "metadata")


class Server:
    def __init__(self, workspace, api, responses, traffic, faults):
        self._workspace, self._api, self._responses = workspace, api, responses
        self._traffic, self._faults = traffic, faults

    def routes(self):
        return [
            web.route("*", "/api/{method}", self._web_api),
            web.post("/respond/{key}", self._respond),
            web.post("/upload/{file}", self._upload),
            web.get("/files-pri/{file}", self._download),
        ]

    async def _serve(self, method, arguments, act, refusal_reply):
        call = self._traffic.record(method, arguments)
        fault = await self._faults.meet(method)
        if not fault or fault.after_acting:
            try:
                reply = act()
            except RefusedError as refusal:
                self._traffic.refuse(call, refusal)
                return refusal_reply(refusal)
            if not fault:
                return reply
        call.error = fault.error
        headers = {"Retry-After": str(fault.retry_after)} if fault.status == 429 else {}
        return web.json_response({"ok": False, "error": call.error}, status=fault.status, headers=headers)

    async def _web_api(self, request):
        method, arguments = request.match_info["method"], await _arguments(request)
        token = _bearer(request) or arguments.pop("token", None)

        def act():
            reply = {"ok": True, **self._api.call(method, token, arguments)}
            return web.json_response(reply, headers={"x-oauth-scopes": ",".join(self._workspace.scopes)})

        return await self._serve(method, arguments, act, _api_error)

    async def _respond(self, request):
        content = await request.json()

        def act():
            self._responses.receive(request.match_info["key"], content)
            return web.Response(text="ok")

        return await self._serve("response_url", content, act, _plain_error)

    async def _upload(self, request):
        file, content = self._workspace.files.get(request.match_info["file"]), await request.read()

        def act():
            if not file or file.completed or len(content) != file.info["size"]:
                raise RefusedError("upload_failed", "not the file that was announced")
            file.content = content
            return web.Response(text=f"OK - {len(content)}")

        return await self._serve("upload", dict(request.match_info), act, _plain_error)

    async def _download(self, request):
        file = self._workspace.files.get(request.match_info["file"])

        def act():
            if _bearer(request) != BOT_TOKEN:
                raise RefusedError("not_authed")
            self._workspace.require("files:read")
            if not file or not file.completed:
                raise RefusedError("file_not_found")
            return web.Response(body=file.content, content_type=file.info["mimetype"])

        return await self._serve("download", dict(request.match_info), act, _download_error)


def _bearer(request):
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


async def _arguments(request):
    is_json = request.content_type == "application/json" and request.can_read_body
    arguments = {**request.query, **(await request.json() if is_json else await request.post())}
    for name in _JSON_FIELDS:
        if isinstance(arguments.get(name), str):
            arguments[name] = json.loads(arguments[name])
    return arguments


def _api_error(refusal):
    reply = {"ok": False, "error": refusal.code, "response_metadata": {"messages": [refusal.detail]}}
    return web.json_response(reply | ({"needed": refusal.detail} if refusal.code == "missing_scope" else {}))


def _plain_error(refusal):
    return web.Response(status=404 if refusal.code.endswith("_url") else 400, text=refusal.code)


def _download_error(refusal):
    if refusal.code == "file_not_found":
        return web.Response(status=404)
    # Slack is reported to answer a download without rights with its sign-in page, and status 200.
    return web.Response(text="<!DOCTYPE html><title>Sign in | Slack</title>", content_type="text/html")
