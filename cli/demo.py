"""`housecheck demo`: a scan and a triage, in a throwaway folder, with no key and no network."""

import asyncio
import tempfile
from pathlib import Path

from cli.output import show
from cli.running import is_interactive, user
from cli.triage import show_run
from graphs.services import Services
from housecheck.maintenance.runs.model import Choice, Decision
from housecheck.settings import Settings

_LABEL = (
    "Ingredients: wheat flour, sugar, dark chocolate chips 18% (cocoa mass, sugar, cocoa butter, emulsifier: "
    "soya lecithin), sunflower oil, whey powder, raising agent: sodium bicarbonate, salt. "
    "May contain hazelnuts."
)
_ALLERGIES = ("dairy", "nuts")


def demo() -> None:
    """Scan a label and triage a sample registry. Your own data is left alone."""
    asyncio.run(_demo(Path(tempfile.mkdtemp(prefix="housecheck-demo-"))))


async def _demo(folder: Path) -> None:
    # Constructed, not loaded, so that no key or database in the environment is used.
    async with Services(Settings.model_construct(home=folder / "data", semantic_index=False)) as services:
        await _scan(services)
        await _triage(services, folder / "plan.pdf")


async def _scan(services: Services) -> None:
    from housecheck.people.profile import Profile
    from housecheck.reports.scan import scan_document
    from housecheck.scans.request import ScanRequest

    print(f'1. A label, for someone who avoids {" and ".join(_ALLERGIES)}:\n   "{_LABEL}"\n')
    request = ScanRequest(text=_LABEL, title="Chocolate chip cookies", profile=Profile(allergies=_ALLERGIES))
    show(scan_document(await services.scanner.scan(request)))


async def _triage(services: Services, pdf: Path) -> None:
    from cli.review import review

    print("\n2. The repairs of a small office:\n")
    await services.samples.add(user())
    run = await services.triage.get((await services.triage.start("", user())).run_id, which="pending")
    if not is_interactive():
        print("With no terminal to ask on, the demo defers the last item and approves the rest.\n")
        last = Choice(item_id=run.items[-1].id, decision=Decision.DEFERRED, note="After the next budget")
        await services.triage.record(run.run_id, [last], user(), approve_rest=True)
    elif not await review(services, run.run_id):
        await services.triage.record(run.run_id, [], user(), finish=True)
    show_run(services, await services.triage.get(run.run_id), pdf=pdf)
