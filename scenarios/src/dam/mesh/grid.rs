//! Where a dam's grid lines go.
//!
//! Discharge converges slowly at corners where the gradient is infinite: the drain's tip, the
//! upstream toe, the trench's floor and the wraparound's tip. Lines crowd round those, and lie at
//! the ends of the probes' gauges, so that gradients need no interpolation.

use super::lines::{Lines, subdivided};
use super::outline::Side;
use crate::dam::Dam;
use fem3d::knob;

/// A refinement, as a density of at most 1 for a base grid whose elements are then cut evenly.
/// Even cuts keep the slopes on the grid's diagonals.
#[derive(Clone, Copy, Debug)]
pub(super) struct Resolution {
    density: f64,
    parts: usize,
}

impl Resolution {
    pub fn new(refine: f64) -> Self {
        Self {
            density: refine / refine.ceil(),
            parts: refine.ceil() as usize,
        }
    }
}

/// Lines closer than this are merged.
pub(super) fn tolerance(dam: &Dam) -> f64 {
    2e-5 * dam.height
}

/// The X and Y lines of the section.
pub(super) fn section_lines(dam: &Dam, sides: &[Side], resolution: Resolution) -> [Vec<f64>; 2] {
    let y = y_lines(dam, sides).filled(resolution.density);
    let x = x_lines(dam, sides, &y).filled(resolution.density);
    [x, y].map(|lines| subdivided(&lines, resolution.parts))
}

/// The planes along the axis, for a wraparound of `length`.
pub(super) fn planes(dam: &Dam, length: f64, resolution: Resolution) -> Vec<f64> {
    let height = dam.height;
    if length == 0.0 && dam.contact_thickness() == 0.0 {
        return vec![0.0, dam.length];
    }
    let mut z = Lines::new([0.0, dam.length], 0.0);
    let reach = height.min(dam.run() / 0.6);
    z.focus(0.0, knob(21, 0.12) * reach, knob(22, 0.6));
    if length > 0.0 {
        z.require(length);
        z.focus(
            length,
            tip_size(dam)
                .min(length / 2.0)
                .min((dam.length - length) / 8.0),
            knob(23, 0.7),
        );
    }
    prefer_gauges(dam, 2, &mut z);
    subdivided(&z.filled(resolution.density), resolution.parts)
}

fn tip_size(dam: &Dam) -> f64 {
    knob(24, 0.02) * dam.height
}

/// The distance over which flow turns into the drain.
fn depth_of_flow(dam: &Dam) -> f64 {
    let depth = dam
        .foundation
        .as_ref()
        .map_or(f64::INFINITY, |foundation| 2.0 * foundation.thickness);
    depth.min(dam.height)
}

/// How much finer the flow's pattern is vertically than horizontally.
fn flattening(dam: &Dam) -> f64 {
    let foundation = dam.foundation.iter().map(|foundation| &foundation.soil);
    let soils = foundation.chain(dam.zones.iter().map(|zone| &zone.soil));
    soils
        .map(|soil| soil.anisotropy)
        .fold(dam.soil.anisotropy, f64::max)
        .sqrt()
        .max(1.0)
}

fn y_lines(dam: &Dam, sides: &[Side]) -> Lines {
    let height = dam.height;
    let mut y = Lines::new([dam.bedrock(), height], tolerance(dam));
    let level_sides = sides
        .iter()
        .filter(|side| side.is_level())
        .map(|side| side.from[1]);
    for level in [0.0, dam.reservoir_level, dam.tailwater_level]
        .into_iter()
        .chain(level_sides)
    {
        y.require(level);
    }
    let corner = knob(25, 0.008) * depth_of_flow(dam).min(height / flattening(dam));
    y.focus(0.0, corner, knob(26, 0.6));
    let pool = dam.reservoir_level.max(0.1 * height);
    for k in 0..=8 {
        y.focus(pool * k as f64 / 8.0, knob(27, 0.12) * pool, 1.0);
    }
    if let Some([[_, floor], _]) = dam
        .trench()
        .filter(|[[_, floor], _]| *floor > dam.bedrock())
    {
        y.focus(
            floor,
            trench_size(dam, floor) / flattening(dam).sqrt(),
            knob(28, 0.7),
        );
    }
    prefer_gauges(dam, 1, &mut y);
    y
}

fn trench_size(dam: &Dam, floor: f64) -> f64 {
    (knob(29, 0.03) * dam.height)
        .min(knob(30, 0.1) * (floor - dam.bedrock()))
        .max(1e-3 * dam.height)
}

fn x_lines(dam: &Dam, sides: &[Side], y: &[f64]) -> Lines {
    let height = dam.height;
    let mut x = Lines::new(dam.extent(), tolerance(dam));
    let waterline = dam.reservoir_level * dam.upstream_slope;
    let shore = (dam.toe() - dam.tailwater_level * dam.downstream_slope).min(dam.fill_end());
    for line in dam
        .wall_faces()
        .into_iter()
        .chain([dam.fill_end(), waterline, shore])
    {
        x.require(line);
    }
    for (index, side) in sides.iter().enumerate() {
        let crossings = sides[..index]
            .iter()
            .filter_map(|other| side.crossing(other));
        crossings
            .chain([side.from[0], side.to[0]])
            .for_each(|line| x.require(line));
    }

    let depth = depth_of_flow(dam);
    x.focus(dam.outlet(), knob(31, 0.008) * depth, knob(32, 0.6));
    x.focus(0.0, knob(33, 0.02) * depth, knob(34, 0.7));
    for face in dam.wall_faces() {
        x.focus(face, knob(35, 1.0) * tip_size(dam), knob(36, 0.7));
    }
    for [corner, floor] in dam
        .trench()
        .into_iter()
        .flatten()
        .filter(|[_, floor]| *floor > dam.bedrock())
    {
        x.focus(corner, trench_size(dam, floor), knob(28, 0.7));
    }
    x.focus(
        dam.axis() + dam.run() / 2.0,
        knob(37, 0.15) * dam.run(),
        knob(38, 0.3),
    );
    x.focus(waterline, knob(39, 0.15) * height, 0.5);
    x.close(0.0, waterline);
    prefer_gauges(dam, 0, &mut x);

    // Where a sloping side runs from corner to corner of the cells, their triangles stay right-angled.
    for side in sides.iter().filter(|side| !side.is_level()) {
        let passes: Vec<f64> = y.iter().filter_map(|&y| side.x_at(y)).collect();
        for (index, &line) in passes.iter().enumerate().rev() {
            let neighbours = passes[index.saturating_sub(1)..].iter().take(3);
            let gaps = neighbours
                .map(|other| (other - line).abs())
                .filter(|&gap| gap > 0.0);
            let spacing = gaps.fold(x.size(line), f64::min);
            let clearance = if side.boundary == Some(Dam::DOWNSTREAM) && dam.outlet() < dam.toe() {
                knob(40, 0.7) * x.size(line)
            } else {
                knob(41, 0.3) * spacing
            };
            if line < dam.fill_end() {
                x.prefer(line, clearance);
            }
        }
    }
    x
}

fn prefer_gauges(dam: &Dam, axis: usize, lines: &mut Lines) {
    if knob(42 + axis, 1.0) == 0.0 {
        return;
    }
    for probe in dam.all_probes() {
        for (_, ends) in probe.gauge(dam).filter(|(along, _)| *along == axis) {
            for end in ends {
                lines.prefer(
                    end[axis],
                    0.25 * lines.size(end[axis]).min(dam.height / 10.0),
                );
            }
        }
    }
}
