"""The one error that a user is meant to see."""


class SmertiError(ValueError):
    """Bad input, a bad setting or a model that can't be loaded. The message names the cause and the fix."""
