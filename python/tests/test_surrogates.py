import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import seepwrap

DAM = {
    "km": 8.25e-5, "H": 30, "im": 2.5, "ij": 2, "Bc": 10, "zs": 26, "Wa": 2, "Lt": 25, "E": True,
    "kf": 1e-3, "T": False, "X": 93.3, "Y": 0, "Z": 0, "Rg": 0.8,
}  # fmt: skip


def test_a_frame_gets_its_files_predictions_and_keeps_its_index(json_of):
    frame = pd.DataFrame([DAM, DAM | {"H": 300}, DAM | {"Rg": None}], index=[7, 3, 5])
    frame["site"] = pd.Categorical(["a", None, "b"])
    frame.to_csv("dams.csv", index=False)
    with pytest.warns(seepwrap.ResultWarning, match="2 of 3 rows"):
        predictions = seepwrap.predict(frame)
    assert predictions.to_dict() == json_of("predict --input dams.csv --out lengths.csv")
    table, saved = predictions.table(), seepwrap.read_table("lengths.csv")
    pd.testing.assert_frame_equal(table[frame.columns], frame)
    np.testing.assert_array_equal(table.La_predicted, saved.La_predicted)
    assert list(table.in_range) == [True, False, False]
    assert seepwrap.predict(DAM).table().La_predicted[0] == table.La_predicted[7]


def test_a_frame_without_a_column_or_with_one_twice_is_refused():
    frame = pd.DataFrame([DAM])
    with pytest.raises(seepwrap.InputError, match="the input frame.*Rg"):
        seepwrap.predict(frame.drop(columns="Rg"))
    with pytest.raises(seepwrap.InputError, match="two columns named H"):
        seepwrap.predict(frame.rename(columns={"Bc": "H"}))


def test_a_law_is_learnt_from_a_frame():
    frame = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (300, 2)), columns=["k", "head"])
    frame["flow"] = frame["k"] * frame["head"]
    surrogate = seepwrap.train_surrogate(
        frame, target="flow", features=["k", "head"], hidden=[8, 4], folds=0, out="model"
    )
    predicted = seepwrap.predict({"k": 1.5, "head": [1.2, 1.6]}, surrogate).table()
    assert list(predicted.flow_predicted) == pytest.approx([1.8, 2.4], rel=0.01)


def test_a_datasets_frame_has_the_types_of_its_columns():
    dataset = seepwrap.sweep(heights=np.array([30, 40]), dams=1, refine=0.5, out="two.parquet")
    rows = dataset.table()
    assert len(rows) == dataset.rows and set(rows.H) == {30, 40}
    assert (rows.La.dtype, rows.dam_id.dtype.kind) == (float, "i")


def test_the_examples_surrogate_matches_solves_that_it_never_saw():
    cases = runpy.run_path(str(Path(__file__).parents[1] / "examples/what_if.py"))["cases"]
    assert list(cases.contact_gradient_predicted) == pytest.approx(list(cases.solved), rel=0.03)
    assert cases.solved.max() > 1.5 * cases.solved.min()
    assert Path("what-if.png").stat().st_size > 0
