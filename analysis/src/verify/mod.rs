//! The published cases that the solver is checked against.
//!
//! ```
//! let thiem = analysis::verify::CASES.iter().find(|case| case.name == "thiem").unwrap();
//! assert!((thiem.run)(1.0)?.iter().all(|check| check.passes()));
//! # Ok::<(), analysis::verify::CaseError>(())
//! ```

mod check;
mod conditions;
mod examples;
mod measure;
mod rectangle;
mod safety;
mod steady;
mod tracy;
mod transient;

pub use check::{Check, Explanation, Tolerance};
pub use examples::{EXAMPLES, Example};
pub use rectangle::RectangularFlow;

use scenarios::input::InputError;

use crate::AnalysisError;

const DISCHARGE: &str = "discharge (m²/s)";

/// What running a case gives.
pub type Checks = Result<Vec<Check>, CaseError>;

/// A published problem and its figures.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// A short name, for the command line.
    pub name: &'static str,
    /// The problem, and where its figures come from.
    pub source: &'static str,
    /// Solves it, with every element size divided by the argument.
    pub run: fn(f64) -> Checks,
}

/// Why a case has no result.
#[derive(Debug, thiserror::Error)]
pub enum CaseError {
    /// Its model is not valid.
    #[error(transparent)]
    Input(#[from] InputError),
    /// Its model cannot be posed.
    #[error(transparent)]
    Analysis(#[from] AnalysisError),
    /// Its mesh is not valid.
    #[error(transparent)]
    Mesh(#[from] fem3d::MeshError),
    /// Its soils and boundaries are not valid.
    #[error(transparent)]
    Problem(#[from] fem3d::ProblemError),
    /// The solver failed.
    #[error(transparent)]
    Solve(#[from] fem3d::SolveError),
}

/// The cases that carry their own figures. The rectangular dam's come from its exact solution,
/// against which a [`RectangularFlow`] can be set.
pub const CASES: [Case; 18] = [
    Case {
        name: "clement",
        source: "Block with capillarity: Clement et al. (1996)",
        run: steady::clement,
    },
    Case {
        name: "pavlovsky",
        source: "Floor with a central cutoff: Pavlovsky, exact",
        run: steady::pavlovsky,
    },
    Case {
        name: "bowles",
        source: "Bowles' dam: Slide and SEEP/W, as the xslope project reports them",
        run: steady::bowles,
    },
    Case {
        name: "fredlund",
        source: "Fredlund and Rahardjo's dam: their charts at x = 26",
        run: steady::fredlund,
    },
    Case {
        name: "thiem",
        source: "Radial flow: Thiem, exact",
        run: steady::thiem,
    },
    Case {
        name: "tracy",
        source: "Infiltration into a cube: Tracy (2006), exact in 3D",
        run: tracy::centre_line,
    },
    Case {
        name: "vauclin",
        source: "Recharge of a sand slab: measured by Vauclin et al. (1979)",
        run: transient::vauclin,
    },
    Case {
        name: "drawdown",
        source: "Rapid drawdown: SEEP/W, as the xslope project reports it",
        run: transient::drawdown,
    },
    Case {
        name: "celia",
        source: "Dry column: Celia et al. (1990); profile from a separate finite difference solution",
        run: transient::celia,
    },
    Case {
        name: "free-drainage",
        source: "Steady rain on a column that drains freely: exact",
        run: conditions::free_drainage,
    },
    Case {
        name: "evaporation",
        source: "A drying column: DuMux, in benchmark M2.2 of RSA-benchmarks",
        run: conditions::evaporation,
    },
    Case {
        name: "bedding",
        source: "A long strip of dipping beds: exact",
        run: conditions::bedding,
    },
    Case {
        name: "wells",
        source: "Pumped wells, as turned sections: Charny and Theis, exact",
        run: conditions::wells,
    },
    Case {
        name: "buried-drain",
        source: "A row of drains under a pond: exact for small drains",
        run: conditions::buried_drain,
    },
    Case {
        name: "heave",
        source: "Heave and uplift: a blanket and a sheet pile, exact; a levee, by blanket theory",
        run: safety::heave,
    },
    Case {
        name: "gap",
        source: "Shear in a gap beside a wall: the USACE Risk Management Center's formula",
        run: safety::gap,
    },
    Case {
        name: "piping",
        source: "Backward erosion: the rule of Sellmeijer et al. (2011)",
        run: safety::piping,
    },
    Case {
        name: "lines",
        source: "Uplift on a floor, and flow under it: exact on a half-space",
        run: safety::lines,
    },
];
