"""Faults that `benchmarks.fuzz` and `benchmarks.limits` found, and a quick seeded run of the fuzzer."""

import asyncio

import pytest
from hypothesis import HealthCheck, given, settings

from benchmarks.fuzz import checks, clear_refusals
from graphs.services import Services
from housecheck.errors import InputError
from housecheck.labels import read_label
from housecheck.maintenance.items import Details
from housecheck.maintenance.transfer import storing
from housecheck.people.profile import Profile
from housecheck.products.label import ProductLabel
from housecheck.settings import Settings
from housecheck.text import shorten
from tests.support.registry import BEN


@pytest.mark.parametrize("parser", ["phrases", "schedules", "imports", "profiles"])
def test_a_parser_keeps_its_promises(parser):
    with asyncio.Runner() as runner:
        services = Services(Settings())
        for strategy, check in checks(services, runner.run)[parser]:
            options = settings(max_examples=15, suppress_health_check=list(HealthCheck))
            options(given(strategy)(_tolerating_refusals(check)))()
        runner.run(services.__aexit__())


def _tolerating_refusals(check):
    def attempt(value):
        with clear_refusals():
            check(value)

    return attempt


async def test_a_byte_that_is_not_text_leaves_a_result_that_can_be_written(services):
    result = await services.products.scan(ProductLabel(text="cr\udce8me, whey"))
    assert '"label":"cr me, whey"' in result.model_dump_json()


def test_what_a_message_quotes_holds_no_control_characters():
    assert shorten("a\x1b[2Jb\ud800c", 40) == "a [2Jb c"


def test_a_profile_that_repeats_itself_without_end_is_refused():
    with pytest.raises(InputError, match="The profile has 50,000 characters"):
        Profile.typed(allergies="milk," * 10_000)


async def test_an_endless_search_or_id_is_refused(services):
    with pytest.raises(InputError, match="The search has"):
        await services.registry.search(words="a " * 2_000)
    with pytest.raises(InputError, match="The id has"):
        await services.registry.get("1" * 5_000)


@pytest.mark.parametrize(
    ("sign", "times", "what"),
    [(b"\r", 2_000_001, "lines"), (b";", 10_000_001, "separators"), (b"{}", 2_000_001, "brackets")],
)
async def test_a_file_of_nothing_but_signs_is_refused_before_it_is_parsed(services, sign, times, what):
    with pytest.raises(InputError, match=f"{what}, which is the limit"):
        await services.transfer.import_file("items", b"title" + sign * times, BEN)


async def test_a_full_registry_refuses_an_import_but_takes_a_report(services, monkeypatch):
    monkeypatch.setattr(storing, "REGISTRY_LIMIT", 2)
    await services.transfer.import_file("a.csv", b"title\nOil the hinges\nFix the fence\n", BEN)
    with pytest.raises(InputError, match="would make 3 items"):
        await services.transfer.import_file("b.csv", b"title\nPaint the shed\n", BEN)
    await services.registry.add(Details(title="I smell gas"), BEN)
    assert len(await services.registry.search()) == 3


@pytest.mark.parametrize("first", ["E471", "e471"])
def test_bare_numbers_follow_an_additive_in_either_case(first):
    assert [entry.text for entry in read_label(f"{first}, 211, 220").entries] == [first, "E211", "E220"]
