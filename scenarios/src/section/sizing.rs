//! How large the elements may be, everywhere in a section.

use super::corner::{self, Ray, Wedge};
use super::geometry::{Line, Metric, Vec2, cyclic_pairs, turn};
use super::layout::{Layout, Segment};
use super::{Drawing, Role};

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
/// The least number of elements along a stretch that may seep, or that takes a flux.
const ALONG_FACE: f64 = 40.0;
/// The share of the flow's energy that may be lost in the elements at a singular corner.
const CORNER_ERROR: f64 = 1e-3;
/// The growth of element size per unit of distance from a corner, and from a line.
const CORNER_GROWTH: f64 = 0.25;
const LINE_GROWTH: f64 = 0.35;

/// A point or line with small elements on it.
#[derive(Clone, Copy)]
struct Feature {
    line: Line,
    size: f64,
    growth: f64,
}

impl Feature {
    fn point(place: Vec2, size: f64) -> Self {
        Self {
            line: Line(place, place),
            size,
            growth: CORNER_GROWTH,
        }
    }

    fn line(line: Line, size: f64) -> Self {
        Self {
            line,
            size,
            growth: LINE_GROWTH,
        }
    }
}

/// Element sizes in one zone. Places and sizes are in its metric.
pub(super) struct ZoneSizes {
    pub metric: Metric,
    pub largest: f64,
    features: Vec<Feature>,
}

impl ZoneSizes {
    pub fn at(&self, place: Vec2) -> f64 {
        let sizes = self
            .features
            .iter()
            .map(|feature| feature.size + feature.growth * feature.line.distance(place));
        sizes.fold(self.largest, f64::min)
    }
}

pub(super) struct Sizes {
    pub zones: Vec<ZoneSizes>,
    /// The largest element of all.
    pub largest: f64,
}

impl Sizes {
    pub fn new(drawing: &Drawing, layout: &Layout, refine: f64) -> Self {
        let survey = Survey::new(drawing, layout);
        // An element size below the automatic one leaves the features as they are; one above it
        // asks for a quick answer, and coarsens them too.
        let largest = drawing.element_size.unwrap_or(survey.base) / refine;
        let scale = (largest / survey.base).max(1.0 / refine);
        let mut features = survey.features();
        features.retain(|feature| feature.size * scale < largest);
        let zone_sizes = |zone: usize| {
            let metric = survey.metrics[zone];
            let scaled = |feature: &Feature| Feature {
                line: metric.line(feature.line),
                size: feature.size * scale,
                growth: feature.growth / refine,
            };
            let largest = largest.min(survey.zone_size(zone) * scale);
            ZoneSizes {
                metric,
                largest,
                features: features.iter().map(scaled).collect(),
            }
        };
        Self {
            zones: (0..drawing.zones.len()).map(zone_sizes).collect(),
            largest,
        }
    }

    /// How many points the mesh has at least.
    pub fn fewest_points(&self, layout: &Layout) -> f64 {
        let points = |(sizes, outline): (&ZoneSizes, _)| {
            let outline = sizes.metric.polygon(outline);
            outline.signed_area() / sizes.largest.powi(2)
                + outline.perimeter() / sizes.largest / 2.0
        };
        self.zones.iter().zip(&layout.outlines).map(points).sum()
    }
}

/// Reads the features off a drawing.
struct Survey<'a> {
    drawing: &'a Drawing<'a>,
    layout: &'a Layout,
    metrics: Vec<Metric>,
    /// The automatic size of the largest element.
    base: f64,
    is_column: bool,
    /// The height that no water stands above.
    wet_limit: f64,
}

impl<'a> Survey<'a> {
    fn new(drawing: &'a Drawing, layout: &'a Layout) -> Self {
        let is_column = is_column(layout);
        let (base, metrics) = if is_column {
            // Squeezed until it is far narrower than any element, so that it is one element wide.
            let extent = layout.bounds().extent();
            let base = extent.y / COLUMN_ELEMENTS;
            (
                base,
                vec![Metric(Vec2::new(1e-3 * base / extent.x, 1.0)); drawing.zones.len()],
            )
        } else {
            let metrics = drawing
                .zones
                .iter()
                .map(|zone| Metric::isotropic(zone.soil.anisotropy));
            (base_size(layout), metrics.collect())
        };
        let wet_limit = drawing.highest_head - layout.origin.y + layout.tolerance;
        Self {
            drawing,
            layout,
            metrics,
            base,
            is_column,
            wet_limit,
        }
    }

    fn role(&self, segment: &Segment) -> Option<Role> {
        segment
            .boundary
            .map(|boundary| self.drawing.boundaries[boundary].role)
    }

    fn zone_size(&self, zone: usize) -> f64 {
        let outline = self.metrics[zone].polygon(&self.layout.outlines[zone]);
        let across = (outline.thickness() / ACROSS_ZONE).max(outline.perimeter() / AROUND_ZONE);
        if across < self.base {
            across
        } else {
            f64::INFINITY
        }
    }

    fn features(&self) -> Vec<Feature> {
        let mut features = Vec::new();
        for (zone, outline) in self.layout.outlines.iter().enumerate() {
            let size = self.zone_size(zone);
            features.extend(outline.sides().map(|side| Feature::line(side, size)));
        }
        for boundary in 0..self.drawing.boundaries.len() {
            features.extend(self.face(boundary));
        }
        if !self.is_column {
            features.extend((0..self.layout.points.len()).filter_map(|point| self.corner(point)));
        }
        features
    }

    /// The part of a boundary where water may seep out or soak in.
    fn face(&self, boundary: usize) -> Vec<Feature> {
        let (low, high) = match self.drawing.boundaries[boundary].role {
            Role::Head => return Vec::new(),
            Role::Flux => (f64::MIN, f64::MAX),
            Role::SeepageFace => (f64::MIN, self.wet_limit),
            Role::WaterLevel { lowest, .. } => (lowest - self.layout.origin.y, self.wet_limit),
        };
        let lines = self
            .layout
            .lines_of(boundary)
            .filter_map(|line| line.between_levels(low, high));
        let lines: Vec<_> = lines
            .filter(|line| line.length() > self.layout.hair())
            .collect();
        let length: f64 = lines.iter().map(|line| line.length()).sum();
        let size = if self.is_column {
            self.base / 2.0
        } else {
            (length / ALONG_FACE).min(self.base / 2.0)
        };
        lines
            .into_iter()
            .map(|line| Feature::line(line, size))
            .collect()
    }

    /// Small elements at a point where the flow is singular, or where a boundary changes.
    fn corner(&self, point: usize) -> Option<Feature> {
        let (place, rays) = (self.layout.points[point], self.layout.rays(point));
        let wedges: Vec<_> = cyclic_pairs(&rays)
            .map(|[ray, next]| self.wedge(&ray, &next))
            .collect();
        let drains = |zone: usize| self.drawing.zones[zone].soil.curve != fem3d::Curve::Saturated;
        let is_dry = place.y > self.wet_limit
            && rays.iter().filter_map(|ray| ray.zones[0]).all(drains)
            && wedges.iter().all(|wedge| wedge.starts_at != Ray::FixedHead);
        if is_dry {
            return None;
        }
        // The error left at the corner goes as (1 - λ)² (size / reach)^2λ.
        let exponent = corner::exponent(&wedges);
        let share = (CORNER_ERROR / (2.0 - 2.0 * exponent).powi(2)).powf(0.5 / exponent);
        let size = if self.changes_flow(place, &rays) {
            self.base / 4.0
        } else {
            f64::INFINITY
        };
        Some(Feature::point(
            place,
            size.min(share * self.reach(point, &rays)),
        ))
    }

    /// Whether a water line, or the end of a flux, is here.
    fn changes_flow(&self, place: Vec2, rays: &[Segment]) -> bool {
        let is_here =
            |level: f64| (level - self.layout.origin.y - place.y).abs() <= self.layout.hair();
        let fluxes = rays.iter().filter(|ray| ray.flux.is_some()).count();
        fluxes == 1
            || rays.iter().any(|ray| matches!(self.role(ray), Some(Role::WaterLevel { lowest, highest }) if is_here(lowest) || is_here(highest)))
    }

    /// How far a corner's singularity rules the flow: to the next segment, and no further than its
    /// boundary is long. Details below the element size, such as a thin wall's tip, act as one corner.
    fn reach(&self, point: usize, rays: &[Segment]) -> f64 {
        let place = self.layout.points[point];
        let next = self
            .layout
            .nearest_segment(place, |segment| !segment.ends.contains(&point));
        let length = |boundary| self.layout.lines_of(boundary).map(Line::length).sum();
        let to_next = next
            .map_or(0.0, |(_, line)| line.distance(place))
            .max(self.base);
        rays.iter()
            .flat_map(Segment::boundaries)
            .map(length)
            .fold(to_next, f64::min)
    }

    fn wedge(&self, ray: &Segment, next: &Segment) -> Wedge {
        let height = self.layout.points[ray.ends[0]].y;
        let starts_at = match self.role(ray) {
            Some(Role::Head) => Ray::FixedHead,
            Some(Role::WaterLevel { .. } | Role::SeepageFace) if height <= self.wet_limit => {
                Ray::FixedHead
            }
            _ if ray.cutoff || ray.zones.contains(&None) => Ray::Closed,
            _ => Ray::Open,
        };
        let Some(zone) = ray.zones[0] else {
            return Wedge {
                starts_at,
                angle: 0.0,
                conductivity: None,
            };
        };
        let direction =
            |ray: &Segment| self.metrics[zone].apply(self.layout.line(ray.ends).direction());
        let soil = self.drawing.zones[zone].soil;
        Wedge {
            starts_at,
            angle: turn(direction(ray), direction(next)),
            conductivity: Some(soil.ks / soil.anisotropy.sqrt()),
        }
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
        let is_side = span.x <= tolerance
            && segment.zones.contains(&None)
            && segment.boundaries().count() == 0;
        let is_level = span.y <= tolerance && span.x >= width - tolerance;
        is_side || is_level
    })
}
