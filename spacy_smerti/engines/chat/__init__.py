"""The engines for a writer on a chat server: it writes whole texts, and the changes that pass the guards are kept."""
