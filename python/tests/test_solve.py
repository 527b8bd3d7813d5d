import copy
import datetime
import gc
import pickle
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import seepwrap


def test_a_result_is_the_commands_own_json_and_text(command, json_of):
    line = "solve dam.toml --refine 0.5 --set wraparound.length=70 --set dam.soil=loam"
    result = seepwrap.solve(
        Path("dam.toml"), {"wraparound.length": np.int32(70), "dam.soil": "loam"}, refine=0.5
    )
    assert result.to_dict() == json_of(line)
    assert str(result) == command(line).stdout.rstrip()
    assert result.probes[0].head == result["probes"][0]["head"]
    with pytest.raises(AttributeError, match="discharge"):
        _ = result.dischrage


@pytest.mark.parametrize("kind", ["dam", "model"])
def test_a_dict_gives_its_files_result(kind):
    text = seepwrap.init(kind, out="start.toml").text
    given = [seepwrap.solve(own, refine=0.25) for own in ("start.toml", tomllib.loads(text))]
    assert given[0].to_dict() == given[1].to_dict()


def test_a_load_cases_settings_mean_in_a_dict_what_they_do_in_the_file():
    text = f"""{seepwrap.init("dam").text}
        [[load_case]]
        name = "merged"
        set = {{ foundation.soil.anisotropy = 9 }}
        [[load_case]]
        name = "replaced"
        set = {{ "foundation.soil" = {{ ks = 1e-6 }} }}
    """
    Path("cases.toml").write_text(text)
    given = [seepwrap.design(own, refine=0.5) for own in ("cases.toml", tomllib.loads(text))]
    assert given[0].to_dict() == given[1].to_dict()


def test_a_dict_may_hold_arrays_dates_and_none(layers):
    layers["zone"][0]["outline"] = np.array(layers["zone"][0]["outline"], dtype=np.float32)
    layers["zone"][1]["soil"] = {"ks": np.float64(4e-6), "anisotropy": None}
    layers["project"] = {"date": datetime.date(2024, 3, 1)}
    assert seepwrap.solve(layers, out="out").discharge == pytest.approx(1.6e-6, rel=1e-9)
    assert "2024-03-01" in Path("out/report.html").read_text(encoding="utf-8")


def test_heads_are_exact_at_the_points_and_the_triangles_fill_the_section(layers):
    result = seepwrap.solve(layers)
    points, cells = result.mesh
    assert len(points) == result.nodes
    exact = np.interp(points[:, 0], [0, 5, 10], [12, 4, 2])
    assert result.heads == pytest.approx(exact, abs=1e-7)
    sides = points[cells[:, 1:], :2] - points[cells[:, :1], :2]
    assert np.abs(np.linalg.det(sides)).sum() / 2 == pytest.approx(10)


def test_tetrahedra_fill_an_extruded_section(layers):
    del layers["probe"]
    points, cells = seepwrap.solve(layers, {"section.length": 3}).mesh
    assert np.linalg.det(points[cells[:, 1:]] - points[cells[:, :1]]).sum() / 6 == pytest.approx(30)


def test_arrays_are_no_copies_and_outlive_their_result():
    result = seepwrap.solve("dam.toml", refine=0.5)
    arrays = [result.heads, *result.mesh]
    before = copy.deepcopy(arrays)
    del result
    gc.collect()
    seepwrap.solve("dam.toml", {"dam.height": 40}, refine=0.5)
    for array, kept in zip(arrays, before, strict=True):
        assert not array.flags.owndata and (array == kept).all()
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_tables_are_the_csv_files():
    result = seepwrap.solve("dam.toml", refine=0.5, out="out")
    for name in ["nodes", "probes", "boundaries", "phreatic_line", "contact"]:
        saved = pd.read_csv(f"out/{name}.csv")
        pd.testing.assert_frame_equal(result.table(name), saved, check_dtype=False)
    with pytest.raises(seepwrap.InputError, match="'history', only nodes, probes"):
        result.table("history")


def test_a_transient_run_has_a_history():
    drawdown = {"end": "10 days", "outputs": 2, "reservoir_level": [[0, 26], ["10 days", 5]]}
    history = seepwrap.solve("dam.toml", {"transient": drawdown}, refine=0.25).table("history")
    assert list(history.time) == [0, 432_000, 864_000]


def test_a_notebook_gets_the_section_and_users_text_stays_text(layers):
    layers["probe"][0]["name"] = "<script>"
    html = seepwrap.solve(layers)._repr_html_()
    assert html.count('<svg class="plot"') == 1
    assert "<script>" not in html and "&lt;script&gt;" in html


def test_a_pickled_result_keeps_its_figures(layers):
    result = seepwrap.solve(layers)
    again = pickle.loads(pickle.dumps(result))
    assert (again.to_dict(), str(again)) == (result.to_dict(), str(result))
    assert again.probes[1].head == pytest.approx(4)
