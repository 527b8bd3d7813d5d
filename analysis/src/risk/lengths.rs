//! The probability of a miss against the wraparound's length.

use progress::{Cancelled, Progress, Tally};

use super::simulator::{CaseSample, Simulator};
use super::{AtLength, Probability};
use crate::design::{LONGEST_SHARE, STEP};

const MOST_SAMPLES: usize = 128;

/// The first lengths, as shares of the wraparound's own.
const FIRST: [f64; 5] = [0.0, 0.5, 1.0, 1.5, 2.5];

/// So many more go where the probability changes most.
const MORE: usize = 3;

/// From short to long, with at most `samples` each; none if there is no wraparound or no limit.
pub(super) fn against_length(
    simulator: &Simulator,
    own: f64,
    samples: usize,
    progress: &Progress,
) -> Result<Vec<AtLength>, Cancelled> {
    let (file, count) = (&simulator.central, samples.min(MOST_SAMPLES));
    let has_limit = file.load_cases.iter().any(|case| !case.limits.is_empty());
    let has_wall = file.model.wraparound.is_some_and(|wall| wall.width > 0.0);
    let Some(whole) = file.model.length().filter(|_| has_limit && has_wall) else {
        return Ok(Vec::new());
    };
    let draws = Vec::from_iter((0..count).map(|index| simulator.space.plain(index)));
    let tally = Tally::start(progress, "Other lengths", (FIRST.len() + MORE) * count)?;
    let at = |length: f64| {
        let samples = simulator.solve_all(&draws, Some(length), &tally)?;
        let misses = samples
            .iter()
            .filter(|own| own.cases.iter().any(CaseSample::is_miss));
        let probability = Probability::counted(misses.count(), count);
        Ok(AtLength {
            length,
            probability,
        })
    };
    let scale = if own > 0.0 { own } else { whole / 5.0 };
    let mut first = FIRST
        .map(|share| (share * scale).min(own.max(LONGEST_SHARE * whole)))
        .to_vec();
    first.dedup();
    let mut curve = first.into_iter().map(at).collect::<Result<Vec<_>, _>>()?;
    for _ in 0..MORE {
        let gaps = curve
            .array_windows()
            .enumerate()
            .filter_map(|(index, [short, long])| {
                let (width, change) = (
                    long.length - short.length,
                    long.probability.value - short.probability.value,
                );
                (width > 2.0 * STEP && change != 0.0).then(|| {
                    (
                        index,
                        width * change.abs(),
                        short.length.midpoint(long.length),
                    )
                })
            });
        let Some((index, _, middle)) = gaps.max_by(|a, b| a.1.total_cmp(&b.1)) else {
            break;
        };
        curve.insert(index + 1, at((middle / STEP).round() * STEP)?);
    }
    Ok(curve)
}
