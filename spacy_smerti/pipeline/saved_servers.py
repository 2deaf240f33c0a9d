"""Telling a chat server that came with a saved pipeline from one that the person who loads it gave."""

from pathlib import Path

from spacy.util import load_config, registry

from ..core.candidates import Models
from ..core.servers import ServerSettings
from .plans import server_of


def distrust_server(models: Models, name: str, folder: Path | None = None) -> None:
    """For the component `name`, which is being loaded. Its server then needs SMERTI_ALLOW."""
    server = server_of(models)
    if server and not (folder and folder.name == name and _is_override(server, folder)):
        models["writer"].came_with_pipeline = True


def _is_override(server: ServerSettings, folder: Path) -> bool:
    """spaCy doesn't say what `spacy.load(config=...)` gave. What differs from the file came from there."""
    try:
        block = load_config(folder.parent / "config.cfg")["components"][folder.name]["writer"]
        # A reference may take its value from an override of something else.
        if "$" in str(block):
            return False
        saved = server_of(registry.resolve({"writer": block}))
    except (OSError, ValueError, LookupError, TypeError):
        return False
    is_own_key = not server.key_variable or not saved or saved.key_variable != server.key_variable
    return is_own_key and not (saved and saved.host == server.host)
