"""The `response_url` that comes with a command, a click on a message or a shortcut."""

from dataclasses import dataclass

from tests.support.slack.traffic import RefusedError
from tests.support.slack.workspace import Channel, Message

USES = 5
LIFETIME_SECONDS = 30 * 60


@dataclass
class _Origin:
    user_id: str
    channel: Channel
    expires: float
    clicked: Message | None
    last_answer: Message | None = None
    uses: int = 0


class Responses:
    def __init__(self, workspace):
        self._workspace = workspace
        self._origins = {}
        self.replaces_answers = True
        """Slack's guide says that an answer to a command can be replaced. Its users report that it cannot."""

    def new_url(self, user_id, channel, clicked=None):
        key = self._workspace.new_id("R")
        self._origins[key] = _Origin(user_id, channel, self._workspace.now() + LIFETIME_SECONDS, clicked)
        return f"{self._workspace.url}/respond/{key}"

    def answer(self, user_id, channel, content):
        """Reply where the person acted, which needs no membership. It is private unless it says otherwise."""
        public = content.get("response_type") == "in_channel"
        return self._workspace.post(channel, content, only_for=None if public else user_id)

    def receive(self, key, content):
        origin = self._origins.get(key)
        if not origin or self._workspace.now() > origin.expires:
            raise RefusedError("expired_url")
        if origin.uses == USES:
            raise RefusedError("used_url")
        origin.uses += 1
        # The cautious reading of Slack's guide: the text of an ack cannot be replaced,
        # and the answer to a click replaces the clicked message unless it says not to.
        original = origin.clicked or (self.replaces_answers and origin.last_answer)
        present = original in origin.channel.everything
        if content.get("delete_original"):
            if present:
                origin.channel.everything.remove(original)
        elif present and content.get("replace_original", bool(origin.clicked)):
            self._workspace.write(original, content)
        else:
            origin.last_answer = self.answer(origin.user_id, origin.channel, content)
