//! The residuals' derivatives by the parameters.
//!
//! A parameter acts on a residual directly, through the field network, and by moving the surface,
//! which carries the points along. A row feels only the exit height and its own column's height and
//! slope, so three central differences give all of that without a jet of the third order.

use nn::{Jet, Network, Order};

use super::problem::{Evaluation, Problem, Surface};
use super::surface;
use super::trial::TrialFunction;

/// The step of the differences, as a share of the local length.
const STEP: f64 = 1e-3;

/// The Jacobian, in rows of `count`.
pub(super) fn entries(problem: &Problem, state: &Evaluation, count: usize) -> Vec<f64> {
    let mut entries = through_field(state, count);
    if matches!(problem.surface, Surface::Guessed) {
        return entries;
    }
    let (xs, trial) = (&problem.collocation.columns, &state.trial);
    let exit = state.field.parameters().len();
    let by_exit = difference(problem, state, &vec![Jet::ZERO; xs.len()], trial.offsets[1]);
    for (row, by_exit) in entries.chunks_mut(count).zip(by_exit) {
        row[exit] = by_exit / trial.offsets[1] * trial.exit_rate();
    }

    let length =
        |(&x, top): (&f64, &Jet)| Jet::constant(trial.local_length([x, top.value]).min(top.value));
    let lengths: Vec<_> = xs.iter().zip(&state.tops).map(length).collect();
    let per_column = problem.collocation.rows_per_column();
    let by_height: Vec<_> = (difference(problem, state, &lengths, 0.0)
        .chunks(per_column)
        .zip(&lengths))
    .flat_map(|(rows, length)| rows.iter().map(|by_length| by_length / length.value))
    .collect();
    let carry = |entries: &mut [f64], by_top: &[f64], tops: &[f64]| {
        let rows = entries.chunks_mut(count).zip(by_top).enumerate();
        for (index, (row, by_top)) in rows
            .take(xs.len() * per_column)
            .filter(|(_, (_, by_top))| **by_top != 0.0)
        {
            let top = &tops[index / per_column * count..];
            row.iter_mut()
                .zip(top)
                .for_each(|(entry, top)| *entry += by_top * top);
        }
    };

    if let Some(network) = &state.surface {
        let (height, slope) = (Jet::constant(1.0), Jet::x(0.0));
        let by_slope = difference(problem, state, &vec![slope; xs.len()], 0.0);
        for (part, by_part) in [(height, by_height), (slope, by_slope)] {
            carry(
                &mut entries,
                &by_part,
                &learned_part(network, trial, xs, part, count),
            );
        }
    } else {
        // The contour moves so that each column's first residual, φ - y, stays zero.
        let columns = entries
            .chunks(per_column * count)
            .zip(by_height.chunks(per_column));
        let heights: Vec<_> = columns
            .flat_map(|(rows, by_height)| rows[..count].iter().map(|entry| -entry / by_height[0]))
            .collect();
        carry(&mut entries, &by_height, &heights);
        let mut tie = heights[heights.len() - count..].to_vec();
        tie[exit] -= trial.exit_rate();
        entries.extend(tie);
    }
    entries
}

/// The derivatives by the field network's parameters, with every point held still.
fn through_field(state: &Evaluation, count: usize) -> Vec<f64> {
    let Evaluation {
        field, trial, rows, ..
    } = state;
    let (points, seeds): (Vec<_>, Vec<_>) = rows
        .iter()
        .map(|(row, head)| {
            (
                row.at,
                row.residual(*head)
                    .1
                    .before_product(trial.factor(row.at[0])),
            )
        })
        .unzip();
    let mut entries = vec![0.0; points.len() * count];
    field.write_jet_jacobian(
        &trial.inputs(&points),
        Order::Laplacian,
        &seeds,
        &mut entries,
    );
    entries
}

/// Each residual's derivative along a movement of the columns' tops and of the exit.
fn difference(problem: &Problem, state: &Evaluation, of_tops: &[Jet], of_exit: f64) -> Vec<f64> {
    let [below, above] = [-STEP, STEP].map(|step| {
        let tops: Vec<_> = state
            .tops
            .iter()
            .zip(of_tops)
            .map(|(&top, &movement)| top + movement * step)
            .collect();
        let trial = TrialFunction {
            exit: state.trial.exit + of_exit * step,
            ..state.trial
        };
        let moved = problem
            .rows(&state.field, &trial, &tops)
            .into_iter()
            .zip(&state.rows);
        // Linear in the head, since by the face the contour's normal turns much faster than the head does.
        moved.map(|((row, head), &(_, unmoved))| {
            let (value, by_head) = row.residual(unmoved);
            value + by_head.dot(head - unmoved)
        })
    });
    below
        .zip(above)
        .map(|(below, above)| (above - below) / (2.0 * STEP))
        .collect()
}

/// The derivatives of one `part` of the learned surface's jet, a row of `count` to a column.
fn learned_part(
    network: &Network<f64>,
    trial: &TrialFunction,
    xs: &[f64],
    part: Jet,
    count: usize,
) -> Vec<f64> {
    let own = network.parameters().len();
    let seeds: Vec<_> = xs
        .iter()
        .map(|&x| part.before_product(surface::factor(trial, x)))
        .collect();
    let mut by_own = vec![0.0; xs.len() * own];
    network.write_jet_jacobian(
        &surface::inputs(trial, xs),
        Order::Gradient,
        &seeds,
        &mut by_own,
    );
    let mut entries = vec![0.0; xs.len() * count];
    for ((row, by_own), &x) in entries.chunks_mut(count).zip(by_own.chunks(own)).zip(xs) {
        row[count - own - 1] = part.dot(trial.parabola(x).1) * trial.exit_rate();
        row[count - own..].copy_from_slice(by_own);
    }
    entries
}
