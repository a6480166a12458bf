import numpy as np
import pytest
from scipy.spatial.distance import pdist

from erviz.data.scale import scale_warning, standardise
from erviz.examples.scenarios import EXAMPLES, example


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_fit_unit_scale(name):
    assert scale_warning(example(name)) is None


@pytest.mark.parametrize(("factor", "shift"), [(500, 0), (0.01, 0), (1, 52)])
def test_metres_and_degrees_are_noticed_and_standardised(factor, shift):
    scenario = example().replace(positions=example().positions * factor + shift, world=None)
    assert "Standardise" in scale_warning(scenario)
    mended = standardise(scenario)
    assert scale_warning(mended) is None
    assert np.ptp(pdist(mended.positions) / pdist(example().positions)) < 1e-9
