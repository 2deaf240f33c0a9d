"""The default method: a causal language model finds the words that depended on the entity, and writes new ones."""
