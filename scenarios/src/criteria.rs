//! The limits that a wraparound must meet.

/// A quantity on which the user can set a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Criterion {
    /// The least gradient reduction among the wet probes on the spillway wall.
    GradientReduction,
    /// The largest gradient along the spillway wall.
    ContactGradient,
    /// The largest gradient round the wraparound's tip, or under its base.
    TipGradient,
    /// The gradient into the drain.
    ExitGradient,
    /// Bligh's: the unweighted length of the contact over the net head.
    CreepRatio,
}

impl Criterion {
    /// Every criterion.
    pub const ALL: [Self; 5] = [
        Self::GradientReduction,
        Self::ContactGradient,
        Self::TipGradient,
        Self::ExitGradient,
        Self::CreepRatio,
    ];

    /// Its key in a file's `[criteria]`.
    pub fn key(self) -> &'static str {
        match self {
            Self::GradientReduction => "gradient_reduction",
            Self::ContactGradient => "contact_gradient",
            Self::TipGradient => "tip_gradient",
            Self::ExitGradient => "exit_gradient",
            Self::CreepRatio => "creep_ratio",
        }
    }

    /// Whether its limit is a minimum; otherwise it is a maximum.
    pub fn is_minimum(self) -> bool {
        matches!(self, Self::GradientReduction | Self::CreepRatio)
    }
}

/// A limit on one criterion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    /// What is limited.
    pub criterion: Criterion,
    /// The least or the most that it may be; above zero.
    pub value: f64,
}

impl Limit {
    /// By how much `value` is on the safe side, as a fraction of the limit; negative if it fails.
    pub fn margin(self, value: f64) -> f64 {
        let excess = if self.criterion.is_minimum() {
            value - self.value
        } else {
            self.value - value
        };
        excess / self.value
    }
}
