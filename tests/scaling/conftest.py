from ..cli.conftest import parsed, stories

__all__ = ["parsed", "stories"]
