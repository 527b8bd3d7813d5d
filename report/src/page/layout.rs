//! Lays a figure on the page: its frame, ticks, shapes, labels and legend.

use super::axis::Scale;
use super::canvas::{Canvas, Key, MOST_BOLD_DOTS, Rect, Shape, Text, text_width};
use super::figure::{Figure, Item, Mark, Proportions, rectangle};
use super::labels::Labels;
use super::{Color, Pen, Xy};

/// Room round the frame, in pixels. The left margin depends on the ticks.
const TOP: f64 = 8.0;
const RIGHT: f64 = 18.0;
const BOTTOM: f64 = 40.0;
/// A drawing's frame stays within these sizes, however slender the model.
const SMALLEST_FRAME: Xy = [180.0, 90.0];
const TALLEST_FRAME: f64 = 440.0;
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
            markers: Vec::new(),
            texts: Vec::new(),
            legend: self.legend(),
        };
        self.draw_axes(&scales, &mut canvas);
        self.draw_items(&scales, &mut canvas);
        canvas
    }

    /// The spans and the size of the frame, which is at most `width` wide.
    fn fit(&self, spans: [[f64; 2]; 2], width: f64) -> ([[f64; 2]; 2], Xy) {
        match self.proportions {
            Proportions::Chart => (spans, [width, CHART_HEIGHT]),
            Proportions::Rows(rows) => (spans, [width, 20.0 * rows as f64 + 6.0]),
            Proportions::ToScale => {
                let extent = spans.map(|[low, high]| high - low);
                let scale = (width / extent[0]).min(TALLEST_FRAME / extent[1]);
                let size = [0, 1].map(|i| (scale * extent[i]).max(SMALLEST_FRAME[i]));
                let widen = |i: usize| {
                    let margin = (size[i] / scale - extent[i]) / 2.0;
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
        let frame = canvas.frame;
        let mut write = |text: String, at: Xy, class| {
            let color = Color::INK;
            canvas.texts.push(Text {
                text,
                at,
                class,
                color,
            });
        };
        let mut grid = Vec::new();
        for (position, label) in self.ticks(0, across.span, frame.width) {
            let x = across.pixel_of_position(position);
            grid.push([[x, frame.top], [x, frame.bottom()]]);
            write(label, [x, frame.bottom() + 11.0], "tick");
        }
        for (position, label) in self.ticks(1, up.span, frame.height) {
            let y = up.pixel_of_position(position);
            grid.push([[frame.left, y], [frame.right(), y]]);
            write(
                shorten(label, frame.left - 7.0),
                [frame.left - 6.0, y],
                "tick end",
            );
        }
        let middle = frame.centre();
        let below = [middle[0], frame.bottom() + 30.0];
        write(across.axis.label.clone(), below, "title");
        write(up.axis.label.clone(), [8.0, middle[1]], "title upright");
        let grid = (grid.iter()).map(|ends| Shape::line(ends, Pen::thin(Color::GRID)));
        canvas.shapes.extend(grid);
    }

    fn draw_items(&self, scales: &[Scale; 2], canvas: &mut Canvas) {
        let frame = canvas.frame;
        let mut labels = Labels::new(frame);
        let mut labelled: Vec<(&Item, Vec<Xy>)> = Vec::new();
        for item in &self.items {
            let mut points: Vec<Xy> = (item.points.iter())
                .map(|point| [0, 1].map(|i| scales[i].pixel_of_value(point[i])))
                .collect();
            if let Mark::Rule(axis, _) = item.mark {
                let mut ends = [points[0]; 2];
                [ends[0][1 - axis], ends[1][1 - axis]] = scales[1 - axis].pixels;
                points = ends.to_vec();
            }
            if let Mark::Stretch(_) = item.mark {
                let [bottom, top] = scales[1].pixels;
                points = rectangle([points[0][0], bottom], [points[1][0], top]).to_vec();
            }
            if matches!(item.mark, Mark::Dots(_)) && points.len() <= MOST_BOLD_DOTS {
                let reach = Rect::around(frame.centre(), frame.width + 1.0, frame.height + 1.0);
                let inside: Vec<Xy> = points
                    .iter()
                    .copied()
                    .filter(|&p| reach.contains(p))
                    .collect();
                canvas.markers.push(shape(item.mark, &inside));
            } else {
                canvas.shapes.push(shape(item.mark, &points));
            }
            match (item.mark, &points[..]) {
                (Mark::Dots(_), &[marker]) => labels.avoid(marker),
                (Mark::Line(_) | Mark::Rule(..), line) => labels.mind(line),
                _ => {}
            }
            if !item.label.is_empty() {
                labelled.push((item, points));
            }
        }
        // A contour's label can slide along it, so the others choose first.
        labelled.sort_by_key(|(item, _)| matches!(item.mark, Mark::Line(_)));
        for (item, points) in labelled {
            match item.mark {
                Mark::Line(pen) => labels.along(&item.label, &points, pen.color),
                Mark::Dots(color) => labels.beside(&item.label, points[0], color),
                _ => {}
            }
        }
        canvas.texts.extend(labels.placed);
    }

    fn legend(&self) -> Vec<Key> {
        let mut keys: Vec<Key> = Vec::new();
        for Item { name, mark, .. } in &self.items {
            if name.is_empty() || keys.iter().any(|key| key.name == *name) {
                continue;
            }
            let sample: &[Xy] = match mark {
                Mark::Area(..) | Mark::Stretch(_) => &rectangle([3.0, 1.0], [23.0, 11.0]),
                Mark::Dots(_) => &[[18.0, 6.0]],
                _ => &[[2.0, 6.0], [24.0, 6.0]],
            };
            keys.push(Key {
                name: name.clone(),
                sample: shape(*mark, sample),
            });
        }
        keys
    }
}

/// `text`, with an ellipsis for as much of it as does not fit in `width`.
fn shorten(text: String, width: f64) -> String {
    if text_width(&text) <= width {
        return text;
    }
    let ends = text
        .char_indices()
        .map(|(end, _)| format!("{}…", &text[..end]));
    ends.take_while(|short| text_width(short) <= width)
        .last()
        .unwrap_or_default()
}

fn shape(mark: Mark, points: &[Xy]) -> Shape {
    match mark {
        Mark::Line(pen) | Mark::Rule(_, pen) => Shape::line(points, pen),
        Mark::Area(fill, edge) => Shape::area(points, fill, edge),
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
    fn a_long_name_is_shortened_to_fit() {
        assert_eq!(shorten("Rg".into(), 20.0), "Rg");
        assert_eq!(shorten("α and n of the soil".into(), 40.0), "α and…");
    }

    #[test]
    fn items_that_share_a_name_share_a_line_of_the_legend() {
        let mut figure = Figure::chart(Axis::linear(""), Axis::linear(""));
        for name in ["Head", "", "Head", "Limit"] {
            figure.horizontal(name, 1.0, Pen::LIMIT);
        }
        let names: Vec<String> = figure.legend().into_iter().map(|key| key.name).collect();
        assert_eq!(names, ["Head", "Limit"]);
    }
}
