from ..cli.conftest import parsed, stories, trained

__all__ = ["parsed", "stories", "trained"]
