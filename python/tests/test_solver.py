import numpy as np
import pytest

import seepwrap

CORE, SHELL = "zone.core.soil.ks", "zone.shell.soil.ks"


def test_new_soils_and_their_derivatives_are_exact_for_layers_in_series(layers):
    solver, (core, shell) = seepwrap.Solver(layers), (2e-6, 3e-6)
    soils, total = {CORE: core, SHELL: shell}, core + shell
    result = solver.solve(soils)
    assert result.discharge == pytest.approx(2 * core * shell / total, rel=1e-7)
    assert result.quantities["head_P5"] == pytest.approx(2 + 10 * core / total, rel=1e-7)
    slopes = solver.sensitivities([CORE, SHELL], soils)
    exact = {"discharge": [2 * shell**2, 2 * core**2], "head_P5": [10 * shell, -10 * core]}
    for name, row in exact.items():
        assert list(slopes.loc[name]) == pytest.approx(np.array(row) / total**2, rel=1e-5)


def test_a_dams_derivatives_match_central_differences():
    solver = seepwrap.Solver("dam.toml", refine=0.5)
    at = {"dam.soil.ks": 2e-6, "foundation.soil.anisotropy": 1.5, "contact.factor": 12}
    slopes = solver.sensitivities(at, at)
    here = solver.solve(at).quantities
    for path, value in at.items():
        below, above = (solver.solve(at | {path: value * own}).quantities for own in (0.99, 1.01))
        for name in ["discharge", "gradient_reduction", "contact_gradient", "force", "head_s1p1"]:
            expected = (above[name] - below[name]) / 0.02 / here[name]
            found = slopes[path][name] * value / here[name]
            assert found == pytest.approx(expected, rel=5e-3, abs=1e-5), (name, path)


def test_the_mesh_is_kept_and_the_order_of_calls_does_not_matter():
    solver = seepwrap.Solver("dam.toml", refine=0.5)
    first, other, again = (solver.solve({"dam.soil.ks": own}) for own in (1e-6, 3e-6, 1e-6))
    assert np.shares_memory(first.mesh.points, other.mesh.points)
    assert first.to_dict() == again.to_dict() != other.to_dict()
    afresh = seepwrap.solve("dam.toml", {"dam.soil.ks": 3e-6}, refine=0.5)
    assert abs(other.discharge - afresh.discharge) < afresh.error.discharge


@pytest.mark.parametrize("path", ["dam.height", "dam.reservoir_level", "wraparound.length"])
def test_what_needs_another_mesh_is_refused(path):
    solver = seepwrap.Solver("dam.toml", refine=0.25)
    for call in (lambda: solver.solve({path: 28}), lambda: solver.sensitivities(path)):
        with pytest.raises(seepwrap.InputError, match="another mesh"):
            call()


def test_soils_far_from_the_meshs_get_a_warning(layers):
    with pytest.warns(seepwrap.ResultWarning, match="far from") as caught:
        seepwrap.Solver(layers).solve({CORE: 1e-10})
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("ignore::seepwrap.ResultWarning")
def test_soils_that_need_more_ground_are_refused_unless_the_mesh_has_it():
    layered = {"foundation.soil.anisotropy": 50}
    with pytest.raises(seepwrap.InputError, match="foundation.extent"):
        seepwrap.Solver("dam.toml", refine=0.5).solve(layered)
    wide = seepwrap.Solver("dam.toml", {"foundation.extent": 600}, refine=0.5).solve(layered)
    assert wide.discharge == pytest.approx(seepwrap.solve("dam.toml", layered).discharge, rel=0.03)
