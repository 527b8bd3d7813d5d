//! Lays a figure on the page: its frame, ticks, shapes, labels and legend.

use super::axis::Scale;
use super::canvas::{Canvas, Key, MOST_BOLD_DOTS, Rect, Role, Shape, Text, shorten, text_width};
use super::figure::{Figure, Item, Mark, Proportions, rectangle};
use super::labels::Labels;
use super::path::near;
use super::{Color, GAP, Pen, Xy};

/// Room round the frame, in pixels. The left margin depends on the ticks.
const TOP: f64 = 8.0;
const RIGHT: f64 = 18.0;
const BOTTOM: f64 = 40.0;
/// A drawing's frame stays within these sizes, however slender the model.
const SMALLEST_FRAME: Xy = [180.0, 90.0];
const TALLEST_FRAME: f64 = 380.0;
const CHART_HEIGHT: f64 = 225.0;
/// The share of a figure's width that the name of a bar may take.
const LONGEST_NAME: f64 = 0.45;

impl Figure {
    /// The figure drawn at most `width` pixels wide.
    pub(super) fn draw(&self, width: f64) -> Canvas {
        let spans = [0, 1].map(|i| {
            let points = self.items.iter().flat_map(|item| &item.points);
            self.axes[i].span(points.map(|point| point[i]))
        });
        // The margin depends on the ticks and they on the frame, so size the frame twice.
        let (rough_spans, rough_size) = self.fit(spans, width - 70.0);
        let title = if self.axes[1].label.is_empty() {
            0.0
        } else {
            20.0
        };
        let left = (self.ticks(1, rough_spans[1], rough_size[1]).iter())
            .map(|(_, label)| title + text_width(label).min(LONGEST_NAME * width) + 8.0)
            .fold(52.0, f64::max);
        let (spans, size) = self.fit(spans, width - left - RIGHT);
        let frame = Rect {
            left,
            top: TOP,
            width: size[0],
            height: size[1],
        };
        let ends = [[left, frame.right()], [frame.bottom(), TOP]];
        let scales = [0, 1].map(|i| Scale {
            axis: &self.axes[i],
            span: spans[i],
            pixels: ends[i],
        });
        let mut canvas = Canvas {
            width: frame.right() + RIGHT,
            height: frame.bottom() + BOTTOM,
            frame,
            shapes: Vec::new(),
            plates: Vec::new(),
            markers: Vec::new(),
            texts: Vec::new(),
            legend: Vec::new(),
        };
        self.draw_axes(&scales, &mut canvas);
        self.draw_items(&scales, &mut canvas);
        self.color_bar.iter().for_each(|bar| bar.draw(&mut canvas));
        canvas
    }

    /// The spans and the size of the frame, which is at most `width` wide.
    fn fit(&self, spans: [[f64; 2]; 2], width: f64) -> ([[f64; 2]; 2], Xy) {
        match self.proportions {
            Proportions::Chart => (spans, [width, CHART_HEIGHT]),
            Proportions::Rows(rows) => (spans, [width, 20.0 * rows as f64 + 6.0]),
            Proportions::Drawing(exaggeration) => {
                let stretch = [1.0, exaggeration];
                let extent = [0, 1].map(|i| stretch[i] * (spans[i][1] - spans[i][0]));
                let scale = (width / extent[0]).min(TALLEST_FRAME / extent[1]);
                let size = [0, 1].map(|i| (scale * extent[i]).max(SMALLEST_FRAME[i]));
                let widen = |i: usize| {
                    let margin = (size[i] / scale - extent[i]) / (2.0 * stretch[i]);
                    [spans[i][0] - margin, spans[i][1] + margin]
                };
                ([0, 1].map(widen), size)
            }
        }
    }

    fn ticks(&self, axis: usize, span: [f64; 2], pixels: f64) -> Vec<(f64, String)> {
        let spacing = [72.0, 42.0][axis];
        self.axes[axis].ticks(span, (pixels / spacing).max(3.0))
    }

    fn draw_axes(&self, [across, up]: &[Scale; 2], canvas: &mut Canvas) {
        let (frame, texts) = (canvas.frame, &mut canvas.texts);
        let mut grid = Vec::new();
        for (position, label) in self.ticks(0, across.span, frame.width) {
            let x = across.pixel_of_position(position);
            grid.extend([[x, frame.top], [x, frame.bottom()], GAP]);
            texts.push(Text::ink(label, [x, frame.bottom() + 11.0], Role::Tick));
        }
        for (position, label) in self.ticks(1, up.span, frame.height) {
            let (y, label) = (
                up.pixel_of_position(position),
                shorten(&label, frame.left - 7.0),
            );
            grid.extend([[frame.left, y], [frame.right(), y], GAP]);
            texts.push(Text::ink(label, [frame.left - 6.0, y], Role::EndTick));
        }
        let [x, y] = frame.centre();
        texts.push(Text::ink(
            &across.axis.label,
            [x, frame.bottom() + 30.0],
            Role::Title,
        ));
        texts.push(Text::ink(&up.axis.label, [8.0, y], Role::UprightTitle));
        canvas
            .shapes
            .push(Shape::line(&grid, Pen::thin(Color::GRID)));
    }

    /// Draws what of each item is in the frame, and gives those items their lines in the legend.
    fn draw_items(&self, scales: &[Scale; 2], canvas: &mut Canvas) {
        let mut drawn = Vec::new();
        for item in &self.items {
            let mut points = item.in_pixels(scales);
            let is_bold = matches!(item.mark, Mark::Dots(_)) && points.len() <= MOST_BOLD_DOTS;
            match item.mark {
                Mark::Dots(_) => points.retain(|&dot| canvas.frame.grown(0.5).contains(dot)),
                _ => points = near(canvas.frame.grown(2.0), &points),
            }
            if points.is_empty() {
                continue;
            }
            let layer = if is_bold {
                &mut canvas.markers
            } else {
                &mut canvas.shapes
            };
            layer.push(shape(item.mark, &points));
            if !item.name.is_empty() && canvas.legend.iter().all(|key| key.name != item.name) {
                canvas.legend.push(item.key());
            }
            drawn.push((item, points));
        }
        let labels = label(canvas.frame, &drawn);
        canvas.plates.extend(labels.placed.iter().map(Text::plate));
        canvas.markers.extend(labels.leaders);
        canvas.texts.extend(labels.placed);
    }
}

impl Item {
    fn in_pixels(&self, scales: &[Scale; 2]) -> Vec<Xy> {
        let pixel = |point: &Xy| [0, 1].map(|i| scales[i].pixel_of_value(point[i]));
        let points = Vec::from_iter(self.points.iter().map(pixel));
        match self.mark {
            Mark::Rule(axis, _) => {
                let mut ends = [points[0]; 2];
                [ends[0][1 - axis], ends[1][1 - axis]] = scales[1 - axis].pixels;
                ends.to_vec()
            }
            Mark::Stretch(_) => {
                let [bottom, top] = scales[1].pixels;
                rectangle([points[0][0], bottom], [points[1][0], top]).to_vec()
            }
            _ => points,
        }
    }

    fn key(&self) -> Key {
        let sample: &[Xy] = match self.mark {
            Mark::Area(..) | Mark::Wall | Mark::Stretch(_) => &rectangle([3.0, 1.0], [23.0, 11.0]),
            Mark::Dots(_) => &[[18.0, 6.0]],
            Mark::Line(_) | Mark::Barrier(_) | Mark::Rule(..) => &[[2.0, 6.0], [24.0, 6.0]],
        };
        Key {
            name: self.name.clone(),
            sample: shape(self.mark, sample),
        }
    }
}

fn label(frame: Rect, drawn: &[(&Item, Vec<Xy>)]) -> Labels {
    let mut labels = Labels::new(frame);
    let labelled = || drawn.iter().filter(|(item, _)| !item.label.is_empty());
    if labelled().next().is_none() {
        return labels;
    }
    for (item, points) in drawn {
        match (item.mark, &points[..]) {
            (Mark::Dots(_), &[marker]) => labels.avoid(marker),
            (Mark::Line(_) | Mark::Rule(..), line) => labels.mind(line),
            (Mark::Barrier(_), line) => labels.avoid_line(line),
            (Mark::Wall, outline) => labels.avoid_area(&outline[..outline.len() - 1]),
            _ => {}
        }
    }
    // A contour's label can slide along it, so the markers choose first.
    for (item, points) in labelled() {
        if let Mark::Dots(color) = item.mark {
            labels.beside(&item.label, points[0], color);
        }
    }
    for place in [Labels::along, Labels::point_to] {
        for (item, points) in labelled() {
            if let Mark::Line(pen) = item.mark {
                place(&mut labels, &item.label, points, pen.color);
            }
        }
    }
    labels
}

fn shape(mark: Mark, points: &[Xy]) -> Shape {
    match mark {
        Mark::Line(pen) | Mark::Barrier(pen) | Mark::Rule(_, pen) => Shape::line(points, pen),
        Mark::Area(fill, edge) => Shape::area(points, fill, edge),
        Mark::Wall => Shape::area(points, Color::CONCRETE, Some(Pen::EDGE)),
        Mark::Stretch(fill) => Shape::area(points, fill, None),
        Mark::Dots(color) => Shape::dots(points, color),
    }
}

#[cfg(test)]
mod tests {
    use super::super::Axis;
    use super::*;

    #[test]
    fn a_drawing_has_one_scale_however_slender() {
        for corner in [[300.0, 2.0], [0.1, 5.0], [1.0, 1.0]] {
            let figure = Figure::to_scale(Axis::linear(""), Axis::linear(""));
            let (spans, size) = figure.fit(corner.map(|end| [0.0, end]), 600.0);
            let [across, up] = [0, 1].map(|i| size[i] / (spans[i][1] - spans[i][0]));
            assert!((across / up - 1.0).abs() < 1e-12);
            assert!(size[0] <= 600.0 && size[1] <= TALLEST_FRAME);
        }
    }

    #[test]
    fn items_that_share_a_name_share_a_line_of_the_legend() {
        let mut figure = Figure::chart(Axis::linear(""), Axis::linear(""));
        for name in ["Head", "", "Head", "Limit"] {
            figure.horizontal(name, 1.0, Pen::LIMIT);
        }
        figure.dots("No data", [[0.0, f64::NAN]], Color::INK);
        let names: Vec<String> = figure
            .draw(300.0)
            .legend
            .into_iter()
            .map(|key| key.name)
            .collect();
        assert_eq!(names, ["Head", "Limit"]);
    }
}
