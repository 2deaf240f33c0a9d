"""What a causal language model is shown. The examples are model-written, and none is a tuning or test case."""

# An old entity, a new one, and a text about each.
_PAIRS = (
    ("cow", "horse", "The cow mooed in the barn until Sam came at six.",
     "The horse neighed in the stable until Sam came at six."),
    ("jeans", "trousers", "These jeans fit well and the pockets are deep.",
     "These trousers fit well and the pockets are deep."),
    ("camera", "blender", "Blurry photos and a scratched lens. I returned this camera.",
     "Lumpy smoothies and a scratched jar. I returned this blender."),
    ("Rome", "Paris", "we toured the Colosseum in Rome with an Italian friend",
     "we toured the Louvre in Paris with a French friend"),
    ("poker", "chess", "He shuffled the cards for a long game of poker.",
     "He arranged the pieces for a long game of chess."),
    ("burger", "salad", "Service was slow, but the burger had a soft bun and cost $9.",
     "Service was slow, but the salad had a tangy dressing and cost $9."),
    ("plumbers", "teachers", "City Council Backs Plumbers in Row Over Pay",
     "City Council Backs Teachers in Row Over Pay"),
    ("dark", "noisy", "My room was so dark that I couldn't see the TV.",
     "My room was so noisy that I couldn't hear the TV."),
    ("poet", "sculptor", "The poet wrote her finest verses in this cottage.",
     "The sculptor carved her finest statues in this cottage."),
)  # fmt: skip
_ANALOGIES = (
    ("cow", "mooed", "horse", "neighed"),
    ("camera", "photos", "blender", "smoothies"),
    ("Rome", "Colosseum", "Paris", "Louvre"),
    ("poker", "shuffled", "chess", "arranged"),
    ("burger", "bun", "salad", "dressing"),
    ("dark", "see", "noisy", "hear"),
    ("camera", "blurry", "blender", "lumpy"),
    ("poet", "verses", "sculptor", "statues"),
    ("cow", "barn", "horse", "stable"),
)
_SIBLINGS = (
    ("horse", "donkey"),
    ("Rome", "Athens"),
    ("salad", "sandwich"),
    ("sculptor", "painter"),
    ("whisper", "shout"),
    ("blender", "food processor"),
    ("dark", "bright"),
)


def about(topic: str, text: str) -> str:
    return f"About {topic}: {text}"


def association(entity: str) -> str:
    return f"{entity} is to"


def sibling(entity: str) -> str:
    return f"{entity} or"


def analogy(old_entity: str, old_word: str, new_entity: str) -> str:
    return f"{association(old_entity)} {old_word} as {association(new_entity)}"


REWRITING_PROMPT = (
    "Each text is rewritten for a new topic. Only the words that no longer fit are changed.\n"
    + "".join(f"\n{about(old, before)}\n{about(new, after)}\n" for old, new, before, after in _PAIRS)
    + "\n"
)
ANALOGY_PROMPT = "Analogies:\n" + "".join(f"{analogy(*words[:3])} {words[3]}\n" for words in _ANALOGIES)
SIBLING_PROMPT = "Two of a kind:\n" + "".join(f"{sibling(first)} {second}\n" for first, second in _SIBLINGS)
