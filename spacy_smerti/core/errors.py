"""The errors that a user is meant to see."""


class SmertiError(ValueError):
    """Bad input, a bad setting or a model that can't be loaded. The message names the cause and the fix."""


class BackendError(SmertiError):
    """A device or a server failed. No text is to blame, so none gets the status "error": the work stops."""
