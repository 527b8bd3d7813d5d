//! Holding a table's dams to what those of the training had besides the model's inputs.

use super::{Description, OutOfRange, Prediction, Predictor};
use crate::values::Condition;
use crate::{CUTOFF_DEPTH, DamColumns, DamValue, Kind};

impl Predictor {
    /// Records what the dams of its training had besides its inputs, for [`check`](Self::check).
    pub fn record_dams(&mut self, dams: &DamColumns) {
        self.description.conditions = dams.conditions(self.features());
    }

    /// Each value that was recorded, and what the training had of it.
    pub fn conditions(&self) -> impl Iterator<Item = (String, String)> {
        self.description.conditions.iter().map(Condition::describe)
    }

    /// Whether [`check`](Self::check) has a use for a table's columns.
    pub fn is_of_dams(&self) -> bool {
        let Description {
            domain, conditions, ..
        } = &self.description;
        domain.are_dams() || !conditions.is_empty() || self.takes_depth()
    }

    /// Puts each answer out of range whose row of `dams` is unlike the dams of the training.
    /// Gives the columns that it cannot judge, because its training data did not have them.
    ///
    /// # Panics
    /// Unless there is an answer for each row.
    pub fn check(&self, dams: &DamColumns, answers: &mut [Prediction]) -> Vec<&'static str> {
        let conditions = self.all_conditions();
        let tests = conditions.iter().enumerate();
        let tests = Vec::from_iter(tests.filter_map(|(index, own)| Some((index, own.test(dams)?))));
        for run in dams.runs() {
            if let Some(&(index, _)) = tests.iter().find(|(_, admits)| !admits(run.start)) {
                for answer in answers[run].iter_mut().filter(|answer| answer.in_range()) {
                    *answer = answer.outside(OutOfRange::Column(index));
                }
            }
        }
        let unjudged = dams
            .values()
            .filter(|value| !self.judges(&conditions, value));
        unjudged.map(|value| value.name).collect()
    }

    /// Records that all the rows of its training were of this load case.
    pub fn record_load_case(&mut self, name: &str) {
        self.description.load_case = Some(name.into());
    }

    /// The one load case that it knows, if that was recorded.
    pub fn load_case(&self) -> Option<&str> {
        self.description.load_case.as_deref()
    }

    /// Says why a row is out of range.
    pub fn explain(&self, reason: OutOfRange) -> String {
        let domain = &self.description.domain;
        match reason {
            OutOfRange::Missing => "an input is missing".into(),
            OutOfRange::Input(index) if let Kind::Choice(labels) = self.kind(index) => {
                format!(
                    "{} is none of {}",
                    self.features()[index],
                    labels.join(", ")
                )
            }
            OutOfRange::Input(index) => domain.explain_input(index),
            OutOfRange::Probe => domain.explain_probe(),
            OutOfRange::Target => domain.explain_target(),
            OutOfRange::Column(index) => self.all_conditions()[index].explain(),
            OutOfRange::LoadCase if let Some(name) = self.load_case() => {
                format!("the load case is not {name}")
            }
            OutOfRange::LoadCase => "the load case is another".into(),
            OutOfRange::Contradiction => {
                format!("T disagrees with {CUTOFF_DEPTH}, which is above 0 just where T is 1")
            }
            OutOfRange::Depth => {
                let trained = self.description.cutoffs.map(|cutoffs| cutoffs.seen());
                let trained = trained.unwrap_or_default();
                format!("{CUTOFF_DEPTH}/H is outside the trained {trained}")
            }
        }
    }

    /// An optional value that the training data did not give had its default.
    fn all_conditions(&self) -> Vec<Condition> {
        let recorded = &self.description.conditions;
        let defaults = Condition::defaults().filter(|default| {
            default
                .value()
                .is_some_and(|value| !self.judges(recorded, value))
        });
        recorded.iter().cloned().chain(defaults).collect()
    }

    fn judges(&self, conditions: &[Condition], value: &DamValue) -> bool {
        let inputs = self.features().iter().map(|name| DamValue::named(name));
        let mut judged = inputs.chain(conditions.iter().map(Condition::value));
        !value.matters() || judged.any(|known| known == Some(value))
    }
}
