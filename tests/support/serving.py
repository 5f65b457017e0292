"""A real `pravograph serve` process."""

import json
import subprocess
from contextlib import contextmanager

from tests.support.applications import command


@contextmanager
def serving(environment, *arguments, log, program=None, cwd=None):
    """Yields the address. What the server says on standard error goes to the `log` path."""
    launch = [*(program or command()), "serve", "--port", "0", "--json", *map(str, arguments)]
    with (
        log.open("w") as errors,
        subprocess.Popen(
            launch, env=environment, cwd=cwd or log.parent, stdout=subprocess.PIPE, stderr=errors
        ) as server,
    ):
        try:
            printed = b"".join(server.stdout.readline() for _ in range(3))
            assert printed, log.read_text("utf-8")
            yield json.loads(printed)["url"]
        finally:
            server.terminate()
