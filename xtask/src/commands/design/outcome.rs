//! The answer in words, as a table, and as JSON.

use std::fmt;

use pipeline::estimate::Estimate;
use report::page::Table;
use report::page::number::{fixed, optional, percent, plain, significant};
use scenarios::design::{Check, Criterion, Design, LONGEST_SHARE, Limit, STEP};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::exhibits;

pub struct Outcome<'a> {
    pub design: &'a Design,
    pub proposal: &'a Estimate,
}

/// A criterion's name, to start a sentence or a cell.
pub fn title(criterion: Criterion) -> &'static str {
    match criterion {
        Criterion::GradientReduction => "Gradient reduction",
        Criterion::ContactGradient => "Contact gradient",
        Criterion::TipGradient => "Tip gradient",
        Criterion::ExitGradient => "Exit gradient",
        Criterion::CreepRatio => "Creep ratio (Bligh)",
    }
}

fn bound(limit: Limit) -> String {
    let side = if limit.criterion.is_minimum() {
        "at least"
    } else {
        "at most"
    };
    format!("{side} {}", plain(limit.value))
}

impl Outcome<'_> {
    pub fn headline(&self) -> String {
        let Design {
            is_enough,
            length,
            longest,
            ..
        } = *self.design;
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
    pub fn detail(&self) -> String {
        let (design, check) = (self.design, self.design.governing());
        let name = match check.limit.criterion {
            Criterion::CreepRatio => "Bligh creep ratio".to_owned(),
            other => title(other).to_lowercase(),
        };
        let mut rule = format!("{name} of {}", bound(check.limit));
        if design.cases.len() > 1 {
            rule += &format!(" in load case \"{}\"", self.case_name(check));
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

    pub fn checks(&self) -> Table {
        let mut table = Table::new([
            "Load case",
            "Criterion",
            "Limit",
            "No wraparound",
            "Value",
            "Mesh error",
            "Margin",
            "",
        ]);
        for check in &self.design.checks {
            let without = self.design.cases[check.case]
                .without
                .summary
                .value(check.limit.criterion);
            let remark = match check.margin() {
                Some(margin) if margin < 0.0 => "fails",
                _ if self.design.length > 0.0 && check == self.design.governing() => "governs",
                _ => "",
            };
            table.row([
                self.case_name(check),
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
    pub fn estimate(&self) -> String {
        match self.proposal {
            Ok(prediction) => {
                let [value, low, high] =
                    [prediction.value, prediction.low, prediction.high].map(|m| fixed(m, 1));
                format!(
                    "For gradient reduction alone, the surrogate estimates {value} m (90% interval: {low} to {high} m)."
                )
            }
            Err(reason) => format!("The surrogate gives no estimate: {reason}."),
        }
    }

    fn case_name(&self, check: &Check) -> &str {
        &self.design.cases[check.case].case.name
    }
}

impl fmt::Display for Outcome<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let governing = &self.design.cases[self.design.governing().case];
        let mut facts = exhibits::contact::facts(&governing.with.contact);
        facts.add(
            "Discharge",
            format!("{} m³/s", significant(governing.with.summary.discharge, 3)),
        );
        writeln!(
            f,
            "{}.\n{}\n\n{}",
            self.headline(),
            self.detail(),
            self.checks()
        )?;
        writeln!(
            f,
            "In load case \"{}\", on the finer mesh:\n{facts}",
            governing.case.name
        )?;
        write!(f, "{}", self.estimate())
    }
}

impl Serialize for Outcome<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (design, governing) = (self.design, self.design.governing());
        let checks = design.checks.iter().map(|check| {
            json!({
                "case": self.case_name(check),
                "criterion": check.limit.criterion,
                "limit": check.limit.value,
                "value": check.value,
                "error": check.value.map(|_| check.error),
                "margin": check.margin(),
            })
        });
        let cases = design.cases.iter().map(|evidence| {
            let summary = evidence.with.summary;
            json!({
                "name": evidence.case.name,
                "discharge": summary.discharge,
                "baseline_discharge": evidence.without.summary.discharge,
                "mass_balance": summary.mass_balance,
                "gradient_reduction": summary.gradient_reduction,
                "contact": summary.contact,
            })
        });
        json!({
            "length": design.is_enough.then_some(design.length),
            "governing": governing.limit.criterion,
            "governing_case": self.case_name(governing),
            "surrogate_length": self.proposal.as_ref().ok().map(|prediction| prediction.value),
            "solves": design.solves,
            "best_length": design.length,
            "margin": design.checks.iter().filter_map(Check::margin).min_by(f64::total_cmp),
            "checks": checks.collect::<Vec<_>>(),
            "load_cases": cases.collect::<Vec<_>>(),
        })
        .serialize(serializer)
    }
}
