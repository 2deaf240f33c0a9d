"""Giving everyone in a text another gender."""

NEUTRAL = "gender-neutral"
# For each target, the pronouns that someone gets who had "he", and someone who had "she".
TURNS = {
    "feminine": {"he": "she", "she": "she"},
    "masculine": {"he": "he", "she": "he"},
    NEUTRAL: {"he": "they", "she": "they"},
    "gender-swapped": {"he": "she", "she": "he"},
}
GENDER_TARGETS = tuple(TURNS)
