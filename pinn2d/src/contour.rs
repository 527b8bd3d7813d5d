//! The free surface as the contour of zero pressure.

use nn::Jet;

use crate::Point;
use crate::roots::Bracket;

const MOST_REFINEMENTS: usize = 40;

/// Where a column of candidates meets the free surface.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Crossing {
    /// The lowest height at which φ - y turns negative.
    At(f64),
    /// φ - y never does. This candidate comes closest.
    Nearest(f64),
}

impl Crossing {
    pub fn height(self) -> f64 {
        let (Self::At(height) | Self::Nearest(height)) = self;
        height
    }
}

/// Searches `candidates`, which are columns of `per_column` points from the bottom up, and refines
/// what it finds. All columns go to `heads` together, since a network is fastest on a batch.
pub(crate) fn lowest_crossings(
    candidates: &[Point],
    per_column: usize,
    heads: impl Fn(&[Point]) -> Vec<Jet>,
) -> Vec<Crossing> {
    let samples: Vec<_> = (candidates.iter().zip(heads(candidates)))
        .map(|([_, y], head)| (*y, head.value - y))
        .collect();
    let mut crossings = Vec::new();
    let mut open = Vec::new();
    for (index, column) in samples.chunks(per_column).enumerate() {
        let nearest = column.iter().min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        crossings.push(Crossing::Nearest(
            nearest.map_or(f64::NAN, |sample| sample.0),
        ));
        if let Some(&[wet, dry]) = column
            .array_windows()
            .find(|[a, b]| a.1 >= 0.0 && b.1 < 0.0)
        {
            open.push((index, Bracket::new(wet, dry)));
        }
    }
    for _ in 0..MOST_REFINEMENTS {
        if open.is_empty() {
            break;
        }
        let points: Vec<_> = (open.iter())
            .map(|(index, bracket)| [candidates[index * per_column][0], bracket.guess()])
            .collect();
        for ((index, bracket), head) in open.iter_mut().zip(heads(&points)) {
            bracket.narrow(head.value - bracket.guess());
            crossings[*index] = Crossing::At(bracket.guess());
        }
        open.retain(|(_, bracket)| !bracket.is_settled(1e-13));
    }
    crossings
}
