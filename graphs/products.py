"""Turns text, a barcode or a photo into a label, and a label into a scan, for every front end."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from itertools import groupby
from typing import TYPE_CHECKING, cast

from graphs.scanner import Effort
from housecheck.errors import InputError, ServiceError
from housecheck.knowledge.record import Kind
from housecheck.people.profile import Profile
from housecheck.products.barcodes import is_barcode
from housecheck.products.label import PhotoReading, ProductLabel, ProductScan, Provenance
from housecheck.products.scanning import request_for, with_provenance
from housecheck.products.statements import with_allergens_of
from housecheck.scans.assessment import failure
from housecheck.scans.facts import Facts, gather
from housecheck.scans.phrases import listing
from housecheck.scans.request import BadRow, ScanRequest
from housecheck.scans.result import ScanResult

if TYPE_CHECKING:
    from graphs.services import Services
    from housecheck.people.team_check import TeamAnswer

# The front of a pack or a nutrition table names a few ingredients too.
_FEWEST_IN_A_LIST = 4
_BY_BARCODE = "The text is from the entry for the photo's barcode. Compare it with the pack."


class Products:
    def __init__(self, services: Services) -> None:
        self._services = services

    async def label(
        self,
        text: str | None = None,
        *,
        barcode: str | None = None,
        photo: bytes | None = None,
        title: str | None = None,
        kind: Kind | None = None,
    ) -> ProductLabel:
        """From exactly one of the three. Text that is only a barcode is one.

        Once a person has corrected what was read from a photo, pass it again as `text`.
        """
        if (bool(text) + (barcode is not None) + (photo is not None)) > 1:
            raise InputError("Give one of: the label's text, a barcode or a photo.")
        if photo is not None:
            label = await self._from_photo(await self._services.photos.read(photo))
        elif barcode is not None or is_barcode(text or ""):
            label = await self._from_barcode(barcode or text or "")
        else:
            label = ProductLabel(text=text or "")
        return label.model_copy(update={"title": title or label.title, "kind": kind or label.kind})

    async def scan(
        self,
        label: ProductLabel,
        profile: Profile | None = None,
        *,
        on_first_answer: Callable[[ProductScan], Awaitable[object]] | None = None,
        effort: Effort = Effort.EXPLAIN,
    ) -> ProductScan:
        """As `Scanner.scan`, and the result says where the text came from."""

        async def deliver(first: ScanResult) -> None:
            if on_first_answer:
                await on_first_answer(with_provenance(first, label))

        if label.provenance.doubts and effort is Effort.EXPLAIN:
            # A model would explain a verdict that the doubts then change.
            effort = Effort.RESEARCH
        result = await self._services.scanner.scan(
            request_for(label, profile or Profile()),
            on_first_answer=deliver if on_first_answer else None,
            effort=effort,
        )
        return with_provenance(result, label)

    async def scan_many(self, rows: Iterable[ScanRequest | BadRow]) -> AsyncIterator[ScanResult]:
        """As `Scanner.scan_many`, and a row that is only a barcode is looked up."""
        for barcodes, run in groupby(rows, lambda row: isinstance(row, ScanRequest) and is_barcode(row.text)):
            if barcodes:
                for row in run:
                    yield await self._scan_barcode_row(cast(ScanRequest, row))
            else:
                async for result in self._services.scanner.scan_many(run):
                    yield result

    async def check_for_team(
        self, label: ProductLabel, slack_ids: Iterable[str], *, asker: str | None = None
    ) -> TeamAnswer:
        """For the asker's eyes only. `slack_ids` are the people in a channel, without its bots."""
        from housecheck.people.team_check import check_for_team

        everyone = set(slack_ids)
        members = await self._services.team.taking_part(everyone, asker)
        return await asyncio.to_thread(
            check_for_team,
            label,
            members,
            not_covered=len(everyone) - len(members),
            knowledge=self._services.knowledge,
            market=self._services.settings.market,
            today=self._services.clock.today(),
        )

    async def _scan_barcode_row(self, row: ScanRequest) -> ScanResult:
        try:
            label = await self.label(row.text, title=row.title, kind=row.kind)
            result = await self.scan(label, row.profile, effort=Effort.RESEARCH)
        except (InputError, ServiceError) as error:
            return failure(row.id or "", str(error), self._services.clock.today())
        return result.model_copy(update={"id": row.id or result.id})

    async def _from_barcode(self, barcode: str) -> ProductLabel:
        label = await self._services.barcodes.look_up(barcode)
        # Cosmetics get filed among food, so the ingredients decide wherever they can.
        told = self._facts(label.text).kind
        return label if told is Kind.BOTH else label.model_copy(update={"kind": told})

    async def _from_photo(self, reading: PhotoReading) -> ProductLabel:
        """With both words and a barcode, one gives the text and the other any allergens that it lacks."""
        seen = ProductLabel(text=reading.text, unconfirmed=True, provenance=Provenance(photo=reading))
        has_words = any(map(str.isalpha, reading.text))
        if not reading.barcodes:
            if not has_words:
                raise InputError("No ingredients or barcode could be read in the photo. Take it closer.")
            return seen
        from housecheck.products.lookup import INSTEAD, NoIngredientsError

        try:
            if len(reading.barcodes) > 1:
                raise InputError(f"The photo shows several barcodes: {listing(reading.barcodes)}. Type one.")
            filed = await self._from_barcode(reading.barcodes[0])
        except (InputError, ServiceError) as error:
            if not has_words:
                # Advice to send a photo is no use here; why its words were not read is.
                error.args = (" ".join((str(error).removesuffix(INSTEAD).strip(), *reading.notes)),)
                raise
            if isinstance(error, NoIngredientsError) and error.declared:
                seen = with_allergens_of(error.declared, seen, source="the barcode's entry")
            return seen.noting(str(error).removesuffix(INSTEAD).strip())
        if has_words and sum(map(bool, self._facts(seen.text).records)) >= _FEWEST_IN_A_LIST:
            # The pack in hand outranks an entry, which may be of an older recipe.
            provenance = Provenance(photo=reading, entry=filed.provenance.entry)
            seen = seen.model_copy(update={"title": filed.title, "provenance": provenance})
            return with_allergens_of(filed.text, seen, source="the barcode's entry")
        provenance = filed.provenance.model_copy(update={"photo": reading})
        filed = filed.model_copy(update={"provenance": provenance}).noting(doubts=[_BY_BARCODE])
        return with_allergens_of(seen.text, filed, source="the words in the photo") if has_words else filed

    def _facts(self, text: str) -> Facts:
        return gather(text, self._services.knowledge)
