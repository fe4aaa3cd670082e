"""A package's public names, loaded at first use. A browser compiles all that it imports, while it waits."""

import sys
from collections.abc import Callable
from importlib import import_module


def lazy_api(package: str) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A `__getattr__` and a `__dir__` that give a package the names of its `api` module."""

    def attribute(name: str) -> object:
        submodule = f"{package}.{name}"
        if submodule in sys.modules:  # Python asks for one that it is still importing
            return sys.modules[submodule]
        api = import_module(f"{package}.api")
        return sys.modules.get(submodule) or getattr(api, name)

    return attribute, lambda: import_module(f"{package}.api").__all__
