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
    /// Why a converged solution may miss this figure, where the fault is known to be the figure's.
    pub explanation: Option<&'static str>,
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

    /// Whether it is missed for no known reason.
    pub fn fails(&self) -> bool {
        !self.passes() && self.explanation.is_none()
    }

    /// The check of a series that is furthest out. One that is not a number is the furthest of all.
    pub fn worst(checks: impl IntoIterator<Item = Self>) -> Option<Self> {
        checks
            .into_iter()
            .max_by(|a, b| a.error().abs().total_cmp(&b.error().abs()))
    }
}
