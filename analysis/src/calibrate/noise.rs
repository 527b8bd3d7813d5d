//! How an instrument's readings scatter: in part afresh each time, and in part with a memory.

use nalgebra::DVector;

use crate::median;

/// No reading is taken to be better than this.
const LEAST_NOISE: f64 = 2e-5;
/// With fewer readings, a memory cannot be told from chance.
pub(super) const FEWEST_FOR_MEMORY: usize = 12;
/// The shares of the variance that may have a memory.
const LASTING: [f64; 5] = [0.15, 0.4, 0.7, 0.9, 0.99];
/// The longest memory, as a share of the record. What lasts longer is an offset or a drift.
const LONGEST_MEMORY: f64 = 0.25;
/// A memory must gain this much deviance.
const PRICE_OF_MEMORY: f64 = 2.0;
/// With fewer degrees of freedom than this, an estimate leans on what else is known.
const AMPLE_FREEDOM: f64 = 8.0;

/// White noise and an Ornstein-Uhlenbeck process, which suits readings at any intervals.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Noise {
    pub sd: f64,
    /// The share of the variance that has a memory.
    pub lasting: f64,
    /// The seconds over which that part's correlation falls by a factor of e.
    pub memory: f64,
    /// How many independent readings `sd` rests on.
    pub freedom: f64,
}

/// Kalman's filter, which turns such noise into independent values of the same variance.
pub(super) struct Filter {
    /// For each reading: how much of the state is kept, the gain, and the weight.
    steps: Vec<[f64; 3]>,
    /// The logarithm of the correlations' determinant.
    log_determinant: f64,
}

/// An instrument's residuals, apart from their best offset and their best multiple of the computed
/// readings' changes. Those two are for the model to explain, and the rest is noise.
pub(super) struct Scatter {
    pub times: Vec<f64>,
    pub residuals: DVector<f64>,
    /// The changes, unless there are none.
    swing: Option<DVector<f64>>,
}

/// That scatter as one noise sees it.
pub(super) struct Whitened {
    filter: Filter,
    /// Orthonormal, for the offset and the swing.
    basis: Vec<DVector<f64>>,
    residuals: DVector<f64>,
    log_determinant: f64,
}

impl Noise {
    /// An estimate, with what is `stated` or else `usual` for the readings that it lacks. It is never
    /// less than is stated.
    pub fn settled(self, stated: Option<f64>, usual: f64) -> Self {
        let is_white = self.lasting == 0.0;
        let lent = if is_white {
            (AMPLE_FREEDOM - self.freedom).max(0.0) / 2.0
        } else {
            0.0
        };
        let (guess, freedom) = (stated.unwrap_or(usual), self.freedom + lent);
        let variance = guess.powi(2) + self.freedom / freedom * (self.sd.powi(2) - guess.powi(2));
        let (sd, freedom) = match stated {
            Some(sd) if variance <= sd * sd => (sd, if is_white { f64::INFINITY } else { freedom }),
            // As Student's distribution is wider than the normal.
            _ => ((variance * (1.0 + 2.0 / freedom)).sqrt(), freedom),
        };
        Self {
            sd: sd.max(LEAST_NOISE),
            freedom,
            ..self
        }
    }

    /// With more that has no memory.
    pub fn with_white(self, more: f64) -> Self {
        let sd = self.sd.hypot(more);
        Self {
            lasting: self.lasting * (self.sd / sd).powi(2),
            sd,
            ..self
        }
    }
}

impl Filter {
    pub fn new(noise: Noise, times: &[f64]) -> Self {
        let Noise {
            lasting, memory, ..
        } = noise;
        let (mut variance, mut log_determinant) = (lasting, 0.0);
        let mut before = f64::NEG_INFINITY;
        let mut step = |&time: &f64| {
            let kept = if lasting > 0.0 {
                ((before - time) / memory).exp()
            } else {
                0.0
            };
            variance = lasting + kept * kept * (variance - lasting);
            let surprise = variance + 1.0 - lasting;
            let gain = variance / surprise;
            (variance, before) = (variance * (1.0 - gain), time);
            log_determinant += surprise.ln();
            [kept, gain, surprise.sqrt().recip()]
        };
        Self {
            steps: times.iter().map(&mut step).collect(),
            log_determinant,
        }
    }

    pub fn whiten(&self, values: &mut [f64]) {
        let mut state = 0.0;
        for (value, [kept, gain, weight]) in values.iter_mut().zip(&self.steps) {
            let surprise = *value - kept * state;
            state = kept * state + gain * surprise;
            *value = weight * surprise;
        }
    }
}

impl Scatter {
    pub fn new(times: Vec<f64>, measured: DVector<f64>, computed: DVector<f64>) -> Self {
        let swing = computed.add_scalar(-computed.mean());
        Self {
            times,
            residuals: measured - computed,
            swing: (swing.amax() > LEAST_NOISE).then_some(swing),
        }
    }

    fn freedom(&self) -> f64 {
        (self.times.len()).saturating_sub(1 + usize::from(self.swing.is_some())) as f64
    }

    /// The likeliest noise, once the best multiple of any `fault` is taken out, and its deviance.
    pub fn noise(&self, fault: Option<&DVector<f64>>) -> (Noise, f64) {
        let freedom = self.freedom();
        if freedom == 0.0 {
            return (Noise::default(), 0.0);
        }
        let gaps = self.times.array_windows().map(|[a, b]| b - a);
        let gap = median(gaps.filter(|&gap| gap > 0.0));
        let judged = |noise: Noise| {
            let whitened = self.whitened(noise);
            let explained = fault.map_or(0.0, |own| whitened.explain(own.clone()).1);
            let variance = (whitened.residuals.norm_squared() - explained) / freedom;
            let sd = variance.max(LEAST_NOISE.powi(2)).sqrt();
            let price = if noise.lasting > 0.0 {
                PRICE_OF_MEMORY
            } else {
                0.0
            };
            let alike = 1.0 + noise.lasting * noise.memory / gap.max(f64::MIN_POSITIVE);
            let noise = Noise {
                sd,
                freedom: freedom / alike,
                ..noise
            };
            (
                noise,
                whitened.log_determinant + 2.0 * freedom * sd.ln() + price,
            )
        };
        let best = (self.memories(gap).map(judged)).min_by(|a, b| a.1.total_cmp(&b.1));
        best.expect("white noise is always one")
    }

    /// White noise, and each memory down to the usual `gap` between readings.
    fn memories(&self, gap: f64) -> impl Iterator<Item = Noise> {
        let span = self.times[self.times.len() - 1] - self.times[0];
        let longest = (self.times.len() >= FEWEST_FOR_MEMORY).then_some(LONGEST_MEMORY * span);
        let shortest = f64::max(0.6 * gap, 1e-4 * span);
        let memories = std::iter::successors(longest, |memory| Some(memory / 2.0));
        let coloured = memories
            .take_while(move |&own| own > shortest)
            .flat_map(|memory| {
                LASTING.map(|lasting| Noise {
                    lasting,
                    memory,
                    ..Noise::default()
                })
            });
        [Noise::default()].into_iter().chain(coloured)
    }

    pub fn whitened(&self, noise: Noise) -> Whitened {
        let filter = Filter::new(noise, &self.times);
        let mut whitened = Whitened {
            log_determinant: filter.log_determinant,
            filter,
            basis: Vec::new(),
            residuals: DVector::zeros(0),
        };
        let offset = DVector::repeat(self.times.len(), 1.0);
        for column in [offset].into_iter().chain(self.swing.clone()) {
            let column = whitened.apart(column);
            whitened.log_determinant += column.norm_squared().ln();
            whitened.basis.push(column.normalize());
        }
        whitened.residuals = whitened.apart(self.residuals.clone());
        whitened
    }
}

impl Whitened {
    /// The multiple of `shape` that best explains the residuals, and the sum of squares that it does.
    pub fn explain(&self, shape: DVector<f64>) -> (f64, f64) {
        let whole = shape.norm_squared();
        let shape = self.apart(shape);
        let (overlap, size) = (shape.dot(&self.residuals), shape.norm_squared());
        match size > 1e-9 * whole {
            true => (overlap / size, overlap * overlap / size),
            false => (0.0, 0.0),
        }
    }

    fn apart(&self, mut values: DVector<f64>) -> DVector<f64> {
        self.filter.whiten(values.as_mut_slice());
        for own in &self.basis {
            values.axpy(-own.dot(&values), own, 1.0);
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::DMatrix;

    use super::*;

    #[test]
    fn the_filter_is_the_inverse_root_of_the_correlations() {
        let times = [0.0, 1.0, 1.0, 2.5, 9.0, 9.1];
        let noise = Noise {
            lasting: 0.7,
            memory: 3.0,
            ..Noise::default()
        };
        let correlations = DMatrix::from_fn(6, 6, |a, b| match a == b {
            true => 1.0,
            false => 0.7 * f64::exp(-f64::abs(times[a] - times[b]) / 3.0),
        });
        let filter = Filter::new(noise, &times);
        assert!((filter.log_determinant - correlations.determinant().ln()).abs() < 1e-12);
        let mut root = correlations.cholesky().unwrap().l();
        (root.as_mut_slice().chunks_mut(6)).for_each(|column| filter.whiten(column));
        assert!((root - DMatrix::identity(6, 6)).amax() < 1e-12);
    }
}
