//! What the instruments would read, and how that changes with each unknown.
//!
//! The search runs on one mesh. Near its end a finer one is solved too: their difference corrects
//! the first, and says how far the second may still be out.

mod anchors;
mod steady;
mod transient;

use std::sync::atomic::{AtomicUsize, Ordering};

use fem3d::Flow;
use meshing::Style;
use nalgebra::{DMatrix, DVector};
use scenarios::Model;
use scenarios::readings::{Readings, Sensor};

use super::unknowns::Unknowns;
use crate::options::LEAST_REFINE;
use crate::pose::Poser;
use crate::variants::in_shape_of;
use crate::{AnalysisError, Options, Solution};

/// The task that is reported for each flow or transient run that is solved.
pub const SOLVES: &str = "Solves";

/// No mesh is refined beyond this for the sake of the comparison.
const MOST_TETRAHEDRA: usize = 4_000_000;

/// A row for each of the record's, and a column for each instrument, in the model's units.
pub(super) type Table = DMatrix<f64>;

/// What the finer mesh says of the errors in the computed readings.
pub(super) struct Doubts {
    /// Its change from the other mesh; `None` if it could not be solved.
    pub mesh: Option<Table>,
    /// The change that the last of the solved levels made to those between.
    pub interpolation: Table,
}

pub(super) trait Forward {
    /// Solves the model at `z`.
    fn values(&mut self, z: &DVector<f64>) -> Result<Table, AnalysisError>;

    /// The derivatives by each unknown at `z`, which was the last to be solved.
    fn slopes(&self, z: &DVector<f64>) -> Result<Vec<Table>, AnalysisError>;

    /// Makes both meshes anew for `z`, and corrects all later values by their difference. An error
    /// in interpolation need not be smaller than its instrument's `tolerance`.
    fn sharpen(
        &mut self,
        z: &DVector<f64>,
        tolerances: &[f64],
    ) -> Result<(Table, Doubts), AnalysisError>;
}

/// The sizes that errors are shares of.
#[derive(Clone, Copy, Default)]
pub(super) struct Scales {
    pub head: f64,
    pub discharge: f64,
}

impl Scales {
    fn with(self, solution: &Solution) -> Self {
        Self {
            head: self.head.max(solution.head_scale()),
            discharge: self.discharge.max(solution.flow.discharge()),
        }
    }
}

/// What steady and transient runs share.
pub(super) struct Bench<'a> {
    unknowns: &'a Unknowns<'a>,
    readings: &'a Readings,
    /// For the search, and for its correction if there is a finer mesh.
    coarse: Options,
    fine: Option<Options>,
    solves: AtomicUsize,
}

impl<'a> Bench<'a> {
    pub fn new(
        unknowns: &'a Unknowns,
        readings: &'a Readings,
        options: &Options,
    ) -> Result<Self, AnalysisError> {
        let model = &unknowns.file.model;
        let poser = Poser::new(model, options)?;
        let planes = poser.own_planes()?;
        let can_refine = |tetrahedra: usize| 8 * tetrahedra <= MOST_TETRAHEDRA;
        // A section's usual mesh is fine already, and a 3D model's is as sparing as it can be.
        let [coarse, fine] = match poser.mesher() {
            None => {
                let tetrahedra = poser.problem(&planes)?.mesh().tetrahedra().len();
                [Some(1.0), can_refine(tetrahedra).then_some(2.0)]
            }
            Some(_) if options.refine < 2.0 * LEAST_REFINE => [1.0, 2.0].map(Some),
            Some(mesher)
                if mesher.style() != Style::Fine
                    && model.transient.is_none()
                    && can_refine(mesher.tetrahedra(&planes)) =>
            {
                [1.0, 2.0].map(Some)
            }
            Some(_) => [0.5, 1.0].map(Some),
        };
        Ok(Self {
            unknowns,
            readings,
            coarse: options.finer(coarse.unwrap_or(1.0)),
            fine: fine.map(|factor| options.finer(factor)),
            solves: AtomicUsize::new(0),
        })
    }

    /// The model at the prior's centre, and what it gives.
    pub fn start(&'a self) -> Result<(Box<dyn Forward + 'a>, Table, Scales), AnalysisError> {
        let z = DVector::zeros(self.unknowns.count());
        Ok(match self.unknowns.file.model.transient {
            None => {
                let (forward, values, scales) = steady::Steady::start(self, &z)?;
                (Box::new(forward), values, scales)
            }
            Some(_) => {
                let (forward, values, scales) = transient::Marching::start(self, &z)?;
                (Box::new(forward), values, scales)
            }
        })
    }

    pub fn solves(&self) -> usize {
        self.solves.load(Ordering::Relaxed)
    }

    /// The refinements of the two meshes, if there are two.
    pub fn refine(&self) -> Option<[f64; 2]> {
        Some([self.coarse.refine, self.fine.as_ref()?.refine])
    }

    fn count_solve(&self) -> Result<(), AnalysisError> {
        let done = 1 + self.solves.fetch_add(1, Ordering::Relaxed);
        Ok(self.coarse.progress.report(SOLVES, done, None)?)
    }

    /// What each instrument reads in a flow.
    fn read(&self, flow: &Flow) -> Result<DVector<f64>, AnalysisError> {
        let instruments = self.readings.instruments.iter();
        let values = instruments.map(|instrument| match &instrument.sensor {
            Sensor::Piezometer { at } => flow.head_at(*at).ok_or_else(|| {
                self.unknowns.file.document().place().error(format!(
                    "probe \"{}\" has readings, but is not in the soil; move it, or list it under `ignore` in [readings]",
                    instrument.name
                ))
            }),
            // A boundary that others cover has no surface.
            Sensor::Weir { boundaries } => Ok((boundaries.iter())
                .map(|name| flow.outflow(name).unwrap_or(0.0))
                .sum()),
        });
        Ok(values.collect::<Result<Vec<f64>, _>>()?.into())
    }

    /// The model with one unknown moved by `change` in its own units or, if that is past what it
    /// may be, the other way. Gives the step in its variable too.
    fn nudged(
        &self,
        z: &DVector<f64>,
        index: usize,
        change: f64,
    ) -> Result<(f64, Model), AnalysisError> {
        let moved = |step: f64| {
            let mut z = z.clone();
            z[index] += step;
            self.unknowns.model(&z).map(|model| (step, model))
        };
        let step = change / self.unknowns.pace(index, z);
        Ok(moved(step).or_else(|_| moved(-step))?)
    }
}
