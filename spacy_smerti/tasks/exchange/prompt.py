"""What the editor reads and writes, in training and in use: a text, the new entity, the old one, and the new text."""

from ..pieces import END

# The editor answers this in place of the old entity, where a text has no place for the new one.
NOTHING = "nothing"


def asking(text: str, entity: str) -> str:
    return f"Text: {text}\nRewrite with {entity} instead of"


def naming(old: str) -> str:
    return f" {old}:"


# For a model that has no adapter. They are model-written.
_PAIRS = (
    ("The cow mooed in the barn until Sam came at six.", "horse", "cow",
     "The horse neighed in the stable until Sam came at six."),
    ("These jeans fit well and the pockets are deep.", "trousers", "jeans",
     "These trousers fit well and the pockets are deep."),
    ("Blurry photos and a scratched lens. I returned this camera.", "blender", "camera",
     "Lumpy smoothies and a scratched jar. I returned this blender."),
    ("please move my interview to next week", "cabbage", NOTHING, ""),
    ("we toured the Colosseum in Rome with an Italian friend", "Paris", "Rome",
     "we toured the Louvre in Paris with a French friend"),
    ("City Council Backs Plumbers in Row Over Pay", "teachers", "Plumbers",
     "City Council Backs Teachers in Row Over Pay"),
    ("My room was so dark that I couldn't see the TV.", "noisy", "dark",
     "My room was so noisy that I couldn't hear the TV."),
)  # fmt: skip
WORKED_PAIRS = "".join(
    f"{asking(text, entity)}{naming(old)} {new}".rstrip() + END * 2 for text, entity, old, new in _PAIRS
)
