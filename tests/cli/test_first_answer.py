from tests.support.providers import GEMINI
from tests.support.scan_models import answer_scans


def test_the_rules_verdict_comes_before_the_models_report(run, stand_in):
    stand_in.use(GEMINI)
    answer_scans(stand_in)
    finished = run("scan", "rice, whey", "--allergy", "milk")
    assert finished.err.startswith("By the rules, so far: Avoid: milk")
    assert "What matters most" in finished.out
