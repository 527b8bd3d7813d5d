//! The shortest wraparound that meets stated limits in every load case.
//!
//! ```no_run
//! use scenarios::dam::DamFile;
//! use scenarios::design::Design;
//!
//! let design = Design::find(&DamFile::read("dam.toml")?, 1.0, None)?;
//! if design.is_enough {
//!     println!("{} m, governed by {}", design.length, design.governing().limit.criterion.key());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod criteria;
mod search;
#[cfg(test)]
mod tests;
mod trials;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::dam::{DamError, DamFile, DamSolver};
pub use check::Check;
pub use criteria::{Criterion, Limit, LoadCase, WALL_PROBES};
use search::{Mesh, Search};
use trials::Trials;
pub use trials::{Solved, Summary};

/// Lengths are multiples of this, in metres.
pub const STEP: f64 = 0.5;

/// The longest wraparound that is tried, as a share of the dam's length.
pub const LONGEST_SHARE: f64 = 0.9;

/// How many times smaller the elements of the confirming mesh are.
pub const FINER: f64 = 2.0;

/// The refinements of the search mesh that leave room for the finer one.
const REFINES: RangeInclusive<f64> = 0.25..=3.0;

/// Why there is no [`Design`]. A wraparound that cannot meet the limits is a result, not an error.
#[derive(Debug, thiserror::Error)]
pub enum DesignError {
    /// The file sets no limit.
    #[error(
        "there is nothing to design for, and no limit is assumed; add [criteria] with one or more of \
         gradient_reduction and creep_ratio (minima), contact_gradient, tip_gradient and exit_gradient (maxima)"
    )]
    NoCriteria,
    /// The file does not say how thick the wraparound is.
    #[error("the wraparound has no width; add [wraparound] with, for example, width = 2")]
    NoWidth,
    /// The refinement is out of range.
    #[error("--refine is {0} but must be from {least} to {most}, since a finer mesh confirms the answer", least = REFINES.start(), most = REFINES.end())]
    Refine(f64),
    /// The finer mesh would be past the limit.
    #[error(
        "at --refine {refine}, the finer mesh that confirms the answer would have up to {} million \
         tetrahedra, past the limit of {} million; use {}",
        .tetrahedra.div_ceil(1_000_000),
        DamSolver::MOST_TETRAHEDRA / 1_000_000,
        .fitting.map_or("simpler zones".to_owned(), |refine| format!("--refine {refine} or less"))
    )]
    TooLarge {
        /// The refinement asked for.
        refine: f64,
        /// About how many it would have.
        tetrahedra: usize,
        /// A refinement that fits.
        fitting: Option<f64>,
    },
    /// A load case blocks the drain, and the file does not say whether some zones are part of it.
    #[error(
        "load case \"{case}\" blocks the drain, but does not settle whether \"{}\" clogs too: such a zone joins \
         the drain and is far more pervious than the fill. Add drain = true to its [[zone]] if it is \
         part of the drain, or drain = false if it stays as it is", .zones.join("\" or \"")
    )]
    AmbiguousDrain {
        /// The load case.
        case: String,
        /// The zones' names.
        zones: Vec<String>,
    },
    /// No gauge for a criterion fits in the wet soil.
    #[error(
        "{} cannot be read in load case \"{case}\", since none of its gauges lies in wet soil; \
         choose another criterion", .criterion.key()
    )]
    Unreadable {
        /// The load case.
        case: String,
        /// The criterion.
        criterion: Criterion,
    },
    /// The flow could not be solved.
    #[error("load case \"{case}\" with a wraparound of {length} m: {cause}")]
    Solve {
        /// The load case.
        case: String,
        /// The wraparound's length.
        length: f64,
        /// What went wrong.
        cause: DamError,
    },
}

impl DesignError {
    /// Whether the request was wrong, rather than a solve a failure.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Solve { cause, .. } if !cause.is_bad_input())
    }
}

/// The outcome of the search, with its evidence.
#[derive(Clone, Debug)]
pub struct Design {
    /// Whether some wraparound meets every limit.
    pub is_enough: bool,
    /// The shortest that does, which may be 0; or else the one whose worst margin is best.
    pub length: f64,
    /// The longest that was tried.
    pub longest: f64,
    /// Each limit of each load case, at that length.
    pub checks: Vec<Check>,
    /// The load cases that have limits.
    pub cases: Vec<Evidence>,
    /// How many flows were solved.
    pub solves: usize,
    governing: usize,
}

/// What was solved for one load case.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// The load case.
    pub case: LoadCase,
    /// Every length tried on the search mesh, from short to long.
    pub searched: Vec<Summary>,
    /// Every length tried on the finer mesh, from short to long.
    pub confirmed: Vec<Summary>,
    /// The finer mesh's flow without a wraparound.
    pub without: Solved,
    /// The finer mesh's flow at [`Design::length`].
    pub with: Solved,
}

impl Design {
    /// Searches on the mesh of `refine`, and confirms on one [`FINER`] times as fine.
    ///
    /// A `proposed` length is tried early, which saves solves if it is good. The answer does not
    /// rest on it.
    pub fn find(file: &DamFile, refine: f64, proposed: Option<f64>) -> Result<Self, DesignError> {
        let cases: Vec<&LoadCase> = file
            .load_cases
            .iter()
            .filter(|case| !case.limits.is_empty())
            .collect();
        if cases.is_empty() {
            return Err(DesignError::NoCriteria);
        }
        if file.dam.wraparound.width == 0.0 {
            return Err(DesignError::NoWidth);
        }
        if !REFINES.contains(&refine) {
            return Err(DesignError::Refine(refine));
        }
        if let Some(case) = cases.iter().find(|case| case.dam.drain.blocked) {
            let doubtful = case.dam.doubtful_drains();
            if !doubtful.is_empty() {
                return Err(DesignError::AmbiguousDrain {
                    case: case.name.clone(),
                    zones: doubtful.iter().map(|zone| zone.name.clone()).collect(),
                });
            }
        }
        let last = (LONGEST_SHARE * file.dam.length / STEP + 1e-9) as usize;
        let mut steps = search::survey(last, file.dam.height / 10.0 / STEP);
        check_size(&cases, refine, &steps)?;
        let proposed = proposed.map(|length| ((length / STEP).ceil() as usize).min(last));
        steps.extend(
            proposed
                .into_iter()
                .flat_map(|step| [step.saturating_sub(1), step]),
        );

        let survey = || {
            let mut coarse = Trials::new(&cases, refine)?;
            let search = Search::new(coarse.survey(&Vec::from_iter(steps))?);
            Ok((coarse, search))
        };
        let (surveyed, fine) = rayon::join(survey, || {
            Trials::new(&cases, FINER * refine)?.keeping_flows()
        });
        let (mut fine, (mut coarse, search)) = (fine?, surveyed?);
        let found = search.run(|mesh, step| match mesh {
            Mesh::Cheap => coarse.margins(step),
            Mesh::Costly => {
                fine.margins(step)?;
                let checks = fine.checks(&coarse, refine, step);
                let margin = |check: &Check| check.margin().unwrap_or(f64::INFINITY);
                Ok(checks.iter().map(margin).collect())
            }
        })?;

        let length = found.step as f64 * STEP;
        let solves = coarse.solves() + fine.solves();
        Ok(Self {
            is_enough: found.is_enough,
            length,
            longest: last as f64 * STEP,
            checks: fine.checks(&coarse, refine, found.step),
            cases: Trials::evidence(coarse, fine, found.step)?,
            solves,
            governing: found.governing,
        })
    }

    /// The check that a shorter wraparound would fail worst; failing that, the one with least margin.
    pub fn governing(&self) -> &Check {
        &self.checks[self.governing]
    }

    /// The answer of the search mesh alone. How far it is from [`length`](Self::length) shows how
    /// much the answer depends on the mesh.
    pub fn unconfirmed_length(&self) -> Option<f64> {
        let passes = |index: &usize| {
            self.checks.iter().all(|&check| {
                let value = self.cases[check.case].searched[*index].value(check.limit.criterion);
                value.is_none_or(|value| check.limit.margin(value) >= 0.0)
            })
        };
        let searched = &self.cases[0].searched;
        (0..searched.len())
            .find(passes)
            .map(|index| searched[index].length)
    }
}

/// Refuses, before anything is solved, a search whose finer mesh could pass the limit.
fn check_size(
    cases: &[&LoadCase],
    refine: f64,
    steps: &BTreeSet<usize>,
) -> Result<(), DesignError> {
    let lengths: Vec<f64> = steps.iter().map(|&step| step as f64 * STEP).collect();
    let largest = |refine: f64| {
        let size =
            |case: &&LoadCase| DamSolver::most_tetrahedra(&case.dam, FINER * refine, &lengths);
        let surveyed = cases.iter().map(size).max().unwrap_or(0);
        // A length between those surveyed may need a plane or two more.
        surveyed + surveyed / 10
    };
    let tetrahedra = largest(refine);
    if tetrahedra <= DamSolver::MOST_TETRAHEDRA {
        return Ok(());
    }
    let quarters = (1..(4.0 * refine).ceil() as u32).rev();
    let fitting = quarters
        .map(|quarters| f64::from(quarters) / 4.0)
        .find(|&refine| largest(refine) <= DamSolver::MOST_TETRAHEDRA);
    Err(DesignError::TooLarge {
        refine,
        tetrahedra,
        fitting,
    })
}

impl Evidence {
    /// The search mesh's results at [`Design::length`], and then the finer mesh's.
    pub fn meshes(&self) -> [&Summary; 2] {
        [&self.searched, &self.confirmed].map(|tried| {
            let found = tried
                .iter()
                .find(|summary| summary.length == self.with.summary.length);
            found.expect("the answer is solved on both meshes")
        })
    }
}
