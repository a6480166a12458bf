"""The one error that users' input may cause."""


class InputError(ValueError):
    """Input that erviz cannot use. The message gives the place, the fault and the cure."""
