from erviz.association.model import network


def test_each_series_is_compiled_under_a_name_of_its_own():
    sums = (network._sum_phi, network._sum_f, network._sum_silent)
    assert len({compiled.py_func.__qualname__ for compiled in sums}) == len(sums)
