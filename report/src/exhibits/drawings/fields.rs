//! Pore pressure and gradient as bands of colour, and the mesh.

use fem3d::{Field, UNIT_WEIGHT_OF_WATER};

use super::flow_net::{FlowNet, levels_within};
use super::window::{Window, bounds, size};
use crate::page::number::plain;
use crate::page::{Color, ColorBar, GAP, Pen, Xy};

/// About how many bands of pore pressure a drawing has.
const PRESSURE_BANDS: f64 = 9.0;
const GRADIENT_LEVELS: usize = 7;
/// Keeps a uniform field that lies on a level from breaking into specks.
const ROUNDING: f64 = 1e-4;
const MOST_NODES_DRAWN: usize = 12_000;
const ISOBAR: Pen = Pen::thin(Color::INK).width(0.3);
const ELEMENT: Pen = Pen::thin(Color::INK).width(0.25);

impl FlowNet<'_> {
    /// Fills the soil by its pore pressure, and labels the lines between the bands. `None` if it is
    /// the same everywhere.
    pub fn pore_pressure(&mut self) -> Option<&mut Self> {
        let field = self.slice.pressure_heads();
        let [low, high] = self.usual_range(&field, 0.01, 0.0)?;
        let levels = levels_within(
            [low, high].map(|head| head * UNIT_WEIGHT_OF_WATER),
            PRESSURE_BANDS,
        );
        let heads = Vec::from_iter(
            levels
                .iter()
                .map(|level| level / UNIT_WEIGHT_OF_WATER - ROUNDING),
        );
        let bands = levels.len() + 1;
        let dry =
            levels.partition_point(|&level| level <= 0.0) + usize::from(*levels.last()? < 0.0);
        let share = |index: usize, count: usize| index as f64 / (count.max(4) - 1) as f64;
        let suctions = (0..dry).rev().map(|i| Color::suction(share(i, dry)));
        let pressures = (0..bands - dry).map(|i| Color::pressure(share(i, bands - dry)));
        let bar = ColorBar {
            title: "Pore pressure (kPa)".to_owned(),
            colors: suctions.chain(pressures).collect(),
            levels: levels.clone(),
        };
        self.bands(&field, &heads, bar);
        for (level, head) in levels.into_iter().zip(heads).filter(|own| own.0 != 0.0) {
            for line in field.contours(head) {
                self.figure.contour("", &plain(level), line, ISOBAR);
            }
        }
        Some(self)
    }

    /// Fills the soil by the size of its gradient; `None` in still water. Above a water table a
    /// gradient can be very large where next to nothing flows, so that soil is left blank.
    pub fn gradient(&mut self) -> Option<&mut Self> {
        let has_water_table = self.slice.pressure_heads().range()?[1] > ROUNDING;
        let field = (self.slice).gradients(if has_water_table {
            0.0
        } else {
            f64::NEG_INFINITY
        });
        let levels = gradient_levels(self.usual_range(&field, 0.5, 0.001)?)?;
        let colors = (0..=levels.len()).map(|i| Color::steepness(i as f64 / levels.len() as f64));
        let edges = Vec::from_iter(levels.iter().map(|level| level * (1.0 - ROUNDING)));
        let bar = ColorBar {
            title: "Gradient".to_owned(),
            colors: colors.collect(),
            levels,
        };
        self.bands(&field, &edges, bar);
        if has_water_table {
            (self.figure).band(
                "Under suction",
                self.slice.dry_areas().join(&GAP),
                Color::SHADE,
            );
        }
        Some(self)
    }

    /// Draws the elements.
    pub fn elements(&mut self) -> &mut Self {
        self.figure.line("", self.slice.edges().join(&GAP), ELEMENT);
        self
    }

    /// The window, or so much of it round its middle node that the page stays small.
    pub fn window_for_elements(&self) -> Window {
        let field = self.slice.heads();
        let mut points = Vec::from_iter(
            field
                .points()
                .map(|(point, _)| point)
                .filter(|&own| self.window.shows(own)),
        );
        if points.len() <= MOST_NODES_DRAWN {
            return self.window;
        }
        let sizes = bounds(&points).map(size);
        let centre = [0, 1].map(|i| {
            let middle = points.len() / 2;
            points
                .select_nth_unstable_by(middle, |a, b| a[i].total_cmp(&b[i]))
                .1[i]
        });
        let remoteness = |at: &Xy| {
            f64::max(
                (at[0] - centre[0]).abs() / sizes[0],
                (at[1] - centre[1]).abs() / sizes[1],
            )
        };
        points.select_nth_unstable_by(MOST_NODES_DRAWN, |a, b| {
            remoteness(a).total_cmp(&remoteness(b))
        });
        Window {
            crop: bounds(&points[..MOST_NODES_DRAWN]).map(Some),
            ..self.window
        }
    }

    /// `edges` are the bar's levels in the field's own unit.
    fn bands(&mut self, field: &Field, edges: &[f64], bar: ColorBar) {
        let areas = field.areas_above(&[&[f64::NEG_INFINITY], edges].concat());
        for (area, &color) in areas.iter().zip(&bar.colors) {
            self.figure.band("", area.join(&GAP), color);
        }
        self.figure.color_bar(bar);
    }

    /// The range of the values shown, without these shares of the area at its two ends: a dried crust
    /// or a sharp corner would take all the bands for itself.
    fn usual_range(&self, field: &Field, lowest: f64, highest: f64) -> Option<[f64; 2]> {
        let all = field.points().zip(field.areas());
        let shown = all.filter(|&((point, _), _)| self.window.shows(point));
        let mut values = Vec::from_iter(shown.map(|((_, value), area)| (value, area)));
        // A window may be smaller than the elements.
        if values.len() < 10 {
            return field.range();
        }
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut total = 0.0;
        for (_, area) in &mut values {
            total += *area;
            *area = total;
        }
        let quantile = |share: f64| values[values.partition_point(|own| own.1 < share * total)].0;
        Some([lowest, 1.0 - highest].map(quantile))
    }
}

/// Even steps up to the `steepest` gradient. If the `median` would be lost in the first, they are the
/// last few of 1, 2, 5, 10 and so on.
fn gradient_levels([median, steepest]: [f64; 2]) -> Option<Vec<f64>> {
    let all = (-7..4).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    let levels = Vec::from_iter(all.take_while(|level| level * (1.0 - ROUNDING) <= steepest));
    let last = &levels[levels.len().checked_sub(GRADIENT_LEVELS)?..];
    Some(match steepest < GRADIENT_LEVELS as f64 * median {
        true => levels_within([0.0, steepest], GRADIENT_LEVELS as f64),
        false => last.to_vec(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gradient_levels_suit_the_spread_and_still_water_has_none() {
        let levels = |range| {
            Vec::from_iter(gradient_levels(range).unwrap().into_iter().map(plain)).join(" ")
        };
        assert_eq!(levels([0.01, 0.75]), "0.005 0.01 0.02 0.05 0.1 0.2 0.5");
        assert_eq!(levels([0.2, 0.45]), "0.05 0.1 0.15 0.2 0.25 0.3 0.35 0.4");
        assert_eq!(gradient_levels([1e-13, 1e-12]), None);
    }
}
