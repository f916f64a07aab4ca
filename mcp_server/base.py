"""What every tool shares: how it fails, how it answers, and in whose name it acts."""

from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import (
    ResourceError,
    ResourceNotFoundError,
    ToolError,
    UnexpectedResourceError,
    UnexpectedToolError,
)
from mcp.types import CallToolResult, InputRequiredResult, TextContent, Tool, ToolAnnotations
from pydantic import Field
from pydantic_core import to_json

from housecheck.errors import HousecheckError, NotFoundError
from housecheck.people.actor import Actor
from housecheck.text import accept, shorten
from mcp_server.schemas import simplified

Call = Context[Any, Any]
Offset = Annotated[int, Field(ge=0, le=10_000_000, description="The `next_offset` of the page before.")]
Limit = Annotated[int | None, Field(ge=1, le=200, description="By default, as many as make a short answer.")]

_NAME_LIMIT = 60


class Server(MCPServer[None]):
    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in tools:
            tool.output_schema = tool.output_schema and simplified(tool.output_schema)
        return tools

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Call | None = None
    ) -> CallToolResult | InputRequiredResult:
        # The SDK drops arguments that it does not know, and a dropped `allergens=` would check for nothing.
        if tool := self._tool_manager.get_tool(name):
            known = tool.parameters.get("properties", {})
            if unknown := arguments.keys() - known.keys():
                raise ToolError(
                    f"{name} has no argument {shorten(min(unknown), 40)}. Use: {', '.join(known)}."
                )
        try:
            result = await super().call_tool(name, arguments, context)
        except UnexpectedToolError as error:
            if isinstance(error.__cause__, HousecheckError):
                raise ToolError(str(error.__cause__)) from None
            raise
        if isinstance(result, CallToolResult) and result.structured_content is not None:
            # Indentation would cost the assistant a third more tokens.
            result.content = [TextContent(type="text", text=to_json(result.structured_content).decode())]
        return result

    async def read_resource(self, uri: Any, context: Call | None = None) -> Any:
        try:
            return await super().read_resource(uri, context)
        except UnexpectedResourceError as error:
            if isinstance(error.__cause__, NotFoundError):
                raise ResourceNotFoundError(str(error.__cause__)) from None
            if isinstance(error.__cause__, HousecheckError):
                raise ResourceError(str(error.__cause__)) from None
            raise


def reads(*, outside: bool = False) -> ToolAnnotations:
    """`outside` is for tools that may call a model or a web service."""
    return ToolAnnotations(read_only_hint=True, open_world_hint=outside)


def writes(*, destructive: bool = False, idempotent: bool = False, outside: bool = False) -> ToolAnnotations:
    return ToolAnnotations(
        read_only_hint=False,
        destructive_hint=destructive,
        idempotent_hint=idempotent,
        open_world_hint=outside,
    )


def assistant(call: Call, *, confirmed: bool = False) -> Actor:
    """MCP does not say who the person is, so the record names the assistant, and whether it asked them."""
    client = call.session.client_params
    name = shorten(client.client_info.name, _NAME_LIMIT) if client else ""
    name = accept(name, what="client name", limit=_NAME_LIMIT) or "unnamed client"
    return Actor(name="the assistant's user" if confirmed else "an assistant", via=f"MCP ({name})")
