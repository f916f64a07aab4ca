"""The configured providers. Importing this loads no vendor SDK."""

import asyncio
from contextlib import suppress
from time import monotonic

from pydantic import BaseModel

from housecheck.providers.adapter import CallError, Problem
from housecheck.providers.interface import ModelSession, Question, Role
from housecheck.providers.provider import Provider
from housecheck.providers.session import Session, read, request_for
from housecheck.providers.vendors import CLAUDE, GEMINI, GROQ, PREFERENCE
from housecheck.settings import Settings
from housecheck.turnstile import Turnstile

_CANNOT_SERVE = "Set {vendor.model_variable} to a model with structured output and low thinking effort."
_FIXES = {
    Problem.KEY: "Set {vendor.key_variable} to a valid key from {vendor.key_page}.",
    Problem.MODEL: "Set {vendor.model_variable} to a model that {vendor.name} still serves to this key.",
    Problem.REQUEST: "Check the account's billing. " + _CANNOT_SERVE,
    Problem.RATE: "The key's quota is used up. Wait, or raise the account's limits.",
    Problem.SERVER: "{vendor.name} is having trouble. Try again later.",
    Problem.UNREACHABLE: "Check the network connection, and {vendor.url_variable} if it is set.",
    Problem.TIMEOUT: "Check the network connection, or raise HOUSECHECK_MODEL_CALL_SECONDS.",
}


class ProviderCheck(BaseModel):
    provider: str
    model: str
    seconds: float
    problem: str | None = None
    """None when the key was accepted and the model answered in the shape asked for."""
    fix: str | None = None


class Ready(BaseModel):
    ready: bool


_PROBE = Question(Role.JUDGE, "Answer that you are ready.", data={}, shape=Ready, max_tokens=10)


class Models:
    def __init__(self, settings: Settings, turnstile: Turnstile | None = None) -> None:
        self._settings = settings
        self._providers = {
            vendor: Provider(vendor, key, model, base_url, turnstile or Turnstile())
            for vendor, key, model, base_url in (
                (GROQ, settings.groq_api_key, settings.groq_model, settings.groq_base_url),
                (GEMINI, settings.google_api_key, settings.gemini_model, settings.gemini_base_url),
                (CLAUDE, settings.anthropic_api_key, settings.anthropic_model, settings.anthropic_base_url),
            )
            if key
        }

    @property
    def enabled(self) -> bool:
        return bool(self._providers)

    @property
    def reads_photos(self) -> bool:
        return any(vendor.reads_photos for vendor in self._providers)

    def session(self) -> ModelSession:
        """A new ledger, with a deadline that starts now."""
        return Session(self._settings, self._providers_for)

    async def warm(self) -> None:
        """Load the SDKs ahead of need."""
        for provider in self._providers.values():
            # The first call meets the same failure, and reports it.
            with suppress(Exception):
                await provider.load()

    async def check(self) -> list[ProviderCheck]:
        """Ask each provider one tiny question. A list of models may still name a retired one."""
        await self.warm()
        return list(await asyncio.gather(*map(self._check, self._providers.values())))

    async def close(self) -> None:
        for provider in self._providers.values():
            await provider.close()

    def _providers_for(self, role: Role) -> list[Provider]:
        return [self._providers[vendor] for vendor in PREFERENCE[role] if vendor in self._providers]

    async def _check(self, provider: Provider) -> ProviderCheck:
        check = ProviderCheck(provider=provider.vendor.name, model=provider.model, seconds=0)
        request = request_for(_PROBE, grounding=False)
        started = monotonic()
        try:
            read(await provider.generate(request, self._settings.model_call_seconds), Ready)
        except CallError as error:
            check.problem = error.problem.value
            check.fix = _FIXES.get(error.problem, _CANNOT_SERVE).format(vendor=provider.vendor)
        check.seconds = round(monotonic() - started, 3)
        return check
