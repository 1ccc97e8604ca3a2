"""Beautiful Soup, without waiting for its selector library.

That library takes a tenth of a recount to import, and most pages never need it (see selecting.py). So Beautiful Soup
is handed a stand-in that imports it on first use.
"""

import importlib
import sys
from types import ModuleType
from typing import Any


class _OnFirstUse(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(importlib.import_module(self.__name__), name)


_stand_in = sys.modules.setdefault("soupsieve", _OnFirstUse("soupsieve"))
try:
    from bs4 import BeautifulSoup, Tag
finally:
    if isinstance(_stand_in, _OnFirstUse):
        del sys.modules["soupsieve"]

__all__ = ["BeautifulSoup", "Tag"]
