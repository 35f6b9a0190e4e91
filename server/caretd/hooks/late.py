"""`python -m caretd.hooks.late ROOT`: delivers the event on standard input, once a daemon has started."""

import json
import sys
from pathlib import Path

from caretd.daemon.client import Client
from caretd.hooks.answering import METHOD

if __name__ == "__main__":
    params = json.load(sys.stdin)
    with Client(Path(sys.argv[1])) as client:
        client.request(METHOD, params)
