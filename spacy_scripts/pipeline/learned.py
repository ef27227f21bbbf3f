"""A component that is one network, whose weights load late."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model
from torch import nn

from ..errors import PipelineError
from ..models.wrapper import get_network, set_network
from .layers import LayerPipe, fill_layers, preset_of
from .saving import LOADING, SavedPipe

Network = TypeVar("Network", bound=nn.Module)


class LearnedPipe(SavedPipe, Generic[Network]):
    """A component around a PyTorch network, whose `weights` are a name, a path or `None`.

    `files` is the module that reads and writes the network, and `defaults` the factory's config.
    """

    needs: ClassVar[tuple[type[LayerPipe], ...]]
    files: ClassVar[Any]
    defaults: ClassVar[dict[str, Any]]

    def __init__(self, vocab: Vocab, model: Model, name: str, weights: str | None) -> None:
        super().__init__(vocab, model, name)
        self._weights, self.preset = weights, preset_of(weights)

    def __call__(self, doc: Doc) -> Doc:
        fill_layers(doc, self.needs, self.name, preset=self.preset)
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate each Doc alone, so that its results never depend on its neighbours."""
        for doc in stream:
            try:
                yield self(doc)
            except Exception as error:
                self.get_error_handler()(self.name, self, [doc], error)

    @property
    def _file_names(self) -> dict[str, str]:
        return {"model": self.files.FILE_NAME}

    def _pack(self, parts: Sequence[str]) -> bytes:
        if self._weights is None and get_network(self.model) is None:
            return b""
        return bytes(self.files.network_to_bytes(self._network()))

    def _unpack(self, files: Sequence[tuple[bytes, str]], parts: Sequence[str]) -> None:
        self._adopt(self.files.network_from_bytes(*files[0]))

    @abstractmethod
    def _forget(self) -> None:
        """Drop whatever was made for the network that is being replaced."""

    def _network(self) -> Network:
        """The network. Weights load only now, as `spacy.load` may supply others first."""
        if get_network(self.model) is None:
            if self._weights is None:
                raise PipelineError(
                    f"`{self.name}` has no weights. Train it, starting with nlp.initialize(), or "
                    'set `weights` to "bundled" or to a folder.'
                )
            with LOADING:
                if get_network(self.model) is None:
                    self._adopt(self.files.read_network(self._weights))
        network: Network = get_network(self.model)
        return network

    def _adopt(self, network: Network) -> None:
        set_network(self.model, network)
        self._forget()

    def _config_to_build(self, nlp: Language | None) -> dict[str, Any] | None:
        """For `initialize`: the model's config, or `None` if the weights supply a network."""
        if nlp is None:
            raise PipelineError(f"Initialise `{self.name}` with nlp.initialize(), or pass `nlp`.")
        config: dict[str, Any] = nlp.config.interpolate()["components"][self.name]["model"]
        if self._weights is None:
            return config
        if config not in (self.defaults["model"], self._network().config):
            raise PipelineError(
                f"The `model` setting of `{self.name}` does not describe the weights "
                f"'{self._weights}'. To train that model afresh, set `weights` to null."
            )
        return None

    def _parsed(self, example: Example, needs: Iterable[type[LayerPipe]]) -> Doc:
        """Whichever of the example's Docs is parsed, with the layers that it needs."""
        parsed = example.reference.has_annotation("DEP")
        doc = example.reference if parsed else example.predicted
        if doc.text.strip() and not doc.has_annotation("DEP"):
            raise PipelineError(
                f"`{self.name}` learns from examples that are parsed. Make each one as "
                "Example(nlp.make_doc(text), host(text)), where `host` is a pipeline such as "
                'spacy.load("en_core_web_sm").'
            )
        fill_layers(doc, needs, self.name, preset=self.preset)
        return doc
