//! Lines of nodes beside walls, where long, narrow elements follow the flow with few points.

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
