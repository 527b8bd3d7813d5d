import pickle
from pathlib import Path

import numpy as np
import pytest

import seepwrap
from seepwrap import _native


@pytest.mark.parametrize(
    ("line", "model", "settings"),
    [
        ("solve absent.toml", "absent.toml", {}),
        ("solve dam.toml --set dam.hieght=3", "dam.toml", {"dam.hieght": 3}),
        ("solve dam.toml --set dam.height=-3", "dam.toml", {"dam.height": -3}),
        ("solve dam.toml --set dam.height=nan", "dam.toml", {"dam.height": np.nan}),
    ],
)
def test_a_wrong_input_has_the_commands_message(command, line, model, settings):
    with pytest.raises(ValueError) as raised:
        seepwrap.solve(model, settings)
    printed = command(line)
    assert isinstance(raised.value, seepwrap.InputError)
    assert (printed.returncode, printed.stderr) == (2, f"error: {raised.value}\n")
    assert pickle.loads(pickle.dumps(raised.value)).args == raised.value.args


def test_a_fault_in_a_dict_is_named_by_its_path(dam):
    for height, message in [
        (-3, r"^dict: dam\.height is -3"),
        ({1, 2}, r"^dam\.height is a set"),
        ([1, None], r"^dam\.height\.2 is a NoneType"),
        (10**30, "too large"),
        (dam, "nested too deeply"),
    ]:
        dam["dam"]["height"] = height
        with pytest.raises(seepwrap.InputError, match=message):
            seepwrap.solve(dam)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"refine": 99}, "`refine` is 99"),
        ({"refine": "fine"}, "'fine'"),
        ({"threads": 0}, "threads"),
        ({"set": ["dam.height=3"]}, "set is a dict"),
        ({"model": 3}, "path or a dict"),
        ({"model": None}, "path or a dict"),
        ({"model": "--help"}, "cannot read --help"),
    ],
)
def test_a_wrong_argument_is_refused(arguments, message):
    with pytest.raises(seepwrap.InputError, match=message):
        seepwrap.solve(**{"model": "dam.toml", **arguments})


def test_an_empty_list_does_not_start_the_default_work():
    for call in (lambda: seepwrap.sweep(heights=[]), lambda: seepwrap.train_surrogate([])):
        with pytest.raises(seepwrap.InputError, match="is empty"):
            call()


def test_out_replaces_no_file_of_the_users(layers):
    Path("out").mkdir()
    Path("out/nodes.csv").write_text("mine")
    with pytest.raises(seepwrap.InputError, match="force"):
        seepwrap.solve(layers, out="out")
    assert Path("out/nodes.csv").read_text() == "mine"
    seepwrap.solve(layers, out="out", force=True)
    assert Path("out/nodes.csv").read_text() != "mine"


def test_a_flow_that_cannot_be_is_an_error_and_no_result(layers):
    layers["boundary"][1] = {"name": "toe", "along": [[10, 0], [10, 1]], "flux": -1}
    with pytest.raises(seepwrap.SolveError):
        seepwrap.solve(layers)


def test_a_panic_is_an_ordinary_exception(layers):
    uneven = [("a", "numbers", np.zeros(1)), ("b", "numbers", np.zeros(2))]
    with pytest.raises(seepwrap.InternalError, match="column b has 2 rows"):
        _native.Table("uneven", uneven)
    assert seepwrap.solve(layers).discharge == pytest.approx(1.6e-6)
