"""Putting a text in another tense."""

TENSES = PAST, PRESENT, FUTURE = ("past", "present", "future")
