"""Single words and plain strings: their forms, spelling and senses."""
