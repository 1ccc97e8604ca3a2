from tests.browser import chromium
from tests.desk.visitor import desk

__all__ = ["chromium", "desk"]
