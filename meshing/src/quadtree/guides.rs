//! Lines of nodes beside walls and wells, where long, narrow elements follow the flow with few points.

use super::sparing::base;
use super::survey::Survey;
use crate::error::Culprit;
use crate::geometry::{Bounds, Line, Vec2, extent};
use crate::lines::{Focus, Lines};

/// An upright line of nodes. It may bend by `play` to pass through a corner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Guide {
    pub line: Line,
    pub play: f64,
}

/// Round a well, each ring of nodes is wider than the last by this share.
const RING_GROWTH: f64 = 0.1;

/// Head changes as the logarithm of the radius beside a well, all along its screen.
pub(super) fn rings(survey: &Survey, scale: f64) -> Vec<Guide> {
    let (layout, growth) = (survey.layout, RING_GROWTH * scale);
    let lines = (0..survey.drawing.boundaries.len()).flat_map(|own| layout.lines_of(own));
    let steep = lines.filter(|line| line.direction().y.abs() > line.direction().x.abs());
    let radii = steep.map(|line| line.0.x.max(line.1.x) + layout.origin.x);
    let (Some(well), Bounds { low, high }) = (radii.reduce(f64::min), layout.bounds()) else {
        return Vec::new();
    };
    let widest = survey.metrics.iter().map(|own| survey.base / own.stretch.x);
    let last = (widest.fold(0.0, f64::max) / RING_GROWTH).min(high.x + layout.origin.x);
    let next = |radius: &f64| Some(radius * growth.exp());
    let radii = std::iter::successors(Some(well.max(layout.hair())), next).skip(1);
    let ring = |radius: f64| {
        let x = radius - layout.origin.x;
        Guide {
            line: Line(Vec2::new(x, low.y), Vec2::new(x, high.y)),
            play: 0.25 * growth.min(1.0) * radius,
        }
    };
    radii
        .take_while(|&radius| radius < last)
        .map(ring)
        .collect()
}

/// The part that can be wet of each upright solid that ends, as the wraparound does.
pub(super) fn walls(survey: &Survey) -> Vec<Bounds> {
    let (layout, drawing) = (survey.layout, survey.drawing);
    let top = survey.wet_limit.min(layout.bounds().high.y) + 0.2 * base(survey);
    let solids = drawing.solids().into_iter().zip(&layout.solids);
    let ending =
        solids.filter(|(solid, _)| solid.culprit == Culprit::Wraparound || solid.z.is_some());
    let boxes = ending.map(|(_, ring)| Bounds::of(ring.corners()));
    let upright = boxes.filter(|own| own.extent().x < 0.5 * own.extent().y && own.low.y < top);
    let wet = |Bounds { low, high }| Bounds::of([low, Vec2::new(high.x, high.y.min(top))]);
    upright.map(wet).collect()
}

/// Water turns sharply round a wall's end at every level.
pub(super) fn guides(survey: &Survey, scale: f64) -> Vec<Guide> {
    let (drawing, base, walls) = (survey.drawing, base(survey), walls(survey));
    let faces: Vec<f64> = walls
        .iter()
        .flat_map(|wall| [wall.low.x, wall.high.x])
        .collect();
    let [first, last] = extent(faces.iter().copied());
    if faces.is_empty() {
        return Vec::new();
    }
    let mut x = Lines::new([first - base, last + base], 0.0, 0.16);
    for wall in &walls {
        for face in [wall.low.x, wall.high.x] {
            x.require(face);
            x.focus(Focus::blunt_tip(
                face,
                0.65 * drawing.height(),
                6.0,
                wall.extent().x,
            ));
            x.focus(drawing.tip_gauge(face));
        }
    }
    let lines = x.filled(1.0 / scale);
    let guides = lines.array_windows().filter_map(|&[before, at, after]| {
        let near = walls
            .iter()
            .filter(|own| (own.low.x - base..own.high.x + base).contains(&at));
        let [bottom, top] = extent(near.flat_map(|wall| [wall.low.y, wall.high.y]));
        (bottom < top && !faces.contains(&at)).then(|| Guide {
            line: Line(Vec2::new(at, bottom), Vec2::new(at, top)),
            play: 0.25 * (at - before).min(after - at),
        })
    });
    guides.collect()
}
