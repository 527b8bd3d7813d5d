//! The limits that a dam must meet.

use crate::Model;
use crate::input::Dimension;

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
    /// The least factor against heave and uplift.
    Heave,
    /// The factor against erosion in a gap beside the concrete.
    Gap,
    /// Sellmeijer's critical head over the net head.
    Piping,
    /// All the water that enters.
    Discharge,
}

impl Criterion {
    /// Every criterion.
    pub const ALL: [Self; 9] = [
        Self::GradientReduction,
        Self::ContactGradient,
        Self::TipGradient,
        Self::ExitGradient,
        Self::CreepRatio,
        Self::Heave,
        Self::Gap,
        Self::Piping,
        Self::Discharge,
    ];

    /// Its key in a file's `[criteria]`.
    pub fn key(self) -> &'static str {
        match self {
            Self::GradientReduction => "gradient_reduction",
            Self::ContactGradient => "contact_gradient",
            Self::TipGradient => "tip_gradient",
            Self::ExitGradient => "exit_gradient",
            Self::CreepRatio => "creep_ratio",
            Self::Heave => "heave",
            Self::Gap => "gap",
            Self::Piping => "piping",
            Self::Discharge => "discharge",
        }
    }

    /// Whether its limit is a minimum; otherwise it is a maximum.
    pub fn is_minimum(self) -> bool {
        matches!(
            self,
            Self::GradientReduction | Self::CreepRatio | Self::Heave | Self::Gap | Self::Piping
        )
    }

    /// Whether it is read along the concrete.
    pub fn is_of_contact(self) -> bool {
        !matches!(
            self,
            Self::Heave | Self::Gap | Self::Piping | Self::Discharge
        )
    }

    /// What its limit measures.
    pub fn dimension(self) -> Dimension {
        match self {
            Self::Discharge => Dimension::Discharge,
            _ => Dimension::Ratio,
        }
    }
}

impl Model {
    /// What the model must be given before `criterion` can be read in any flow, if anything.
    pub fn lacks_for(&self, criterion: Criterion) -> Option<&'static str> {
        let (is_lacking, fix) = match criterion {
            Criterion::Discharge => return None,
            Criterion::Heave => (
                self.zones
                    .iter()
                    .all(|zone| zone.soil.unit_weight.is_none()),
                "a factor against heave needs the soils' weights; add `unit_weight` to each, as in { preset = \"sand\", unit_weight = 20 }",
            ),
            Criterion::Gap => (
                self.checks.gap.is_none(),
                "this needs the gap; add [gap] with its `width` and `critical_shear`",
            ),
            Criterion::Piping => (
                self.checks.piping.is_none(),
                "this needs the sand; add [piping] with its `zone` and `d70`",
            ),
            Criterion::GradientReduction => (
                self.wraparound.is_none(),
                "this needs a spillway wall; add [wraparound]",
            ),
            _ => (
                self.concrete().is_empty(),
                "this is read along concrete; add a [wraparound] or a [[structure]]",
            ),
        };
        is_lacking.then_some(fix)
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
