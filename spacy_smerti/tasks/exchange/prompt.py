"""What the editor reads and writes, in training and in use: a text, the new entity, the old one, and the new text."""

import re

# The editor answers this in place of the old entity, where a text has no place for the new one.
NOTHING = "nothing"
END = "\n"
# A word or a run of marks, with the space before it. The editor copies or changes a text by such pieces.
PIECE = re.compile(r"\s*(?:\w+(?:['’]\w+)*|[^\w\s]+)")


def asking(text: str, entity: str) -> str:
    return f"Text: {text}\nRewrite with {entity} instead of"


def naming(old: str) -> str:
    return f" {old}:"
