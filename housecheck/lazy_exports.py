"""Imports only what we use of packages that re-export far more, such as a generated SDK's thousands of types.

Such a package's `__init__.py` is read as a list of names, and each is imported when it is first asked for.
Asking for any other name runs the file after all.
"""

import ast
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

_GENERATED = ("anthropic.", "langsmith.types.", "qdrant_client.", "sqlalchemy.ext.asyncio.")


class _Loader(SourceFileLoader):
    def exec_module(self, package: ModuleType) -> None:
        run_in_full = super().exec_module
        sources = {
            alias.asname or alias.name: ("." * line.level + line.module, alias.name)
            for line in ast.parse(self.get_data(self.path)).body
            if isinstance(line, ast.ImportFrom) and line.module
            for alias in line.names
        }

        def find(name: str) -> object:
            if name in sources:
                module, original = sources[name]
                # Not `getattr`: the original may be a module that nothing has imported yet.
                found = __import__(import_module(module, self.name).__name__, fromlist=[original])
                return vars(package).setdefault(name, getattr(found, original))
            if PathFinder.find_spec(name, package.__path__):
                return import_module(f"{self.name}.{name}")
            vars(package).pop("__getattr__", None)
            run_in_full(package)
            return getattr(package, name)

        vars(package)["__getattr__"] = find


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, _target: ModuleType | None = None, /
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if f"{name}.".startswith(_GENERATED) else None
        if spec and isinstance(spec.loader, SourceFileLoader) and spec.submodule_search_locations:
            spec.loader = _Loader(name, spec.loader.path)
        return spec


def defer_exports() -> None:
    """Has no effect on a package that is already imported."""
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
