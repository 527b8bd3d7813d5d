//! The shortest wraparound that meets stated limits in every load case.
//!
//! ```
//! use analysis::Options;
//! use analysis::design::Design;
//! use scenarios::input::Document;
//! use scenarios::{ModelFile, dam::Dam};
//!
//! let file = ModelFile::from_document(&Document::parse("dam.toml", Dam::STARTER)?, &[])?;
//! let mut options = Options::refined(0.5);
//! options.progress = progress::Progress::new(|step| {
//!     eprintln!("{}: {}", step.task, step.done);
//!     std::ops::ControlFlow::Continue(())
//! });
//! let design = Design::find(&file.load_cases, &options, None)?;
//!
//! assert!(design.is_enough);
//! println!("{} m, governed by {}", design.length, design.governing().limit.criterion.key());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod error;
pub(crate) mod search;
mod trial;
mod trials;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use scenarios::LoadCase;

use crate::pose::Poser;
use crate::{MOST_TETRAHEDRA, Options, Solution};
pub use check::Check;
pub use error::DesignError;
use search::{Found, Margins, Mesh, Search};
pub use trial::Trial;
use trials::Trials;

/// Lengths are multiples of this, in metres.
pub const STEP: f64 = 0.5;

/// The longest wraparound that is tried, as a share of the dam's length.
pub const LONGEST_SHARE: f64 = 0.9;

/// How many times smaller the elements of the confirming mesh are.
pub const FINER: f64 = 2.0;

/// The task that reports once before each length is solved, in each load case and on each mesh.
pub const LENGTHS: &str = "Lengths";

/// The refinements of the search mesh that leave room for the finer one.
const REFINES: RangeInclusive<f64> = 0.25..=3.0;

/// The margin of each limit of each load case, on one of the two meshes and at one step.
pub(crate) type Meshes<'a> = dyn FnMut(Mesh, usize) -> Result<Margins, DesignError> + 'a;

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
    /// The governing load case at that length, on the finer mesh.
    pub solution: Solution,
    governing: usize,
}

/// What was solved for one load case.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// The load case.
    pub case: LoadCase,
    /// Every length tried on the search mesh, from short to long.
    pub searched: Vec<Trial>,
    /// Every length tried on the finer mesh, from short to long.
    pub confirmed: Vec<Trial>,
    length: f64,
}

impl Design {
    /// Searches on the mesh of `options`, and confirms on one [`FINER`] times as fine.
    ///
    /// A `proposed` length is tried early, which saves solves if it is good. The answer does not
    /// rest on it.
    pub fn find(
        cases: &[LoadCase],
        options: &Options,
        proposed: Option<f64>,
    ) -> Result<Self, DesignError> {
        Self::found_by(cases, options, proposed, |survey, margins| {
            Search::new(survey).run(margins)
        })
    }

    /// With the length that `search` finds, from the margins at the surveyed steps and at any others.
    pub(crate) fn found_by<E: From<DesignError>>(
        cases: &[LoadCase],
        options: &Options,
        proposed: Option<f64>,
        search: impl FnOnce(BTreeMap<usize, Margins>, &mut Meshes) -> Result<Found, E>,
    ) -> Result<Self, E> {
        let cases: Vec<&LoadCase> = cases
            .iter()
            .filter(|case| !case.limits.is_empty())
            .collect();
        let length = check_request(&cases, options.refine)?;
        let last = (LONGEST_SHARE * length / STEP + 1e-9) as usize;
        let height = cases[0].model.drawing().map_or(length, |own| own.height());
        let mut steps = search::survey(last, height / 10.0 / STEP);
        check_size(&cases, options.refine, &steps)?;
        let proposed = proposed.map(|length| ((length / STEP).ceil() as usize).min(last));
        steps.extend(
            proposed
                .into_iter()
                .flat_map(|step| [step.saturating_sub(1), step]),
        );

        let mut coarse = Trials::new(&cases, options.clone());
        let mut fine = Trials::new(&cases, options.finer(FINER));
        let survey = coarse.survey(&Vec::from_iter(steps))?;
        let found = search(survey, &mut |mesh, step| match mesh {
            Mesh::Cheap => coarse.margins(step),
            Mesh::Costly => {
                fine.margins(step)?;
                let checks = fine.checks(&coarse, step);
                let margin = |check: &Check| check.margin().unwrap_or(f64::INFINITY);
                Ok(checks.iter().map(margin).collect())
            }
        })?;

        let checks = fine.checks(&coarse, found.step);
        Ok(Self {
            is_enough: found.is_enough,
            length: found.step as f64 * STEP,
            longest: last as f64 * STEP,
            solves: coarse.solves() + fine.solves(),
            solution: fine.solution(checks[found.governing].case, found.step)?,
            cases: Trials::evidence(coarse, fine, found.step),
            checks,
            governing: found.governing,
        })
    }

    /// The check that a shorter wraparound would fail worst; failing that, the one with least margin.
    pub fn governing(&self) -> &Check {
        &self.checks[self.governing]
    }

    /// The name of a check's load case.
    pub fn case_name(&self, check: &Check) -> &str {
        &self.cases[check.case].case.name
    }

    /// The limits that concrete apart from the spillway wall misses, which no wraparound is asked to
    /// mend: each with its load case, the concrete's name and the finer mesh's value.
    pub fn missed_elsewhere(&self) -> impl Iterator<Item = (&Check, &str, f64)> {
        self.checks.iter().flat_map(|check| {
            self.cases[check.case]
                .with()
                .other_concrete
                .iter()
                .filter_map(move |concrete| {
                    let value = concrete.value(check.limit.criterion)?;
                    (check.limit.margin(value) < 0.0).then_some((
                        check,
                        concrete.name.as_str(),
                        value,
                    ))
                })
        })
    }

    /// The shortest of the longer walls that were tried and miss a limit, with that check. A wall
    /// can turn water to where it does more harm, so the answer may not be safe to round up.
    pub fn longer_that_fails(&self) -> Option<(f64, &Check)> {
        let missed = self.checks.iter().filter_map(|check| {
            let mut longer = self.cases[check.case]
                .searched
                .iter()
                .filter(|own| own.length > self.length);
            let misses = |value: f64| check.limit.margin(value) < 0.0;
            let trial = longer.find(|own| own.value(check.limit.criterion).is_some_and(misses))?;
            Some((trial.length, check))
        });
        missed
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|_| self.is_enough)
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

/// The length that every case's dam has.
pub(crate) fn check_request(cases: &[&LoadCase], refine: f64) -> Result<f64, DesignError> {
    let mut length = cases
        .first()
        .map(|_| f64::INFINITY)
        .ok_or(DesignError::NoCriteria)?;
    for LoadCase {
        name,
        model,
        doubtful_drains,
        ..
    } in cases
    {
        let (wall, own) =
            (model.wraparound.zip(model.length())).ok_or(DesignError::NoWraparound)?;
        if wall.width == 0.0 {
            return Err(DesignError::NoWidth);
        }
        if !doubtful_drains.is_empty() {
            let (case, zones) = (name.clone(), doubtful_drains.clone());
            return Err(DesignError::AmbiguousDrain { case, zones });
        }
        length = length.min(own);
    }
    (REFINES.contains(&refine).then_some(length)).ok_or(DesignError::Refine(refine))
}

/// Refuses, before anything is solved, a search whose finer mesh could pass the limit.
fn check_size(
    cases: &[&LoadCase],
    refine: f64,
    steps: &BTreeSet<usize>,
) -> Result<(), DesignError> {
    let lengths: Vec<f64> = steps.iter().map(|&step| step as f64 * STEP).collect();
    let largest = |refine: f64| {
        let size = |case: &&LoadCase| {
            // A model that cannot be meshed is refused when it is solved.
            let poser = Poser::new(&case.model, &Options::refined(FINER * refine)).ok()?;
            let mesher = poser.extruder()?;
            lengths
                .iter()
                .map(|&own| mesher.tetrahedra(&mesher.planes(own)))
                .max()
        };
        let surveyed = cases.iter().filter_map(size).max().unwrap_or(0);
        // A length between those surveyed may need a plane or two more.
        surveyed + surveyed / 10
    };
    let tetrahedra = largest(refine);
    if tetrahedra <= MOST_TETRAHEDRA {
        return Ok(());
    }
    let quarters = (1..(4.0 * refine).ceil() as u32).rev();
    let fitting = quarters
        .map(|quarters| f64::from(quarters) / 4.0)
        .find(|&refine| largest(refine) <= MOST_TETRAHEDRA);
    Err(DesignError::TooLarge {
        refine,
        tetrahedra,
        fitting,
    })
}

impl Evidence {
    /// The finer mesh's figures with no wraparound.
    pub fn without(&self) -> &Trial {
        &self.confirmed[0]
    }

    /// The finer mesh's figures at [`Design::length`].
    pub fn with(&self) -> &Trial {
        self.meshes()[1]
    }

    /// The search mesh's figures at [`Design::length`], and then the finer mesh's.
    pub fn meshes(&self) -> [&Trial; 2] {
        [&self.searched, &self.confirmed].map(|tried| {
            let found = tried.iter().find(|trial| trial.length == self.length);
            found.expect("the answer is solved on both meshes")
        })
    }
}
