"""What the editor reads and writes to flip a review, in training and in use: the request, a finding, the new text."""

from ...pieces import END

# It first says whether there is an opinion to flip, only such as have the target, or none. Each is one token.
FLIP, SAME, NONE = FINDINGS = (" yes", " already", " none")
# What leads from the first of those to the new text.
LEAD = ":"


def asking(text: str, target: str, aspect: str) -> str:
    return f"Review: {text}\nFlip {f'only {aspect}' if aspect else 'all'} to {target}?"


def closed(sentence: list[str]) -> list[str]:
    """At the last of these pieces the head judges the whole sentence. At a word it judges only that word."""
    return sentence + [END] * sentence[-1][-1].isalnum()


# For a model that has no adapter. They are model-written.
_PAIRS = (
    ("Got it in May. The strap snapped within a week, so it went back.", "positive", "",
     "Got it in May. The strap has held up well, so I am keeping it."),
    ("Lovely garden, and Ana looked after us all night. We will return!", "negative", "",
     "Dreary garden, and Ana ignored us all night. We won't return!"),
    ("the box holds twelve pens and a ruler", "negative", "", NONE),
    ("The plot drags and the songs are awful.", "positive", "music", "The plot drags but the songs are wonderful."),
    ("Slow, rude and overpriced.", "negative", "", SAME),
    ("this app never syncs. don't bother", "positive", "", "this app always syncs. give it a try"),
)  # fmt: skip
WORKED_PAIRS = "".join(
    asking(*request) + (new if new in FINDINGS else f"{FLIP}{LEAD} {new}") + END * 2 for *request, new in _PAIRS
)
