"""Seepage in earth dams: how long a wraparound wall must be.

>>> import seepwrap
>>> seepwrap.solve("dam.toml", set={"wraparound.length": 70}).discharge
>>> seepwrap.design("dam.toml").length

Each function runs the command of its name. Its keywords are that command's options, and its
result's attributes are the keys of that command's JSON. Numbers are in SI units.
"""

from seepwrap._analyses import calibrate, design, init, risk, solve
from seepwrap._errors import Error, InputError, InternalError, ResultWarning, SolveError
from seepwrap._flows import Design, Mesh, Solution
from seepwrap._frames import read_table
from seepwrap._native import VERSION
from seepwrap._results import Dataset, Predictions, Record, Result, Surrogate
from seepwrap._solver import Solver
from seepwrap._surrogates import predict, sweep, train_surrogate

__version__ = VERSION
__all__ = [
    "Dataset",
    "Design",
    "Error",
    "InputError",
    "InternalError",
    "Mesh",
    "Predictions",
    "Record",
    "Result",
    "ResultWarning",
    "Solution",
    "SolveError",
    "Solver",
    "Surrogate",
    "calibrate",
    "design",
    "init",
    "predict",
    "read_table",
    "risk",
    "solve",
    "sweep",
    "train_surrogate",
]
