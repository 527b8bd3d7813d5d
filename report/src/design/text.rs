//! The answer in words, and as a table.

use std::fmt;

use analysis::design::{Design, LONGEST_SHARE, STEP};
use pipeline::design::DesignOutcome;
use scenarios::Criterion;

use crate::exhibits::checks::{self, bound, title};
use crate::exhibits::contact;
use crate::page::Listing;
use crate::page::number::{fixed, optional, percent, plain, significant};
use crate::risk::Reliable;

/// A design's verdict, checks and governing figures as plain text.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a>(pub &'a DesignOutcome);

/// A criterion's name within a sentence.
fn name(criterion: Criterion) -> String {
    match criterion {
        Criterion::CreepRatio => "Bligh creep ratio".to_owned(),
        other => title(other).to_lowercase(),
    }
}

impl Text<'_> {
    pub(super) fn headline(&self) -> String {
        if let Some(reliable) = Reliable::of(self.0) {
            return reliable.headline();
        }
        let Design {
            is_enough,
            length,
            longest,
            ..
        } = self.0.design;
        if !is_enough {
            let (longest, share) = (plain(longest), percent(LONGEST_SHARE, 0));
            format!(
                "No wraparound up to {longest} m, {share} of the dam's length, meets the criteria"
            )
        } else if length == 0.0 {
            "No wraparound is needed".to_owned()
        } else {
            format!("A wraparound {} m long meets the criteria", plain(length))
        }
    }

    /// What governs, and by how much.
    pub(super) fn detail(&self) -> String {
        let (design, check) = (&self.0.design, self.0.design.governing());
        let mut rule = format!("{} of {}", name(check.limit.criterion), bound(check.limit));
        if design.cases.len() > 1 {
            rule += &format!(" in load case \"{}\"", self.0.design.case_name(check));
        }
        if let Some(reliable) = Reliable::of(self.0) {
            return reliable.detail(&rule);
        }
        let margin = optional(check.margin(), |margin| percent(margin, 1));
        if !design.is_enough {
            let best = if design.length == 0.0 {
                "with no wraparound".into()
            } else {
                format!("at {} m", plain(design.length))
            };
            let value = optional(check.value, |value| significant(value, 3));
            let error = significant(check.error, 2);
            format!(
                "The best margin is {margin}, {best}: the {rule} is missed, at {value} ± {error}."
            )
        } else if design.length > 0.0 {
            format!(
                "It is the shortest that does, in steps of {STEP} m, with the mesh's error allowed for. The {rule} governs."
            )
        } else if check.value.is_some() {
            format!(
                "The dam meets every limit without one. The closest is the {rule}, with a margin of {margin}."
            )
        } else {
            "Without one there is no tip, or no flow, for the limits to apply to.".to_owned()
        }
    }

    pub(super) fn checks(&self) -> Listing {
        let mut table = Listing::new([
            "Load case",
            "Criterion",
            "Limit",
            "No wraparound",
            "Value",
            "Mesh error",
            "Margin",
            "",
        ]);
        for check in &self.0.design.checks {
            let without = self.0.design.cases[check.case]
                .without()
                .value(check.limit.criterion);
            let remark = match check.margin() {
                Some(margin) if margin < 0.0 => "fails",
                _ if self.0.design.length > 0.0 && check == self.0.design.governing() => "governs",
                _ => "",
            };
            table.row([
                self.0.design.case_name(check),
                title(check.limit.criterion),
                &bound(check.limit),
                &optional(without, |value| significant(value, 3)),
                &optional(check.value, |value| significant(value, 3)),
                &optional(check.value, |_| significant(check.error, 2)),
                &optional(check.margin(), |margin| percent(margin, 1)),
                remark,
            ]);
        }
        table
    }

    /// What the surrogate said.
    pub(super) fn estimate(&self) -> String {
        match &self.0.estimate {
            Ok(prediction) => {
                let [value, low, high] =
                    [prediction.value, prediction.low, prediction.high].map(|m| fixed(m, 1));
                format!(
                    "For gradient reduction alone, with no allowance for the mesh's error, the surrogate estimates {value} m (90% interval: {low} to {high} m)."
                )
            }
            Err(reason) => format!("The surrogate gives no estimate: {reason}."),
        }
    }

    /// The limits that a longer wall misses, and those that other concrete does.
    pub(super) fn cautions(&self) -> Vec<String> {
        let design = &self.0.design;
        let sentences = design.missed_elsewhere().map(|(check, concrete, value)| {
            format!(
                "“{concrete}” stands apart from the spillway wall, so the wraparound is not sized for it. In load case \"{}\" it misses the {} of {}, at {}.",
                design.case_name(check),
                name(check.limit.criterion),
                bound(check.limit),
                significant(value, 3)
            )
        });
        let longer = design.longer_that_fails().map(|(length, check)| {
            format!(
                "A longer wall is not always safer here: one of {} m misses the {} of {} in load case \"{}\".",
                plain(length),
                name(check.limit.criterion),
                bound(check.limit),
                design.case_name(check)
            )
        });
        longer.into_iter().chain(sentences).collect()
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (design, solution) = (&self.0.design, &self.0.design.solution);
        writeln!(f, "{}.\n{}", self.headline(), self.detail())?;
        self.cautions()
            .iter()
            .try_for_each(|sentence| writeln!(f, "{sentence}"))?;
        writeln!(f, "\n{}", self.checks())?;
        if let Some(along) = solution.contact() {
            let mut facts = contact::facts(solution, along);
            facts.add(
                "Discharge",
                format!("{} m³/s", significant(solution.flow.discharge(), 3)),
            );
            let case = design.case_name(design.governing());
            writeln!(f, "In load case \"{case}\", on the finer mesh:\n{facts}")?;
            contact::others(along).map_or(Ok(()), |table| writeln!(f, "{table}"))?;
        }
        writeln!(f, "{}", checks::facts(solution))?;
        write!(f, "{}", self.estimate())
    }
}
