//! Transient flow, by second-order backward differences with automatic time steps.

use super::Work;
use super::corners::{Corner, corners, is_same_time};
use super::equations::{Equations, TimeStep, steady_jacobian};
use super::history::{State, Stride};
use super::misfit::Goal;
use super::newton::Newton;
use super::step_error::{Judge, water_error};
use crate::blocks::within_pool;
use crate::discrete::{Conditions, Storage};
use crate::flow::{Budget, Passage, Solved};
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
    corners: Vec<Corner>,
    first_water: Vec<f64>,
    next_step: f64,
    water_error: f64,
    /// The share of the usual error that a step may have.
    accuracy: f64,
    work: Work,
}

/// How many times the problem's tolerance a step may miss by, at each node and in their sum. An output
/// must balance, and any other step need only be as close as it is right.
const SLACK_AT_STOP: [f64; 2] = [1e3, 20.0];
const SLACK: [f64; 2] = [3e4, 500.0];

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

        let (imbalances, _) = steady_jacobian(network, &posed.conditions(0.0), &heads);
        Ok(Self {
            problem: problem.clone(),
            storage,
            first_water: water.clone(),
            states: vec![State {
                time: 0.0,
                surplus: vec![0.0; heads.len()],
                due: 0.0,
                heads,
                water,
                imbalances,
                crossed: [0.0; 2],
                passed: vec![Passage::default(); posed.patches.len()],
                soaked: Vec::new(),
                most_moved: 0.0,
            }],
            corners: corners(posed.patches.iter().filter_map(|patch| patch.boundary())),
            next_step: f64::INFINITY,
            water_error: water_error(posed.coarseness()),
            accuracy: 1.0,
            work,
        })
    }

    /// Makes the time steps about `factor` times shorter, to check that a result does not depend
    /// on them. It is held to the range from 0.5 to 100.
    #[must_use]
    pub fn with_shorter_steps(mut self, factor: f64) -> Self {
        self.accuracy = factor.clamp(0.5, 100.0).powi(-3);
        self
    }

    /// Runs on to `time`, in seconds, and gives the flow then.
    pub fn advance_to(&mut self, time: f64) -> Result<Flow, SolveError> {
        let now = self.now().time;
        let mut stops = self.corners.iter().map(|own| own.time).chain([now]);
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
            let next = (self.corners).partition_point(|own| own.time <= self.now().time);
            let corner = self.corners.get(next).copied();
            let stop = corner.map_or(time, |own| own.time.min(time));
            within_pool(size, || self.step_towards(stop, &mut newton))?;
            if corner.is_some_and(|own| own.is_sharp && own.time == self.now().time) {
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
                passed: now.passed.clone(),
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
        let (posed, start) = (&self.problem.posed, self.now().time);
        let remaining = stop - start;
        if self.next_step.is_infinite() {
            // With no history to judge the error by, start far below any time of interest.
            self.next_step = 1e-3 * self.accuracy.cbrt() * remaining;
        }
        let shortest = (1e-12 * stop).min(remaining);
        let judge = Judge {
            network: &posed.network,
            volumes: &self.storage.volumes,
            height: posed.ground.height,
            water_error: self.water_error,
            stop,
        };
        loop {
            let count = (remaining / self.next_step).ceil();
            let length = remaining / count;
            let end = if count <= 1.0 { stop } else { start + length };
            let mut conditions = posed.conditions(end);
            Stride::new(&self.states, end).carry_rain(&mut conditions);
            let could_be_too_long = |error: &SolveError| match error {
                SolveError::NotConverged { .. } => length > shortest,
                SolveError::DriedOut { .. } => length > shortest.max(1e-3 * end),
                _ => false,
            };
            let state = match self.attempt([end, stop], &conditions, newton) {
                Ok(state) => state,
                Err(error) if could_be_too_long(&error) => {
                    self.next_step = 0.25 * length;
                    continue;
                }
                Err(error) => return Err(error),
            };
            let error = judge.error(&self.states, &state, &conditions);
            let growth = 0.85 * (self.accuracy / error).cbrt();
            if growth < 0.6 && length > 1e3 * shortest {
                self.next_step = growth.max(0.2) * length;
                continue;
            }
            // Backward differences are stable only while steps grow slowly, unless they are far too short.
            let most = if growth > 4.0 { 4.0 } else { 2.0 };
            self.next_step = growth.clamp(0.6, most) * length;
            self.states.drain(..self.states.len().saturating_sub(2));
            self.states.push(state);
            newton.work.time_steps += 1;
            return Ok(());
        }
    }

    /// Solves one step to `time`, on the way to `stop`.
    fn attempt(
        &self,
        [time, stop]: [f64; 2],
        conditions: &Conditions,
        newton: &mut Newton,
    ) -> Result<State, SolveError> {
        let posed = &self.problem.posed;
        let (network, stride) = (&posed.network, Stride::new(&self.states, time));
        let (now, before, rate) = (stride.now, stride.before, stride.rate);
        let [history, mut surplus] = stride.history(network, stop);
        let equations = Equations {
            step: Some(TimeStep {
                storage: &self.storage,
                rate,
                history: &history,
            }),
            ..Equations::new(network, conditions)
        };
        let slack = if time < stop { SLACK } else { SLACK_AT_STOP };
        let goal = Goal {
            tolerance: self.problem.tolerance,
            head_scale: posed.ground.height,
            most_steps: 20,
            slack: slack.map(|slack| (slack * self.accuracy).max(1.0)),
        };
        let mut heads = stride.guess(network);
        newton.settle(&equations, &mut heads, goal);
        let outcome = newton.solve(&equations, &mut heads, goal);
        outcome.map_err(|stop| stop.into_error(posed, Some(time), newton.work))?;
        let imbalances = newton.imbalances.clone();
        posed.check_outflows(conditions, Some(time), &heads, &imbalances)?;

        // What is left at a stop is too little to matter, and the step after it may be very short.
        if time < stop {
            for (node, surplus) in surplus.iter_mut().enumerate() {
                if !conditions.is_holding(node, heads[node], imbalances[node]) {
                    *surplus += imbalances[node] / rate;
                }
            }
        }
        let flows = conditions.total_flows(&heads, &imbalances, network.real_curves());
        let is_held = |node| conditions.is_holding(node, heads[node], imbalances[node]);
        let supplies = posed.supplies(conditions, time, [&heads, &imbalances], is_held);
        let crossed = |way: usize| stride.carry(now.crossed[way], before.crossed[way]);
        let water = self.storage.water(&heads);
        let moved = water
            .iter()
            .zip(&self.first_water)
            .map(|(now, first)| (now - first).abs());
        Ok(State {
            time,
            most_moved: now.most_moved.max(moved.sum()),
            water,
            surplus,
            soaked: conditions.soaked(&heads, &imbalances, rate.recip()),
            due: now.due.max(time + stride.length),
            heads,
            imbalances,
            crossed: [0, 1].map(|way| crossed(way) + flows[way] / rate),
            passed: stride.passed(supplies.iter().map(|own| Passage::of(own))),
        })
    }
}
