//! An instrument that no plausible soils can match, while they match the others.

use nalgebra::DVector;

use super::LEAST_MULTIPLE;
use crate::calibrate::outcome::Flag;
use crate::calibrate::regression::{Candidates, Normal, PLAUSIBLE};
use crate::calibrate::rms;
use crate::calibrate::weights::{Scene, Weights};

/// The sizes that an odd instrument's own offset and gain may have.
const ODD_SIZES: [f64; 3] = [0.01, 0.05, 0.25];
/// The deviance that each odd instrument must gain.
const PRICE: f64 = 16.0;
/// More than this, or than half of all, is a poor model and not odd instruments.
const MOST_ODD: usize = 8;
/// Any model of a dam may be imperfect by this share of the net head,
const USUAL_IMPERFECTION: f64 = 1.6e-3;
/// so a smaller misfit than this is no fault,
const LEAST_MISFIT: f64 = 0.005;
/// and no model explains a reading that it misses by this share.
const GROSS_MISFIT: f64 = 0.15;
/// An instrument that moves by less than this share of what it should is stuck.
const STILL: f64 = 0.25;

pub(super) fn find(scene: Scene, weights: &Weights) -> Vec<(usize, Flag)> {
    let evidence = weights.evidence(scene);
    let jury = Jury {
        candidates: Candidates::new(&evidence, USUAL_IMPERFECTION),
        unknowns: scene.traces[0].slopes.ncols(),
        scene,
        weights,
    };
    let alone = Vec::from_iter(
        evidence
            .iter()
            .map(|own| ODD_SIZES.map(|size| own.normal(size))),
    );
    let mut odd = jury.odd_ones(&alone);
    let z = jury.estimate_without(&odd);
    odd.retain(|&index| jury.misfit(index, &z) > LEAST_MISFIT);
    let z = loop {
        let z = jury.estimate_without(&odd);
        let rest = (0..evidence.len()).filter(|index| !odd.contains(index));
        let misfits = rest.map(|index| (index, jury.misfit(index, &z)));
        match misfits.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, GROSS_MISFIT..)) => odd.push(index),
            _ => break z,
        }
    };
    odd.into_iter()
        .map(|index| (index, jury.flag(index, &z)))
        .collect()
}

struct Jury<'a> {
    scene: Scene<'a>,
    weights: &'a Weights,
    candidates: Candidates,
    unknowns: usize,
}

impl Jury<'_> {
    /// Those that are likelier to have errors of their own than to share the others' size of error.
    /// Two can hide each other, so the search goes on past a step that does not pay.
    fn odd_ones(&self, alone: &[[Normal; 3]]) -> Vec<usize> {
        let sizes = self.candidates.0.iter();
        let totals = Vec::from_iter(sizes.map(|(_, parts)| Normal::sum(self.unknowns, parts)));
        let cost = |odd: &[(usize, &Normal)]| {
            let total = |size: usize, parts: &[Normal]| {
                let exchange =
                    |sum: Normal, &(index, own): &(usize, _)| sum.exchange(&parts[index], own);
                odd.iter().fold(totals[size].clone(), exchange)
            };
            self.candidates.best(total).1 + PRICE * odd.len() as f64
        };
        let read = (0..alone.len()).filter(|&own| !self.weights.instruments[own].used.is_empty());
        let (mut odd, mut best) = (Vec::<(usize, _)>::new(), (cost(&[]), Vec::new()));
        for _ in 0..(read.clone().count() / 2).min(MOST_ODD) {
            let rest = read
                .clone()
                .filter(|&index| odd.iter().all(|own| own.0 != index));
            let trials = rest.flat_map(|index| alone[index].iter().map(move |own| (index, own)));
            let judged = trials
                .map(|trial| [&odd[..], &[trial]].concat())
                .map(|all| (cost(&all), all));
            let next = (judged.min_by(|a, b| a.0.total_cmp(&b.0))).expect("half are left");
            odd.clone_from(&next.1);
            if next.0 < best.0 {
                best = next;
            }
        }
        // One that was taken on the way may never have paid.
        let (_, mut odd) = best;
        for (index, _) in odd.clone() {
            let without = Vec::from_iter(odd.iter().copied().filter(|own| own.0 != index));
            if cost(&without) < cost(&odd) {
                odd = without;
            }
        }
        odd.into_iter().map(|(index, _)| index).collect()
    }

    fn estimate_without(&self, odd: &[usize]) -> DVector<f64> {
        let total = |parts: &[Normal]| {
            let rest = (0..parts.len()).filter(|index| !odd.contains(index));
            Normal::sum(self.unknowns, rest.map(|index| &parts[index]))
        };
        let (size, _) = self.candidates.best(|_, parts| total(parts));
        total(&self.candidates.0[size].1).posterior(PLAUSIBLE).mean
    }

    /// The size of an instrument's residuals at `z`; 0 if its noise or the mesh can account for it.
    fn misfit(&self, index: usize, z: &DVector<f64>) -> f64 {
        let ((track, trace), weight) = (self.scene.pair(index), &self.weights.instruments[index]);
        let residuals = &track.measured - trace.at(z);
        let size = rms(weight.used.iter().map(|&own| residuals[own]));
        let excuse = weight
            .noise
            .sd
            .max(trace.error.whole())
            .max(self.scene.floor);
        if size > LEAST_MULTIPLE * excuse {
            size
        } else {
            0.0
        }
    }

    fn flag(&self, index: usize, z: &DVector<f64>) -> Flag {
        let ((track, trace), used) = (
            self.scene.pair(index),
            &self.weights.instruments[index].used,
        );
        let [measured, computed] =
            [&track.measured, &trace.at(z)].map(|all| all.select_rows(used).variance().sqrt());
        if measured < STILL * computed {
            Flag::Stuck
        } else {
            Flag::Unexplained
        }
    }
}
