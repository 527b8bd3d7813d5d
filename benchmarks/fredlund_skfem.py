"""Fredlund and Rahardjo's anisotropic dam in scikit-fem, on ever finer uniform meshes.

The coarsest mesh reproduces the published chart. The extrapolated row is what `seepwrap verify`
compares with. Needs scikit-fem.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import Delaunay
from skfem import Basis, BilinearForm, ElementTriP1, MeshTri, condense, solve

Array = NDArray[np.float64]

ALPHA, N, ANISOTROPY = 0.2452, 2.5739, 9.0
HEIGHTS = np.arange(0.0, 9.0, 2.0)


def relative_conductivity(pressure_head: Array) -> Array:
    m = 1 - 1 / N
    saturation = (1 + (ALPHA * np.maximum(-pressure_head, 0)) ** N) ** -m
    return np.asarray(np.sqrt(saturation) * (1 - (1 - saturation ** (1 / m)) ** m) ** 2)


def dam_mesh(rise: float) -> MeshTri:
    """Elements twice as wide as high, whose diagonals follow the slopes."""
    rows = np.arange(0, 12 + rise / 2, rise)
    points = np.array([(x, y) for y in rows for x in np.arange(2 * y, 52 - 2 * y + rise, 2 * rise)])
    triangles = Delaunay(points).simplices
    has_area = np.abs(np.linalg.det(points[triangles[:, 1:]] - points[triangles[:, :1]])) > 1e-9
    return MeshTri(points.T.copy(), triangles[has_area].T.copy())


def pressure_heads(rise: float) -> Array:
    """The pressure head on x = 26, by damped Picard iteration."""
    mesh = dam_mesh(rise)
    basis = Basis(mesh, ElementTriP1())
    x, y = mesh.p
    reservoir, drain = np.isclose(x, 2 * y) & (y <= 10), (y == 0) & (x >= 40)
    heads = np.where(drain, 0.0, 10.0)
    darcy = BilinearForm(
        lambda u, v, w: (
            relative_conductivity(w.head - w.x[1])
            * (ANISOTROPY * u.grad[0] * v.grad[0] + u.grad[1] * v.grad[1])
        )
    )
    for _ in range(100):
        matrix = darcy.assemble(basis, head=basis.interpolate(heads))
        change = solve(*condense(matrix, x=heads, D=np.flatnonzero(reservoir | drain))) - heads
        heads += 0.7 * change
        if np.abs(change).max() < 1e-5:
            line = np.array([np.full_like(HEIGHTS, 26), HEIGHTS])
            return np.asarray(basis.probes(line) @ heads - HEIGHTS)
    raise RuntimeError("Picard iteration did not converge")


def main() -> None:
    rows = {f"{2 * rise:g} x {rise:g} m": pressure_heads(rise) for rise in (1, 0.5, 0.25, 0.125)}
    *_, coarser, finest = rows.values()
    # The drain's tip makes the error first order.
    rows["extrapolated"] = 2 * finest - coarser
    print(f"{'y (m)':16}" + "".join(f"{height:8g}" for height in HEIGHTS))
    for label, row in rows.items():
        print(f"{label:16}" + "".join(f"{value:8.3f}" for value in row))


if __name__ == "__main__":
    main()
