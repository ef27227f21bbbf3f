"""Events, event chains, discourse relations and script knowledge for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .analysis.tables.event_tables import EventTables
    from .annotations.causes import Cause
    from .annotations.characters import Character, Quote
    from .annotations.discourse import DiscourseRelation
    from .annotations.entities import EntityChain
    from .annotations.event_relations import EventRelation
    from .annotations.events import Argument, Event, EventChain
    from .annotations.export import to_dict
    from .annotations.extensions import register_extensions
    from .annotations.incidents import Incident
    from .annotations.labels import Modality, Relation
    from .errors import ScriptsError
    from .linguistics.cleaning import clean_text
    from .pipeline.assemble import add_pipes
    from .reasoning.script_model import ScriptModel, load
    from .reasoning.worlds import small_world
    from .visualize.page import render

__all__ = [
    "Argument",
    "Cause",
    "Character",
    "DiscourseRelation",
    "EntityChain",
    "Event",
    "EventChain",
    "EventRelation",
    "EventTables",
    "Incident",
    "Modality",
    "Quote",
    "Relation",
    "ScriptModel",
    "ScriptsError",
    "add_pipes",
    "clean_text",
    "load",
    "register_extensions",
    "render",
    "small_world",
    "to_dict",
]

# Names load on first use: spaCy imports this package for every pipeline on the machine.
_MODULES = {
    "analysis.tables.event_tables": ("EventTables",),
    "annotations.causes": ("Cause",),
    "annotations.characters": ("Character", "Quote"),
    "annotations.discourse": ("DiscourseRelation",),
    "annotations.entities": ("EntityChain",),
    "annotations.event_relations": ("EventRelation",),
    "annotations.events": ("Argument", "Event", "EventChain"),
    "annotations.export": ("to_dict",),
    "annotations.extensions": ("register_extensions",),
    "annotations.incidents": ("Incident",),
    "annotations.labels": ("Modality", "Relation"),
    "errors": ("ScriptsError",),
    "linguistics.cleaning": ("clean_text",),
    "pipeline.assemble": ("add_pipes",),
    "reasoning.script_model": ("ScriptModel", "load"),
    "reasoning.worlds": ("small_world",),
    "visualize.page": ("render",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
