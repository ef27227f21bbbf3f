import json
from types import SimpleNamespace

import pytest

from spacy_scripts.cli.evaluate_events import events as command
from spacy_scripts.corpus.gold.aligned import Aligned
from spacy_scripts.errors import InputError
from spacy_scripts.evaluation.event_arguments import Slot, count_arguments, event_slots
from spacy_scripts.evaluation.event_triggers import count_realis, count_triggers, label_verbs
from spacy_scripts.evaluation.events import evaluate_arguments
from spacy_scripts.formats.conllu import read_conllu
from spacy_scripts.formats.litbank_events import EventWord

from ..trees import tree
from .reading import annotate, tabbed

GOLD = """\
1 Ana _ PROPN _ _ 2 nsubj _ _
2 paid _ VERB _ _ 0 root _ _
3 men _ NOUN _ _ 2 obj _ _
4 who _ PRON _ _ 5 nsubj _ _
5 sang _ VERB _ _ 3 acl:relcl _ _
"""
PARSED = "Ana/NNP/nsubj/1 paid/VBD/ROOT/1/pay men/NNS/dobj/1 who/WP/nsubj/4 sang/VBD/relcl/2/sing"


def aligned(spec):
    doc = annotate(tree(spec))
    return Aligned(doc, list(range(len(doc))), list(range(len(doc))))


@pytest.fixture
def conllu(tmp_path):
    path = tmp_path / "gold.conllu"
    path.write_text(tabbed(GOLD))
    return path


def test_an_antecedent_counts_for_its_pronoun(conllu):
    (treebank,), parsed = read_conllu(conllu), aligned(PARSED)
    counts = count_arguments(treebank.words, parsed, list(event_slots(parsed.doc)))
    assert counts == (3, 3, 3, 3, 2, 2)


def test_the_wrong_role_is_neither_found_nor_right(conllu):
    (treebank,) = read_conllu(conllu)
    slots = [Slot([1], "subject", range(1)), Slot([1], "subject", range(2, 3))]
    assert count_arguments(treebank.words, aligned(PARSED), slots) == (3, 1, 2, 1, 2, 1)


def test_triggers_and_realis():
    parsed = aligned(
        "Waning/VBG/amod/1 fires/NNS/nsubj/2 died/VBD/ROOT/2/die and/CC/cc/2 may/MD/aux/5 "
        "return/VB/conj/2"
    )
    verbs = label_verbs([EventWord(word.text, word.i in (0, 2)) for word in parsed.doc], parsed)
    assert count_triggers(verbs) == (1, 2)
    assert count_realis(verbs, "every verb") == (2, 3, 2)
    assert count_realis(verbs, "asserted, not negated") == (1, 1, 2)


def test_the_command(conllu, tmp_path, capsys):
    story, output = tmp_path / "story.tsv", tmp_path / "figures.json"
    story.write_text(tabbed("She O\nsold EVENT\nthe O\nfarm O\n. O\n"))
    command(conllu=conllu, litbank=story, output=output)
    arguments, triggers, realis, _ = json.loads(output.read_text()).values()
    assert arguments[0]["gold"] == 3
    assert triggers == [{"gold": 1, "found": [100, 100, 100]}]
    assert realis[1]["F1"][0] == 100
    assert "| spacy-scripts | 3 |" in capsys.readouterr().out


def test_the_command_says_what_is_missing(tmp_path):
    with pytest.raises(InputError, match="Give --conllu, --litbank or both"):
        command()
    with pytest.raises(InputError, match="absent: no such file or folder"):
        command(conllu=tmp_path / "absent")
    with pytest.raises(InputError, match=r"the folder has no \*\.tsv files"):
        command(litbank=tmp_path)


def test_most_arguments_of_a_gum_article_are_found(host, gold):
    def pipe(texts, **options):
        return ((annotate(doc), context) for doc, context in host.pipe(texts, **options))

    files = sorted((gold / "gum" / "dev" / "dep").glob("GUM_news_*.conllu"))[:1]
    (rows,) = evaluate_arguments(SimpleNamespace(pipe=pipe), files).values()
    assert rows[0]["found"].value >= 85
