"""The error that is raised for every failure of the generator."""


class GeneratorError(Exception):
    """The generator cannot be trusted to give another card or number, so dealing must stop."""
