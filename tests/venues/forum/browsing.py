"""What the bookmarklet sends, for tests that need no browser."""

import base64
import json
import zlib


def packed(url, html, loaded, **more):
    sent = {
        "format": 1,
        "url": url,
        "first_url": url,
        "html": html,
        "loaded": int(loaded * 1000),
        "is_loading": False,
        "is_cached": False,
    }
    return base64.b64encode(zlib.compress(json.dumps(sent | more).encode())).decode()
