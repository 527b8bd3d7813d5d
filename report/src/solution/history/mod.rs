//! How a transient run went.

mod charts;
mod highlight;
mod rain;

use std::sync::Arc;

use analysis::Solution;
use analysis::state::{Moment, State, in_and_out};
use fem3d::Polyline;
use scenarios::ModelFile;

use crate::exhibits::clock::Clock;
use crate::exhibits::{Drawings, flow_unit, inputs, volume_unit};
use crate::page::number::significant;
use crate::page::{Color, GAP, Listing, Pen, Report};
pub use highlight::Highlight;

/// More lines than these cannot be told apart in one figure.
const MOST_SERIES: usize = 7;
/// The table shows about this many times; the files have them all.
const MOST_ROWS: usize = 25;

pub struct History<'a> {
    end: &'a Solution,
    /// At the start, and at each output time.
    states: &'a [Arc<State>],
    clock: Clock,
}

/// Picks at most `most` of `count` steps, evenly, with the first and the last among them.
fn is_sampled(step: usize, count: usize, most: usize) -> bool {
    step + 1 == count || step.is_multiple_of((count - 1).div_ceil(most - 1))
}

impl<'a> History<'a> {
    /// `None` for steady flow.
    pub fn of(end: &'a Solution) -> Option<Self> {
        let (clock, states) = (Clock::of(&end.model)?, &end.history);
        Some(Self { end, states, clock })
    }

    /// A time of this run, with its unit.
    pub fn time(&self, seconds: f64) -> String {
        self.clock.time(seconds)
    }

    /// The totals at each time, or at a sample of many.
    pub fn table(&self) -> Listing {
        let flow = &self.end.flow;
        let mut table = Listing::new([
            self.clock.label(),
            format!("Inflow ({})", flow_unit(flow)),
            "Outflow".to_owned(),
            format!("In so far ({})", volume_unit(flow)),
            "Out so far".to_owned(),
            "Stored".to_owned(),
            "Mass balance".to_owned(),
        ]);
        for (step, (state, moment)) in self.moments().enumerate() {
            if is_sampled(step, self.states.len(), MOST_ROWS) {
                let [entering, leaving] = state.in_and_out();
                let [entered, left] = in_and_out(&state.volumes);
                table.row([
                    self.clock.number(moment.time),
                    significant(entering, 4),
                    significant(leaving, 4),
                    significant(entered, 4),
                    significant(left, 4),
                    significant(moment.stored, 4),
                    significant(state.mass_balance, 2),
                ]);
            }
        }
        table
    }

    /// What matters most: the pressure that a drawdown leaves, or else the rain, or else the volumes.
    pub fn headline(&self, highlight: Option<&Highlight>) -> String {
        let drawdown = highlight.and_then(|own| own.drawdown_headline(self.clock));
        drawdown
            .or_else(|| self.rain_sentence())
            .unwrap_or_else(|| {
                let volumes = self.states.last().map_or(&[][..], |last| &last.volumes);
                let [entered, left] = in_and_out(volumes).map(|own| significant(own, 3));
                let (time, unit) = (self.time(self.clock.end), volume_unit(&self.end.flow));
                format!("In {time}, {entered} {unit} flows in and {left} {unit} out")
            })
    }

    /// Adds the pore pressures, the rain and the run's course, with the `phreatic_lines` of each time.
    pub fn add_to(
        &self,
        report: &mut Report,
        file: &ModelFile,
        highlight: Option<&Highlight>,
        phreatic_lines: &[(String, Vec<Polyline>)],
    ) {
        let drawings = Drawings::new(file, self.end);
        let is_drawdown = highlight.is_some_and(Highlight::is_drawdown);
        if !is_drawdown {
            self.add_rain(report);
        }
        report.section("Pore pressure");
        if let Some(run) = &self.end.model.transient {
            report.paragraph(format!(
                "The run starts from {}.",
                inputs::start(&run.start)
            ));
        }
        let earlier = highlight.filter(|own| own.moment.flow.time() < self.clock.end);
        if let Some(own) = earlier {
            let when = format!(
                " after {}, {}",
                self.time(own.moment.flow.time()),
                own.reason()
            );
            Drawings::new(file, &own.moment).add_pore_pressures(report, &when);
        }
        drawings.add_pore_pressures(
            report,
            &format!(" at the end, after {}", self.time(self.clock.end)),
        );
        self.add_pore_pressure_charts(report);
        self.add_phreatic_lines(
            report,
            &drawings,
            &phreatic_lines[..self.states.len().min(phreatic_lines.len())],
        );
        if is_drawdown {
            self.add_rain(report);
        }
        report.section("Through time");
        self.add_head_charts(report);
        self.add_gradient_chart(report);
        self.add_flow_charts(report);
        report.table(&self.table(), "The flows at each output time, and the volumes until then. Each sums the boundaries' net amounts.");
    }

    fn add_phreatic_lines(
        &self,
        report: &mut Report,
        drawings: &Drawings,
        all: &[(String, Vec<Polyline>)],
    ) {
        let sampled = (0..all.len()).filter(|&step| is_sampled(step, all.len(), MOST_SERIES));
        let sampled = Vec::from_iter(sampled.map(|step| &all[step]));
        if sampled.iter().all(|(_, lines)| lines.is_empty()) {
            return;
        }
        let mut section = drawings.main_section().figure;
        for (index, (time, lines)) in sampled.iter().enumerate() {
            let pen = Pen::solid(Color::ramp(index as f64 / (sampled.len() - 1) as f64));
            section.line(time, lines.join(&GAP), pen);
        }
        report.figure(
            &section,
            format!(
                "The phreatic line as time passes. {}.",
                drawings.main_title()
            ),
        );
    }

    fn moments(&self) -> impl Iterator<Item = (&State, Moment)> {
        (self.states.iter()).filter_map(|state| Some((&**state, state.moment?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_keeps_both_ends_and_its_limit() {
        for count in 2..200 {
            let steps: Vec<usize> = (0..count).filter(|&s| is_sampled(s, count, 7)).collect();
            assert_eq!((steps[0], steps[steps.len() - 1]), (0, count - 1));
            assert!((count.min(4)..=7).contains(&steps.len()), "{steps:?}");
        }
    }
}
