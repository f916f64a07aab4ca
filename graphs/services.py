"""Everything that a front end calls. Each part is imported and built on first use, for a quick start."""

from contextlib import AsyncExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, Self

from housecheck.clock import Clock
from housecheck.lazy_exports import defer_exports
from housecheck.settings import Settings
from housecheck.turnstile import Turnstile

if TYPE_CHECKING:
    from datetime import datetime

    from graphs.intake import Intake
    from graphs.products import Products
    from graphs.scanner import Scanner
    from graphs.triager import Triager
    from housecheck.knowledge.base import Knowledge
    from housecheck.knowledge.learned import Learned
    from housecheck.maintenance.digest import Digest
    from housecheck.maintenance.registry import Registry
    from housecheck.maintenance.similar import SimilarItems
    from housecheck.maintenance.transfer.service import Transfer
    from housecheck.notices import Outbox
    from housecheck.pantry.model import LegalAlert
    from housecheck.pantry.shelf import Pantry
    from housecheck.people.profiles import Profiles
    from housecheck.people.team import Team
    from housecheck.photos.reader import PhotoReader
    from housecheck.products.lookup import Barcodes
    from housecheck.providers.models import Models
    from housecheck.samples.service import Samples
    from housecheck.storage.database import Database
    from housecheck.storage.index import Index


class _Closeable(Protocol):
    async def close(self) -> None: ...


class Services:
    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        defer_exports()
        self.settings = settings
        self.clock = clock or Clock(settings.timezone)
        self.turnstile = Turnstile()
        self._opened = AsyncExitStack()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._opened.aclose()

    def _closed_on_exit[Part: _Closeable](self, part: Part) -> Part:
        self._opened.push_async_callback(part.close)
        return part

    def has_built(self, part: str) -> bool:
        return part in vars(self)

    @cached_property
    def database(self) -> Database:
        from housecheck.storage.database import Database

        return self._closed_on_exit(Database(self.settings))

    @cached_property
    def index(self) -> Index:
        from housecheck.storage.index import Index

        return self._closed_on_exit(Index(self.settings, self.database))

    @cached_property
    def models(self) -> Models:
        from housecheck.providers.models import Models

        return self._closed_on_exit(Models(self.settings, self.turnstile))

    @cached_property
    def outbox(self) -> Outbox:
        from housecheck.notices import Outbox

        return Outbox(self.database)

    @cached_property
    def knowledge(self) -> Knowledge:
        from housecheck.knowledge.base import Knowledge

        knowledge = Knowledge(self.settings)
        self._opened.callback(knowledge.close)
        return knowledge

    @cached_property
    def learned(self) -> Learned:
        from housecheck.knowledge.learned import Learned

        return Learned(self.database, self.index, self.clock)

    @cached_property
    def profiles(self) -> Profiles:
        from housecheck.people.profiles import Profiles

        return Profiles(self.database, self.clock)

    @cached_property
    def scanner(self) -> Scanner:
        from graphs.scanner import Scanner

        return Scanner(
            self.knowledge,
            self.models,
            lambda: self.learned,
            self.clock,
            self.settings,
            self.turnstile,
        )

    @cached_property
    def products(self) -> Products:
        from graphs.products import Products

        return Products(self)

    @cached_property
    def photos(self) -> PhotoReader:
        from housecheck.photos.reader import PhotoReader

        return self._closed_on_exit(PhotoReader(self.models))

    @cached_property
    def barcodes(self) -> Barcodes:
        from housecheck.products.lookup import Barcodes

        return Barcodes(self.settings, self.database, self.clock)

    @cached_property
    def team(self) -> Team:
        from housecheck.people.team import Team

        return Team(self.database, self.clock)

    @cached_property
    def pantry(self) -> Pantry:
        from housecheck.pantry.shelf import Pantry

        return Pantry(self.settings, self.database, self.clock, lambda: self.knowledge)

    @cached_property
    def registry(self) -> Registry:
        from housecheck.maintenance.registry import Registry

        return Registry(self.database, self.clock)

    @cached_property
    def transfer(self) -> Transfer:
        from housecheck.maintenance.transfer.service import Transfer

        return Transfer(self.database, self.clock)

    @cached_property
    def samples(self) -> Samples:
        from housecheck.samples.service import Samples

        return Samples(self.database, self.clock)

    @cached_property
    def similar(self) -> SimilarItems:
        from housecheck.maintenance.similar import SimilarItems

        return SimilarItems(self.database, self.index)

    @cached_property
    def intake(self) -> Intake:
        from graphs.intake import Intake

        return Intake(self.database, self.clock, self.models, self.similar)

    @cached_property
    def triage(self) -> Triager:
        from graphs.triager import Triager

        return self._closed_on_exit(Triager(self.settings, self.database, self.clock, self.models))

    async def digest(
        self, *, since: datetime | None = None, alerts: list[LegalAlert] | None = None
    ) -> Digest:
        """With the pantry's recent alerts, unless a scheduled post brings those of `pantry.take_alerts`."""
        from housecheck.maintenance.digest import read_digest

        if alerts is None:
            alerts = await self.pantry.recent_alerts()
        return await read_digest(self.database, self.clock, since=since, alerts=alerts)
