"""A parsed text: its parts, and the repairs that an edit calls for."""
