//! One published figure beside ours.

/// How far a computed value may be from the expected one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    /// A share of the expected value.
    Relative(f64),
    /// In the value's own unit.
    Absolute(f64),
}

/// One published figure beside the computed one.
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    /// What is compared, with its unit.
    pub quantity: String,
    /// The published or exact value.
    pub expected: f64,
    /// Our value; not a number where the solution has no such thing.
    pub computed: f64,
    /// The error allowed.
    pub tolerance: Tolerance,
    /// Why a converged solution misses this figure, where the fault is known to be the figure's.
    pub explanation: Option<Explanation>,
}

/// A known fault in a published figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Explanation {
    /// What is wrong with the figure.
    pub reason: &'static str,
    /// What an independent solution gives instead. The tolerance holds for this.
    pub corrected: f64,
}

impl Tolerance {
    /// Compares `computed` with `expected`.
    pub fn check(self, quantity: impl Into<String>, expected: f64, computed: f64) -> Check {
        Check {
            quantity: quantity.into(),
            expected,
            computed,
            tolerance: self,
            explanation: None,
        }
    }

    /// The share or the amount.
    pub fn limit(self) -> f64 {
        let (Self::Relative(limit) | Self::Absolute(limit)) = self;
        limit
    }
}

impl Check {
    /// Computed less expected, measured as the tolerance is.
    pub fn error(&self) -> f64 {
        match self.tolerance {
            Tolerance::Relative(_) => self.computed / self.expected - 1.0,
            Tolerance::Absolute(_) => self.computed - self.expected,
        }
    }

    /// Whether the error is within the tolerance.
    pub fn passes(&self) -> bool {
        self.error().abs() <= self.tolerance.limit()
    }

    /// Why it is missed, if it is and the computed value is the one that the reason predicts.
    pub fn excuse(&self) -> Option<&'static str> {
        let Explanation { reason, corrected } = self.explanation?;
        let is_as_predicted = self.tolerance.check("", corrected, self.computed).passes();
        (!self.passes() && is_as_predicted).then_some(reason)
    }

    /// Whether it is missed for no known reason.
    pub fn fails(&self) -> bool {
        !self.passes() && self.excuse().is_none()
    }

    /// The check of a series that is furthest out. One that is not a number is the furthest of all.
    pub fn worst(checks: impl IntoIterator<Item = Self>) -> Option<Self> {
        checks
            .into_iter()
            .max_by(|a, b| a.error().abs().total_cmp(&b.error().abs()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_explanation_excuses_only_the_miss_that_it_predicts() {
        let fails = |computed| {
            let mut check = Tolerance::Absolute(0.1).check("head", 5.0, computed);
            check.explanation = Some(Explanation {
                reason: "a coarse mesh",
                corrected: 5.3,
            });
            check.fails()
        };
        assert!(!fails(5.0) && !fails(5.3));
        assert!(fails(4.7) && fails(6.0) && fails(f64::NAN) && fails(f64::INFINITY));
    }

    #[test]
    fn a_missing_value_is_the_worst_of_a_series() {
        let check = |computed| Tolerance::Relative(0.1).check("head", 5.0, computed);
        let worst = Check::worst([5.0, -f64::NAN, 5.2].map(check));
        assert!(worst.is_some_and(|check| check.fails()));
    }
}
