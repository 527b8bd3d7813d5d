//! The probes, the gradients and the flows of a run, against time.

use analysis::state::{Moment, ProbeState, State};

use super::super::CONTACT_GRADIENTS;
use super::{History, MOST_ROWS, MOST_SERIES};
use crate::exhibits::{flow_unit, volume_unit};
use crate::page::{Axis, Color, Figure, Pen, Report, Xy};

const MOST_CHARTS_OF_PROBES: usize = 4;

impl History<'_> {
    pub(super) fn add_pore_pressure_charts(&self, report: &mut Report) {
        let groups = self.probe_groups();
        for group in groups.iter().take(MOST_CHARTS_OF_PROBES) {
            let mut chart = self.clock.chart(Axis::linear("Pore pressure (kPa)"));
            self.plot_probes(&mut chart, group, |probe| probe.pore_pressure);
            report.figure(&chart, "Pore pressure at the probes, at the output times.");
        }
        if groups.len() > MOST_CHARTS_OF_PROBES {
            report.paragraph("The other probes are in history.csv.");
        }
    }

    /// With no probes, the levels are drawn alone, if any of them changes.
    pub(super) fn add_head_charts(&self, report: &mut Report) {
        let boundaries = self.end.model.boundaries.iter();
        let mut levels =
            Vec::from_iter(boundaries.filter_map(|own| Some((&own.name, own.level()?))));
        // Of boundaries under the same water, the last is kept, since a drain comes before its tailwater.
        levels.reverse();
        levels.dedup_by_key(|(_, level)| *level);
        levels.reverse();
        let mut chart = self.clock.chart(Axis::linear("Head (m)"));
        for (index, (name, level)) in levels.iter().enumerate() {
            let color = [Color::INK, Color::GREY, Color::RED][index % 3];
            let points = self
                .clock
                .course(level)
                .into_iter()
                .map(|own| self.clock.place(own));
            chart.line(name, points, Pen::thin(color).width(1.1).dashed());
        }
        let groups = self.probe_groups();
        if groups.is_empty() && levels.iter().any(|(_, level)| level.points().len() > 1) {
            report.figure(&chart, "Head on the boundaries that set one.");
        }
        for group in groups.iter().take(MOST_CHARTS_OF_PROBES) {
            let mut chart = chart.clone();
            self.plot_probes(&mut chart, group, |probe| probe.head);
            report.figure(
                &chart,
                "Head at the probes, and on the boundaries that set one.",
            );
        }
    }

    pub(super) fn add_gradient_chart(&self, report: &mut Report) {
        let mut chart = self.clock.chart(Axis::linear("Gradient").including(0.0));
        for (index, (name, _)) in CONTACT_GRADIENTS.into_iter().enumerate() {
            self.plot(&mut chart, name, index, |state| {
                state.contact?.gradients()[index]
            });
        }
        self.plot(
            &mut chart,
            "Upward, at the worst place",
            CONTACT_GRADIENTS.len(),
            |state| Some(state.safety.heave.as_ref()?.gradient),
        );
        report.figure(&chart, "The largest gradients at the output times.");
    }

    /// Flows come from the volumes, since a storm can pass between two output times.
    pub(super) fn add_flow_charts(&self, report: &mut Report) {
        let (flow, moments) = (&self.end.flow, Vec::from_iter(self.moments()));
        let [mut flows, mut volumes] = [("Inflow", flow_unit(flow)), ("Volume", volume_unit(flow))]
            .map(|(name, unit)| self.clock.chart(Axis::linear(format!("{name} ({unit})"))));
        let has_flow = |&i: &usize| self.states.iter().any(|state| state.volumes[i].1 != 0.0);
        for (index, i) in (0..self.states[0].volumes.len())
            .filter(has_flow)
            .enumerate()
        {
            let steps = moments
                .array_windows()
                .flat_map(|[(before, from), (after, to)]| {
                    let mean = (after.volumes[i].1 - before.volumes[i].1) / (to.time - from.time);
                    [from, to].map(|moment| self.clock.place([moment.time, mean]))
                });
            let name = &self.states[0].volumes[i].0;
            flows.line(name, steps, Pen::solid(Color::series(index)));
            self.plot(&mut volumes, name, index, |state| Some(state.volumes[i].1));
        }
        if !volumes.is_empty() {
            let stored = self.read(|state| Some(state.moment?.stored));
            volumes.line("Stored", stored, Pen::thin(Color::INK).width(1.1).dashed());
        }
        report.figures([
            (
                flows,
                "Net inflow through each boundary: its mean from one output time to the next.",
            ),
            (
                volumes,
                "The net volume that each boundary has let in since the start, and their sum.",
            ),
        ]);
    }

    /// Adds a chart's `index`th line, with a dot at each output time unless they are many.
    fn plot(
        &self,
        chart: &mut Figure,
        name: &str,
        index: usize,
        read: impl Fn(&State) -> Option<f64>,
    ) {
        let (points, color) = (self.read(read), Color::series(index));
        chart.line(name, points.iter().copied(), Pen::solid(color));
        if points.len() <= MOST_ROWS {
            chart.dots(name, points, color);
        }
    }

    pub(super) fn read(&self, read: impl Fn(&State) -> Option<f64>) -> Vec<Xy> {
        let point = |(state, now): (_, Moment)| [now.time, read(state).unwrap_or(f64::NAN)];
        self.moments()
            .map(|own| self.clock.place(point(own)))
            .collect()
    }

    fn plot_probes(
        &self,
        chart: &mut Figure,
        group: &[usize],
        read: fn(&ProbeState) -> Option<f64>,
    ) {
        for (index, &i) in group.iter().enumerate() {
            let name = &self.states[0].probes[i].name;
            self.plot(chart, name, index, |state| read(&state.probes[i]));
        }
    }

    /// The numbers of the probes, in groups of about one size that each fit a chart.
    fn probe_groups(&self) -> Vec<Vec<usize>> {
        let all = &self.states[0].probes;
        // Probes that repeat others further from the spillway wall would only lie on top of them.
        let is_new = |&i: &usize| {
            self.end.model.wraparound.is_none()
                || all[..i]
                    .iter()
                    .all(|other| (other.x, other.y) != (all[i].x, all[i].y))
        };
        let probes = Vec::from_iter((0..all.len()).filter(is_new));
        let charts = probes.len().div_ceil(MOST_SERIES).max(1);
        probes
            .chunks(probes.len().div_ceil(charts).max(1))
            .map(Vec::from)
            .collect()
    }
}
