import asyncio
import logging
import socket
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from time import monotonic

import pytest

from housecheck.errors import ModelError
from housecheck.providers import provider as provider_module
from housecheck.providers.adapter import http_error
from housecheck.providers.interface import Role
from housecheck.providers.models import Models
from housecheck.providers.provider import STRIKES
from housecheck.settings import Settings
from tests.support.providers import CLAUDE, FAULTS, GEMINI, GROQ, PROVIDERS, RARER_FAULTS
from tests.support.questions import Ratings, question

PROBLEMS = {
    "401": "key rejected",
    "404": "model not found",
    "413": "too large for the key's limits",
    "blocked": "refused to answer",
    "only thought": "answer cut short",
    "429": "rate limited",
    "500": "server error",
    "hang": "timed out",
    "truncation": "answer cut short",
    "refusal": "refused to answer",
    "junk": "answer not valid",
    "html": "answer not valid",
    "disconnect": "unreachable",
}
FIRST_FOR = {GEMINI: Role.RESEARCH, GROQ: Role.CLASSIFY, CLAUDE: Role.SYNTHESIZE}
SECRET_LABEL = "peanut-allergy-of-a-person"


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr("housecheck.providers.session.BACKOFF_SECONDS", 0)


async def fails(session, asked=None):
    with pytest.raises(ModelError) as raised:
        await session.ask(asked or question())
    return str(raised.value)


@pytest.mark.parametrize("fault", [*FAULTS, *RARER_FAULTS])
@pytest.mark.parametrize("provider", PROVIDERS)
async def test_each_fault_is_named_in_our_words_and_leaks_nothing(
    open_models, stand_in, caplog, provider, fault
):
    caplog.set_level(logging.DEBUG)
    stand_in.fail(provider, fault)
    session = (await open_models(provider, model_call_seconds=0.3 if fault == "hang" else 15)).session()
    # Groq has no stop reason for a refusal.
    problem = PROBLEMS["junk" if provider == GROQ and fault in ("refusal", "blocked") else fault]
    assert (
        await fails(session, question(titles=[SECRET_LABEL])) == f"No model answered ({provider}: {problem})."
    )
    assert {call.error for call in session.calls} == {problem}
    assert not [secret for secret in (*stand_in.keys, SECRET_LABEL) if secret in caplog.text]


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_the_next_provider_answers_without_waiting_for_a_retry(open_models, stand_in, provider):
    stand_in.fail(provider, "429", retry_after=5)
    session = (await open_models()).session()
    answer = await session.ask(question(FIRST_FOR[provider]))
    assert answer.provider != provider
    assert [(call.provider, call.error) for call in session.calls] == [
        (provider, "rate limited"),
        (answer.provider, None),
    ]


async def test_when_all_fail_the_error_names_each(open_models, stand_in):
    for provider, fault in zip(PROVIDERS, ("401", "500", "refusal"), strict=True):
        stand_in.fail(provider, fault)
    assert await fails((await open_models()).session()) == (
        "No model answered (Gemini: key rejected; Groq: server error; Claude: refused to answer)."
    )


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_valid_json_outside_the_shape_is_refused_and_its_tokens_counted(
    open_models, stand_in, provider
):
    rating = {"title": "tap", "category": "plumbing", "severity": "low", "hours": -1}
    stand_in.respond(Ratings, lambda data: {"ratings": [rating]})
    session = (await open_models(provider)).session()
    assert "answer not valid" in await fails(session)
    assert session.calls[0].output_tokens == stand_in.requests[0].output_tokens > 0


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_retry_after_is_waited_for(open_models, stand_in, provider):
    stand_in.fail(provider, "429", times=1, retry_after=0.3)
    assert (await (await open_models(provider)).session().ask(question())).provider == provider
    refused, answered = stand_in.requests
    assert answered.at - refused.at >= 0.3


async def test_a_long_retry_after_holds_later_runs_back_too(open_models, stand_in):
    stand_in.fail(GROQ, "429", times=1, retry_after=600)
    models = await open_models(GROQ)
    for _ in range(2):
        assert "rate limited" in await fails(models.session())
    assert len(stand_in.requests) == 1


def test_retry_after_may_be_a_date_or_nonsense():
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)
    assert 50 < http_error(429, soon).retry_after <= 100
    assert [http_error(429, header).retry_after for header in ("later", "-4", "nan", None)] == [
        None,
        0,
        0,
        None,
    ]


async def test_one_blip_across_parallel_calls_brings_no_rest(open_models, stand_in):
    stand_in.fail(GROQ, "500", times=2 * STRIKES)
    session = (await open_models(GROQ)).session()
    outcomes = await asyncio.gather(
        *(session.ask(question()) for _ in range(2 * STRIKES)), return_exceptions=True
    )
    assert any(not isinstance(outcome, ModelError) for outcome in outcomes)
    assert (await session.ask(question())).provider == GROQ


@pytest.mark.parametrize(("fault", "calls_before_rest"), [("500", STRIKES), ("401", 1), ("404", 1)])
async def test_a_failing_provider_rests_and_returns(
    open_models, stand_in, monkeypatch, fault, calls_before_rest
):
    stand_in.fail(GROQ, fault)
    models = await open_models(GROQ)
    for _ in range(STRIKES + 2):
        session = models.session()
        await fails(session)
    assert len(stand_in.requests) == calls_before_rest
    assert [call.error for call in session.calls] == [PROBLEMS[fault]]

    stand_in.mend()
    monkeypatch.setattr(provider_module, "monotonic", lambda: monotonic() + provider_module.REST_SECONDS)
    assert (await models.session().ask(question())).provider == GROQ


async def test_refusals_rest_nobody(open_models, stand_in):
    stand_in.fail(CLAUDE, "refusal", times=STRIKES + 1)
    models = await open_models(CLAUDE)
    for _ in range(STRIKES + 1):
        await fails(models.session())
    assert (await models.session().ask(question())).provider == CLAUDE


async def test_a_hung_provider_is_tried_once_in_a_run(open_models, stand_in):
    stand_in.fail(GROQ, "hang")
    session = (await open_models(GROQ, CLAUDE, model_call_seconds=1.5)).session()
    assert [(await session.ask(question())).provider for _ in range(2)] == [CLAUDE, CLAUDE]
    assert [request.provider for request in stand_in.requests] == [GROQ, CLAUDE, CLAUDE]


async def test_the_run_deadline_ends_calls_in_flight_and_forbids_new_ones(open_models, stand_in):
    stand_in.fail(GROQ, "hang")
    session = (await open_models(GROQ, CLAUDE, model_call_seconds=3600, model_run_seconds=0.3)).session()
    for _ in range(2):
        assert await fails(session) == "No model answered (Groq: timed out; Claude: timed out)."
    assert CLAUDE not in {request.provider for request in stand_in.requests}


def test_by_default_a_run_outlasts_one_hang_and_ends_before_thirty_seconds():
    assert Settings().model_call_seconds + 5 <= Settings().model_run_seconds <= 25


async def test_check_passes_working_providers(open_models):
    checks = await (await open_models()).check()
    assert {(check.provider, check.problem) for check in checks} == {(name, None) for name in PROVIDERS}


@pytest.mark.parametrize(
    ("provider", "variable", "value", "problem"),
    [
        (GEMINI, "GOOGLE_API_KEY", "wrong-key", "key rejected"),
        (GROQ, "GROQ_API_KEY", "wrong-key", "key rejected"),
        (GROQ, "GROQ_API_KEY", "wrong\nkey", "key rejected"),
        (CLAUDE, "ANTHROPIC_API_KEY", "wrong-key", "key rejected"),
        (CLAUDE, "ANTHROPIC_API_KEY", "“wrong-key”", "key rejected"),
        (GEMINI, "HOUSECHECK_GEMINI_MODEL", "gemini-2.0-flash", "model not found"),
        (GROQ, "HOUSECHECK_GROQ_MODEL", "llama-3.3-70b-versatile", "model not found"),
        (CLAUDE, "HOUSECHECK_ANTHROPIC_MODEL", "claude-3-5-sonnet", "model not found"),
        (GEMINI, "GOOGLE_GEMINI_BASE_URL", "{closed}", "unreachable"),
        (GROQ, "GROQ_BASE_URL", "{closed}", "unreachable"),
        (CLAUDE, "ANTHROPIC_BASE_URL", "{closed}", "unreachable"),
    ],
)
async def test_check_names_the_setting_to_fix(
    stand_in, monkeypatch, caplog, provider, variable, value, problem
):
    caplog.set_level(logging.DEBUG)
    stand_in.use(provider)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(variable, value.format(closed=f"http://127.0.0.1:{deaf.getsockname()[1]}"))
        models = Models(Settings())
        [check] = await models.check()
        await models.close()
    assert check.problem == problem
    assert variable in check.fix
    assert "wrong" not in caplog.text + check.fix


async def test_the_sdks_own_debug_switches_log_no_key_or_prompt(open_models, stand_in, monkeypatch, caplog):
    monkeypatch.setenv("GOOGLE_GENAI_DEBUG", "true")
    for name in ("google.genai", "groq", "anthropic", None):
        caplog.set_level(logging.DEBUG, name)
    session = (await open_models()).session()
    for role in FIRST_FOR.values():
        await session.ask(question(role, [SECRET_LABEL]))
    assert "HTTP Request" in caplog.text
    assert not [secret for secret in (*stand_in.keys, SECRET_LABEL) if secret in caplog.text]
