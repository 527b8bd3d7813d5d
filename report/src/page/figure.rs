//! What a chart or a drawing shows, in the units of its data.

use super::{Axis, Color, ColorBar, Pen, Xy, multiples, round_step};

/// A chart or a to-scale drawing. Later items are drawn over earlier ones.
///
/// An item's `name` is its line in the legend. Items that share a name share that line, and an
/// empty name has none. A point that is not finite leaves a gap.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(super) axes: [Axis; 2],
    pub(super) proportions: Proportions,
    pub(super) items: Vec<Item>,
    pub(super) color_bar: Option<ColorBar>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Proportions {
    Chart,
    /// So many rows of bars.
    Rows(usize),
    /// A unit is so many times as long up as across.
    Drawing(f64),
}

#[derive(Clone, Debug)]
pub(super) struct Item {
    pub name: String,
    /// Written in the figure, on or beside the item.
    pub label: String,
    pub points: Vec<Xy>,
    pub mark: Mark,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Mark {
    Line(Pen),
    /// A line from edge to edge, at one value of the axis with this index.
    Rule(usize, Pen),
    Area(Color, Option<Pen>),
    /// A line that no label may cover.
    Barrier(Pen),
    /// Concrete, which no label may cover.
    Wall,
    /// A fill from top to bottom, between two values across.
    Stretch(Color),
    Dots(Color),
}

/// One bar of [`Figure::bars`].
#[derive(Clone, Debug)]
pub struct Bar {
    /// Its label.
    pub name: String,
    /// Its length.
    pub value: f64,
    /// Half the length of the whisker; zero for none.
    pub spread: f64,
}

impl Figure {
    /// An empty chart.
    pub fn chart(across: Axis, up: Axis) -> Self {
        Self {
            axes: [across, up],
            proportions: Proportions::Chart,
            items: Vec::new(),
            color_bar: None,
        }
    }

    /// An empty drawing whose axes have one scale. Axes with a range crop it.
    pub fn to_scale(across: Axis, up: Axis) -> Self {
        Self::exaggerated(across, up, 1.0)
    }

    /// An empty drawing in which heights are `factor` times too large.
    pub fn exaggerated(across: Axis, up: Axis, factor: f64) -> Self {
        Self {
            proportions: Proportions::Drawing(factor),
            ..Self::chart(across, up)
        }
    }

    /// Horizontal bars, the first on top. `label` names their axis.
    pub fn bars(label: &str, bars: impl IntoIterator<Item = Bar>) -> Self {
        let mut bars: Vec<Bar> = bars.into_iter().collect();
        bars.reverse();
        let names = Axis::categories(bars.iter().map(|bar| bar.name.clone()).collect());
        let mut figure = Self::chart(Axis::linear(label).including(0.0), names);
        figure.proportions = Proportions::Rows(bars.len());
        for (y, Bar { value, spread, .. }) in (0..).map(f64::from).zip(bars) {
            let bar = rectangle([0.0, y - 0.33], [value, y + 0.33]);
            figure.band("", bar, Color::ramp(0.15));
            if spread > 0.0 {
                let cap = |x: f64| [[x, y], [x, y - 0.18], [x, y + 0.18], [x, y]];
                let whisker = [cap(value - spread), cap(value + spread)].concat();
                figure.line("", whisker, Pen::solid(Color::INK).width(1.0));
            }
        }
        figure
    }

    /// A histogram of `values`, which `label` names. `counted` says what they are of: "Rows".
    pub fn histogram(label: &str, counted: &str, values: &[f64]) -> Self {
        let across = Axis::linear(label);
        let span = across.span(values.iter().copied());
        let step = round_step((span[1] - span[0]) / (values.len() as f64).sqrt().clamp(8.0, 50.0));
        let edges: Vec<f64> = multiples([span[0] - step, span[1]], step).collect();
        let mut counts = vec![0.0; edges.len()];
        for &value in values.iter().filter(|value| value.is_finite()) {
            counts[edges.partition_point(|&edge| edge <= value) - 1] += 1.0;
        }
        let mut figure = Self::chart(across, Axis::linear(counted).including(0.0));
        let mark = Mark::Area(Color::ramp(0.15), Some(Pen::thin(Color::BLUE).width(0.5)));
        for (edge, count) in edges.into_iter().zip(counts).filter(|bin| bin.1 > 0.0) {
            figure.add("", "", rectangle([edge, 0.0], [edge + step, count]), mark);
        }
        figure
    }

    /// Adds a line through `points`.
    pub fn line(
        &mut self,
        name: &str,
        points: impl IntoIterator<Item = Xy>,
        pen: Pen,
    ) -> &mut Self {
        self.add(name, "", points, Mark::Line(pen))
    }

    /// Adds a line with `label` written on it, or else beside it.
    pub fn contour(
        &mut self,
        name: &str,
        label: &str,
        points: impl IntoIterator<Item = Xy>,
        pen: Pen,
    ) -> &mut Self {
        self.add(name, label, points, Mark::Line(pen))
    }

    /// Adds dots: bold when they are few, and a fine cloud when they are many.
    pub fn dots(
        &mut self,
        name: &str,
        points: impl IntoIterator<Item = Xy>,
        color: Color,
    ) -> &mut Self {
        self.add(name, "", points, Mark::Dots(color))
    }

    /// Adds a dot with `label` beside it.
    pub fn marker(&mut self, name: &str, label: &str, at: Xy, color: Color) -> &mut Self {
        self.add(name, label, [at], Mark::Dots(color))
    }

    /// Adds a filled polygon with a thin edge.
    pub fn polygon(
        &mut self,
        name: &str,
        outline: impl IntoIterator<Item = Xy>,
        fill: Color,
    ) -> &mut Self {
        self.add(name, "", outline, Mark::Area(fill, Some(Pen::EDGE)))
    }

    /// Adds concrete, which labels keep off.
    pub fn wall(&mut self, name: &str, outline: impl IntoIterator<Item = Xy>) -> &mut Self {
        self.add(name, "", outline, Mark::Wall)
    }

    /// Adds a line that labels keep off, such as a cutoff.
    pub fn barrier(
        &mut self,
        name: &str,
        points: impl IntoIterator<Item = Xy>,
        pen: Pen,
    ) -> &mut Self {
        self.add(name, "", points, Mark::Barrier(pen))
    }

    /// Adds the scale of the figure's bands.
    pub fn color_bar(&mut self, bar: ColorBar) -> &mut Self {
        self.color_bar = Some(bar);
        self
    }

    /// Whether it has no data. Limits and shading are none.
    pub fn is_empty(&self) -> bool {
        let mut points = self.items.iter().flat_map(|item| &item.points);
        !points.any(super::path::is_finite)
    }

    /// Adds a filled polygon with no edge: water, an interval.
    pub fn band(
        &mut self,
        name: &str,
        outline: impl IntoIterator<Item = Xy>,
        fill: Color,
    ) -> &mut Self {
        self.add(name, "", outline, Mark::Area(fill, None))
    }

    /// Adds a line across the whole figure at height `y`, such as a [`Pen::LIMIT`].
    pub fn horizontal(&mut self, name: &str, y: f64, pen: Pen) -> &mut Self {
        self.add(name, "", [[f64::NAN, y]], Mark::Rule(1, pen))
    }

    /// Adds a line up the whole figure at `x`.
    pub fn vertical(&mut self, name: &str, x: f64, pen: Pen) -> &mut Self {
        self.add(name, "", [[x, f64::NAN]], Mark::Rule(0, pen))
    }

    /// Shades the figure from top to bottom between two values across.
    pub fn stretch(&mut self, name: &str, ends: [f64; 2], fill: Color) -> &mut Self {
        self.add(name, "", ends.map(|x| [x, f64::NAN]), Mark::Stretch(fill))
    }

    fn add(
        &mut self,
        name: &str,
        label: &str,
        points: impl IntoIterator<Item = Xy>,
        mark: Mark,
    ) -> &mut Self {
        self.items.push(Item {
            name: name.to_owned(),
            label: label.to_owned(),
            points: points.into_iter().collect(),
            mark,
        });
        self
    }
}

/// The outline of the rectangle with these opposite corners.
pub fn rectangle([x0, y0]: Xy, [x1, y1]: Xy) -> [Xy; 4] {
    [[x0, y0], [x1, y0], [x1, y1], [x0, y1]]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_histogram_counts_every_finite_value_once() {
        let mut values: Vec<f64> = (0..500).map(|i| f64::from(i).sin() * 3.0).collect();
        values.extend([f64::NAN, -3.0, 3.0]);
        for (values, expected) in [(&values[..], 502.0), (&[2.0; 3], 3.0), (&[], 0.0)] {
            let bins = Figure::histogram("", "", values).items;
            let total: f64 = bins.iter().map(|bin| bin.points[2][1]).sum();
            assert_eq!(total, expected);
        }
    }
}
