import pytest

from spacy_scripts.pipeline.discourse_annotator import DiscourseAnnotator

from ..trees import tree

STATED = {
    "The trains stopped because of the strike.": "the strike | because of | The trains stopped",
    "Owing to the drought, prices rose.": "the drought | Owing to | prices rose",
    "The delay was due to fog.": "fog | due to | The delay",
    "Delays due to fog are common.": "fog | due to | Delays",
    "They did not play because of the rain.": "the rain | because of | They did not play",
    "He left not because of the pay but because of the hours.": "the hours | because of | He left",
    "The drought led to a famine.": "The drought | led to | a famine",
    "The law gave rise to many disputes.": "The law | gave rise to | many disputes",
    "A faulty wire caused the fire.": "A faulty wire | caused | the fire",
    "The fire was caused by a faulty wire.": "a faulty wire | caused by | The fire",
    "The damage caused by the storm was severe.": "the storm | caused by | The damage",
    "The storm that caused the flood has passed.": "The storm | caused | the flood",
    "The storm hit the coast and caused floods.": "The storm | caused | floods",
    "The strike not only caused delays but also cost money.": "The strike | caused | delays",
    "The storm forced the airline to cancel.": "The storm | forced | the airline to cancel",
    "The verdict sparked protests, which lasted a week.": "The verdict | sparked | protests",
    "The recession was brought about by greed.": "greed | brought about by | The recession",
    "The outage resulted from a fault.": "a fault | resulted from | The outage",
    "The crash was blamed on ice.": "ice | blamed on | The crash",
    "Police blamed the crash on ice.": "ice | blamed | the crash",
    "Police blamed ice for the crash.": "ice | blamed | the crash",
    "The cause of the crash was ice.": "ice | cause of | the crash",
    "The crash was the result of neglect.": "neglect | result of | The crash",
    "He died of thirst.": "thirst | of | He died",
    "He left because he was tired.": "he was tired | because | He left",
    "It rained, so we stayed home.": "It rained | so | we stayed home",
    "Ann wept; Bo left because of the noise.": "the noise | because of | Bo left",
}

UNSTATED = [
    "The delay was not due to fog.",
    "The delay wasn't because of the strike.",
    "He left not because he was tired.",
    "The drought did not lead to a famine.",
    "The fire was not caused by a faulty wire.",
    "The storm caused no damage.",
    "Neither the wind nor the rain caused the collapse.",
    "The firm denied that the leak caused the illness.",
    "There is no evidence that the leak caused the illness.",
    "The leak is not thought to have caused the illness.",
    "Did the wire cause the fire?",
    "The cause of the crash is unknown.",
    "The train is due to arrive at noon.",
    "They gave thanks to the gods.",
    "The path led to the house.",
    "He led her to the door.",
]

# The text, then: status | source | cause | effect.
STANCES = {
    "Officials have ruled out foul play as being the cause of the crash.":
        "denied | Officials | foul play | the crash",
    "The delay was not due to fog.": "denied | None | fog | The delay",
    "The firm denied that the leak caused the illness.":
        "denied | The firm | the leak | the illness",
    "There is no evidence that the leak caused the illness.":
        "denied | None | the leak | the illness",
    "The ferry sank at dawn. The police have ruled out sabotage.":
        "denied | The police | sabotage | The ferry sank at dawn",
    "The cause of the crash is suspected to be bad weather.":
        "suspected | None | bad weather | the crash",
    "Police have not ruled out arson as the cause of the fire.":
        "suspected | Police | arson | the fire",
    "Investigators believe that a gas leak caused the blast.":
        "suspected | Investigators | a gas leak | the blast",
    "The fire may have been caused by a heater.": "suspected | None | a heater | The fire",
    "The mill closed, possibly because of debts.": "suspected | None | debts | The mill closed",
    "The bus overturned. Police believe that the brakes may have failed.":
        "suspected | Police | the brakes may have failed | The bus overturned",
    "The truck crashed. The sheriff said that speed was a factor.":
        "stated | The sheriff | speed | The truck crashed",
    "According to the mayor, the storm caused the outage.":
        "stated | the mayor | the storm | the outage",
    "A leak is thought to be behind the blast.": "suspected | None | A leak | the blast",
    "The pump failed. This caused a flood.": "stated | None | The pump failed | a flood",
    "The boiler burst on Monday, injuring two stokers.":
        "stated | None | The boiler burst on Monday | injuring two stokers",
    "Police blamed the crash on ice.": "stated | Police | ice | the crash",
    "She did not want to go because she was ill.":
        "stated | None | she was ill | She did not want to go",
    "Strong demand drove the rise in prices. He drove the tractor.":
        "stated | None | Strong demand | the rise in prices",
    "The new tax spurred a wave of closures. The rider spurred his horse.":
        "stated | None | The new tax | a wave of closures",
    "Cheap credit fuelled a boom in housing. The crew fuelled the jet.":
        "stated | None | Cheap credit | a boom in housing",
}  # fmt: skip

NO_STANCE = [
    "The drone came down without causing damage.",
    "It is unknown whether the crash was the result of an attack.",
    "It is not clear that the leak caused the illness.",
    "Experts are investigating what caused the fire.",
    "If the rain caused the delay, we will be told.",
    "They tried to cause a riot.",
    "The storm caused no damage.",
    "The bus overturned. Police believe that forty people were on board.",
    "The board has ruled out a merger.",
    "The firm was, as they say, on its last legs.",
    "He was ruined, as he put it.",
    "The house was sold, as she had expected.",
    "The noise annoyed him, and so did the heat.",
    "It was the worst flood since the dam burst in 1950.",
    "The worst was over, or so they thought.",
    "The worst crash was in 2002, when a train caught fire.",
    "The crash is due to be investigated.",
    "She had liked him ever since they were children.",
]


def causes(doc):
    return [f"{found.cause} | {found.cue} | {found.effect}" for found in doc._.causes]


@pytest.mark.parametrize("text", STATED)
def test_stated_causes(read, text):
    assert causes(read(text)) == [STATED[text]]


@pytest.mark.parametrize("text", UNSTATED)
def test_denials_questions_and_other_uses_state_no_cause(read, text):
    assert causes(read(text)) == []


@pytest.mark.parametrize("text", STANCES)
def test_status_and_source(read, text):
    doc = read(text)
    (found,) = [*doc._.causes, *doc._.denied_causes]
    assert f"{found.status} | {found.source} | {found.cause} | {found.effect}" == STANCES[text]
    assert (found in doc._.denied_causes) == (found.status == "denied")
    assert 0 < found.score <= 1


@pytest.mark.parametrize("text", NO_STANCE)
def test_what_is_open_supposed_or_intended_is_neither_cause_nor_denied(read, text):
    doc = read(text)
    assert doc._.causes == doc._.denied_causes == []


@pytest.mark.parametrize("text", STANCES)
def test_the_fast_preset_takes_the_same_stance(host, text):
    doc = DiscourseAnnotator(weights="fast")(host(text, disable=["ner"]))
    (found,) = [*doc._.causes, *doc._.denied_causes]
    assert f"{found.status} | {found.source} | {found.cause} | {found.effect}" == STANCES[text]


def test_the_tagger_tells_a_causal_after_from_a_temporal_one(read):
    assert causes(read("The glider crashed after a wing broke off.")) == [
        "a wing broke off | after | The glider crashed"
    ]
    assert causes(read("He slept after he ate.")) == []


def test_a_participle_takes_the_clause_before_as_its_cause(annotator):
    doc = tree(
        "The/DT/det/1 dam/NN/nsubj/2 burst/VBD/ROOT/2 ,/,/punct/2 causing/VBG/advcl/2/cause "
        "floods/NNS/dobj/4"
    )
    assert causes(annotator(doc)) == ["The dam burst | causing | floods"]


def test_a_cue_that_is_also_a_connective_counts_once(annotator):
    doc = tree("He/PRP/nsubj/1 lost/VBD/ROOT/1 because/IN/prep/1 of/IN/pcomp/2 falling/VBG/pcomp/2")
    assert causes(annotator(doc)) == ["falling | because of | He lost"]
    assert len(doc._.discourse_relations) == 1
