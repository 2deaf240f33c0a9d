"""Training the editor: from cases and pairs to lessons, and from those to an adapter."""
