"""How to reach a chat server, checked whether it comes from a config or from flags. No message repeats a secret."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any
from urllib.parse import parse_qsl

from .errors import BackendError, SmertiError
from .settings import check_number

MAX_CONCURRENCY = 256
# Azure needs its query. Any other may hold a key.
_URL = re.compile(
    r"https?://(?:[\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?(?:/[^\s?#]*)?(?:\?api-version=[\w.-]+)?", re.IGNORECASE
)
# Keys have small letters, so one that is given here by mistake is refused before it can be saved.
_VARIABLE = re.compile(r"[A-Z_][A-Z\d_]*")
_OWN_PARAMETERS = ("model", "messages", "stream")


@dataclass(frozen=True)
class ServerSettings:
    url: str
    name: str
    key_variable: str | None = None
    concurrency: int = 8
    # In seconds, for each attempt at a request.
    timeout: float = 120.0
    retries: int = 3
    # Added to each request. None takes one of ours away.
    parameters: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (match := _URL.fullmatch(self.url)) or int(match[1] or 0) >= 2**16:
            raise SmertiError(
                "The writer's URL must be like http://localhost:8000/v1, with no user, password or query "
                "but api-version. A key goes in the variable that key_variable (--writer-key-variable) names."
            )
        if not self.name.strip():
            raise SmertiError("The writer's name is empty. Give the name by which the server knows the model.")
        if self.key_variable is not None and not _VARIABLE.fullmatch(self.key_variable):
            raise SmertiError(
                "key_variable (--writer-key-variable) must be the name of an environment variable, in capitals, "
                "such as MY_API_KEY. Don't give the key itself."
            )
        check_number("The writer's concurrency", self.concurrency, Integral, 1, MAX_CONCURRENCY)
        check_number("The writer's timeout", self.timeout, Real, 0.1, 86_400)
        check_number("The writer's retries", self.retries, Integral, 0, 100)
        if not isinstance(self.parameters, Mapping) or any(name in self.parameters for name in _OWN_PARAMETERS):
            raise SmertiError(
                'The writer\'s parameters must be an object such as {"max_tokens": 2000}, '
                f"and can't set {', '.join(_OWN_PARAMETERS)}."
            )

    @property
    def host(self) -> str:
        return self.base_url.split("/")[2]

    @property
    def base_url(self) -> str:
        """Servers' docs often give the URL of the request itself."""
        return self.url.partition("?")[0].rstrip("/").removesuffix("/chat/completions")

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.url.partition("?")[2]))

    @property
    def is_on_this_machine(self) -> bool:
        return bool(re.fullmatch(r"(?:localhost|127\.[.\d]+|0\.0\.0\.0|\[::1\])(?::\d+)?", self.host.lower()))

    def check_allowed(self) -> None:
        """For a server that came with a pipeline. A host that is listed with no port is allowed on any."""
        hosts = self.host.lower(), re.sub(r":\d+$", "", self.host.lower())
        for entry in os.environ.get("SMERTI_ALLOW", "").split(","):
            host, _, variable = (part.strip() for part in entry.partition("="))
            if host.lower() in hosts and self.key_variable in (None, variable):
                return
        key = f" and the value of {self.key_variable}" if self.key_variable else ""
        raise BackendError(
            f"The loaded pipeline would send your texts{key} to {self.host}. Nothing was sent. If you trust that "
            f"server, set SMERTI_ALLOW={'='.join(filter(None, [self.host, self.key_variable]))}, or give a writer of "
            "your own (--writer, --writer-url)."
        )
