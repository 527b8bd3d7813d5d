//! A solution's figures by name, and how they stand against limits.

use scenarios::{Criterion, Limit};
use serde::Serialize;

use crate::Solution;

/// What a flow shows of one criterion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    /// Its value.
    Value(f64),
    /// There is nothing to limit: no flow, no tip, or no water that leaves the ground upward.
    Moot,
    /// It cannot be read, which is never a pass.
    Unreadable,
}

impl Measure {
    /// Its value, if it has one.
    pub fn value(self) -> Option<f64> {
        match self {
            Self::Value(value) => Some(value),
            Self::Moot | Self::Unreadable => None,
        }
    }

    /// See [`Limit::margin`]. It is infinite with nothing to limit, and `None` if it cannot be read.
    pub fn margin(self, limit: Limit) -> Option<f64> {
        match self {
            Self::Value(value) => Some(limit.margin(value)),
            Self::Moot => Some(f64::INFINITY),
            Self::Unreadable => None,
        }
    }
}

/// How a solution stands against one limit. In a transient run, it is at its worst output time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// What is limited.
    pub criterion: Criterion,
    /// The least or the most that it may be.
    pub limit: f64,
    /// `None` if there is nothing to limit, or it cannot be read.
    pub value: Option<f64>,
    /// By how much it is on the safe side, as a fraction of the limit.
    pub margin: Option<f64>,
    /// `None` if it cannot be read.
    pub met: Option<bool>,
    /// When that is, in a transient run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
}

/// A solution, with its verdicts.
#[derive(Clone, Debug, Serialize)]
pub struct Judged<'a> {
    /// What is judged.
    #[serde(flatten)]
    pub solution: &'a Solution,
    /// One for each limit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Verdict>,
}

impl Solution {
    /// What it shows of `criterion`.
    pub fn measure(&self, criterion: Criterion) -> Measure {
        let contact = || self.contact().map_or_default(|own| own.measures);
        let (value, is_moot) = match criterion {
            Criterion::GradientReduction => (self.gradient_reduction(), false),
            Criterion::ContactGradient => (contact().contact_gradient, false),
            Criterion::TipGradient => (contact().tip_gradient, self.length == 0.0),
            Criterion::ExitGradient => (contact().exit_gradient, false),
            Criterion::CreepRatio => (contact().creep_ratio, false),
            Criterion::Heave => {
                (self.safety().heave.as_ref()).map_or((None, true), |own| (own.factor, false))
            }
            Criterion::Gap => (self.safety().gap).map_or((None, false), |own| (own.factor, true)),
            Criterion::Piping => (self.safety().piping.and_then(|own| own.factor), false),
            Criterion::Discharge => (Some(self.flow.discharge()), false),
        };
        // Pressure can outlast the net head, and lift the ground.
        let is_still =
            || criterion != Criterion::Heave && self.model.net_head(self.flow.time()) == 0.0;
        match value {
            Some(value) => Measure::Value(value),
            None if is_moot || is_still() => Measure::Moot,
            None => Measure::Unreadable,
        }
    }

    /// The value of `criterion`, if it has one.
    pub fn value(&self, criterion: Criterion) -> Option<f64> {
        self.measure(criterion).value()
    }

    /// See [`Measure::margin`].
    pub fn margin(&self, limit: Limit) -> Option<f64> {
        self.measure(limit.criterion).margin(limit)
    }

    /// Its verdict on each of `limits`, with no allowance for the mesh's error.
    pub fn judged(&self, limits: &[Limit]) -> Judged<'_> {
        let verdict = |&limit: &Limit| {
            let moments = (self.history.iter()).filter_map(|state| state.moment.as_ref());
            let earlier =
                moments.map(|own| (own.measures[limit.criterion as usize], Some(own.time)));
            // A moment that cannot be read, as before a dam fills, comes after any that has a value.
            let rank = |measure: &Measure| measure.margin(limit).unwrap_or(f64::MAX);
            let worst = earlier.min_by(|a, b| rank(&a.0).total_cmp(&rank(&b.0)));
            let (measure, time) = worst.unwrap_or_else(|| (self.measure(limit.criterion), None));
            Verdict {
                criterion: limit.criterion,
                limit: limit.value,
                value: measure.value(),
                margin: measure.value().map(|value| limit.margin(value)),
                met: measure.margin(limit).map(|margin| margin >= 0.0),
                time,
            }
        };
        Judged {
            solution: self,
            checks: limits.iter().map(verdict).collect(),
        }
    }

    /// Every scalar result, by the name of its column. The names depend on the model alone.
    pub fn quantities(&self) -> Vec<(String, Option<f64>)> {
        let (model, safety) = (&self.model, self.safety());
        let mut all = Vec::new();
        let mut add = |name: &str, value| all.push((name.to_owned(), value));
        for criterion in Criterion::ALL {
            if model.lacks_for(criterion).is_none() {
                add(criterion.key(), self.value(criterion));
            }
        }
        if model.wraparound.is_some() {
            let loads = self.contact().map(|own| own.measures);
            add("force", loads.map(|own| own.force));
            add("root_moment", loads.map(|own| own.root_moment));
            add("base_moment", loads.map(|own| own.base_moment));
        }
        add(
            "heave_gradient",
            Some(
                safety
                    .heave
                    .as_ref()
                    .map_or(0.0, |own| own.largest_gradient),
            ),
        );
        if model.checks.gap.is_some() {
            add(
                "critical_width",
                safety.gap.and_then(|own| own.critical_width),
            );
        }
        if model.checks.piping.is_some() {
            add("critical_head", safety.piping.map(|own| own.critical_head));
        }
        for line in &safety.lines {
            add(&format!("flow_{}", line.name), line.flow);
            add(&format!("force_{}", line.name), line.force);
        }
        for (probe, reading) in model.probes.iter().zip(&self.probes) {
            add(&format!("head_{}", probe.name), reading.head);
        }
        all
    }
}
