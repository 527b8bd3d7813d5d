//! What a stated probability adds to a design.

use analysis::design::{Design, STEP};
use analysis::risk::Reliability;
use pipeline::design::DesignOutcome;
use scenarios::ModelFile;

use super::text::{chance, estimate, failures};
use super::{charts, page};
use crate::page::number::{count, plain};
use crate::page::{Pen, Report};

/// A design that was found for a stated probability of a miss.
#[derive(Clone, Copy, Debug)]
pub struct Reliable<'a>(&'a Design, &'a Reliability);

impl<'a> Reliable<'a> {
    /// If the outcome is of one.
    pub fn of(outcome: &'a DesignOutcome) -> Option<Self> {
        Some(Self(&outcome.design, outcome.reliability.as_ref()?))
    }

    /// The answer.
    pub fn headline(self) -> String {
        let Self(design, reliability) = self;
        let subject = match (design.is_enough, design.length > 0.0) {
            (false, _) => format!("No wraparound up to {} m", plain(design.longest)),
            (true, false) => "Even with no wraparound, the dam".to_owned(),
            (true, true) => format!("A wraparound {} m long", plain(design.length)),
        };
        format!(
            "{subject} keeps the probability of a miss within {}",
            plain(reliability.allowed)
        )
    }

    /// What it rests on. `rule` names the limit that governs.
    pub fn detail(self, rule: &str) -> String {
        let (Self(design, own), mut sentences) = (self, Vec::new());
        if !design.is_enough {
            sentences.push(format!("One of {} m comes nearest.", plain(design.length)));
        } else if design.length > 0.0 {
            sentences.push(format!(
                "It is the shortest that does, in steps of {STEP} m."
            ));
        }
        sentences.push(format!(
            "From {} samples, the probability is {}.",
            count(own.samples),
            estimate(own.probability)
        ));
        if own.with_mesh_error > own.probability.value {
            sentences.push(format!(
                "With the mesh's error on the unsafe side, it is {}.",
                chance(own.with_mesh_error)
            ));
        }
        sentences.extend(failures(&own.failures, own.samples));
        sentences.push(format!(
            "The {rule} governs. The other figures are for the file's own values."
        ));
        sentences.join(" ")
    }

    /// Adds a section with the uncertain values, and the probability against the length.
    pub fn add_to(self, report: &mut Report, file: &ModelFile) {
        let (Self(design, own), inputs) = (self, file.uncertain().unwrap_or_default().inputs);
        page::add_uncertain(
            report.section("The probability of a miss"),
            &inputs,
            own.posterior.as_ref(),
        );
        let mut chart = charts::against_length(&own.lengths, design.length);
        chart.horizontal("Allowed", own.allowed, Pen::LIMIT);
        report.figure(&chart, charts::LENGTHS);
    }
}
