//! Readings from a run that follows the recorded levels. Its derivatives are differences of whole runs.

use fem3d::Problem;
use meshing::Planes;
use nalgebra::DVector;
use rayon::prelude::*;
use scenarios::Model;

use super::{Bench, Doubts, Forward, Scales, Table, in_shape_of};
use crate::calibrate::error::attempt;
use crate::pose::Poser;
use crate::{AnalysisError, Options, Solution};

/// The step for a derivative. It is long, since two runs choose different steps in time.
const STRIDE: f64 = 0.1;

pub(super) struct Marching<'a> {
    bench: &'a Bench<'a>,
    course: Course,
    /// What the coarse mesh gave last.
    latest: Table,
    correction: Option<Table>,
}

/// One mesh, on which every run averages conductivity in one way.
struct Course {
    poser: Poser,
    planes: Planes,
    like: Problem,
}

impl<'a> Marching<'a> {
    pub fn start(
        bench: &'a Bench,
        z: &DVector<f64>,
    ) -> Result<(Self, Table, Scales), AnalysisError> {
        let model = bench.unknowns.model(z)?;
        let course = Course::new(bench, &model, &bench.coarse)?;
        let (values, scales) = course.run(bench, &model)?;
        let marching = Self {
            bench,
            course,
            latest: values.clone(),
            correction: None,
        };
        Ok((marching, values, scales))
    }

    fn corrected(&self) -> Table {
        (self.correction.iter()).fold(self.latest.clone(), |sum, own| sum + own)
    }
}

impl Forward for Marching<'_> {
    fn values(&mut self, z: &DVector<f64>) -> Result<Table, AnalysisError> {
        self.latest = (self
            .course
            .run(self.bench, &self.bench.unknowns.model(z)?)?)
        .0;
        Ok(self.corrected())
    }

    /// One side serves the search. The intervals need both, or curvature would pass for information.
    fn slopes(&self, z: &DVector<f64>) -> Result<Vec<Table>, AnalysisError> {
        let slope = |index: usize, stride: f64| {
            let (step, model) = self.bench.nudged(z, index, stride)?;
            Ok((self.course.run(self.bench, &model)?.0 - &self.latest) / step)
        };
        let of_unknown = |index: usize| {
            let (on, back) = rayon::join(
                || slope(index, STRIDE),
                || (self.correction.is_some()).then(|| slope(index, -STRIDE)),
            );
            match (attempt(on)?, back) {
                (Some(on), None) => Ok(on),
                (Some(on), Some(back)) => {
                    Ok(attempt(back)?.map_or(on.clone(), |own| (own + on) / 2.0))
                }
                (None, back) => back.unwrap_or_else(|| slope(index, -STRIDE)),
            }
        };
        (0..z.len()).into_par_iter().map(of_unknown).collect()
    }

    fn sharpen(&mut self, z: &DVector<f64>, _: &[f64]) -> Result<(Table, Doubts), AnalysisError> {
        let (bench, model) = (self.bench, self.bench.unknowns.model(z)?);
        let on_mesh = |options| {
            let course = Course::new(bench, &model, options)?;
            Ok::<_, AnalysisError>((course.run(bench, &model)?.0, course))
        };
        let (coarse, fine) = rayon::join(
            || on_mesh(&bench.coarse),
            || bench.fine.as_ref().map(on_mesh),
        );
        (self.latest, self.course) = coarse?;
        let fine = fine.map(attempt).transpose()?.flatten();
        let doubts = Doubts {
            mesh: fine.map(|(fine, _)| fine - &self.latest),
            interpolation: 0.0 * &self.latest,
        };
        self.correction = Some(doubts.mesh.clone().unwrap_or(0.0 * &self.latest));
        Ok((self.corrected(), doubts))
    }
}

impl Course {
    fn new(bench: &Bench, model: &Model, options: &Options) -> Result<Self, AnalysisError> {
        let poser = Poser::at_any_refine(&bench.readings.following(model)?, options)?;
        let planes = poser.own_planes()?;
        Ok(Self {
            like: poser.problem(&planes)?,
            poser,
            planes,
        })
    }

    fn run(&self, bench: &Bench, model: &Model) -> Result<(Table, Scales), AnalysisError> {
        bench.count_solve()?;
        let readings = bench.readings;
        let mut poser = self.poser.clone();
        poser.model = in_shape_of(&poser.model, readings.following(model)?)?;
        let start = &(model.transient.as_ref().expect("the model is transient")).start;
        let mut run = (poser.problem(&self.planes)?)
            .transient_like(&self.like, start.clone())?
            .with_shorter_steps(poser.options.refine.sqrt());
        let mut values = Table::zeros(readings.clock.times.len(), readings.instruments.len());
        let mut scales = Scales::default();
        for row in readings.rows() {
            let flow = run.advance_to(readings.clock.times[row])?;
            values.set_row(row, &bench.read(&flow)?.transpose());
            scales = scales.with(&Solution::read(&poser.model, self.planes.length, flow));
        }
        Ok((values, scales))
    }
}
