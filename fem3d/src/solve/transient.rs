//! Transient flow, by second-order backward differences with automatic time steps.

use super::Work;
use super::equations::{Equations, TimeStep, steady_jacobian};
use super::misfit::Goal;
use super::newton::Newton;
use crate::blocks::within_pool;
use crate::discrete::{Conditions, Hold, Rule, Storage};
use crate::flow::{Budget, Solved};
use crate::{Flow, Problem, SolveError};

/// The state at time 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Start {
    /// The steady flow under the boundaries at time 0, before any jump.
    Steady,
    /// Still water with its table at this elevation.
    Hydrostatic(f64),
    /// The same pressure head everywhere.
    PressureHead(f64),
    /// A total head for each node.
    Heads(Vec<f64>),
}

/// A transient run; see [`Problem::transient`].
#[derive(Debug)]
pub struct Transient {
    problem: Problem,
    storage: Storage,
    /// Up to three states since the boundaries last changed course, the newest last.
    states: Vec<State>,
    /// The times at which they do.
    corners: Vec<f64>,
    first_water: Vec<f64>,
    head_scale: f64,
    next_step: f64,
    accuracy: f64,
    work: Work,
}

#[derive(Clone, Debug)]
struct State {
    time: f64,
    heads: Vec<f64>,
    water: Vec<f64>,
    imbalances: Vec<f64>,
    /// The volumes that have crossed the boundaries: in, and out.
    crossed: [f64; 2],
    /// The most that the nodes' gains and losses of water have added up to so far.
    most_moved: f64,
}

/// The error allowed in one step in the heads of saturated soil, as a share of the model's height.
const STEP_ERROR: f64 = 5e-4;
/// The same in water, as a share of all that is gained or lost. It is larger because most of it is
/// water that reaches the next node a little early or late.
const WATER_ERROR: f64 = 2e-3;

/// "4.1 days" and a fifth of "20.5 days" differ by rounding, and no step fits between them.
fn is_same_time(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs()
}

impl Transient {
    pub(crate) fn new(problem: &Problem, start: Start) -> Result<Self, SolveError> {
        let posed = &problem.posed;
        let (network, nodes) = (&posed.network, problem.mesh().nodes().len());
        let (heads, work) = match start {
            Start::Steady => problem
                .solve_steady()
                .map(|flow| (flow.heads().to_vec(), flow.work()))?,
            Start::Hydrostatic(level) => (vec![level; nodes], Work::default()),
            Start::PressureHead(pressure_head) => {
                let head = |node| pressure_head + problem.mesh().elevation(node);
                ((0..nodes as u32).map(head).collect(), Work::default())
            }
            Start::Heads(heads) => (heads, Work::default()),
        };
        let heads = posed.network_heads(&heads)?;
        let storage = Storage::new(&posed.ground, network);
        let water = storage.water(&heads);

        let series = posed.patches.iter().filter_map(|patch| match &patch.rule {
            Rule::Uniform(boundary) => boundary.value(),
            Rule::Heads(_) => None,
        });
        let mut corners: Vec<f64> = series
            .flat_map(|series| series.points())
            .map(|point| point[0])
            .collect();
        corners.sort_by(f64::total_cmp);
        corners.dedup_by(|later, earlier| is_same_time(*earlier, *later));

        let (imbalances, _) = steady_jacobian(network, &posed.conditions(0.0), &heads);
        Ok(Self {
            problem: problem.clone(),
            storage,
            first_water: water.clone(),
            states: vec![State {
                time: 0.0,
                heads,
                water,
                imbalances,
                crossed: [0.0; 2],
                most_moved: 0.0,
            }],
            corners,
            head_scale: posed.ground.height,
            next_step: f64::INFINITY,
            accuracy: STEP_ERROR,
            work,
        })
    }

    /// Makes the time steps about `factor` times shorter, to check that a result does not depend
    /// on them.
    #[must_use]
    pub fn with_shorter_steps(mut self, factor: f64) -> Self {
        self.accuracy = STEP_ERROR / factor.clamp(1.0, 100.0).powi(3);
        self
    }

    /// Runs on to `time`, in seconds, and gives the flow then.
    pub fn advance_to(&mut self, time: f64) -> Result<Flow, SolveError> {
        let now = self.now().time;
        let mut stops = self.corners.iter().copied().chain([now]);
        let time = stops.find(|&stop| is_same_time(stop, time)).unwrap_or(time);
        if !(time >= now && time.is_finite()) {
            return Err(SolveError::BadTime {
                now,
                requested: time,
            });
        }
        let problem = self.problem.clone();
        let mut newton = Newton::new(&problem);
        newton.work = self.work;
        let size = problem.posed.network.node_count();
        while self.now().time < time {
            let next_corner = self
                .corners
                .iter()
                .find(|&&corner| corner > self.now().time);
            let corner = next_corner.copied().unwrap_or(f64::INFINITY);
            within_pool(size, || self.step_towards(corner.min(time), &mut newton))?;
            if self.now().time == corner {
                self.states.drain(..self.states.len() - 1);
                self.next_step = f64::INFINITY;
            }
        }
        self.work = newton.work;
        let now = self.now();
        let gains = now
            .water
            .iter()
            .zip(&self.first_water)
            .map(|(now, first)| now - first);
        let solved = Solved {
            heads: &now.heads,
            imbalances: &now.imbalances,
            conditions: &problem.posed.conditions(time),
            time,
            budget: Some(Budget {
                stored: gains.sum(),
                moved: now.most_moved,
                crossed: now.crossed,
                volume: self.storage.volumes.iter().sum(),
            }),
            work: self.work,
        };
        Flow::new(&problem, &solved)
    }

    fn now(&self) -> &State {
        &self.states[self.states.len() - 1]
    }

    /// Takes one step that converges and is accurate, and ends at `stop` or before it.
    fn step_towards(&mut self, stop: f64, newton: &mut Newton) -> Result<(), SolveError> {
        let start = self.now().time;
        let remaining = stop - start;
        if self.next_step.is_infinite() {
            // With no history to judge the error by, start far below any time of interest.
            self.next_step = 1e-4 * remaining;
        }
        let shortest = (1e-12 * stop).min(remaining);
        loop {
            let count = (remaining / self.next_step).ceil();
            let length = remaining / count;
            let end = if count <= 1.0 { stop } else { start + length };
            let conditions = self.problem.posed.conditions(end);
            let state = match self.attempt(end, &conditions, newton) {
                Ok(state) => state,
                Err(SolveError::NotConverged { .. }) if length > shortest => {
                    self.next_step = 0.25 * length;
                    continue;
                }
                Err(error) => return Err(error),
            };
            let growth = 0.85 * (self.accuracy / self.step_error(&state, &conditions, stop)).cbrt();
            if growth < 0.6 && length > 1e3 * shortest {
                self.next_step = growth.max(0.2) * length;
                continue;
            }
            // Backward differences are stable only while steps grow slowly.
            self.next_step = growth.clamp(0.6, 2.0) * length;
            self.states.drain(..self.states.len().saturating_sub(2));
            self.states.push(state);
            newton.work.time_steps += 1;
            return Ok(());
        }
    }

    fn attempt(
        &self,
        time: f64,
        conditions: &Conditions,
        newton: &mut Newton,
    ) -> Result<State, SolveError> {
        let posed = &self.problem.posed;
        let (network, now) = (&posed.network, self.now());
        let before = &self.states[self.states.len().saturating_sub(2)];
        let length = time - now.time;
        // The first step has no state before it, and a ratio of 0 makes it backward Euler.
        let ratio = if self.states.len() > 1 {
            length / (now.time - before.time)
        } else {
            0.0
        };
        let rate = (1.0 + 2.0 * ratio) / ((1.0 + ratio) * length);
        let momentum = ratio * ratio / (1.0 + 2.0 * ratio);
        let carry = |now: f64, before: f64| now + momentum * (now - before);
        let history: Vec<f64> = now
            .water
            .iter()
            .zip(&before.water)
            .map(|(&a, &b)| carry(a, b))
            .collect();

        let equations = Equations {
            step: Some(TimeStep {
                storage: &self.storage,
                rate,
                history: &history,
            }),
            ..Equations::new(network, conditions)
        };
        let goal = Goal {
            tolerance: self.problem.tolerance,
            head_scale: self.head_scale,
            most_steps: 20,
        };
        let mut heads = now.heads.clone();
        for (node, head) in heads.iter_mut().enumerate() {
            // A head in dry soil leaps as the front arrives, and then stops.
            let [dry, wet] = network.wetting_range[node];
            let change = ratio * (*head - before.heads[node]);
            *head += if *head < wet {
                change.clamp(dry - wet, wet - dry)
            } else {
                change
            };
        }
        let outcome = newton.solve(&equations, &mut heads, goal);
        outcome.map_err(|stop| stop.into_error(posed, Some(time), newton.work))?;

        let flows = conditions.total_flows(&heads, &newton.imbalances);
        let water = self.storage.water(&heads);
        let moved = water
            .iter()
            .zip(&self.first_water)
            .map(|(now, first)| (now - first).abs());
        Ok(State {
            time,
            most_moved: now.most_moved.max(moved.sum()),
            water,
            heads,
            imbalances: newton.imbalances.clone(),
            crossed: [0, 1]
                .map(|way| carry(now.crossed[way], before.crossed[way]) + flows[way] / rate),
        })
    }

    /// Estimates the error of the step to `new` from how far it lands from the parabola through
    /// the three states before it.
    fn step_error(&self, new: &State, conditions: &Conditions, stop: f64) -> f64 {
        let [a, b, c] = &self.states[..] else {
            return 0.0;
        };
        let weight = |own: &State, others: [&State; 2]| -> f64 {
            others
                .map(|other| (new.time - other.time) / (own.time - other.time))
                .iter()
                .product()
        };
        let weights = [weight(a, [b, c]), weight(b, [a, c]), weight(c, [a, b])];
        let surprise = |value: &dyn Fn(&State) -> f64| {
            value(new) - weights[0] * value(a) - weights[1] * value(b) - weights[2] * value(c)
        };
        let network = &self.problem.posed.network;
        let (mut water_error, mut head_error) = (0.0, 0.0);
        // A node that rising water has just reached jumps to its level, however short the step.
        for node in (0..new.heads.len()).filter(|&node| conditions.hold(node) == Hold::Free) {
            water_error += surprise(&|state| state.water[node]).abs();
            if [a, new]
                .iter()
                .all(|state| state.heads[node] >= network.wetting_range[node][1])
            {
                head_error +=
                    self.storage.volumes[node] * surprise(&|state| state.heads[node]).abs();
            }
        }
        let volume: f64 = self.storage.volumes.iter().sum();
        // Early errors are diluted by the water that diffusion will have moved by the next stop.
        let moved = new.most_moved * (stop / new.time).sqrt();
        let errors = [
            STEP_ERROR / WATER_ERROR * water_error / moved.max(1e-7 * volume),
            head_error / (volume * self.head_scale),
        ];
        2.0 / 11.0 * errors[0].max(errors[1])
    }
}
