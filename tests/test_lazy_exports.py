import sys
from importlib import import_module

import pytest

from housecheck import lazy_exports

FILES = {
    "__init__.py": "from .used import Used as Renamed\nfrom .unused import Unused\nfrom .starred import *\n",
    "used.py": "from .types import Inner as Used",
    "unused.py": "Unused = 'unused'",
    "starred.py": "Starred = 'starred'",
    "types/__init__.py": "from .inner import Inner\nfrom ..unused import Unused\n",
    "types/inner.py": "Inner = 'inner'",
}


@pytest.fixture
def sdk(tmp_path, monkeypatch):
    (tmp_path / "an_sdk/types").mkdir(parents=True)
    for name, source in FILES.items():
        (tmp_path / "an_sdk" / name).write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(lazy_exports, "_GENERATED", ("an_sdk.",))
    lazy_exports.defer_exports()
    yield import_module("an_sdk")
    for name in [name for name in sys.modules if name.startswith("an_sdk")]:
        del sys.modules[name]


def test_only_what_is_used_is_imported(sdk):
    assert (sdk.Renamed, sdk.starred.Starred) == ("inner", "starred")
    assert "an_sdk.unused" not in sys.modules
    assert sdk.types.Unused == "unused"


def test_any_other_name_is_found_or_missed_as_usual(sdk):
    assert (sdk.Starred, sdk.Renamed) == ("starred", "inner")
    assert not hasattr(sdk, "Missing")
