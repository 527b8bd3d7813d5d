//! Readings as steady states: a few levels are solved, each on its own mesh, and the rest interpolated.

use nalgebra::DVector;
use rayon::prelude::*;
use scenarios::Model;

use super::anchors::Anchors;
use super::{Bench, Doubts, Forward, Scales, Table, in_shape_of};
use crate::calibrate::error::attempt;
use crate::variants::{Request, Variants};
use crate::{AnalysisError, Options, Solution};

/// The step for a derivative from the linearised flow, and for one from a second solve.
const NUDGE: f64 = 1e-3;
const STRIDE: f64 = 0.03;

pub(super) struct Steady<'a> {
    bench: &'a Bench<'a>,
    anchors: Anchors,
    /// One for each anchor in use.
    states: Vec<State>,
    correction: Table,
}

/// The model at one row's levels.
struct State {
    row: usize,
    meshed: Model,
    variants: Variants,
    latest: Solution,
}

impl<'a> Steady<'a> {
    pub fn start(
        bench: &'a Bench,
        z: &DVector<f64>,
    ) -> Result<(Self, Table, Scales), AnalysisError> {
        let readings = bench.readings;
        let levels = Vec::from_iter(readings.levels.iter().map(|own| &own.by_row[..]));
        let varying = (levels
            .iter()
            .filter(|own| own.iter().any(|at| *at != own[0])))
        .count();
        let (count, wanted) = (readings.clock.times.len(), readings.rows());
        let anchors = Anchors::new(&levels, count, &wanted, 6 + 4 * varying);
        let first = &anchors.rows[..anchors.rows.len().min(2 + 2 * varying)];
        let states = State::at_each(bench, first, &bench.unknowns.model(z)?, &bench.coarse)?;
        let scales = (states.iter()).fold(Scales::default(), |all, own| all.with(&own.latest));
        let values = anchors.spread(&read(bench, &states)?);
        let steady = Self {
            correction: Table::zeros(count, readings.instruments.len()),
            bench,
            anchors,
            states,
        };
        Ok((steady, values, scales))
    }

    /// What the finer mesh gives at some rows; `None` if there is none, or if it does not solve.
    fn finely(
        &self,
        rows: &[usize],
        model: &Model,
    ) -> Result<Option<Vec<DVector<f64>>>, AnalysisError> {
        let Some(options) = &self.bench.fine else {
            return Ok(None);
        };
        let solve = |&row: &usize| {
            let state = State::new(self.bench, row, model, options)?;
            self.bench.read(&state.latest.flow)
        };
        attempt(rows.par_iter().map(solve).collect())
    }
}

impl Forward for Steady<'_> {
    fn values(&mut self, z: &DVector<f64>) -> Result<Table, AnalysisError> {
        let (bench, model) = (self.bench, self.bench.unknowns.model(z)?);
        let solutions = (self.states.par_iter()).map(|state| state.solve(bench, &model));
        let solutions: Vec<Solution> = solutions.collect::<Result<_, _>>()?;
        (self.states.iter_mut().zip(solutions)).for_each(|(state, own)| state.latest = own);
        Ok(self.anchors.spread(&read(bench, &self.states)?) + &self.correction)
    }

    fn slopes(&self, z: &DVector<f64>) -> Result<Vec<Table>, AnalysisError> {
        let bench = self.bench;
        let nudged = (0..z.len()).into_par_iter();
        let nudged = nudged.map(|index| bench.nudged(z, index, NUDGE));
        let nudged: Vec<_> = nudged.collect::<Result<_, _>>()?;
        let by_state = (self.states.par_iter()).map(|state| state.slopes(bench, z, &nudged));
        let by_state: Vec<Vec<_>> = by_state.collect::<Result<_, _>>()?;
        let of_unknown =
            |index: usize| Vec::from_iter(by_state.iter().map(|own| own[index].clone()));
        Ok(Vec::from_iter(
            (0..z.len()).map(|index| self.anchors.spread(&of_unknown(index))),
        ))
    }

    fn sharpen(
        &mut self,
        z: &DVector<f64>,
        tolerances: &[f64],
    ) -> Result<(Table, Doubts), AnalysisError> {
        let (bench, model) = (self.bench, self.bench.unknowns.model(z)?);
        let (mut states, mut fine) = (Vec::new(), Some(Vec::new()));
        let mut more = &self.anchors.rows[..self.states.len()];
        let (coarse, doubts) = loop {
            states.extend(State::at_each(bench, more, &model, &bench.coarse)?);
            fine = (fine.zip(self.finely(more, &model)?)).map(|(known, new)| [known, new].concat());
            let at_anchors = read(bench, &states)?;
            let coarse = self.anchors.spread(&at_anchors);
            let doubts = Doubts {
                mesh: fine
                    .as_ref()
                    .map(|fine| self.anchors.spread(fine) - &coarse),
                interpolation: (self.anchors).last_change(fine.as_ref().unwrap_or(&at_anchors)),
            };
            let is_close = |(index, tolerance): (usize, &f64)| {
                let by_mesh = (doubts.mesh.as_ref()).map_or(0.0, |own| own.column(index).amax());
                doubts.interpolation.column(index).amax() <= tolerance.max(by_mesh)
            };
            more = &self.anchors.rows[states.len()..self.anchors.rows.len().min(states.len() + 2)];
            if more.is_empty() || tolerances.iter().enumerate().all(is_close) {
                break (coarse, doubts);
            }
        };
        self.correction = doubts.mesh.clone().unwrap_or(0.0 * &coarse);
        self.states = states;
        Ok((coarse + &self.correction, doubts))
    }
}

fn read(bench: &Bench, states: &[State]) -> Result<Vec<DVector<f64>>, AnalysisError> {
    (states.iter().map(|own| bench.read(&own.latest.flow))).collect()
}

impl State {
    fn new(
        bench: &Bench,
        row: usize,
        model: &Model,
        options: &Options,
    ) -> Result<Self, AnalysisError> {
        bench.count_solve()?;
        let meshed = bench.readings.held_at(row, model)?;
        let variants = Variants::on_one_mesh(&meshed, options)?;
        Ok(Self {
            latest: variants.solve(&meshed)?,
            row,
            meshed,
            variants,
        })
    }

    fn at_each(
        bench: &Bench,
        rows: &[usize],
        model: &Model,
        options: &Options,
    ) -> Result<Vec<Self>, AnalysisError> {
        (rows
            .par_iter()
            .map(|&row| Self::new(bench, row, model, options)))
        .collect()
    }

    fn variant(&self, bench: &Bench, model: &Model) -> Result<Model, AnalysisError> {
        in_shape_of(&self.meshed, bench.readings.held_at(self.row, model)?)
    }

    fn solve(&self, bench: &Bench, model: &Model) -> Result<Solution, AnalysisError> {
        bench.count_solve()?;
        let request = Request {
            start: Some(&self.latest),
            ..Request::default()
        };
        (self.variants).solve_with(&self.variant(bench, model)?, request)
    }

    /// For each unknown, from one linear solve if that can be had, and else from a whole one.
    fn slopes(
        &self,
        bench: &Bench,
        z: &DVector<f64>,
        nudged: &[(f64, Model)],
    ) -> Result<Vec<DVector<f64>>, AnalysisError> {
        let flow = &self.latest.flow;
        let (here, mut linear) = (bench.read(flow)?, flow.linearise().ok());
        let slope = |(index, (step, model)): (usize, &(f64, Model))| {
            let problem = self.variants.problem(&self.variant(bench, model)?)?;
            let (step, flow) = match linear.as_mut().map(|own| own.nearby(&problem)) {
                Some(Ok(flow)) => (*step, flow),
                _ => {
                    let (step, model) = bench.nudged(z, index, STRIDE)?;
                    (step, self.solve(bench, &model)?.flow)
                }
            };
            Ok((bench.read(&flow)? - &here) / step)
        };
        nudged.iter().enumerate().map(slope).collect()
    }
}
