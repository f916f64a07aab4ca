"""Answers that only the asker sees, wherever they asked: in a modal, in the channel, or by direct message."""

import asyncio
import json
from contextlib import suppress

from bots.blocks import forms, kit
from bots.blocks.kit import Json, Message
from bots.plumbing.incoming import Incoming
from bots.plumbing.slack import Slack, SlackError

_TITLE = "Housecheck"
_WORKING = "One moment…"
_NO_FORM = "The form was closed, or Slack did not open it in time. Try again."
_ACK_DELAYS = (0.1, 0.3, 0.8)


class Replies:
    def __init__(self, slack: Slack, incoming: Incoming) -> None:
        self._slack, self._incoming = slack, incoming
        self._answered = False
        self._modal: Json | None = None
        if incoming.submitted:
            self._modal = {"external_id": incoming.key}
        elif incoming.view.get("type") == "modal":
            self._modal = {"view_id": incoming.view["id"]}

    def working(self) -> Json:
        """What takes a submitted form's place until the answer is ready."""
        waiting = forms.modal(self._title, [kit.aside(_WORKING)])
        return waiting | {"external_id": self._incoming.key}

    async def open_modal(self) -> None:
        """Slack allows three seconds for this, so it opens empty, ahead of the queue."""
        if not self._modal:
            waiting = forms.modal(_TITLE, [kit.aside(_WORKING)])
            with suppress(SlackError):
                opened = await self._slack.call("views_open", trigger_id=self._incoming.key, view=waiting)
                self._modal = {"view_id": opened["view"]["id"]}

    async def show(self, view: Json, *, otherwise: str = _NO_FORM) -> None:
        """Put a form in the modal. The listener must be registered with `opens_modal`, or follow a form.

        `otherwise` is sent if the modal has been closed, or did not open.
        """
        if not await self._in_modal(view):
            await self.send(otherwise)

    async def send(self, message: Message | str, *, replace: bool = False) -> None:
        """A second answer replaces the first where Slack allows. `replace` asks that of a clicked message."""
        message = Message.of(message) if isinstance(message, str) else message
        if not (self._modal and await self._in_modal(forms.modal(self._title, message.blocks))):
            # After a click, Slack replaces the clicked message, and a public one would stay public.
            clicked = self._incoming.body.get("container")
            private = not clicked or clicked.get("is_ephemeral", False)
            await self._in_conversation(
                message, replace=private and (self._answered or (replace and bool(clicked)))
            )
        self._answered = True

    async def add(self, message: Message) -> None:
        """A further message, after those already sent. Slack takes five; later ones go by direct message."""
        await self._in_conversation(message, replace=False)

    async def problem(self, line: str) -> None:
        """A form comes back as it was filled in. An answer already given stays."""
        if self._answered:
            await self.add(Message.of(line))
        elif not (
            self._incoming.submitted and await self._in_modal(forms.refilled(self._incoming.view, line))
        ):
            await self.send(line)

    @property
    def _title(self) -> str:
        return str(self._incoming.view.get("title", {}).get("text", _TITLE))

    async def _in_modal(self, view: Json) -> bool:
        """False if there is no modal, or the person has closed it."""
        if self._modal:
            try:
                await self._update_modal(view)
            except SlackError:
                self._modal = None
        return self._modal is not None

    async def _update_modal(self, view: Json) -> None:
        assert self._modal
        origin = kit.present(channel=self._incoming.channel, home=self._incoming.from_home)
        metadata = origin | json.loads(view.get("private_metadata") or "{}")
        view = view | {"private_metadata": json.dumps(metadata)}
        # A form's stand-by view exists only once Slack has applied our acknowledgement.
        for delay in (*(_ACK_DELAYS if "external_id" in self._modal else ()), None):
            try:
                updated = await self._slack.call("views_update", view=view, **self._modal)
            except SlackError as error:
                if error.code != "not_found" or delay is None:
                    raise
                await asyncio.sleep(delay)
            else:
                self._modal = {"view_id": updated["view"]["id"]}
                return

    async def _in_conversation(self, message: Message, *, replace: bool) -> None:
        body = self._incoming.body
        if url := body.get("response_url"):
            place = kit.present(thread_ts=body.get("container", {}).get("thread_ts"))
            private = {"response_type": "ephemeral", "replace_original": replace, **place}
            with suppress(SlackError):
                return await self._slack.respond(url, message.payload() | private)
        await self._slack.post(self._incoming.user_id, message)
        return None
