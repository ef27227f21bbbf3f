"""The errors that users are meant to read. Each says what was wrong and what to do."""


class ScriptsError(ValueError):
    """Base class of every error that the command line prints without a traceback."""


class InputError(ScriptsError):
    """A file is missing, damaged or not in the expected format."""


class AnnotationError(ScriptsError):
    """A Doc lacks an annotation layer, or its tokens changed after it was annotated."""


class PipelineError(ScriptsError):
    """The spaCy pipeline or a component's settings cannot do what was asked."""
