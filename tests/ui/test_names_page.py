"""The page of name trees on lists of every shape, without a browser."""

import io

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from erviz.examples.name_lists import train_and_test
from erviz.ui.core.tabs import Tab
from tests.browser.driver import ROOT


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 120)


def visit(**state):
    app = AppTest.from_file(ROOT / "pages" / "phylogeny.py", default_timeout=120)
    app.session_state["tab"] = Tab({f"names-{key}": value for key, value in state.items()})
    return sound(app.run())


def sound(app):
    assert not app.exception
    assert not app.error
    return app


def paste(names, **state):
    return submit(visit(source="paste", **state), "pasted", "\n".join(["name", *names]))


def widget(app, name):
    return app.get_by_key(app.session_state["bound-keys"][name])


def choose(app, name, value):
    return sound(widget(app, name).set_value(value).run())


def submit(app, box, text):
    return sound(choose(app, box, text).button(f"{box}-submit").click().run())


def on_page(app):
    return app.session_state["tab"].caches["names-on-page"]["trees"]


@pytest.mark.parametrize("model", ["extended", "paper"])
@pytest.mark.parametrize("names", [["Ann"], ["?!", "…", "x" * 500]], ids=["one", "odd"])
def test_every_view_draws_a_chart_for_any_list(names, model):
    app = paste(names, model=model)
    for view in "Trees", "Any two strings", "What was learnt":
        app.session_state["tab"].values["names-view"] = view
        assert set(on_page(sound(app.run())).names.index) == set(names)
        assert app.get("plotly_chart")


def test_the_buttons_reach_every_edge_and_a_click_fits_nothing_again(monkeypatch):
    names = ["Ann" + "." * k + " Lee" for k in range(45)] + ["Mitt Romney", "M. Romney"]
    app = paste(names)
    viewed = on_page(app)
    monkeypatch.setattr("erviz.ui.names.tree_fitting.fit_phylogeny", None)
    viewed.select(viewed.names_in_view()[0])
    sound(app.run().button("next-part").click().run())
    assert viewed.selected == viewed.names_in_view()[40]
    sound(app.button("next-tree").click().run())
    seen = {viewed.selected}
    sound(app.button("next-edge").click().run())
    assert seen | {viewed.selected} == {"Mitt Romney", "M. Romney"}
    assert on_page(app) is viewed


def test_without_mutation_the_generator_gives_one_name_an_entity():
    rows = on_page(visit(source="generate", mutation=0.0)).bag.names
    assert len(set(rows.entities)) == len(rows)
    assert sum(rows.counts) == 120


def test_the_selected_name_survives_a_change_of_model():
    app = visit()
    on_page(app).select("Barrack")
    viewed = on_page(choose(app, "names-model", "paper"))
    assert (viewed.phylogeny.model, viewed.selected) == ("paper", "Barrack")


@pytest.mark.parametrize("name", ["likelihood", "ranking", "attachment"])
def test_each_experiment_is_drawn(monkeypatch, name):
    monkeypatch.setattr("erviz.ui.names.experiments._results", {})
    monkeypatch.setattr(
        "erviz.experiments.slides.built_in_lists", lambda: train_and_test("people", 4)
    )
    assert len(visit(view="Experiments", experiment=name).get("plotly_chart")) == 1


def test_batches_add_up_for_their_own_list_and_can_be_removed():
    app = submit(visit(view="Add names"), "added-text", "Barak Obamma")
    choose(app, "adding-by", "added-file").file_uploader[-1].upload("more.csv", b"name\nJoe Biden")
    choose(sound(app.run()), "adding-by", "added-text")
    assert on_page(app).added.names == ["Barak Obamma", "Joe Biden"]
    assert on_page(app).added.table["name"].tolist() == [
        *on_page(app).bag.names.names,
        *on_page(app).added.names,
    ]

    assert on_page(submit(choose(app, "names-source", "paste"), "pasted", "Ann Lee")).added is None
    corrected = submit(submit(app, "added-text", "A. Lee"), "pasted", "Anne Lee")
    assert on_page(corrected).added.names == ["A. Lee"]
    choose(app, "names-source", "example").button("remove-batch-0").click()
    assert on_page(sound(app.run())).added.names == ["Joe Biden"]


def test_two_pasted_columns_with_no_header_lose_no_row():
    app = submit(visit(source="paste"), "pasted", "3\tAnn Lee\n4\tBo Wu")
    assert on_page(app).bag.names.names == ("Ann Lee", "Bo Wu")
    assert on_page(choose(app, "pasted-held-header", True)).bag.names.names == ("Bo Wu",)


def test_the_doubtful_edges_start_at_the_weakest_and_next_forgets_a_rival_parent():
    app = visit(listed="edges")
    viewed = on_page(app)
    weakest = viewed.edges["name"].tolist()
    assert viewed.selected == weakest[0]
    viewed.rival = viewed.phylogeny.parents(weakest[0])["parent"].iloc[-1]
    for name in weakest[1:4]:
        sound(app.run().button("next-edge").click().run())
        assert (viewed.selected, viewed.rival) == (name, None)
    parents = viewed.phylogeny.parents(viewed.selected)["probability"]
    assert [f"{p:.1f}%" for p in app.dataframe[-1].value["probability"]] == [
        f"{p:.1%}" for p in parents
    ]


def test_a_saved_model_shows_its_own_model_and_takes_no_other():
    saved = on_page(visit(model="paper")).phylogeny.to_bytes()
    app = visit(source="upload")
    app.file_uploader[-1].upload("model.json", saved)
    switch = widget(sound(app.run()), "saved-model")
    assert (switch.value, switch.disabled) == ("paper", True)


def test_an_uploaded_workbook_opens_on_its_sheet_of_names():
    stream = io.BytesIO()
    with pd.ExcelWriter(stream) as book:
        pd.DataFrame({"About": ["Exported today"]}).to_excel(book, sheet_name="Readme", index=False)
        pd.DataFrame({"name": ["Ann Oake", "Bo"]}).to_excel(book, sheet_name="List", index=False)
    app = visit(source="upload")
    [box] = (box for box in app.file_uploader if box.key.startswith("names-file"))
    box.upload("names.dat", stream.getvalue())
    assert on_page(sound(app.run())).bag.names.names == ("Ann Oake", "Bo")
