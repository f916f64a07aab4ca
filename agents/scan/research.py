"""Finds out what each ingredient is: from the tables, then from what was learned, then from a model."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from agents.scan.prompts import research_question
from agents.scan.screening import could_be_a_name
from agents.scan.state import ScanContext, ScanState
from agents.scan.vetting import vet
from agents.scan.work import work_on
from housecheck.errors import InputError, ModelError, StorageError
from housecheck.knowledge.learned_record import LearnedRecord
from housecheck.knowledge.names import normalise
from housecheck.knowledge.record import Kind
from housecheck.providers.interface import ModelSession
from housecheck.providers.orders import gives_orders
from housecheck.scans.facts import Facts, gather

BATCH = 3
MOST_RESEARCHED = 24

NO_MEMORY = "What models said earlier could not be read or saved, because the database is unavailable."


async def research(state: ScanState, context: ScanContext) -> ScanState:
    request = state["request"]
    try:
        facts = await work_on(request, lambda: gather(request.text, context.knowledge, request.kind))
    except InputError as error:
        return {"error": str(error)}
    if not (context.models and _open_names(facts)):
        return {"facts": facts}

    notes = []
    try:
        facts = _filled(facts, await context.learned().recall(_open_names(facts)))
    except StorageError:
        notes.append(NO_MEMORY)
    names = _open_names(facts)
    if len(names) > MOST_RESEARCHED:
        notes.append(f"A model was asked about only the first {MOST_RESEARCHED} unknown names.")
    found, overruled = await _ask(context.models, names[:MOST_RESEARCHED], facts.kind)
    facts = _filled(facts, {normalise(record.name): record for record in found})
    if names := _open_names(facts)[:MOST_RESEARCHED]:
        with suppress(StorageError):
            facts = replace(facts, suggestions=await context.learned().suggest(names))

    # A misread name is not worth keeping, and a label that gives orders may have swayed the answers.
    keep = not (request.unconfirmed or gives_orders(request.text, on_a_label=True))
    return {"facts": facts, "discoveries": found if keep else (), "model_notes": (*notes, *overruled)}


def _open_names(facts: Facts) -> list[str]:
    """The unknown names that are worth asking about, each once."""
    return list({normalise(text): text for text in facts.unknown if could_be_a_name(text)}.values())


def _filled(facts: Facts, by_key: dict[str, LearnedRecord]) -> Facts:
    return facts.with_records(
        {text: by_key[key] for text in facts.unknown if (key := normalise(text)) in by_key}
    )


async def _ask(
    models: ModelSession, names: Sequence[str], kind: Kind
) -> tuple[tuple[LearnedRecord, ...], list[str]]:
    """The records that pass vetting, and a note for each provider that was overruled."""
    records: list[LearnedRecord] = []
    caught: dict[str, str] = {}

    async def ask(batch: Sequence[str]) -> None:
        with suppress(ModelError):  # the ledger of calls holds the failure
            answer = await models.ask(research_question(batch, kind))
            passed, falsehood = vet(answer, batch)
            records.extend(passed)
            if falsehood:
                caught[answer.provider] = falsehood

    await asyncio.gather(*(ask(names[start : start + BATCH]) for start in range(0, len(names), BATCH)))
    # One answer shown to be false discredits those that cannot be checked.
    trusted = tuple(record for record in records if record.source not in caught)
    return trusted, [f"{provider}'s research was overruled: it {why}." for provider, why in caught.items()]
