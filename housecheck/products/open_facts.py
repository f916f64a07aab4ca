"""One request to Open Food Facts or Open Beauty Facts, through their SDK."""

import asyncio
import logging
from dataclasses import dataclass
from datetime import UTC, date, datetime
from importlib.metadata import version
from typing import Any, Self

from pydantic import BaseModel

from housecheck.errors import ServiceError
from housecheck.knowledge.record import Kind
from housecheck.settings import Settings
from housecheck.text import accept, shorten

TIMEOUT_SECONDS = 8

_LANGUAGES = ("en", "fr", "de", "es", "it")
_FIELDS = [
    *("lang", "product_name", "brands", "last_modified_t", "allergens_tags", "traces_tags"),
    *("ingredients_text", *(f"ingredients_text_{language}" for language in _LANGUAGES)),
]
# The service answers 503, not 429, when its limit for all callers together is reached.
_SLOW_DOWN = (429, 503)
_LONGEST_NAME = 120


class ThrottledError(ServiceError):
    """Too many look-ups were made in the last minute."""


@dataclass(frozen=True)
class Catalogue:
    title: str
    flavor: str
    host: str
    kind: Kind


CATALOGUES = {
    each.flavor: each
    for each in (
        Catalogue("Open Food Facts", "off", "world.openfoodfacts.org", Kind.FOOD),
        Catalogue("Open Beauty Facts", "obf", "world.openbeautyfacts.org", Kind.COSMETIC),
    )
}


class Entry(BaseModel):
    """What we keep of a product's page."""

    flavor: str
    code: str
    name: str
    text: str
    allergens: tuple[str, ...]
    traces: tuple[str, ...]
    edited_on: date | None

    @classmethod
    def of(cls, product: dict[str, Any], catalogue: Catalogue, code: str) -> Self:
        name, brand = _line(product.get("product_name")), _line(product.get("brands")).split(",")[0]
        edited = product.get("last_modified_t")
        return cls(
            flavor=catalogue.flavor,
            code=code,
            name=shorten(name if brand.lower() in name.lower() else f"{brand} {name}", _LONGEST_NAME),
            text=_readable_text(product),
            allergens=_names(product.get("allergens_tags")),
            traces=_names(product.get("traces_tags")),
            edited_on=datetime.fromtimestamp(int(edited), UTC).date() if edited else None,
        )


async def fetch(catalogue: Catalogue, code: str, settings: Settings) -> Entry | None:
    """None if the catalogue has no such product."""
    try:
        # The SDK's own timeout starts afresh with every byte that arrives.
        async with asyncio.timeout(2 * TIMEOUT_SECONDS):
            return await asyncio.to_thread(_fetch, catalogue, code, settings)
    except TimeoutError:
        raise ServiceError(f"{catalogue.title} did not answer in time") from None


def _fetch(catalogue: Catalogue, code: str, settings: Settings) -> Entry | None:
    import requests
    from openfoodfacts import API

    # It would log each barcode that people look up.
    logging.getLogger("openfoodfacts.api").setLevel(logging.WARNING)
    agent = f"Housecheck/{version('housecheck')} ({settings.contact or 'self-hosted label checker'})"
    products = API(agent, flavor=catalogue.flavor, timeout=TIMEOUT_SECONDS).product
    if settings.open_facts_url:
        products.base_url = f"{settings.open_facts_url.rstrip('/')}/{catalogue.flavor}"
    try:
        product = products.get(code, fields=_FIELDS)
        return None if product is None else Entry.of(product, catalogue, code)
    except requests.HTTPError as error:
        if error.response is not None and error.response.status_code in _SLOW_DOWN:
            raise ThrottledError(f"{catalogue.title} is limiting requests") from None
        raise ServiceError(f"{catalogue.title} answered with an error") from None
    except requests.Timeout:
        raise ServiceError(f"{catalogue.title} did not answer in time") from None
    except requests.ConnectionError:
        raise ServiceError(f"{catalogue.title} cannot be reached") from None
    except OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError:
        raise ServiceError(f"{catalogue.title} gave an answer that could not be read") from None


def _readable_text(product: dict[str, Any]) -> str:
    """The pack's main language if the label reader knows it, since translations are less well kept."""
    main = [product.get("ingredients_text")]
    translations = [product.get(f"ingredients_text_{language}") for language in _LANGUAGES]
    texts = main + translations if product.get("lang") in _LANGUAGES else translations + main
    return next((text.strip() for text in texts if text and any(map(str.isalnum, text))), "")


def _names(tags: list[str] | None) -> tuple[str, ...]:
    """From tags such as `en:sesame-seeds`."""
    names = (_line(tag.split(":")[-1].replace("-", " ")) for tag in tags or ())
    return tuple(dict.fromkeys(name for name in names if name not in ("", "none")))


def _line(value: object) -> str:
    return accept(shorten(str(value or ""), _LONGEST_NAME), what="name", limit=_LONGEST_NAME)
