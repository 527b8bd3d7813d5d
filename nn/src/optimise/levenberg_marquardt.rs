use super::damped_factor::DampedFactor;
use super::{Iterate, Jacobian, Minimum, Stop, add_scaled, dot, stepped};

/// The step of the finite difference along the velocity, as a share of it.
const PROBE: f64 = 0.1;
/// The largest 2·|acceleration| / |velocity| at which the second-order term can be trusted.
const TRUSTED_ACCELERATION: f64 = 0.75;
const LEAST_DAMPING: f64 = 1e-15;
const MOST_DAMPING: f64 = 1e12;

/// A sum of squared residuals to minimise.
pub trait LeastSquares {
    /// The form of its derivatives: [`DenseJacobian`](super::DenseJacobian) for most.
    type Jacobian: Jacobian;

    /// The residuals, or `None` to reject parameters at which they are undefined.
    fn residuals(&mut self, parameters: &[f64]) -> Option<Vec<f64>>;

    /// Their derivatives. It is asked only straight after `residuals` accepted these parameters.
    fn jacobian(&mut self, parameters: &[f64]) -> Self::Jacobian;
}

/// Levenberg-Marquardt: each step solves (JᵀJ + λI) δ = -Jᵀr by Cholesky.
#[derive(Clone, Debug)]
pub struct LevenbergMarquardt {
    /// The most steps to take. Rejected trials do not count.
    pub max_iterations: usize,
    /// The first λ.
    pub damping: f64,
    /// A step that lowers the sum of squares divides λ by this.
    pub decrease: f64,
    /// A rejected trial multiplies λ by this, which must be above 1.
    pub increase: f64,
    /// Whether to bend each step by its geodesic acceleration (Transtrum & Sethna 2012), at the
    /// price of one more evaluation of the residuals.
    pub geodesic: bool,
    /// It has converged when the sum of squares is at most this.
    pub target: f64,
}

impl Default for LevenbergMarquardt {
    fn default() -> Self {
        Self {
            max_iterations: 100,
            damping: 1e-2,
            decrease: 3.0,
            increase: 2.0,
            geodesic: false,
            target: 0.0,
        }
    }
}

impl LevenbergMarquardt {
    /// Minimises the problem's sum of squares, showing `observe` each step.
    /// An error from it ends the work.
    pub fn minimise<E>(
        &self,
        problem: &mut impl LeastSquares,
        start: Vec<f64>,
        mut observe: impl FnMut(Iterate<'_>) -> Result<(), E>,
    ) -> Result<Minimum, E> {
        assert!(
            self.increase > 1.0,
            "a rejected trial must raise the damping"
        );
        let Some(mut residuals) = problem.residuals(&start) else {
            return Ok(Minimum::starting_at(start, f64::INFINITY));
        };
        let mut state = Minimum::starting_at(start, dot(&residuals, &residuals));
        let mut damping = self.damping.max(LEAST_DAMPING);
        while state.stop == Stop::IterationLimit && state.iterations < self.max_iterations {
            match self.step(problem, &mut state, &residuals, &mut damping) {
                Some(next) => {
                    residuals = next;
                    state.iterations += 1;
                    observe(state.iterate())?;
                }
                None => state.stop = Stop::Stalled,
            }
            if state.value <= self.target {
                state.stop = Stop::Converged;
            }
        }
        Ok(state)
    }

    /// Raises the damping until a step lowers the sum of squares, and gives the residuals there.
    fn step(
        &self,
        problem: &mut impl LeastSquares,
        state: &mut Minimum,
        residuals: &[f64],
        damping: &mut f64,
    ) -> Option<Vec<f64>> {
        let jacobian = problem.jacobian(&state.parameters);
        let gram = jacobian.gram();
        let gradient = jacobian.transposed_times(residuals);
        let mut evaluate = |parameters: &[f64]| {
            state.evaluations += 1;
            problem.residuals(parameters)
        };
        let mut trial = |damping| {
            let factor = DampedFactor::new(&gram, damping)?;
            let mut step = factor.descent(gradient.clone());
            if self.geodesic {
                let probed = evaluate(&stepped(&state.parameters, PROBE, &step))?;
                let mut bend = stepped(&probed, -1.0, residuals);
                add_scaled(&mut bend, -PROBE, &jacobian.times(&step));
                let scaled = factor.descent(jacobian.transposed_times(&bend));
                let scale = 2.0 / (PROBE * PROBE);
                let ratio = 2.0 * scale * (dot(&scaled, &scaled) / dot(&step, &step)).sqrt();
                if ratio <= TRUSTED_ACCELERATION {
                    add_scaled(&mut step, 0.5 * scale, &scaled);
                }
            }
            let parameters = stepped(&state.parameters, 1.0, &step);
            let residuals = evaluate(&parameters)?;
            let value = dot(&residuals, &residuals);
            (value < state.value).then_some((parameters, value, residuals))
        };
        while *damping <= MOST_DAMPING {
            if let Some((parameters, value, residuals)) = trial(*damping) {
                (state.parameters, state.value) = (parameters, value);
                *damping = (*damping / self.decrease).max(LEAST_DAMPING);
                return Some(residuals);
            }
            *damping *= self.increase;
        }
        None
    }
}
