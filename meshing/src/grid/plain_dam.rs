//! Finds the [`Embankment`] that a drawing was made from, if there is one.

use std::ops::Deref;

use fem3d::{Boundary, Series, Soil};

use super::{Embankment, spacing, strips};
use crate::drawing::{Drawing, Outline, Wraparound, Zone};
use crate::geometry::{Polygon, contains};
use crate::lines::Resolution;
use crate::mesher::Triangulated;

/// A drawing whose zones are an embankment's fill and foundation, then any overlays, then its trench.
pub(crate) struct PlainDam<'a> {
    pub drawing: &'a Drawing,
    shape: Embankment,
    /// But for the trench.
    pub overlays: &'a [Zone],
    /// The least and the greatest x of the soil.
    pub ends: [f64; 2],
    pub wall: Wraparound,
    /// The highest that the water stands at any time.
    pub reservoir_level: f64,
    pub tailwater_level: f64,
    /// The positions among the drawing's boundaries of the upstream one, the drain and the downstream one.
    pub boundaries: [Option<usize>; 3],
}

impl Deref for PlainDam<'_> {
    type Target = Embankment;

    fn deref(&self) -> &Embankment {
        &self.shape
    }
}

impl<'a> PlainDam<'a> {
    /// Reads the sizes off the drawing, and accepts them only if they draw it again.
    pub fn recognise(drawing: &'a Drawing) -> Option<Self> {
        let wall = drawing.wraparound.filter(|wall| wall.top.is_none())?;
        let (mut shape, [ends, _]) = (measure(drawing)?, drawing.extent());
        let is_same = |a: &Outline, b: &Outline| {
            let mut pairs = a.as_flattened().iter().zip(b.as_flattened());
            a.len() == b.len() && pairs.all(|(a, b)| (a - b).abs() <= 1e-9 * (ends[1] - ends[0]))
        };
        let first_overlay = 1 + usize::from(shape.foundation_thickness > 0.0);
        let mut overlays = &drawing.zones[first_overlay..];
        match overlays.split_last().zip(shape.trench()) {
            Some(((last, others), trench)) if is_same(&last.outline, &trench) => overlays = others,
            _ => shape.cutoff_depth = 0.0,
        }
        let lines = shape.boundaries(ends);
        let mut count = 0..;
        let boundaries = (lines.each_ref()).map(|lines| lines.first().and_then(|_| count.next()));
        let level = |role: usize| match &drawing.boundaries.get(boundaries[role]?)?.condition {
            Boundary::WaterLevel(level) => Some(level),
            _ => None,
        };
        let tailwater: &Series = level(2).or(level(1))?;
        let swing = drawing.swing().map_or([0.0; 2], |swing| swing.levels);
        let dam = Self {
            reservoir_level: level(0)?.range()[1].max(swing[1].min(shape.height)),
            tailwater_level: tailwater.at(0.0),
            drawing,
            shape,
            overlays,
            ends,
            wall,
            boundaries,
        };

        let ground = [Some(shape.fill()), shape.foundation(ends)];
        let has_zones = (drawing.zones.iter().zip(ground.iter().flatten()))
            .all(|(zone, own)| is_same(&zone.outline, own))
            && (drawing.zones.iter().enumerate())
                .all(|(index, zone)| zone.overlay == (index >= first_overlay));
        let has_boundaries = count.start == drawing.boundaries.len()
            && lines.iter().zip(boundaries).all(|(lines, boundary)| {
                let drawn = boundary.map_or(&[][..], |index| &drawing.boundaries[index].along);
                drawn.len() == lines.len() && drawn.iter().zip(lines).all(|(a, b)| is_same(a, b))
            })
            && boundaries[1].is_none_or(|_| level(1) == Some(tailwater));
        let has_no_more = drawing.is_uniform()
            && drawing.structures.is_empty()
            && drawing.cutoffs.is_empty()
            && drawing.element_size.is_none()
            // A grid's right angles are not right as dipping soil sees them.
            && !drawing.zones.iter().any(|zone| zone.soil.dips());
        (has_zones && has_boundaries && has_no_more && dam.is_in_proportion() && !dam.is_crowded())
            .then_some(dam)
    }

    /// Whether the wall, the water and the gauge are where the grid expects them.
    fn is_in_proportion(&self) -> bool {
        let (slack, height) = (self.tolerance(), self.height);
        let levels = [self.reservoir_level, self.tailwater_level];
        (self.wall.x - self.axis()).abs() <= slack
            && self.wall.width <= self.crest_width + slack
            && self.wall.faces()[1] < self.outlet()
            && self.cutoff_depth <= self.foundation_thickness
            && self.ends[0] <= 0.0
            && (self.foundation().is_none() || self.ends[1] > self.toe())
            && (levels.iter()).all(|level| (0.0..=height + slack).contains(level))
            && (height / 50.0 - slack..=height).contains(&self.drawing.gauge)
    }

    /// Every corner of an overlay sends lines through the whole section, and a side that is nearly
    /// upright sends one for each row. The quadtree then needs far fewer points.
    fn is_crowded(&self) -> bool {
        const MOST_CROSSINGS: usize = 5000;
        let crossings = || {
            let lines =
                spacing::section_lines(self, &self.sides(), Resolution::new(1.0, 1.0), None);
            lines[0].lines.len() * lines[1].lines.len()
        };
        let corners: usize = self.overlays.iter().map(|zone| zone.outline.len()).sum();
        corners > 100 || (corners > 0 && crossings() > MOST_CROSSINGS)
    }

    pub fn triangulate(&self, resolution: Resolution) -> Triangulated {
        let sides = self.sides();
        let [x, y] = spacing::section_lines(self, &sides, resolution, self.drawing.swing());
        let section = strips::triangulate(self, &sides, [&x.lines, &y.lines]);
        let solids = self.drawing.solids().into_iter();
        // The fill stands for whatever ground an overlay lies on.
        let stack = |zone: usize| vec![zone, 0];
        Triangulated {
            weights: (section.points.iter())
                .map(|at| [x.weight(at[0]), y.weight(at[1])])
                .collect(),
            section,
            stacks: (0..self.drawing.zones.len()).map(stack).collect(),
            solids: solids.map(|solid| Polygon::of(&solid.outline)).collect(),
        }
    }

    /// The position among the drawing's zones of the one at a point of the soil.
    pub fn zone_at(&self, [x, y]: [f64; 2]) -> usize {
        let zones = &self.drawing.zones;
        let overlay =
            (zones.iter()).rposition(|zone| zone.overlay && contains(&zone.outline, [x, y]));
        overlay.unwrap_or(usize::from(y < 0.0 && self.foundation().is_some()))
    }

    pub fn foundation(&self) -> Option<&Soil> {
        let zone = self.drawing.zones.get(1).filter(|zone| !zone.overlay);
        zone.map(|zone| &zone.soil)
    }

    /// From the axis to the outlet. A shorter run is left to the two corners' grading.
    pub fn run(&self) -> f64 {
        (self.outlet() - self.axis()).max(0.3 * self.height)
    }

    /// Lines of the grid that are closer than this are merged.
    pub fn tolerance(&self) -> f64 {
        2e-5 * self.height
    }
}

/// The sizes that the drawing has if it is an embankment's.
fn measure(drawing: &Drawing) -> Option<Embankment> {
    let &[[0.0, 0.0], [shoulder, height], [edge, _], [end, top], ..] =
        drawing.zones.first()?.outline.as_slice()
    else {
        return None;
    };
    let downstream_slope = (end - edge) / (height - top);
    let rockfill_width = top * downstream_slope;
    let depth = |zone: Option<&Zone>| Some(-zone?.outline.get(1)?[1]);
    let drain = drawing.boundaries.iter().find(|boundary| boundary.drain);
    let tip = drain.and_then(|drain| Some(drain.along.first()?.first()?[0]));
    let blanket = tip.filter(|&tip| tip < end);
    let shape = Embankment {
        height,
        crest_width: edge - shoulder,
        upstream_slope: shoulder / height,
        downstream_slope,
        blanket_length: blanket.map_or(0.0, |tip| end + rockfill_width - tip),
        rockfill_width,
        foundation_thickness: depth(drawing.zones.get(1).filter(|zone| !zone.overlay))
            .unwrap_or(0.0),
        cutoff_depth: depth(drawing.zones.last()).unwrap_or(0.0),
    };
    let sizes = [height, shape.crest_width, shoulder, downstream_slope];
    (sizes.iter().all(|size| *size > 0.0 && size.is_finite()) && top >= 0.0).then_some(shape)
}
