import pytest

from tests.support.bot import idle
from tests.support.scan_models import answer_scans


@pytest.fixture
def ask(slack, bot):
    """Type a command, and give the private answer once the work is done."""

    async def ask(person, line, channel=None):
        before = len(person.ephemerals)
        await person.command(line, channel)
        await idle(slack, bot)
        *firsts, answer = person.ephemerals[before:]
        assert all("[Full report]" in answer and "[Full report]" not in first for first in firsts)
        return answer

    return ask


@pytest.fixture
def press(slack, bot):
    """Click, and wait until the work is done."""

    async def press(person, control, **options):
        await person.click(control, **options)
        await idle(slack, bot)

    return press


@pytest.fixture
def models(stand_in):
    """List it before `bot`."""
    stand_in.use()
    answer_scans(stand_in)
    return stand_in
