import math
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest

import seepwrap

CORE, SHELL = "zone.core.soil.ks", "zone.shell.soil.ks"


def test_a_design_is_the_commands_and_holds_its_flow(json_of):
    design = seepwrap.design("dam.toml", refine=0.5)
    assert design.to_dict() == json_of("design dam.toml --refine 0.5")
    assert design.quantities["discharge"] == pytest.approx(design.load_cases[0].discharge)
    assert list(design.table("checks").criterion) == [design.governing]


def test_a_design_that_cannot_be_met_has_no_length_and_warns():
    with pytest.warns(seepwrap.ResultWarning, match="cannot be met") as caught:
        design = seepwrap.design("dam.toml", {"criteria.creep_ratio": 500}, refine=0.5)
    assert design.length is None and caught[0].filename == __file__


def test_the_risk_of_one_lognormal_soil_is_exact(layers):
    # The discharge passes 2e-6 where the core conducts more than 4e-6 / 3.
    layers |= {"criteria": {"discharge": 2e-6}, "uncertain": {CORE: {"factor": 2}}}
    risk = seepwrap.risk(layers, samples=512, out="risk")
    assert risk.probability == pytest.approx(1 - NormalDist().cdf(math.log2(4 / 3)), abs=0.005)
    assert risk.table("quantities").p50["discharge"] == pytest.approx(1.6e-6, rel=0.01)
    samples = seepwrap.read_table("risk/samples.parquet")
    assert list(samples.discharge) == pytest.approx(list(2 / (1 / samples[CORE] + 1 / 4e-6)))


@pytest.fixture
def readings():
    """Synthetic, from the layers as they stand."""
    random, drop = np.random.default_rng(0), 8 + 2 * np.sin(np.arange(31) / 4)
    columns = {
        "pool": 2 + drop,
        "P3": random.normal(2 + 0.52 * drop, 0.01),
        "P5": random.normal(2 + 0.2 * drop, 0.01),
        "outflow_toe (m3/s/m)": 1.6e-7 * drop,
    }
    return pd.DataFrame(columns, pd.date_range("2024-01-01", periods=31))


def test_a_frame_of_readings_finds_the_soils_as_its_file_does(layers, readings):
    layers["uncertain"] = {CORE: {"factor": 3}, SHELL: {"factor": 3}}
    guess = {CORE: 2e-6, SHELL: 2e-6}
    found = seepwrap.calibrate(layers, readings, guess, out="fit").table("parameters")
    assert list(found.value) == pytest.approx([1e-6, 4e-6], rel=0.02)
    assert seepwrap.solve("fit/calibrated.toml").discharge == pytest.approx(1.6e-6, rel=0.02)
    readings.to_csv("synthetic.csv", index_label="date")
    for same in ["synthetic.csv", readings.reset_index(names="Date")]:
        again = seepwrap.calibrate(layers, same, guess).table("parameters")
        pd.testing.assert_frame_equal(again, found)


def test_a_fault_in_a_frame_names_the_frame(layers, readings):
    layers["uncertain"] = {CORE: {"factor": 3}}
    with pytest.raises(seepwrap.InputError, match="the readings frame.*someday"):
        seepwrap.calibrate(
            layers,
            readings.set_axis([*map(str, readings.index[:-1]), "someday"]).rename_axis("date"),
        )
