//! The answer in words, and as tables.

use std::fmt;

use analysis::risk::{CaseRisk, Failures, Probability, Ranking, Risk};
use scenarios::Criterion;

use crate::exhibits::checks::{bound, title};
use crate::exhibits::flow_unit;
use crate::page::Listing;
use crate::page::number::{count, percent, significant};

/// The probabilities, spreads and shares as plain text.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a>(pub &'a Risk);

pub(super) fn chance(probability: f64) -> String {
    significant(probability, if probability < 0.1 { 2 } else { 3 })
}

fn range([low, high]: [f64; 2]) -> String {
    match low {
        0.0 => format!("below {}", chance(high)),
        _ => format!("{} to {}", chance(low), chance(high)),
    }
}

/// What follows "the probability is".
pub(super) fn estimate(probability: Probability) -> String {
    let interval = range(probability.interval);
    match probability.misses {
        0 => format!("{interval} at 95% confidence, since no sample missed"),
        _ => format!("{} (95% interval: {interval})", chance(probability.value)),
    }
}

pub(super) fn failures(failures: &Failures, samples: usize) -> Option<String> {
    let reason = failures.first_failure.as_ref()?;
    Some(format!(
        "{} of {} samples could not be solved or read, and none of those counts as safe. The first: {reason}.",
        count(failures.failed),
        count(samples)
    ))
}

impl Text<'_> {
    pub(super) fn headline(&self) -> String {
        match self.0.probability {
            Some(own) => format!("The probability of missing a limit is {}", estimate(own)),
            None => "The file sets no limit, so there is no probability of missing one".to_owned(),
        }
    }

    /// What the answer rests on, and what it leaves out.
    pub(super) fn details(&self) -> Vec<String> {
        let Risk {
            samples,
            plain_samples,
            seed,
            ..
        } = *self.0;
        let guided = match samples - plain_samples {
            0 => String::new(),
            guided => format!(
                ", of which {} were drawn towards the rare misses",
                count(guided)
            ),
        };
        let fitted = self
            .0
            .posterior
            .as_ref()
            .map_or("", |_| " of the values that fit the readings");
        let solved = format!(
            "Seed {seed} gave {} samples{fitted}{guided}.",
            count(samples)
        );
        let widened = (self.0.with_mesh_error.map(range))
            .filter(|own| Some(own) != self.0.probability.map(|own| range(own.interval)).as_ref())
            .map(|own| format!("With the mesh's estimated error, the interval is {own}."));
        [Some(solved), widened, failures(&self.0.failures, samples)]
            .into_iter()
            .flatten()
            .collect()
    }

    pub(super) fn limits(&self) -> Listing {
        let mut table = Listing::new([
            "Load case",
            "Criterion",
            "Limit",
            "Probability",
            "95% interval",
        ]);
        for case in &self.0.cases {
            for &(limit, own) in &case.limits {
                let value = if own.misses == 0 {
                    "none seen".to_owned()
                } else {
                    chance(own.value)
                };
                table.row([
                    &case.name,
                    title(limit.criterion),
                    &bound(limit),
                    &value,
                    &range(own.interval),
                ]);
            }
        }
        table
    }

    pub(super) fn spreads(&self, case: &CaseRisk) -> Listing {
        let mut table = Listing::new([
            "Result", "Unit", "Mean", "SD", "5%", "Median", "95%", "Samples",
        ]);
        for (name, own) in &case.quantities {
            let figures =
                [own.mean, own.sd, own.p05, own.p50, own.p95].map(|own| significant(own, 4));
            let names = [name.clone(), self.unit(name).to_owned()];
            table.row(names.into_iter().chain(figures).chain([count(own.samples)]));
        }
        table
    }

    /// That of a quantity.
    pub(super) fn unit(&self, name: &str) -> &'static str {
        let (flow, kind) = (
            &self.0.central.flow,
            name.split('_').next().unwrap_or_default(),
        );
        match kind {
            "discharge" | "flow" => flow_unit(flow),
            "head" | "critical" => "m",
            "force" if flow.mesh().is_plane() => "kN/m",
            "force" => "kN",
            _ if name.ends_with("moment") => "kN·m",
            _ => "",
        }
    }

    /// What a ranking's variance is of, within a sentence.
    pub(super) fn subject(&self, ranking: &Ranking) -> String {
        let scale = if ranking.quantity == Criterion::GradientReduction {
            ""
        } else {
            "logarithm of the "
        };
        let case = match self.0.cases.len() {
            1 => String::new(),
            _ => format!(" in load case \"{}\"", ranking.case),
        };
        format!(
            "the {scale}{}{case}",
            title(ranking.quantity).to_lowercase()
        )
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}.\n{}", self.headline(), self.details().join("\n"))?;
        if self.0.probability.is_some() {
            write!(f, "\n{}", self.limits())?;
        }
        for ranking in &self.0.rankings {
            let mut table = Listing::new(["Input", "Share"]);
            for own in &ranking.shares {
                table.row([&own.path, &percent(own.share, 1)]);
            }
            write!(
                f,
                "\nShares of the variance of {}:\n{table}",
                self.subject(ranking)
            )?;
        }
        for case in &self.0.cases {
            write!(
                f,
                "\nIn load case \"{}\":\n{}",
                case.name,
                self.spreads(case)
            )?;
        }
        Ok(())
    }
}
