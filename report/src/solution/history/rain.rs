//! Rain, and other given inflows, drawn from their own series and not from the output times.

use fem3d::{Boundary, Rainfall, Series};

use super::History;
use crate::exhibits::clock::{DAY, HOUR};
use crate::page::number::significant;
use crate::page::{Axis, Color, Figure, Pen, Report, Xy};

const MOST_BOUNDARIES_DRAWN: usize = 4;
/// A running total is drawn in at least so many pieces, since it curves while the rate changes.
const PIECES: f64 = 200.0;
const MILLIMETRES: f64 = 1000.0;
/// What a rate is called above zero, and below.
const RAIN: [&str; 2] = ["Rain", "Potential evaporation"];
const FLUX: [&str; 2] = ["Given inflow", "Given outflow"];

/// Reads one part of the rain.
type Part = fn(&Rainfall) -> f64;

impl History<'_> {
    /// How much fell, and what became of it, as depths over all the ground that it falls on.
    pub fn rain_sentence(&self) -> Option<String> {
        let volumes = &self.states.last()?.rain_volumes;
        let area: f64 = volumes.iter().map(|(name, _)| self.catchment(name)).sum();
        let depth =
            |read: Part| MILLIMETRES * volumes.iter().map(|(_, own)| read(own)).sum::<f64>() / area;
        let [fell, soaked_in, ran_off, evaporated] = [
            depth(|own| own.fell),
            depth(|own| own.soaked_in),
            depth(|own| own.ran_off),
            depth(|own| own.evaporated),
        ];
        let (time, words) = (self.time(self.clock.end), |depth| {
            format!("{} mm", significant(depth, 3))
        });
        let mut parts = Vec::from_iter((fell > 0.0).then(|| match ran_off > 1e-4 * fell {
            true => format!(
                "{} of rain falls: {} soaks in and {} runs off",
                words(fell),
                words(soaked_in),
                words(ran_off)
            ),
            false => format!("{} of rain falls, and all of it soaks in", words(fell)),
        }));
        parts.extend((evaporated > 0.0).then(|| format!("{} evaporates", words(evaporated))));
        (!parts.is_empty()).then(|| format!("In {time}, {}", parts.join("; ")))
    }

    /// A section of its own, unless no boundary is given any water.
    pub(super) fn add_rain(&self, report: &mut Report) {
        let given = self
            .end
            .model
            .boundaries
            .iter()
            .filter_map(|own| match &own.condition {
                Boundary::Rain { rate, .. } => Some((&own.name, RAIN, rate)),
                Boundary::Flux(rate) => Some((&own.name, FLUX, rate)),
                _ => None,
            });
        let given = given.filter(|(.., rate)| rate.range() != [0.0; 2]);
        let given = Vec::from_iter(given.take(MOST_BOUNDARIES_DRAWN));
        for (index, &(name, kind @ [inward, outward], rate)) in given.iter().enumerate() {
            if index == 0 {
                report.section(inward);
            }
            if given[..index].iter().all(|other| other.2 != rate) {
                let alike = given.iter().filter(|other| other.2 == rate);
                let names =
                    Vec::from_iter(alike.map(|other| format!("“{}”", other.0))).join(" and ");
                let remark = (rate.range()[0] < 0.0)
                    .then(|| format!(" Below zero it is {}.", outward.to_lowercase()));
                let caption = format!(
                    "{inward} on {names}, as it was given.{}",
                    remark.unwrap_or_default()
                );
                report.figure(&self.rates(inward, rate), caption);
            }
            report.figure(
                &self.totals(name, kind, rate),
                format!("Depths since the start, on “{name}”."),
            );
        }
    }

    fn rates(&self, kind: &str, rate: &Series) -> Figure {
        let (unit, seconds) = if self.clock.seconds < DAY {
            ("mm/h", HOUR)
        } else {
            ("mm/day", DAY)
        };
        let course = self
            .clock
            .course(rate)
            .into_iter()
            .chain([[self.clock.end, 0.0]]);
        let place = |[time, rate]: Xy| self.clock.place([time, MILLIMETRES * seconds * rate]);
        let outline = Vec::from_iter([[0.0; 2]].into_iter().chain(course).map(place));
        let mut chart = self
            .clock
            .chart(Axis::linear(format!("{kind} ({unit})")).including(0.0));
        // The edge shows a storm that is narrower than a pixel.
        chart.band("", outline.clone(), Color::ramp(0.15)).line(
            "",
            outline,
            Pen::thin(Color::BLUE),
        );
        chart
    }

    fn totals(&self, name: &str, kind: [&str; 2], rate: &Series) -> Figure {
        let mut chart = self.clock.chart(Axis::linear("Depth (mm)").including(0.0));
        let course = self.clock.course(rate);
        for (name, (way, color)) in kind
            .into_iter()
            .zip([(1.0, Color::INK), (-1.0, Color::GREY)])
        {
            let total = running_total(&course, way, self.clock.end / PIECES);
            if let Some(&[_, depth]) = total.last().filter(|[_, depth]| *depth > 0.0) {
                let points = total
                    .iter()
                    .map(|&[time, depth]| self.clock.place([time, MILLIMETRES * depth]));
                chart.line(
                    &format!("{name}: {} mm", significant(MILLIMETRES * depth, 3)),
                    points,
                    Pen::solid(color),
                );
            }
        }
        let Some(end) = self.states.last() else {
            return chart;
        };
        let Some(i) = end.rain_volumes.iter().position(|(own, _)| own == name) else {
            return chart;
        };
        let fates: [(&str, Part); 3] = [
            ("Soaked in", |own| own.soaked_in),
            ("Ran off", |own| own.ran_off),
            ("Evaporated", |own| own.evaporated),
        ];
        let scale = MILLIMETRES / self.catchment(name);
        for (index, (fate, read)) in fates.into_iter().enumerate() {
            let depth = scale * read(&end.rain_volumes[i].1);
            if depth > 1e-3 {
                let name = format!("{fate}: {} mm", significant(depth, 3));
                let depths = self.read(|state| Some(scale * read(&state.rain_volumes[i].1)));
                // A line between the output times would run ahead of the rain.
                chart.dots(&name, depths, Color::series(index));
            }
        }
        chart
    }

    fn catchment(&self, boundary: &str) -> f64 {
        self.end
            .flow
            .problem()
            .catchment(boundary)
            .unwrap_or_default()
    }
}

/// The integral of the part of a rate that has the sign of `way`, at steps of at most `longest`.
fn running_total(course: &[Xy], way: f64, longest: f64) -> Vec<Xy> {
    let (mut points, mut total) = (vec![[0.0; 2]], 0.0);
    for &[[start, first], [end, last]] in course.array_windows() {
        let pieces = ((end - start) / longest).ceil();
        for piece in (0..pieces as u32).map(f64::from) {
            let [a, b] =
                [piece, piece + 1.0].map(|at| way * (first + (last - first) * at / pieces));
            let mean = match a * b < 0.0 {
                true => a.max(b).powi(2) / (2.0 * (a - b).abs()),
                false => a.midpoint(b).max(0.0),
            };
            total += mean * (end - start) / pieces;
            points.push([start + (end - start) * (piece + 1.0) / pieces, total]);
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn totals_part_rain_from_evaporation_exactly() {
        let course = [[0.0, 0.0], [0.0, 3.0], [4.0, -1.0], [4.0, 2.0], [5.0, 2.0]];
        for longest in [0.7, 10.0] {
            let [rain, dry] =
                [1.0, -1.0].map(|way| running_total(&course, way, longest).pop().unwrap());
            assert!((rain[1] - 6.5).abs() < 1e-12 && (dry[1] - 0.5).abs() < 1e-12);
            assert_eq!(rain[0], 5.0);
        }
    }
}
