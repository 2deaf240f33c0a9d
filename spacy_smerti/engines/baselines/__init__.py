"""The three baselines of the SMERTI paper, as spaCy pipes. They need the extra `baselines`."""
