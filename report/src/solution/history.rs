//! How a transient run went.

use std::sync::Arc;

use analysis::Solution;
use analysis::state::{Moment, ProbeState, State};
use fem3d::{Polyline, Series, Start};

use super::CONTACT_GRADIENTS;
use crate::exhibits::{Drawings, flow_unit, volume_unit};
use crate::page::number::{plain, significant};
use crate::page::{Axis, Color, Figure, Listing, Pen, Report, Xy};

/// More lines than these cannot be told apart in one figure.
pub const MOST_SERIES: usize = 7;
const MOST_CHARTS_OF_PROBES: usize = 4;
/// The table shows about this many times; the files have them all.
const MOST_ROWS: usize = 25;

pub struct History<'a> {
    end: &'a Solution,
    start: &'a Start,
    /// At the start, and at each output time.
    states: &'a [Arc<State>],
    clock: Clock,
}

/// Picks at most `most` of `count` steps, evenly, with the first and the last among them.
pub fn is_sampled(step: usize, count: usize, most: usize) -> bool {
    step + 1 == count || step.is_multiple_of((count - 1).div_ceil(most - 1))
}

impl<'a> History<'a> {
    /// `None` for steady flow.
    pub fn of(end: &'a Solution) -> Option<Self> {
        Some(Self {
            start: &end.model.transient.as_ref()?.start,
            states: &end.history,
            clock: Clock::for_run(end.flow.time()),
            end,
        })
    }

    /// A time of this run, with its unit.
    pub fn time(&self, seconds: f64) -> String {
        format!("{} {}", self.clock.number(seconds), self.clock.unit)
    }

    /// The totals at each time, or at a sample of many.
    pub fn table(&self) -> Listing {
        let flow = &self.end.flow;
        let mut table = Listing::new([
            self.clock.label(),
            format!("Inflow ({})", flow_unit(flow)),
            format!("Outflow ({})", flow_unit(flow)),
            format!("Stored ({})", volume_unit(flow)),
            "Mass balance".to_owned(),
        ]);
        for (step, (state, moment)) in self.moments().enumerate() {
            if is_sampled(step, self.states.len(), MOST_ROWS) {
                let [entering, leaving] = state.in_and_out();
                table.row([
                    self.clock.number(moment.time),
                    significant(entering, 4),
                    significant(leaving, 4),
                    significant(moment.stored, 4),
                    significant(state.mass_balance, 2),
                ]);
            }
        }
        table
    }

    /// Adds the run to a report, with the phreatic lines that were `drawn` on the way.
    pub fn add_to(
        &self,
        report: &mut Report,
        file: &scenarios::ModelFile,
        drawn: &[(f64, Vec<Polyline>)],
    ) {
        let (flow, drawings) = (&self.end.flow, Drawings::new(file, self.end));
        let mut section = drawings.main_section().figure;
        let start = match self.start {
            Start::Steady => "the steady flow under its first boundary values".to_owned(),
            Start::Hydrostatic(level) => format!("still water up to {} m", plain(*level)),
            Start::PressureHead(head) => {
                format!("a pressure head of {} m everywhere", plain(*head))
            }
            Start::Heads(_) => "given heads".to_owned(),
        };
        report
            .section("Through time")
            .paragraph(format!("The run starts from {start}."));
        for (index, (time, lines)) in drawn.iter().enumerate() {
            let pen = Pen::solid(Color::ramp(index as f64 / (drawn.len() - 1) as f64));
            for line in lines {
                section.line(&self.time(*time), line.iter().copied(), pen);
            }
        }
        if drawn.iter().any(|(_, lines)| !lines.is_empty()) {
            report.figure(&section, "The phreatic line as time passes, to scale.");
        }
        for chart in self.head_charts() {
            report.figure(
                &chart,
                "Head at the probes, and on the boundaries that set one.",
            );
        }
        if self.states[0].contact.is_some() {
            let mut chart = self.chart("Gradient");
            for (i, (name, _, read)) in CONTACT_GRADIENTS.into_iter().enumerate() {
                self.plot(&mut chart, name, i, |state| read(&state.contact?));
            }
            report.figure(
                &chart,
                "The gradients along the contact at the output times.",
            );
        }
        let mut inflows = self.chart(&format!("Inflow ({})", flow_unit(flow)));
        for (i, (name, _)) in self.states[0].boundaries.iter().enumerate() {
            self.plot(&mut inflows, name, i, |state| Some(state.boundaries[i].1));
        }
        let mut stored = self.chart(&format!("Stored ({})", volume_unit(flow)));
        self.plot(&mut stored, "", 0, |state| Some(state.moment?.stored));
        report
            .figures([
                (
                    inflows,
                    "Net inflow through each boundary at the output times.",
                ),
                (stored, "Water gained since the start."),
            ])
            .table(&self.table(), "Totals through time.");
    }

    fn head_charts(&self) -> Vec<Figure> {
        let (model, all) = (&self.end.model, &self.states[0].probes);
        let mut levels = Vec::from_iter(
            model
                .boundaries
                .iter()
                .filter_map(|own| Some((&own.name, own.level()?))),
        );
        // Of boundaries under the same water, the last is kept, since a drain comes before its tailwater.
        levels.reverse();
        levels.dedup_by_key(|(_, level)| *level);
        levels.reverse();
        let mut probes: Vec<_> = all.iter().enumerate().collect();
        // Probes that repeat others further from the spillway wall would only lie on top of them.
        probes.retain(|&(index, own)| {
            model.wraparound.is_none()
                || !all[..index]
                    .iter()
                    .any(|other| (other.x, other.y) == (own.x, own.y))
        });
        let charts = probes.len().div_ceil(MOST_SERIES);
        let per_chart = probes.len().div_ceil(charts.max(1)).max(1);
        let chart = |probes: &[(usize, &ProbeState)]| {
            let mut chart = self.chart("Head (m)");
            for (index, (name, level)) in levels.iter().enumerate() {
                let color = [Color::INK, Color::GREY, Color::RED][index % 3];
                chart.line(name, self.level(level), Pen::thin(color).dashed());
            }
            for (index, &(i, probe)) in probes.iter().enumerate() {
                self.plot(&mut chart, &probe.name, index, |state| state.probes[i].head);
            }
            chart
        };
        let charts = probes.chunks(per_chart).map(chart);
        charts.take(MOST_CHARTS_OF_PROBES).collect()
    }

    fn moments(&self) -> impl Iterator<Item = (&State, Moment)> {
        (self.states.iter()).filter_map(|state| Some((&**state, state.moment?)))
    }

    /// Adds a chart's `index`th line, with a dot at each output time unless they are many.
    fn plot(
        &self,
        chart: &mut Figure,
        name: &str,
        index: usize,
        read: impl Fn(&State) -> Option<f64>,
    ) {
        let point = |(state, now): (_, Moment)| {
            [
                now.time / self.clock.seconds,
                read(state).unwrap_or(f64::NAN),
            ]
        };
        let points: Vec<Xy> = self.moments().map(point).collect();
        if points.iter().any(|point| point[1].is_finite()) {
            let color = Color::series(index);
            chart.line(name, points.iter().copied(), Pen::solid(color));
            if points.len() <= MOST_ROWS {
                chart.dots(name, points, color);
            }
        }
    }

    /// A boundary's own points during the run, so that its jumps stay sharp.
    fn level(&self, series: &Series) -> Vec<Xy> {
        let end = self.clock.end;
        let inside =
            (series.points().iter().copied()).filter(|[time, _]| (0.0..end).contains(time));
        let points = [[0.0, series.at(0.0)]].into_iter().chain(inside);
        (points.chain([[end, series.at(end)]]))
            .map(|[time, level]| [time / self.clock.seconds, level])
            .collect()
    }

    fn chart(&self, quantity: &str) -> Figure {
        let time = Axis::linear(self.clock.label());
        Figure::chart(time, Axis::linear(quantity))
    }
}

/// The unit of time that suits a run.
struct Clock {
    unit: &'static str,
    seconds: f64,
    end: f64,
}

impl Clock {
    fn for_run(end: f64) -> Self {
        let units = [("days", 86_400.0), ("h", 3600.0), ("min", 60.0)];
        let fitting = units.into_iter().find(|(_, seconds)| end >= 3.0 * seconds);
        let (unit, seconds) = fitting.unwrap_or(("s", 1.0));
        Self { unit, seconds, end }
    }

    fn number(&self, seconds: f64) -> String {
        plain(seconds / self.seconds)
    }

    fn label(&self) -> String {
        format!("Time ({})", self.unit)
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
