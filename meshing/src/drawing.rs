//! What is to be meshed. Lengths are metres; x runs across the section, y up, and z along.

use fem3d::{Boundary, Point, Series, Soil, Start};

use crate::geometry::{Bounds, Vec2, contains, extent, touches};

/// The corners of a polygon, or of a polyline.
pub type Outline = Vec<[f64; 2]>;

/// A section as its author drew it, and what its mesh must resolve.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    /// The soils.
    pub zones: Vec<Zone>,
    /// The boundaries that are not closed.
    pub boundaries: Vec<NamedBoundary>,
    /// Walls without thickness.
    pub cutoffs: Vec<Cutoff>,
    /// How far the section is extruded; `None` for plane flow.
    pub length: Option<f64>,
    /// Whether a section with no length is turned about x = 0.
    pub axisymmetric: bool,
    /// With one, z = 0 is a concrete spillway wall.
    pub wraparound: Option<Wraparound>,
    /// Any other concrete.
    pub structures: Vec<Structure>,
    /// The largest element, if it is not to be chosen.
    pub element_size: Option<f64>,
    /// The length over which gradients along the concrete are read.
    pub gauge: f64,
    /// The thickness of soil that conducts as much as the contact layer adds.
    pub contact_layer: f64,
    /// The points at which the flow is read.
    pub probes: Vec<Probe>,
    /// The state at time zero, unless the flow is steady.
    pub start: Option<Start>,
}

/// A part of the model with one soil.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    /// Its region's name.
    pub name: String,
    /// Its outline in the section; empty in a ready-made mesh.
    pub outline: Outline,
    /// Its soil.
    pub soil: Soil,
    /// The part of the length over which it replaces the zones that have none; `None` for all of it.
    pub z: Option<[f64; 2]>,
    /// Whether it is drawn over the other zones, and over earlier overlays. It then replaces their
    /// soil, and adds none beyond them.
    pub overlay: bool,
    /// Whether it is a drain; `None` if that is not said.
    pub drain: Option<bool>,
}

/// A part of the boundary with one condition.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedBoundary {
    /// Its surface's name.
    pub name: String,
    /// Its polylines in the section; none in a ready-made mesh.
    pub along: Vec<Outline>,
    /// What holds there.
    pub condition: Boundary<Series>,
    /// The part of the length over which it replaces the boundaries that have none; `None` for all of it.
    pub z: Option<[f64; 2]>,
    /// Whether it is a drain.
    pub drain: bool,
}

/// A wall without thickness, which no water crosses.
#[derive(Clone, Debug, PartialEq)]
pub struct Cutoff {
    /// Its polyline in the section.
    pub along: Outline,
    /// The part of the length that it takes up; `None` for all of it.
    pub z: Option<[f64; 2]>,
}

/// A concrete wall that runs out from the spillway wall. Either size being 0 means none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wraparound {
    /// Its centre line.
    pub x: f64,
    /// Its thickness.
    pub width: f64,
    /// From the spillway wall to its tip.
    pub length: f64,
    /// Its founding level; `None` for the bottom of the soil.
    pub base: Option<f64>,
    /// `None` for the top of the soil.
    pub top: Option<f64>,
}

/// Concrete, which replaces the soil within its outline.
#[derive(Clone, Debug, PartialEq)]
pub struct Structure {
    /// Its name in results.
    pub name: String,
    /// Its outline in the section. It may reach beyond the soil.
    pub outline: Outline,
    /// The part of the length that it takes up; `None` for all of it.
    pub z: Option<[f64; 2]>,
}

/// A named point at which the flow is read.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// Its name in tables.
    pub name: String,
    /// Its place. In plane flow z is 0.5, the middle of the slab.
    pub at: Point,
    /// The length along each axis over which its gradient is read, with 0 to leave an axis out.
    /// `None` for the contact's gauge along each, cut short where the soil ends.
    pub gauge: Option<[f64; 3]>,
}

impl Zone {
    /// A zone along the whole length, which is neither an overlay nor marked as a drain.
    pub fn new(name: impl Into<String>, outline: Outline, soil: Soil) -> Self {
        Self {
            name: name.into(),
            outline,
            soil,
            z: None,
            overlay: false,
            drain: None,
        }
    }

    /// Whether it is marked as a drain.
    pub fn is_drain(&self) -> bool {
        self.drain == Some(true)
    }

    /// The sides of its outline.
    pub fn sides(&self) -> impl Iterator<Item = [[f64; 2]; 2]> {
        crate::geometry::cyclic_pairs(&self.outline)
    }
}

impl NamedBoundary {
    /// A boundary along one polyline and the whole length, which is no drain.
    pub fn new(name: impl Into<String>, along: Outline, condition: Boundary) -> Self {
        Self {
            name: name.into(),
            along: vec![along],
            condition: condition.map(|&value| Series::constant(value)),
            z: None,
            drain: false,
        }
    }

    /// Its head or water level, if it has one.
    pub fn level(&self) -> Option<&Series> {
        match &self.condition {
            Boundary::Head(level) | Boundary::WaterLevel(level) => Some(level),
            _ => None,
        }
    }

    /// Whether its flow is given, and not its pressure, so that it may lie on one of another kind.
    pub fn is_flux(&self) -> bool {
        matches!(self.condition, Boundary::Flux(_) | Boundary::Rain { .. })
    }

    /// The lowest and the highest head that it holds along its polylines at any time.
    pub fn heads(&self) -> Option<[f64; 2]> {
        let Boundary::PressureHead(head) = &self.condition else {
            return self.level().map(Series::range);
        };
        let heights = extent(self.along.iter().flatten().map(|point| point[1]));
        Some([0, 1].map(|end| heights[end] + head.range()[end]))
    }

    /// The lowest point of its polylines.
    pub fn lowest(&self) -> f64 {
        let heights = self.along.iter().flatten().map(|point| point[1]);
        heights.fold(f64::INFINITY, f64::min)
    }
}

impl Wraparound {
    /// The x of its two faces.
    pub fn faces(&self) -> [f64; 2] {
        [-0.5, 0.5].map(|side| self.x + side * self.width)
    }
}

/// Whether something that takes up `range` of the length is at `z`.
pub fn covers(range: Option<[f64; 2]>, z: f64) -> bool {
    range.is_none_or(|[from, to]| (from..=to).contains(&z))
}

/// Whether two things share a part of the length.
pub(crate) fn meet(a: Option<[f64; 2]>, b: Option<[f64; 2]>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a[0] < b[1] && b[0] < a[1])
}

/// The least and the greatest x and y of the soil in these zones.
pub fn soil_extent(zones: &[Zone]) -> [[f64; 2]; 2] {
    let Bounds { low, high } = soil_bounds(zones);
    [[low.x, high.x], [low.y, high.y]]
}

fn soil_bounds(zones: &[Zone]) -> Bounds {
    let ground = zones.iter().filter(|zone| !zone.overlay);
    Bounds::of(ground.flat_map(|zone| zone.outline.iter().map(|&point| Vec2::from(point))))
}

impl Drawing {
    /// The least and the greatest x and y of the soil.
    pub fn extent(&self) -> [[f64; 2]; 2] {
        soil_extent(&self.zones)
    }

    pub(crate) fn bounds(&self) -> Bounds {
        soil_bounds(&self.zones)
    }

    /// The size of the flow's pattern: the height of the soil above its lowest boundary, which is
    /// a dam's own. Where that is next to nothing, as under a floor, it is the soil's whole depth.
    pub fn height(&self) -> f64 {
        let [_, [bottom, top]] = self.extent();
        let lowest = self.boundaries.iter().map(NamedBoundary::lowest);
        let above = top - lowest.fold(top, f64::min);
        if above > 0.1 * (top - bottom) {
            above
        } else {
            top - bottom
        }
    }

    /// The zone at a point, whatever concrete may be there.
    pub fn zone_at(&self, [x, y, z]: Point) -> Option<usize> {
        self.uppermost(
            &self.stack(|zone| contains(&self.zones[zone].outline, [x, y])),
            z,
        )
    }

    /// Whether a point is in a zone or on its edge, whatever concrete may be there.
    pub fn holds(&self, [x, y, z]: Point) -> bool {
        let (slack, length) = (
            1e-8 * self.bounds().extent().norm(),
            self.length.unwrap_or(1.0),
        );
        let mut ground = self
            .zones
            .iter()
            .filter(|zone| !zone.overlay && covers(zone.z, z));
        (0.0..=length).contains(&z) && ground.any(|zone| touches(&zone.outline, [x, y], slack))
    }

    /// The zones that `holds` accepts, in the order in which they hide each other.
    pub(crate) fn stack(&self, holds: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut stack: Vec<usize> = (0..self.zones.len()).filter(|&zone| holds(zone)).collect();
        stack.sort_by_key(|&zone| (self.zones[zone].z.is_some(), self.zones[zone].overlay));
        stack.reverse();
        stack
    }

    /// The zone of a stack that is seen at `z`.
    pub(crate) fn uppermost(&self, stack: &[usize], z: f64) -> Option<usize> {
        let present = (stack.iter().copied()).filter(|&zone| covers(self.zones[zone].z, z));
        let has_ground = present.clone().any(|zone| !self.zones[zone].overlay);
        present.into_iter().next().filter(|_| has_ground)
    }

    /// The ends of the length, and every z between at which something but the wraparound changes.
    pub(crate) fn stations(&self) -> Vec<f64> {
        let ranges = (self.zones.iter().map(|zone| zone.z))
            .chain(self.boundaries.iter().map(|boundary| boundary.z))
            .chain(self.cutoffs.iter().map(|cutoff| cutoff.z))
            .chain(self.structures.iter().map(|structure| structure.z))
            .chain([Some([0.0, self.length.unwrap_or(1.0)])]);
        let mut stations: Vec<f64> = ranges.flatten().flatten().collect();
        stations.sort_by(f64::total_cmp);
        stations.dedup();
        stations
    }

    /// Whether the flow may differ from plane to plane.
    pub(crate) fn is_3d(&self) -> bool {
        self.wraparound.is_some() || !self.is_uniform()
    }

    /// Whether nothing but the wraparound changes along the length.
    pub fn is_uniform(&self) -> bool {
        self.stations().len() == 2
    }

    /// The middle of the longest stretch over which nothing changes.
    pub fn typical_z(&self) -> f64 {
        let stations = self.stations();
        let stretches = stations.array_windows();
        let longest = stretches.max_by(|[a, b], [c, d]| (b - a).total_cmp(&(d - c)));
        longest.map_or(0.0, |&[from, to]| from.midpoint(to))
    }

    /// The wraparound's base, if water can pass under it.
    pub fn hanging_base(&self) -> Option<f64> {
        let least = self.bounds().low.y + self.tolerance();
        self.wraparound?.base.filter(|&base| base > least)
    }

    /// Lines of a 3D mesh that are closer than this are one.
    pub(crate) fn tolerance(&self) -> f64 {
        2e-5 * self.height()
    }

    /// How much finer the flow's pattern is vertically than horizontally.
    pub(crate) fn flattening(&self) -> f64 {
        let anisotropies = self.zones.iter().map(|zone| zone.soil.anisotropy);
        anisotropies.fold(1.0, f64::max).sqrt().min(10.0)
    }

    /// The ends of the probes' stated gauges along an axis.
    pub(crate) fn gauge_ends(&self, axis: usize) -> impl Iterator<Item = f64> {
        let gauges = self.probes.iter().filter_map(move |probe| {
            let length = probe.gauge?[axis];
            (length > 0.0).then(|| [-0.5, 0.5].map(|end| probe.at[axis] + end * length))
        });
        gauges.flatten()
    }
}
