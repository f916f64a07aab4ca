"""What the workspace holds: people, channels, messages and files."""

import itertools
import mimetypes
import time
from copy import deepcopy
from dataclasses import dataclass, field

from tests.support.slack.block_kit import message_problems
from tests.support.slack.reading import as_text, mentions, nodes
from tests.support.slack.traffic import RefusedError, refuse_any

TEAM, OTHER_TEAM, APP, BOT, BOT_USER = "T0HOME", "T0OTHER", "A0APP", "B0BOT", "U0BOT"
BOT_TOKEN, APP_TOKEN, SIGNING_SECRET = "xoxb-stand-in", "xapp-stand-in", "stand-in-signing-secret"

_INTERACTIVE = ("button", "overflow", "checkboxes", "radio_buttons", "picker", "_select", "_input")


@dataclass(eq=False)
class Message:
    channel: str
    ts: str
    user: str
    text: str = ""
    blocks: list = field(default_factory=list, repr=False)
    thread_ts: str | None = None
    only_for: str | None = None
    """Who sees it, if it is ephemeral."""
    files: list = field(default_factory=list, repr=False)
    metadata: dict | None = None

    def payload(self):
        fields = {key: value for key, value in vars(self).items() if key not in ("channel", "only_for")}
        fields |= {"files": [file.info for file in self.files], "bot_id": self.user == BOT_USER and BOT}
        present = {key: value for key, value in fields.items() if value}
        return deepcopy({"type": "message", "team": TEAM, "text": self.text, **present})

    def __str__(self):
        return as_text(self.payload())

    def __contains__(self, words):
        return words in str(self)


class Messages(list):
    """Messages, oldest first. `str()` reads them, and `"words" in messages` searches them."""

    def __str__(self):
        return "\n\n".join(map(str, self))

    def __contains__(self, wanted):
        return wanted in str(self) if isinstance(wanted, str) else super().__contains__(wanted)


@dataclass(eq=False)
class Channel:
    id: str
    name: str
    kind: str
    """`channel`, `group` (private) or `im`."""
    members: list
    shared: bool = False
    archived: bool = False
    everything: Messages = field(default_factory=Messages, repr=False)

    @property
    def messages(self):
        """What everyone sees outside threads."""
        return Messages(m for m in self.everything if not m.only_for and not m.thread_ts)

    def thread(self, root):
        """The replies that everyone sees under a message."""
        return Messages(m for m in self.everything if not m.only_for and m.thread_ts == root.ts)

    def find(self, ts):
        for message in self.everything:
            if message.ts == ts and not message.only_for:
                return message
        raise RefusedError("message_not_found", f"no message {ts} in {self.name}")


@dataclass(eq=False)
class File:
    info: dict
    content: bytes | None = field(repr=False)
    completed: bool = True

    @property
    def name(self):
        return self.info["name"]


class Workspace:
    def __init__(self, scopes):
        self.scopes = set(scopes)
        self.url = ""
        self.users, self.channels, self.files = {}, {}, {}
        self.notifications = []
        self.skipped_seconds = 0
        self._numbers = itertools.count(1)
        self.add_user(BOT_USER, "housecheck", is_bot=True)

    def now(self):
        return time.monotonic() + self.skipped_seconds

    def new_id(self, prefix):
        return f"{prefix}{next(self._numbers):08}"

    def new_ts(self):
        return f"1799000000.{next(self._numbers):06}"

    def require(self, scope):
        if scope not in self.scopes:
            raise RefusedError("missing_scope", scope)

    def add_user(self, user_id, name, **fields):
        flags = ("deleted", "is_bot", "is_admin", "is_owner", "is_restricted", "is_ultra_restricted")
        self.users[user_id] = {
            "id": user_id,
            "team_id": TEAM,
            "name": name,
            "real_name": name.title(),
            "tz": "America/New_York",
            "profile": {"display_name": name, "real_name": name.title()},
            **dict.fromkeys(flags, False),
            **fields,
        }
        return self.users[user_id]

    def user(self, user_id):
        if user_id not in self.users:
            raise RefusedError("user_not_found", str(user_id))
        return self.users[user_id]

    def add_channel(self, name, kind, members, *, shared=False):
        channel = Channel(self.new_id("D" if kind == "im" else "C"), name, kind, members, shared)
        self.channels[channel.id] = channel
        return channel

    def direct_channel(self, user_id):
        members = [self.user(user_id)["id"], BOT_USER]
        existing = (c for c in self.channels.values() if c.kind == "im" and c.members == members)
        return next(existing, None) or self.add_channel("directmessage", "im", members)

    def visible_channel(self, channel_id):
        channel = self.channels.get(channel_id)
        if not channel or (channel.kind != "channel" and BOT_USER not in channel.members):
            raise RefusedError("channel_not_found", str(channel_id))
        return channel

    def writable_channel(self, channel_id, *, uninvited=False):
        channel = self.visible_channel(channel_id)
        if channel.archived:
            raise RefusedError("is_archived", channel.name)
        if BOT_USER not in channel.members and not (uninvited and "chat:write.public" in self.scopes):
            raise RefusedError("not_in_channel", channel.name)
        return channel

    def add_file(self, name, content, **fields):
        file_id = self.new_id("F")
        address = f"{self.url}/files-pri/{file_id}"
        info = {
            "id": file_id,
            "name": name,
            "title": name,
            "mimetype": mimetypes.guess_type(name)[0] or "application/octet-stream",
            "filetype": name.rpartition(".")[2].lower(),
            "size": len(content or b""),
            "file_access": "visible",
            "url_private": address,
            "url_private_download": address,
            "permalink": f"{self.url}/files/{file_id}",
        }
        self.files[file_id] = File(info | fields, content)
        return self.files[file_id]

    def post(self, channel, content, *, only_for=None, files=()):
        """Add a message from the app."""
        thread_ts = content.get("thread_ts")
        message = Message(channel.id, self.new_ts(), BOT_USER, "", [], thread_ts, only_for, list(files))
        if content.get("text") or content.get("blocks") or not files:
            self.write(message, content)
        channel.everything.append(message)
        return message

    def write(self, message, content):
        refuse_any(message_problems(content))
        message.text = content.get("text") or ""
        message.blocks = self.with_ids(content.get("blocks") or [])
        message.metadata = content.get("metadata", message.metadata)
        self.notifications += [(who, message) for who in sorted(mentions(content))]

    def with_ids(self, blocks):
        """Slack names the blocks and elements that the app left unnamed."""
        blocks = deepcopy(blocks)
        for block in blocks:
            block.setdefault("block_id", self.new_id("b"))
            for node in nodes(block):
                if node.get("type", "").endswith(_INTERACTIVE):
                    node.setdefault("action_id", self.new_id("a"))
                if node.get("type") == "file_input":
                    # Slack adds this to what it sends back, but does not list it among what it takes.
                    node["max_file_size_bytes"] = 10_000_000
        return blocks
