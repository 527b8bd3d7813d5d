//! Where a dam's grid lines go.
//!
//! Discharge converges slowly at corners where the gradient is infinite: the drain's tip, the
//! upstream toe, the trench's floor, zones' corners and the wraparound's tip. Lines crowd round those,
//! and lie at the ends of the probes' gauges, so that gradients need no interpolation. The sizes
//! spread the error evenly over random dams, each measured against its own finer meshes.

use super::lines::{Focus, Lines, subdivided};
use super::outline::Side;
use super::swing::Swing;
use super::{gauges, zones};
use crate::dam::Dam;

/// A base grid's density, and the number of equal parts that its elements are then cut into.
/// Equal parts keep the slopes on the grid's diagonals.
#[derive(Clone, Copy, Debug)]
pub(super) struct Resolution {
    density: f64,
    parts: usize,
    swing: Option<Swing>,
}

impl Resolution {
    pub fn new(dam: &Dam, refine: f64) -> Self {
        Self {
            density: refine / refine.ceil() * flattening(dam).powf(0.15),
            parts: refine.ceil() as usize,
            swing: None,
        }
    }

    pub fn with_swing(self, swing: Swing) -> Self {
        let swing = Some(swing);
        Self { swing, ..self }
    }
}

/// The X and Y lines of the section.
pub(super) fn section_lines(dam: &Dam, sides: &[Side], resolution: Resolution) -> [Vec<f64>; 2] {
    let Resolution { density, swing, .. } = resolution;
    let rows = |mut y: Lines| {
        swing.inspect(|swing| y.focus(swing.rows(dam)));
        y.filled(density)
    };
    let mut y = foundation_lines(dam, sides).map_or(vec![0.0], rows);
    y.extend(&rows(fill_lines(dam, sides))[1..]);
    let mut x = x_lines(dam, sides, &y);
    swing.inspect(|swing| x.focus(swing.columns(dam)));
    let x = x.filled(density);
    [x, y].map(|lines| subdivided(&lines, resolution.parts))
}

/// The planes along the axis, for a wraparound of `length`.
pub(super) fn planes(dam: &Dam, length: f64, resolution: Resolution) -> Vec<f64> {
    let height = dam.height;
    let mut z = Lines::new([0.0, dam.length], 0.0, 0.4);
    let mut size = 0.13 * height.min(run(dam) / 0.6);
    if length > 0.0 {
        z.require(length);
        let reach = resolved(dam, (length * height).sqrt().min(dam.length - length));
        z.focus(wall_tip(dam, length, reach, 8.0));
        z.focus(gauges::wall_tip(dam, length));
        if dam.hanging_base().is_some() {
            z.focus(gauges::wall_base(dam, 0.0));
        }
        size = size.min(0.11 * length.max(0.2 * height));
    }
    z.focus(Focus::Range {
        from: 0.0,
        to: 0.4 * height,
        size,
    });
    prefer_gauges(dam, 2, &mut z);
    subdivided(&z.filled(resolution.density), resolution.parts)
}

/// The size of a feature as the grid sees it. Grading round a tinier one would only make slivers.
pub(super) fn resolved(dam: &Dam, size: f64) -> f64 {
    size.max(0.02 * dam.height)
}

/// From the axis to the drain, as the grid sees it. A shorter run is left to the two corners' grading.
fn run(dam: &Dam) -> f64 {
    dam.run().max(0.3 * dam.height)
}

/// Closer than the wall is thick, its tip is two mild corners and no longer a sharp edge.
fn wall_tip(dam: &Dam, at: f64, reach: f64, count: f64) -> Focus {
    let bluntness = 0.1 * dam.wraparound.width.clamp(1e-2 * reach, 0.1 * reach);
    Focus::Corner {
        at,
        reach,
        count,
        bluntness,
    }
}

/// The distance over which flow turns into the drain.
fn turning_distance(dam: &Dam) -> f64 {
    let depth = dam
        .foundation
        .as_ref()
        .map_or(f64::INFINITY, |foundation| 2.0 * foundation.thickness);
    resolved(dam, 0.6 * depth.min(dam.height))
}

/// How much finer the flow's pattern is vertically than horizontally.
fn flattening(dam: &Dam) -> f64 {
    dam.soils()
        .map(|(_, soil)| soil.anisotropy)
        .fold(1.0, f64::max)
        .sqrt()
        .min(10.0)
}

/// The foundation's share of the conductivity: near 1 under a clay dam, and 0 on rock. Zones may
/// send the flow anywhere, so with them it is 1 here and the fill's share is too.
fn foundation_share(dam: &Dam) -> f64 {
    match &dam.foundation {
        None => 0.0,
        Some(_) if !dam.zones.is_empty() => 1.0,
        Some(foundation) => foundation.soil.ks / (foundation.soil.ks + dam.soil.ks),
    }
}

/// The rest, unless a cutoff to bedrock sends all the flow through the fill.
fn fill_share(dam: &Dam) -> f64 {
    let is_cut_off = dam.trench().is_some() && trench_corners(dam).is_none();
    if is_cut_off || !dam.zones.is_empty() {
        1.0
    } else {
        1.0 - foundation_share(dam)
    }
}

/// The corners of a trench that stops short of bedrock, and how far their influence reaches.
fn trench_corners(dam: &Dam) -> Option<([[f64; 2]; 2], f64)> {
    let corners = dam.trench()?;
    let gap = corners[0][1] - dam.bedrock();
    (gap > dam.tolerance()).then_some((corners, resolved(dam, gap.min(0.3 * dam.height))))
}

fn y_lines(dam: &Dam, sides: &[Side], range: [f64; 2], count: f64) -> Lines {
    let mut y = Lines::new(range, dam.tolerance(), 0.12);
    let level_sides = sides
        .iter()
        .filter(|side| side.is_level())
        .map(|side| side.from[1]);
    for level in [dam.reservoir_level, dam.tailwater_level]
        .into_iter()
        .chain(level_sides)
    {
        y.require(level);
    }
    y.focus(Focus::corner(0.0, turning_distance(dam), count));
    if let Some(base) = dam.hanging_base() {
        let gap = base - dam.bedrock();
        y.focus(wall_tip(
            dam,
            base,
            resolved(dam, gap.min(0.65 * dam.height)),
            6.0,
        ));
        y.focus(gauges::wall_base(dam, base));
    }
    for focus in zones::foci(dam, 1) {
        y.focus(focus);
    }
    y
}

fn foundation_lines(dam: &Dam, sides: &[Side]) -> Option<Lines> {
    let anisotropy = dam.foundation.as_ref()?.soil.anisotropy;
    let share = foundation_share(dam);
    let mut y = y_lines(
        dam,
        sides,
        [dam.bedrock(), 0.0],
        9.0 * (0.5 + 0.5 * share.sqrt()),
    );
    if let Some(([[_, floor], _], reach)) = trench_corners(dam) {
        y.focus(Focus::corner(floor, reach, 3.5));
    }
    gauges::grade_foundation(dam, anisotropy, &mut y);
    prefer_gauges(dam, 1, &mut y);
    Some(y)
}

fn fill_lines(dam: &Dam, sides: &[Side]) -> Lines {
    let (height, pool) = (dam.height, dam.reservoir_level.max(0.1 * dam.height));
    // Fill that carries little of the flow needs lines only for its own heads.
    let weight = fill_share(dam).sqrt();
    let mut y = y_lines(dam, sides, [0.0, height], 6.0 * (0.4 + 0.6 * weight));
    let range = |from: f64, to: f64, size: f64| Focus::Range {
        from: from * pool,
        to: to * pool,
        size: size * pool,
    };
    y.focus(range(0.0, 1.0, 0.14 / (0.7 + 0.3 * weight)));
    // The water table lies low behind a wall, and the contact's gradient peaks at the waterline.
    // A core's downstream face may seep at any height.
    y.focus(range(
        0.0,
        if dam.zones.is_empty() { 0.45 } else { 1.0 },
        0.08,
    ));
    y.focus(range(0.97, 0.97, 0.05));
    gauges::grade_fill(dam, weight, &mut y);
    prefer_gauges(dam, 1, &mut y);
    if dam.outlet() == dam.toe() {
        // Under a slope that seeps, gauges get their X lines from its corners on the grid.
        for level in gauge_ends(dam, 0)
            .into_iter()
            .map(|x| dam.surface(x))
            .filter(|&level| level < pool)
        {
            y.prefer(
                level,
                0.25 * y.size(level).min(0.1 * height / dam.downstream_slope),
            );
        }
    }
    y
}

fn x_lines(dam: &Dam, sides: &[Side], y: &[f64]) -> Lines {
    let height = dam.height;
    let mut x = Lines::new(dam.extent(), dam.tolerance(), 0.16);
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

    let reach = turning_distance(dam) * flattening(dam).sqrt();
    let share = foundation_share(dam);
    x.focus(Focus::corner(dam.outlet(), reach, 7.5));
    // The toe is a sharp edge only if the fill is the tighter soil.
    let sharpness = 0.3 + 0.7 * share * share;
    x.focus(Focus::corner(0.0, reach, 7.5 * sharpness));
    for face in dam.wall_faces() {
        x.focus(wall_tip(dam, face, 0.65 * height, 6.0));
    }
    if let Some((corners, reach)) = trench_corners(dam) {
        for [corner, _] in corners {
            x.focus(Focus::corner(corner, reach, 2.5));
        }
    }
    for focus in zones::foci(dam, 0).chain(far_ground(dam)) {
        x.focus(focus);
    }
    let size = 0.15 * (run(dam) * height).sqrt();
    x.focus(Focus::Range {
        from: waterline,
        to: dam.outlet(),
        size,
    });
    let size = 0.1 * height / (1.0 + fill_share(dam));
    x.focus(Focus::Range {
        from: waterline,
        to: waterline,
        size,
    });
    prefer_gauges(dam, 0, &mut x);
    follow_slopes(dam, sides, y, &mut x);
    gauges::grade_columns(dam, sharpness, &mut x);
    x
}

/// Heads fade exponentially beyond the toes, and elements widen as that allows. It matters in
/// proportion to the ground's share of the resistance, and only where it outlasts the toes' grading.
fn far_ground(dam: &Dam) -> impl Iterator<Item = Focus> {
    let stretches = (dam.toes().into_iter()).flat_map(|(toe, way)| dam.stretches(toe, way));
    let slow = stretches.filter(|stretch| stretch.leakage_length > dam.height);
    slow.map(|stretch| {
        let ([near, far], length) = (stretch.ends, stretch.leakage_length);
        let share = length / (length + 0.5 * dam.toe());
        Focus::Range {
            from: near.min(far),
            to: near.max(far),
            size: 0.15 * length / share.sqrt() * (stretch.lengths_passed / 1.5).exp(),
        }
    })
}

/// Where a sloping side runs from corner to corner of the cells, their triangles keep their right
/// angles. That matters most where water enters and leaves, so no other lines fill in there.
fn follow_slopes(dam: &Dam, sides: &[Side], y: &[f64], x: &mut Lines) {
    let is_drained = dam.outlet() < dam.toe();
    x.close(0.0, dam.reservoir_level * dam.upstream_slope);
    if !is_drained {
        x.close(
            dam.toe() - dam.reservoir_level * dam.downstream_slope,
            dam.toe(),
        );
    }
    for side in sides.iter().filter(|side| !side.is_level()) {
        let is_dry = is_drained && side.boundary == Some(Dam::DOWNSTREAM);
        let passes: Vec<f64> = y
            .iter()
            .filter_map(|&y| side.x_at(y))
            .filter(|&x| x < dam.fill_end())
            .collect();
        for (index, &line) in passes.iter().enumerate().rev() {
            let neighbours = passes[index.saturating_sub(1)..].iter().take(3);
            let gaps = neighbours
                .map(|other| (other - line).abs())
                .filter(|&gap| gap > 0.0);
            let spacing = gaps.fold(x.size(line), f64::min);
            x.prefer(
                line,
                if is_dry {
                    0.7 * x.size(line)
                } else {
                    0.3 * spacing
                },
            );
        }
    }
}

fn gauge_ends(dam: &Dam, axis: usize) -> Vec<f64> {
    let probes = dam.all_probes();
    let gauges = probes.iter().flat_map(|probe| probe.gauge(dam));
    gauges
        .filter(|(along, _)| *along == axis)
        .flat_map(|(_, ends)| ends.map(|end| end[axis]))
        .collect()
}

fn prefer_gauges(dam: &Dam, axis: usize, lines: &mut Lines) {
    for end in gauge_ends(dam, axis) {
        lines.prefer(end, 0.25 * lines.size(end).min(dam.height / 10.0));
    }
}
