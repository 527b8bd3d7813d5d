//! Holding a table's dams to what those of the training had besides the model's inputs.

use super::{OutOfRange, Prediction, Predictor};
use crate::values::Condition;
use crate::{DamColumns, DamValue, Kind};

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
        self.description.domain.are_dams() || !self.description.conditions.is_empty()
    }

    /// Puts each answer out of range whose row of `dams` is unlike the dams of the training.
    /// Gives the columns that it cannot judge, because its training data did not have them.
    ///
    /// # Panics
    /// Unless there is an answer for each row.
    pub fn check(&self, dams: &DamColumns, answers: &mut [Prediction]) -> Vec<&'static str> {
        let conditions = self.all_conditions();
        for run in dams.runs() {
            let is_unmet = |condition: &Condition| !condition.admits(dams, run.start);
            if let Some(index) = conditions.iter().position(is_unmet) {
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
        match reason {
            OutOfRange::Input(index) if let Kind::Choice(labels) = self.kind(index) => {
                format!(
                    "{} is none of {}",
                    self.features()[index],
                    labels.join(", ")
                )
            }
            OutOfRange::LoadCase if let Some(name) = self.load_case() => {
                format!("the load case is not {name}")
            }
            _ => (self.description.domain).explain(reason, &self.all_conditions()),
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
