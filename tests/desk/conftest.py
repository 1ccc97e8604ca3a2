from tests.browser import chromium
from tests.desk.client import client
from tests.desk.visitor import desk

__all__ = ["chromium", "client", "desk"]
