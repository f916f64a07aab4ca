"""Part of Gemini's SDK fills a server's memory with throwaway classes. The part that we use must not."""

from pydantic import BaseModel

from housecheck.providers.interface import Role
from tests.support.providers import GEMINI
from tests.support.questions import question


async def test_a_later_call_builds_no_classes(open_models):
    session = (await open_models(GEMINI)).session()
    await session.ask(question(Role.RESEARCH))
    before = set(BaseModel.__subclasses__())
    assert (await session.ask(question(Role.RESEARCH))).provider == GEMINI
    assert set(BaseModel.__subclasses__()) == before
