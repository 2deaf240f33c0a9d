"""The flags that choose the writer: a causal LM, or a model on a chat server."""

import json
import logging
from argparse import ArgumentParser, Namespace

from ..core.errors import SmertiError
from ..core.servers import ServerSettings

logger = logging.getLogger(__name__)

_SERVER_FLAGS = ("key_variable", "concurrency", "timeout", "retries", "parameters")


def add_writer_flags(parser: ArgumentParser) -> None:
    add, usual = parser.add_argument_group("the writer, which proposes the new words").add_argument, ServerSettings
    add("--writer", metavar="NAME", help="a causal LM's hub name or folder; with --writer-url, a model on that server")
    add("--writer-url", metavar="URL", help="send the texts to this server with OpenAI's chat API")
    add("--writer-key-variable", metavar="NAME", help="the environment variable that holds the server's key")
    add("--writer-concurrency", type=int, metavar="N", help=f"requests at once (default: {usual.concurrency})")
    add("--writer-timeout", type=float, metavar="S", help=f"seconds to wait for an answer (default: {usual.timeout:g})")
    add("--writer-retries", type=int, metavar="N", help=f"how often to repeat a request (default: {usual.retries})")
    add("--writer-parameters", metavar="JSON", help='to add to each request, such as {"max_tokens": 2000}')


def read_server_flags(options: Namespace) -> ServerSettings | None:
    given = {name: value for name in _SERVER_FLAGS if (value := getattr(options, f"writer_{name}")) is not None}
    if options.writer_url is None:
        if given:
            raise SmertiError(f"--writer-{next(iter(given)).replace('_', '-')} is for a server. Add --writer-url.")
        return None
    if options.writer is None:
        raise SmertiError("--writer-url needs --writer NAME, the name by which the server knows the model.")
    if "parameters" in given:
        try:
            given["parameters"] = json.loads(given["parameters"])
        except ValueError:
            raise SmertiError('--writer-parameters is not JSON. Write it as in {"max_tokens": 2000}.') from None
    if options.preset in ("fast", "paper"):
        logger.warning("The preset %s uses no writer, so nothing is sent to --writer-url.", options.preset)
    return ServerSettings(options.writer_url, options.writer, **given)
