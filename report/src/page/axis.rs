//! Axes: their ranges, their ticks, and the map from data to pixels.

use super::{Extent, number};

/// One axis of a chart. Its range follows the data unless it is given one.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) label: String,
    kind: Kind,
    range: Option<[f64; 2]>,
    anchors: Vec<f64>,
}

#[derive(Clone, Debug)]
enum Kind {
    Linear,
    Log,
    /// Names at 0, 1, 2 and so on.
    Categories(Vec<String>),
}

impl Axis {
    /// A linear axis. The label carries the unit: `"Length (m)"`.
    pub fn linear(label: impl Into<String>) -> Self {
        Self::new(label.into(), Kind::Linear)
    }

    /// A logarithmic axis. Values that are not positive are left out.
    pub fn log(label: impl Into<String>) -> Self {
        Self::new(label.into(), Kind::Log)
    }

    pub(super) fn categories(names: Vec<String>) -> Self {
        let last = names.len().max(1) as f64 - 1.0;
        Self::new(String::new(), Kind::Categories(names)).range(-0.6, last + 0.6)
    }

    fn new(label: String, kind: Kind) -> Self {
        Self {
            label,
            kind,
            range: None,
            anchors: Vec::new(),
        }
    }

    /// Makes the axis reach `value` whatever the data, usually zero.
    pub fn including(mut self, value: f64) -> Self {
        self.anchors.push(value);
        self
    }

    /// Fixes the range. What lies beyond it is cut off.
    pub fn range(mut self, low: f64, high: f64) -> Self {
        self.range = (low < high).then_some([low, high]);
        self
    }

    /// Where `value` lies along the axis, in units that are linear on the page.
    fn position(&self, value: f64) -> f64 {
        match self.kind {
            Kind::Log => value.log10(),
            _ => value,
        }
    }

    /// The positions of the axis's ends, given what it must show.
    pub(super) fn span(&self, values: impl Iterator<Item = f64>) -> [f64; 2] {
        if let Some(range) = self.range {
            return range.map(|end| self.position(end));
        }
        let values = values.chain(self.anchors.iter().copied());
        let Some(Extent { low, high }) = Extent::of(values.map(|value| self.position(value)))
        else {
            return [0.0, 1.0];
        };
        if matches!(self.kind, Kind::Log) {
            let margin = 0.04 * (high - low).max(1.0);
            // Under a decade of data would leave too few ticks to read the scale from.
            return match high - low < 1.0 {
                true => [(low - margin).floor(), (high + margin).ceil()],
                false => [low - margin, high + margin],
            };
        }
        if high - low <= 1e-9 * high.abs() {
            let margin = if high == 0.0 { 1.0 } else { 0.1 * high.abs() };
            return [low - margin, high + margin];
        }
        let margin = |end: f64| match self.anchors.contains(&end) {
            true => 0.0,
            false => 0.04 * (high - low),
        };
        [low - margin(low), high + margin(high)]
    }

    /// About `wanted` ticks within `span`, as positions and labels.
    pub(super) fn ticks(&self, span: [f64; 2], wanted: f64) -> Vec<(f64, String)> {
        let width = span[1] - span[0];
        match &self.kind {
            Kind::Categories(names) => (0..).map(f64::from).zip(names.iter().cloned()).collect(),
            Kind::Log if width <= 2.0 => multiples([span[0].floor(), span[1]], 1.0)
                .flat_map(|decade| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powf(decade)))
                .map(|value| (value.log10(), number::plain(value)))
                .filter(|(position, _)| (span[0] - 1e-9..=span[1] + 1e-9).contains(position))
                .collect(),
            Kind::Log => multiples(span, (width / wanted).round().max(1.0))
                .map(|decade| match -3.0 < span[0] && span[1] < 5.0 {
                    true => (decade, number::plain(10f64.powf(decade))),
                    false => (decade, power_of_ten(decade as i32)),
                })
                .collect(),
            Kind::Linear => {
                let step = round_step(width / wanted);
                let size = span[0].abs().max(span[1].abs());
                let decimals = |step: f64| (-step.log10() - 1e-9).ceil().max(0.0) as usize;
                let label = |value: f64| match size {
                    _ if value == 0.0 => "0".to_owned(),
                    2e-3..1e7 => number::fixed(value, decimals(step)),
                    _ => {
                        let exponent = size.log10().floor();
                        let unit = 10f64.powf(exponent);
                        let mantissa = number::fixed(value / unit, decimals(step / unit));
                        format!("{mantissa}e{exponent}")
                    }
                };
                multiples(span, step).map(|at| (at, label(at))).collect()
            }
        }
    }
}

/// An axis laid on the page.
pub(super) struct Scale<'a> {
    pub axis: &'a Axis,
    pub span: [f64; 2],
    pub pixels: [f64; 2],
}

impl Scale<'_> {
    pub fn pixel_of_value(&self, value: f64) -> f64 {
        self.pixel_of_position(self.axis.position(value))
    }

    pub fn pixel_of_position(&self, position: f64) -> f64 {
        let fraction = (position - self.span[0]) / (self.span[1] - self.span[0]);
        self.pixels[0] + fraction * (self.pixels[1] - self.pixels[0])
    }
}

/// The number nearest `rough` that is 1, 2 or 5 times a power of ten.
pub fn round_step(rough: f64) -> f64 {
    let power = 10f64.powf(rough.log10().floor());
    match rough / power {
        ..1.5 => power,
        ..3.3 => 2.0 * power,
        ..7.1 => 5.0 * power,
        _ => 10.0 * power,
    }
}

/// The multiples of `step` within a span, its ends included.
pub fn multiples([low, high]: [f64; 2], step: f64) -> impl Iterator<Item = f64> {
    let (first, last) = ((low / step - 1e-9).ceil(), (high / step + 1e-9).floor());
    (0..(last - first + 1.0) as usize).map(move |i| (first + i as f64) * step)
}

fn power_of_ten(exponent: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    let raised: String = exponent.to_string().chars().map(raise).collect();
    format!("10{raised}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis, values: &[f64]) -> Vec<String> {
        let ticks = axis.ticks(axis.span(values.iter().copied()), 5.0);
        ticks.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn linear_ticks_are_round_and_distinct() {
        let from_zero = Axis::linear("").including(0.0);
        assert_eq!(
            labels(from_zero.clone(), &[0.83]),
            ["0", "0.2", "0.4", "0.6", "0.8"]
        );
        assert_eq!(labels(from_zero, &[3e-6]).last().unwrap(), "3.0e-6");
        assert_eq!(labels(Axis::linear(""), &[1000.01, 1000.05])[0], "1000.01");
    }

    #[test]
    fn a_log_axis_skips_what_is_not_positive() {
        let ticks = labels(Axis::log(""), &[0.0, -1.0, 1e-3, 1.0]);
        assert_eq!(ticks, ["10⁻³", "10⁻²", "10⁻¹", "10⁰"]);
    }

    #[test]
    fn no_data_or_constant_data_still_give_a_scale() {
        for values in [&[][..], &[0.0], &[f64::NAN], &[7.0, 7.0]] {
            assert!(labels(Axis::linear(""), values).len() >= 2);
            assert!(labels(Axis::log(""), values).len() >= 2);
        }
    }
}
