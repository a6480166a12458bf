import pandas as pd
import pytest

import erviz


def test_records_are_written_as_python_draws_them(command, tmp_path):
    finished = command("simulate", "--records", 40, "--seed", 2, "-o", tmp_path / "people.csv")
    assert "40 rows about 28 people" in finished.out
    written = pd.read_csv(tmp_path / "people.csv", dtype="str", keep_default_na=False)
    pd.testing.assert_frame_equal(written, erviz.simulate_records(40, seed=2))


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--records 0 -o people.csv", "1 or more"),
        ("--records 5 -o people.json", "End its name with .csv"),
        ("--records 5 --sigma 2 -o people.csv", "--sigma does not go with --records"),
        ("--errors 2 -o world.json", "--errors needs --records"),
    ],
)
def test_options_that_do_not_fit_are_refused(command, tmp_path, monkeypatch, flags, said):
    monkeypatch.chdir(tmp_path)
    finished = command("simulate", *flags.split())
    assert finished.status == 2 and said in finished.err
    assert not list(tmp_path.iterdir())
