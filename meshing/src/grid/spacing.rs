//! Where a dam's grid lines go.
//!
//! Discharge converges slowly at corners where the gradient is infinite: the drain's tip, the
//! upstream toe, the trench's floor, zones' corners and the wraparound's tip. Lines crowd round those,
//! and lie at the ends of the probes' gauges, so that gradients need no interpolation. The sizes
//! spread the error evenly over random dams, each measured against its own finer meshes;
//! `benchmarks/refit.py` fits them again.

use super::sides::Side;
use super::swing::{front_columns, swing_rows};
use super::{PlainDam, gauges, zones};
use crate::lines::{Focus, Lines, Resolution, resolved};
use crate::ruling::Ruling;
use crate::water::Swing;

/// The columns that the grading of the drain's tip, and of the wraparound's faces, each takes.
const DRAIN_COLUMNS: f64 = 5.5;
const WALL_COLUMNS: f64 = 3.5;
/// The rows that the grading of the ground takes below it and above it.
const FOUNDATION_ROWS: f64 = 6.0;
const FILL_ROWS: f64 = 4.5;
/// The largest row under the pool, as a share of its depth, and column, as a share of the dam's size.
const WET_ROW: f64 = 0.16;
const WET_COLUMN: f64 = 0.23;
/// How fast rows and columns widen with their distance from a range.
const ROW_SPREAD: f64 = 0.23;
const COLUMN_SPREAD: f64 = 0.25;

/// The X and Y lines of the section.
pub(super) fn section_lines(
    dam: &PlainDam,
    sides: &[Side],
    resolution: Resolution,
    swing: Option<Swing>,
) -> [Ruling; 2] {
    let rows = |mut y: Lines| {
        swing.inspect(|&swing| y.focus(swing_rows(dam, swing)));
        let base = y.filled(resolution.density);
        let ruling = resolution.subdivide(&y, &base);
        (base, ruling)
    };
    let (mut levels, mut y) = rows(fill_lines(dam, sides));
    if let Some((below, ground)) = foundation_lines(dam, sides).map(rows) {
        levels.splice(..1, below);
        y = ground.then(&y);
    }
    let mut x = x_lines(dam, sides, &levels);
    swing.inspect(|_| x.focus(front_columns(dam)));
    [resolution.fill(&x), y]
}

/// The distance over which flow turns into the drain.
fn turning_distance(dam: &PlainDam) -> f64 {
    let depth = (dam.foundation()).map_or(f64::INFINITY, |_| 2.0 * dam.foundation_thickness);
    resolved(dam.height, 0.6 * depth.min(dam.height))
}

/// The foundation's share of the conductivity: near 1 under a clay dam, and 0 on rock. Overlays may
/// send the flow anywhere, so with them it is 1 here and the fill's share is too.
fn foundation_share(dam: &PlainDam) -> f64 {
    match dam.foundation() {
        None => 0.0,
        Some(_) if !dam.overlays.is_empty() => 1.0,
        Some(ground) => ground.ks / (ground.ks + dam.drawing.zones[0].soil.ks),
    }
}

/// The rest, unless a cutoff to bedrock sends all the flow through the fill.
fn fill_share(dam: &PlainDam) -> f64 {
    let is_cut_off = dam.trench_floor().is_some() && trench_corners(dam).is_none();
    if is_cut_off || !dam.overlays.is_empty() {
        1.0
    } else {
        1.0 - foundation_share(dam)
    }
}

/// The corners of a trench that stops short of bedrock, and how far their influence reaches.
fn trench_corners(dam: &PlainDam) -> Option<([[f64; 2]; 2], f64)> {
    let corners = dam.trench_floor()?;
    let gap = corners[0][1] - dam.bedrock();
    (gap > dam.tolerance()).then_some((corners, resolved(dam.height, gap.min(0.3 * dam.height))))
}

fn y_lines(dam: &PlainDam, sides: &[Side], range: [f64; 2], count: f64) -> Lines {
    let mut y = Lines::new(range, dam.tolerance(), ROW_SPREAD);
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
    if let Some(base) = dam.drawing.hanging_base() {
        let reach = resolved(dam.height, (base - dam.bedrock()).min(0.65 * dam.height));
        y.focus(Focus::blunt_tip(base, reach, 6.0, dam.wall.width));
        y.focus(dam.drawing.base_gauge(base));
    }
    zones::foci(dam, 1).for_each(|focus| y.focus(focus));
    y
}

fn foundation_lines(dam: &PlainDam, sides: &[Side]) -> Option<Lines> {
    let anisotropy = dam.foundation()?.anisotropy;
    let share = foundation_share(dam);
    let mut y = y_lines(
        dam,
        sides,
        [dam.bedrock(), 0.0],
        FOUNDATION_ROWS * (0.5 + 0.5 * share.sqrt()),
    );
    if let Some(([[_, floor], _], reach)) = trench_corners(dam) {
        y.focus(Focus::corner(floor, reach, 2.4));
    }
    gauges::grade_foundation(dam, anisotropy, &mut y);
    prefer_gauges(dam, 1, &mut y);
    Some(y)
}

fn fill_lines(dam: &PlainDam, sides: &[Side]) -> Lines {
    let (height, pool) = (dam.height, dam.reservoir_level.max(0.1 * dam.height));
    // Fill that carries little of the flow needs lines only for its own heads.
    let weight = fill_share(dam).sqrt();
    let mut y = y_lines(dam, sides, [0.0, height], FILL_ROWS * (0.4 + 0.6 * weight));
    // The top of a seepage face is known only to the nearest row.
    let closer = if dam.outlet() == dam.toe() {
        1.0 - 0.45 * weight
    } else {
        1.0
    };
    let range = |from: f64, to: f64, size: f64| Focus::Range {
        from: from * pool,
        to: to * pool,
        size: size * pool * closer,
    };
    y.focus(range(0.0, 1.0, WET_ROW / (0.7 + 0.3 * weight)));
    // The water table lies low behind a wall, and a core's downstream face may seep at any height.
    y.focus(range(
        0.0,
        if dam.overlays.is_empty() { 0.45 } else { 1.0 },
        0.1,
    ));
    gauges::grade_fill(dam, weight, &mut y);
    prefer_gauges(dam, 1, &mut y);
    if dam.outlet() == dam.toe() {
        // Under a slope that seeps, gauges get their X lines from its corners on the grid.
        for level in dam
            .drawing
            .gauge_ends(0)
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

fn x_lines(dam: &PlainDam, sides: &[Side], y: &[f64]) -> Lines {
    let height = dam.height;
    let mut x = Lines::new(dam.ends, dam.tolerance(), COLUMN_SPREAD);
    let waterline = dam.reservoir_level * dam.upstream_slope;
    let shore = (dam.toe() - dam.tailwater_level * dam.downstream_slope).min(dam.fill_end());
    for line in dam
        .wall
        .faces()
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

    let reach = turning_distance(dam) * dam.drawing.flattening().sqrt();
    let share = foundation_share(dam);
    x.focus(Focus::corner(dam.outlet(), reach, DRAIN_COLUMNS));
    // The toe is a sharp edge only if the fill is the tighter soil.
    let sharpness = 0.3 + 0.7 * share * share;
    x.focus(Focus::corner(0.0, reach, DRAIN_COLUMNS * sharpness));
    for face in dam.wall.faces() {
        x.focus(Focus::blunt_tip(
            face,
            0.65 * height,
            WALL_COLUMNS,
            dam.wall.width,
        ));
    }
    if let Some((corners, reach)) = trench_corners(dam) {
        for [corner, _] in corners {
            x.focus(Focus::corner(corner, reach, 2.0));
        }
    }
    for focus in zones::foci(dam, 0).chain(far_ground(dam)) {
        x.focus(focus);
    }
    let size = WET_COLUMN * (dam.run() * height).sqrt();
    x.focus(Focus::Range {
        from: waterline,
        to: dam.outlet(),
        size,
    });
    let size = 0.2 * height / (1.0 + fill_share(dam));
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
fn far_ground(dam: &PlainDam) -> impl Iterator<Item = Focus> {
    let toes = [(0.0, -1.0), (dam.toe(), 1.0)].into_iter();
    toes.flat_map(move |(toe, way)| {
        let stretches = dam.drawing.stretches(toe, way).into_iter();
        stretches
            .filter(|own| own.leakage_length > dam.height)
            .map(move |stretch| {
                let ([near, far], length) = (
                    stretch.reach.map(|out| toe + way * out),
                    stretch.leakage_length,
                );
                let share = length / (length + 0.5 * dam.toe());
                Focus::Range {
                    from: near.min(far),
                    to: near.max(far),
                    size: 0.22 * length / share.sqrt() * (stretch.lengths_passed / 1.5).exp(),
                }
            })
    })
}

/// Where a sloping side runs from corner to corner of the cells, their triangles keep their right
/// angles. That matters most where water enters and leaves, so no other lines fill in there.
fn follow_slopes(dam: &PlainDam, sides: &[Side], y: &[f64], x: &mut Lines) {
    let is_drained = dam.outlet() < dam.toe();
    x.close(0.0, dam.reservoir_level * dam.upstream_slope);
    if !is_drained {
        x.close(
            dam.toe() - dam.reservoir_level * dam.downstream_slope,
            dam.toe(),
        );
    }
    for side in sides.iter().filter(|side| !side.is_level()) {
        let is_dry = is_drained && side.boundary == dam.boundaries[2];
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

fn prefer_gauges(dam: &PlainDam, axis: usize, lines: &mut Lines) {
    for end in dam.drawing.gauge_ends(axis) {
        lines.prefer(end, 0.25 * lines.size(end).min(dam.height / 10.0));
    }
}
