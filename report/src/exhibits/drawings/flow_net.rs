//! A drawing of the flow on one plane, built up layer by layer.

use std::rc::Rc;

use fem3d::{Flow, Point, Slice, Surface};
use scenarios::Model;

use super::planes::Plane;
use super::window::Window;
use crate::page::number::plain;
use crate::page::{Color, Figure, GAP, Pen, Xy, distance, multiples, round_step};

/// About how many drops in head a drawing shows.
const HEAD_DROPS: f64 = 11.5;
const FLOW_LINES: usize = 9;

/// A drawing of a slice through a flow.
pub struct FlowNet<'a> {
    pub figure: Figure,
    pub(super) slice: Rc<Slice<'a>>,
    pub(super) zones: Rc<[Vec<Xy>]>,
    pub(super) plane: Plane,
    pub(super) window: Window,
    flow: &'a Flow,
}

/// What all the drawings of one plane share.
#[derive(Clone)]
pub(super) struct Cut<'a> {
    pub plane: Plane,
    pub slice: Rc<Slice<'a>>,
    /// The outline of each of the model's zones, in pieces; nothing if the plane misses it.
    zones: Rc<[Vec<Xy>]>,
    flow: &'a Flow,
}

impl<'a> Cut<'a> {
    pub fn new(model: &Model, flow: &'a Flow, plane: Plane) -> Self {
        let slice = Rc::new(plane.cut(flow));
        let regions = model
            .zones
            .iter()
            .map(|zone| flow.mesh().region(&zone.name));
        let zones =
            regions.map(|own| own.map_or_default(|region| slice.outline(region).join(&GAP)));
        Self {
            zones: zones.collect(),
            plane,
            slice,
            flow,
        }
    }

    /// An empty drawing.
    pub fn drawing(self, window: Window) -> FlowNet<'a> {
        let Self {
            plane,
            slice,
            zones,
            flow,
        } = self;
        let figure = window.figure(slice.axes());
        FlowNet {
            figure,
            slice,
            zones,
            plane,
            window,
            flow,
        }
    }
}

impl FlowNet<'_> {
    /// Where a point of the model falls in the drawing, seen square to the plane.
    pub fn place(&self, point: Point) -> Xy {
        self.slice.axes().map(|axis| point[axis as usize])
    }

    /// The line in which the plane cuts a surface, in pieces.
    pub(super) fn trace(&self, surface: &Surface) -> Vec<Xy> {
        self.slice.joined_trace(surface).join(&GAP)
    }

    /// The points of all the equipotentials.
    pub(super) fn where_head_is_lost(&self) -> Vec<Xy> {
        let heads = self.slice.heads();
        let lines = head_levels(self.flow)
            .into_iter()
            .flat_map(|level| heads.contours(level));
        lines.flatten().collect()
    }

    /// Draws contours of head at round values, faintly where the soil is under suction.
    pub fn equipotentials(&mut self) -> &mut Self {
        let heads = self.slice.heads();
        let (wet, dry) = (Pen::EQUIPOTENTIAL, Pen::thin(Color::GREY).width(0.4));
        let mut saturated = Vec::new();
        for level in head_levels(self.flow) {
            for line in heads.contours(level) {
                let parts = self.slice.saturated_parts(&line, level);
                let wet_share = parts.iter().map(|part| length(part)).sum::<f64>() / length(&line);
                if wet_share < 0.999 {
                    // A line is labelled on its saturated part, unless that is all but nothing.
                    let label = if wet_share < 0.15 { &plain(level) } else { "" };
                    self.figure.contour("Head under suction", label, line, dry);
                }
                saturated.extend(parts.into_iter().map(|part| (level, part)));
            }
        }
        for (level, line) in saturated {
            (self.figure).contour("Equipotential (head, m)", &plain(level), line, wet);
        }
        self
    }

    /// Draws flow lines that part the flow into equal shares.
    pub fn flow_lines(&mut self) -> &mut Self {
        for line in self.slice.flow_lines(FLOW_LINES) {
            (self.figure).line("Flow line", line, Pen::FLOW_LINE);
        }
        self
    }

    /// Draws the phreatic line, and the seepage face of each boundary.
    pub fn water_table(&mut self) -> &mut Self {
        for line in self.slice.phreatic_lines() {
            (self.figure).line("Phreatic line", line, Pen::PHREATIC_LINE);
        }
        let flow = self.flow;
        for (name, _) in flow.boundary_inflows() {
            if let Ok(Some(face)) = flow.seepage_face(name) {
                self.surface("Seepage face", &face.surface, Pen::SEEPAGE_FACE);
            }
        }
        self
    }

    /// Draws the line in which the plane cuts a surface, if it does.
    pub fn surface(&mut self, name: &str, surface: &Surface, pen: Pen) -> &mut Self {
        self.figure.line(name, self.trace(surface), pen);
        self
    }

    /// Draws open water over a surface, up to `level`. Zones drawn later cover it.
    pub fn water_over(&mut self, surface: &Surface, level: f64) -> &mut Self {
        let mut columns: Vec<[Xy; 4]> = (self.slice.trace(surface).into_iter())
            .filter_map(|ends| water_column(ends, level))
            .collect();
        columns.sort_by(|a, b| a[0][0].total_cmp(&b[0][0]));
        // Drawn one by one, columns narrower than a pixel would leave streaks.
        let pools = columns
            .chunk_by(|a, b| distance(a[1], b[0]) < 1e-6)
            .map(|pool| {
                let [_, bed, shore, _] = pool[pool.len() - 1];
                Vec::from_iter(
                    pool.iter()
                        .map(|column| column[0])
                        .chain([bed, shore, pool[0][3]]),
                )
            });
        if !columns.is_empty() {
            self.figure
                .band("Water", Vec::from_iter(pools).join(&GAP), Color::WATER);
        }
        self
    }
}

fn length(line: &[Xy]) -> f64 {
    line.windows(2).map(|ends| distance(ends[0], ends[1])).sum()
}

/// The water that stands on a segment. All turn the same way, so that they fill as one.
fn water_column(mut ends: [Xy; 2], level: f64) -> Option<[Xy; 4]> {
    ends.sort_by(|a, b| a[1].total_cmp(&b[1]));
    let [low, mut high] = ends;
    if low[1] >= level || low[0] == high[0] {
        return None;
    }
    if high[1] > level {
        let wet = (level - low[1]) / (high[1] - low[1]);
        high = [low[0] + wet * (high[0] - low[0]), level];
    }
    let [left, right] = if low[0] < high[0] {
        [low, high]
    } else {
        [high, low]
    };
    Some([left, right, [right[0], level], [left[0], level]])
}

fn head_levels(flow: &Flow) -> Vec<f64> {
    levels_within(meshing::extent(flow.heads().iter().copied()), HEAD_DROPS)
}

/// Round values that part a range in about so many `steps`. They stay clear of its ends, where a
/// contour would only trace a boundary.
pub(super) fn levels_within([low, high]: [f64; 2], steps: f64) -> Vec<f64> {
    if high - low <= 1e-6 * high.abs().max(1.0) {
        return Vec::new();
    }
    let step = round_step((high - low) / steps);
    multiples([low + 0.05 * step, high - 0.05 * step], step).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_are_round_and_leave_out_the_boundary_heads() {
        let levels = levels_within([0.0, 26.0], HEAD_DROPS);
        assert_eq!((levels[0], levels[11], levels.len()), (2.0, 24.0, 12));
        assert!(levels_within([5.0, 5.0 + 1e-12], HEAD_DROPS).is_empty());
    }

    #[test]
    fn water_stops_at_the_waterline() {
        let column = water_column([[0.0, 4.0], [8.0, 0.0]], 1.0);
        assert_eq!(column, Some([[6., 1.], [8., 0.], [8., 1.], [6., 1.]]));
        assert_eq!(water_column([[0.0, 4.0], [8.0, 1.0]], 1.0), None);
    }
}
