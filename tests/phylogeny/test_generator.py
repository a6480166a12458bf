import numpy as np
import pytest

from erviz.data import InputError
from erviz.evaluation.metrics import score
from erviz.phylogeny.fitting import fit_phylogeny
from erviz.phylogeny.generator import generate_names
from erviz.text.transducer.name_model import MODELS


def test_new_names_and_mutations_come_at_the_rates_of_alpha_and_mu():
    events = generate_names(600, alpha=10, mu=0.2).mentions["event"].value_counts()
    new = sum(10 / (10 + k) for k in range(600))
    assert abs(events["new"] - new) < 3 * np.sqrt(new)
    assert events["mutation"] / (600 - events["new"]) == pytest.approx(0.2, abs=0.05)


@pytest.mark.parametrize("model", MODELS)
def test_every_mention_is_new_or_descends_from_an_earlier_one(model):
    seen = set()
    for mention in generate_names(80, model=model).mentions.itertuples():
        assert mention.event == "new" or (mention.source, mention.entity) in seen
        assert (mention.name == mention.source) == (mention.event == "copy")
        seen.add((mention.name, mention.entity))


def test_the_same_seed_gives_the_same_list():
    first, again, other = (generate_names(30, seed=seed).names.names for seed in (1, 1, 2))
    assert first == again != other


def test_inference_recovers_most_of_a_generated_list():
    assert score(fit_phylogeny(generate_names(300, alpha=8, mu=0.1).names).table()).b3_f1 > 0.8


@pytest.mark.parametrize("options", [{"mentions": 0}, {"mentions": 10**6}, {"alpha": 0}, {"mu": 2}])
def test_a_parameter_out_of_range_is_refused(options):
    with pytest.raises(InputError):
        generate_names(**options)
