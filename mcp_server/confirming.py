"""Asking the person, not the assistant, before a step that is theirs to take."""

from mcp.server.elicitation import AcceptedElicitation, ElicitationResult
from pydantic import BaseModel

from housecheck.errors import ConflictError
from housecheck.people.actor import Actor
from mcp_server.base import Call, assistant


class Confirmation(BaseModel):
    """An empty form: accepting it is the yes."""


class NotAsked(Confirmation):
    """The client cannot ask its user, or need not, so the arguments serve."""


def can_ask(call: Call) -> bool:
    offered = call.client_capabilities and call.client_capabilities.elicitation
    return bool(offered and (offered.url is None or offered.form is not None))


def confirmed_actor(call: Call, confirmation: ElicitationResult[Confirmation]) -> Actor:
    if not isinstance(confirmation, AcceptedElicitation):
        raise ConflictError("The person did not confirm, so nothing was changed. Ask what they want.")
    return assistant(call, confirmed=not isinstance(confirmation.data, NotAsked))
