//! Finds the places in a drawing that need small elements, and says how small.

use fem3d::{Boundary, Curve, Soil};

use super::layout::{Layout, Segment};
use super::sizing::Feature;
use crate::drawing::Drawing;
use crate::geometry::{Bounds, Line, Metric, Vec2, cyclic_pairs};

/// The nodes of a section without features, which set the largest element.
const PLAIN_NODES: f64 = 2500.0;
/// A long, thin section may have this many instead, to get `LAYERS` through its thickness.
const SLENDER_NODES: f64 = 10_000.0;
const LAYERS: f64 = 12.0;
/// The elements in a column, where flow is one-dimensional.
const COLUMN_ELEMENTS: f64 = 400.0;
/// The elements across a narrow zone such as a core, unless that puts more than `AROUND_ZONE` on its outline.
const ACROSS_ZONE: f64 = 8.0;
const AROUND_ZONE: f64 = 200.0;
/// The soil that the water table passes through gets this many nodes, however much ground lies around it.
const WATER_TABLE_NODES: f64 = 1200.0;
/// The least number of elements along a stretch that may seep, or that takes a flux.
const ALONG_FACE: f64 = 60.0;
/// The most along a stretch that sends a wetting front into the soil.
const ALONG_INLET: f64 = 600.0;

/// The soil that can drain between the lowest and the highest head, where that needs a size of its own.
#[derive(Clone, Copy)]
struct Band {
    bounds: Bounds,
    area: f64,
    size: f64,
}

/// As much of a boundary condition as the mesh depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Head,
    WaterLevel { lowest: f64, highest: f64 },
    SeepageFace,
    Flux,
}

pub(super) struct Survey<'a> {
    pub drawing: &'a Drawing,
    pub layout: &'a Layout,
    pub metrics: Vec<Metric>,
    /// The automatic size of the largest element.
    pub base: f64,
    is_column: bool,
    /// The height that no water stands above.
    pub wet_limit: f64,
    band: Option<Band>,
    pub boundary_lengths: Vec<f64>,
    outlet_level: f64,
}

impl<'a> Survey<'a> {
    pub fn new(drawing: &'a Drawing, layout: &'a Layout) -> Self {
        let dips = drawing.zones.iter().any(|zone| zone.soil.dips());
        let is_column = is_column(layout) && !drawing.is_3d() && !dips;
        let (base, metrics) = if is_column {
            // Squeezed until it is far narrower than any element, so that it is one element wide.
            let extent = layout.bounds().extent();
            let base = extent.y / COLUMN_ELEMENTS;
            let stretch = Vec2::new(1e-3 * base / extent.x, 1.0);
            (
                base,
                vec![Metric { stretch, lean: 0.0 }; layout.stacks.len()],
            )
        } else {
            let metrics =
                (0..layout.stacks.len()).map(|zone| Metric::isotropic(layout.soil(drawing, zone)));
            (base_size(layout), metrics.collect())
        };
        let wet_limit = drawing.highest_head() - layout.origin.y + layout.tolerance;
        let mut survey = Self {
            drawing,
            layout,
            metrics,
            base,
            is_column,
            wet_limit,
            band: None,
            boundary_lengths: (0..drawing.boundaries.len())
                .map(|boundary| layout.lines_of(boundary).map(Line::length).sum())
                .collect(),
            outlet_level: f64::NEG_INFINITY,
        };
        survey.outlet_level = survey.find_outlet_level();
        survey.band = survey.water_table_band().filter(|_| !is_column);
        survey
    }

    pub fn role_of(&self, boundary: usize) -> Role {
        match &self.drawing.boundaries[boundary].condition {
            Boundary::Head(_) | Boundary::PressureHead(_) => Role::Head,
            Boundary::WaterLevel(level) => {
                let [lowest, highest] = level.range();
                Role::WaterLevel { lowest, highest }
            }
            Boundary::SeepageFace | Boundary::FreeDrainage => Role::SeepageFace,
            Boundary::Flux(_) | Boundary::Rain { .. } => Role::Flux,
        }
    }

    /// That of the boundary that holds a segment's head, or lets it seep.
    pub fn role(&self, segment: &Segment) -> Option<Role> {
        let mut roles = segment.boundaries.iter().map(|&own| self.role_of(own));
        let is_rain = |&own: &usize| {
            matches!(
                self.drawing.boundaries[own].condition,
                Boundary::Rain { .. }
            )
        };
        let under_rain = || {
            segment
                .boundaries
                .iter()
                .any(is_rain)
                .then_some(Role::SeepageFace)
        };
        roles.find(|&role| role != Role::Flux).or_else(under_rain)
    }

    pub fn soil(&self, zone: usize) -> &'a Soil {
        self.layout.soil(self.drawing, zone)
    }

    /// The corners of the solids that lie in soil, or on it, and may be wet.
    pub fn solid_corners(&self) -> impl Iterator<Item = Vec2> {
        let turns = self.layout.solids.iter().flat_map(|solid| {
            let is_sharp = |[a, b]: &[Line; 2]| a.left().dot(&b.left()) < 0.9;
            cyclic_pairs(&solid.0).filter(is_sharp).map(|[a, _]| a.1)
        });
        turns.filter(|place| place.y <= self.wet_limit && self.layout.points.contains(place))
    }

    /// Where open water at its highest meets a slope.
    pub fn waterlines(&self) -> impl Iterator<Item = Vec2> {
        self.layout.segments.iter().filter_map(|segment| {
            let Role::WaterLevel { highest, .. } = self.role(segment)? else {
                return None;
            };
            let (level, hair) = (highest - self.layout.origin.y, self.layout.hair());
            let wet = (self.layout.line(segment.ends)).between_levels(f64::MIN, level)?;
            let top = if wet.0.y > wet.1.y { wet.0 } else { wet.1 };
            (top.y > level - hair && wet.direction().y.abs() > hair).then_some(top)
        })
    }

    /// The element size in a narrow zone, or one that the water table runs through; infinite in any other.
    pub fn zone_size(&self, zone: usize) -> f64 {
        let outline = self.metrics[zone].polygon(&self.layout.outlines[zone]);
        let across = (outline.thickness() / ACROSS_ZONE).max(outline.perimeter() / AROUND_ZONE);
        // Giving a zone the band's size outright spares its lattice a halving.
        let holds_zone = |band: &Band| self.drains(zone) && outline.signed_area() < 2.0 * band.area;
        let across = self
            .band
            .filter(holds_zone)
            .map_or(across, |band| band.size.min(across));
        if across < self.base {
            across
        } else {
            f64::INFINITY
        }
    }

    /// Each feature, with the element size on it.
    pub fn features(&self) -> Vec<(Feature, f64)> {
        let mut features = Vec::new();
        for (zone, outline) in self.layout.outlines.iter().enumerate() {
            let size = self.zone_size(zone);
            features.extend(outline.sides().map(|side| (Feature::Line(side), size)));
        }
        if !self.is_column {
            features.extend(
                self.band
                    .map(|band| (Feature::Area(band.bounds), band.size)),
            );
            let size = self.band.map_or(self.base, |band| band.size) / 2.0;
            let faces = self
                .layout
                .segments
                .iter()
                .filter_map(|own| self.inner_face(own));
            features.extend(faces.map(|face| (Feature::Line(face), size)));
            for boundary in 0..self.drawing.boundaries.len() {
                features.extend(self.face(boundary));
            }
            features.extend((0..self.layout.points.len()).filter_map(|point| self.corner(point)));
            features.extend(
                self.solid_corners()
                    .map(|place| (Feature::Corner(place), self.base / 30.0)),
            );
        }
        features
    }

    pub fn drains(&self, zone: usize) -> bool {
        self.soil(zone).curve != Curve::Saturated
    }

    /// Just above the lowest level that water can drain to. Soil below it stays saturated.
    pub fn outlet_level(&self) -> f64 {
        self.outlet_level
    }

    fn find_outlet_level(&self) -> f64 {
        let faces = self
            .layout
            .segments
            .iter()
            .filter(|segment| self.role(segment) == Some(Role::SeepageFace));
        let outlets = faces
            .flat_map(|segment| segment.ends)
            .map(|end| self.layout.points[end].y);
        outlets.fold(
            self.drawing.given_heads()[0] - self.layout.origin.y,
            f64::min,
        ) + self.layout.hair()
    }

    fn water_table_band(&self) -> Option<Band> {
        let low = self.outlet_level();
        let outlines = self
            .layout
            .outlines
            .iter()
            .enumerate()
            .filter(|&(zone, _)| self.drains(zone));
        let sides: Vec<_> = outlines
            .flat_map(|(_, outline)| outline.sides())
            .filter_map(|side| side.between_levels(low, self.wet_limit))
            .collect();
        let area: f64 = sides
            .iter()
            .map(|side| side.at(0.5).x * side.direction().y)
            .sum();
        let bounds = Bounds::of(sides.iter().flat_map(|side| [side.0, side.1]));
        // A shallow band is covered by a few rows of elements, not by a great many small ones.
        let size = (area / WATER_TABLE_NODES)
            .sqrt()
            .max(bounds.extent().x / AROUND_ZONE);
        (area > 0.0 && size < self.base).then_some(Band { bounds, area, size })
    }

    /// The part of a boundary where water may seep out or soak in.
    pub fn open_lines(&self, boundary: usize) -> Vec<Line> {
        let (low, high) = match self.role_of(boundary) {
            Role::Head => return Vec::new(),
            Role::Flux => (f64::MIN, f64::MAX),
            Role::SeepageFace => (f64::MIN, self.wet_limit),
            Role::WaterLevel { lowest, .. } => (lowest - self.layout.origin.y, self.wet_limit),
        };
        let lines = self.layout.lines_of(boundary);
        lines
            .filter_map(|line| line.between_levels(low, high))
            .filter(|line| line.length() > self.layout.hair())
            .collect()
    }

    fn face(&self, boundary: usize) -> Vec<(Feature, f64)> {
        let (role, lines) = (self.role_of(boundary), self.open_lines(boundary));
        let length: f64 = lines.iter().map(|line| line.length()).sum();
        let size = (length / ALONG_FACE).min(self.base / 2.0);
        // The exit point is known only to the nearest node, so a steep face gets closer ones.
        let sized = |&line: &Line| {
            let sine = line.direction().y.abs() / line.length();
            (Feature::Line(line), size.min(self.base / 4.0 / sine))
        };
        let mut features: Vec<_> = lines.iter().map(sized).collect();
        if role == Role::Flux && self.drawing.start.is_some() {
            let size = (self.base / 4.0).max(length / ALONG_INLET);
            features.extend(lines.iter().map(|&line| (Feature::Inlet(line), size)));
        }
        if let Some(Band { bounds, size, .. }) = self.band {
            let slopes = lines
                .iter()
                .filter_map(|line| line.between_levels(bounds.low.y, bounds.high.y));
            features.extend(slopes.map(|line| {
                (
                    Feature::Line(line),
                    (size / 2.0).max(line.length() / AROUND_ZONE),
                )
            }));
        }
        features
    }

    /// Water leaves a tight soil for a much more open one as it does at a seepage face.
    pub fn inner_face(&self, segment: &Segment) -> Option<Line> {
        let zones = [segment.zones[0]?, segment.zones[1]?];
        let [left, right] = zones.map(|zone| self.soil(zone).ks);
        let is_face =
            (left / right).max(right / left) > 10.0 && zones.iter().all(|&zone| self.drains(zone));
        let low = self.outlet_level();
        let line = self.layout.line(segment.ends);
        line.between_levels(low, self.wet_limit).filter(|_| is_face)
    }
}

fn base_size(layout: &Layout) -> f64 {
    let area: f64 = layout
        .outlines
        .iter()
        .map(|outline| outline.signed_area())
        .sum();
    let outer = layout
        .segments
        .iter()
        .filter(|segment| segment.zones.contains(&None));
    let perimeter: f64 = outer
        .map(|segment| layout.line(segment.ends).length())
        .sum();
    let layered = (2.0 * area / perimeter / LAYERS).max((area / SLENDER_NODES).sqrt());
    layered
        .min((area / PLAIN_NODES).sqrt())
        .max(perimeter / SLENDER_NODES)
}

/// Whether the section is a stack of level layers with closed sides, so that flow is vertical.
fn is_column(layout: &Layout) -> bool {
    let (width, tolerance) = (layout.bounds().extent().x, layout.tolerance);
    layout.segments.iter().all(|segment| {
        let span = layout.line(segment.ends).direction().abs();
        let is_side =
            span.x <= tolerance && segment.zones.contains(&None) && segment.boundaries.is_empty();
        let is_level = span.y <= tolerance && span.x >= width - tolerance;
        is_side || is_level
    })
}
