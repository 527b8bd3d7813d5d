//! Moves heads along Newton's step, no further than the linearisation can be trusted.

use multiversion::multiversion;
use rayon::prelude::*;

use super::equations::Equations;

/// A share of Newton's step.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub from: &'a [f64],
    pub direction: &'a [f64],
    pub length: f64,
    /// A node that moves less than this is not stale.
    pub negligible: f64,
}

impl Step<'_> {
    /// Sets `heads`, and marks those that relaxation should look at.
    pub fn take(self, equations: &Equations, heads: &mut [f64], is_stale: &mut [bool]) {
        let length = equations.network.link_blocks.length;
        let parts = heads
            .par_chunks_mut(length)
            .zip(is_stale.par_chunks_mut(length));
        parts.enumerate().for_each(|(block, (heads, is_stale))| {
            take_in_block(self, equations, block * length, heads, is_stale);
        });
        for draw in &equations.conditions.draws {
            let (before, head) = (self.from[draw.node], &mut heads[draw.node]);
            if let Some(bend) = draw.bend(equations.curves())
                && (before - bend) * (*head - bend) < 0.0
            {
                (*head, is_stale[draw.node]) = (bend, true);
            }
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))]
fn take_in_block(
    step: Step,
    equations: &Equations,
    first: usize,
    heads: &mut [f64],
    is_stale: &mut [bool],
) {
    let [lowest, highest] = equations.bounds;
    let is_linear = equations.is_linear();
    let starts = step.from[first..].iter().zip(&step.direction[first..]);
    let limits = equations.network.wetting_range[first..]
        .iter()
        .zip(equations.conditions.limits(first));
    for ((head, is_stale), ((&before, direction), (&range, limit))) in
        heads.iter_mut().zip(is_stale).zip(starts.zip(limits))
    {
        let wanted = (before + step.length * direction)
            .max(lowest.min(before))
            .min(highest.max(before));
        let ceiling = if is_linear {
            wanted
        } else {
            wetting_limit(before, range)
        };
        *head = limit.constrain(wanted.min(ceiling));
        *is_stale = (wanted > ceiling) | ((*head - before).abs() > step.negligible);
    }
}

/// The highest that a step may lift a node. Linearised, a dry node takes any flow with an unbounded
/// rise in head, so Newton's step may only moisten it and leaves the rest to relaxation.
#[inline(always)]
fn wetting_limit(head: f64, [dry, wet]: [f64; 2]) -> f64 {
    if head < dry + 0.3 * (wet - dry) {
        dry + f64::max(0.1 * (wet - dry), 3.0 * (head - dry))
    } else {
        f64::INFINITY
    }
}
