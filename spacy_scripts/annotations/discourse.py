"""Views of the discourse layers."""

from spacy.tokens import Doc, Span, Token

from .records import DiscourseRecord, Ranges
from .store import Layer, Stored


class DiscourseRelation:
    """A PDTB-style relation. `arg2` is the clause that the connective belongs to."""

    __slots__ = ("_record", "_stored", "kind")

    def __init__(self, stored: Stored, record: DiscourseRecord, kind: str) -> None:
        self.kind = kind
        self._stored = stored
        self._record = record

    @property
    def arg1(self) -> Span:
        """The span that covers `arg1_tokens`."""
        return self._cover(self._record.arg1)

    @property
    def arg2(self) -> Span:
        """The span that covers `arg2_tokens`."""
        return self._cover(self._record.arg2)

    @property
    def arg1_tokens(self) -> list[Token]:
        """The first argument's tokens, which may have gaps."""
        return self._tokens(self._record.arg1)

    @property
    def arg2_tokens(self) -> list[Token]:
        """The second argument's tokens, which may have gaps."""
        return self._tokens(self._record.arg2)

    @property
    def connective(self) -> list[Token]:
        """The words that signal the relation; none if it is implicit."""
        return [self._stored.token(i) for i in self._record.connective]

    @property
    def sense(self) -> str:
        """The PDTB 3 sense at full depth, as in `Contingency.Cause.Reason`."""
        return self._record.sense

    @property
    def score(self) -> float:
        """The probability of the sense and, for an implicit relation, that there is one."""
        return self._record.score

    def _cover(self, ranges: Ranges) -> Span:
        return self._stored.span(ranges[0][0], ranges[-1][1])

    def _tokens(self, ranges: Ranges) -> list[Token]:
        return [token for start, end in ranges for token in self._stored.span(start, end)]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, DiscourseRelation)
            and self._stored.doc is other._stored.doc
            and self._record == other._record
        )

    def __hash__(self) -> int:
        return hash(self._record)

    def __repr__(self) -> str:
        return f"DiscourseRelation({self.sense}, {self.arg1.text!r}, {self.arg2.text!r})"


def get_discourse_relations(doc: Doc) -> list[DiscourseRelation]:
    """`doc._.discourse_relations`: the explicit ones, then any implicit ones."""
    stored = Stored(doc, Layer.EXPLICIT)
    return [DiscourseRelation(stored, record, kind) for kind, record in records_by_kind(doc)]


def records_by_kind(doc: Doc) -> list[tuple[str, DiscourseRecord]]:
    """Each relation's kind and record."""
    explicit = [("explicit", record) for record in discourse_records(doc)]
    return explicit + [("implicit", record) for record in implicit_records(doc)]


def discourse_records(doc: Doc) -> list[DiscourseRecord]:
    """The explicit relations as the records that they were made from."""
    relations, _ = Stored(doc, Layer.EXPLICIT).data
    return [DiscourseRecord(*row) for row in relations]


def implicit_records(doc: Doc) -> list[DiscourseRecord]:
    """The implicit relations as records; none if the Doc lacks that layer."""
    if Layer.IMPLICIT.key not in doc.user_data:
        return []
    width = len(DiscourseRecord._fields)
    return [DiscourseRecord(*row[:width]) for row in Stored(doc, Layer.IMPLICIT).data]
