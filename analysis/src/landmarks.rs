//! Where water enters a model and where it leaves, read from its boundaries and drains.

use fem3d::{Boundary, Mesh, Point};
use meshing::extent;
use scenarios::Model;
use scenarios::model::{Geometry, NamedBoundary, Zone};

use crate::Frame;

/// A place in the section: how far downstream, and how high.
pub(crate) type Place = [f64; 2];

/// Places are counted downstream, whichever way that is.
#[derive(Clone, Debug)]
pub(crate) struct Landmarks {
    pub frame: Frame,
    /// 1 if the water runs along its axis, and -1 if against.
    pub way: f64,
    /// The level of the highest water.
    pub pool: Option<f64>,
    /// The upstream toe.
    pub start: f64,
    /// The upstream waterline.
    pub entry: f64,
    /// The first drain's foot, or else the downstream toe.
    pub exit: Option<Place>,
}

impl Landmarks {
    pub fn new(model: &Model, time: f64) -> Self {
        let mut marks = Self {
            frame: Frame::of(model),
            way: 1.0,
            pool: None,
            start: f64::NEG_INFINITY,
            entry: f64::NEG_INFINITY,
            exit: None,
        };
        let (inlets, outlets) = inlets_and_outlets(model);
        let middle = |boundaries: &[&NamedBoundary]| {
            let [low, high] = extent(
                marks
                    .sides(model, boundaries)
                    .iter()
                    .flatten()
                    .map(|at| at[0]),
            );
            low.midpoint(high)
        };
        if middle(&outlets) < middle(&inlets) {
            marks.way = -1.0;
        }
        marks.pool = inlets
            .first()
            .and_then(|inlet| Some(inlet.level()?.at(time)));
        let wetted = marks.sides(model, &inlets);
        if let Some((pool, [start, _])) = marks.pool.zip(toe(wetted.as_flattened(), -1.0)) {
            marks.start = start;
            marks.entry =
                (wetted.iter().filter_map(|&side| shore(side, pool))).fold(start, f64::max);
        }
        let drains = outlets.iter().copied().filter(|boundary| boundary.drain);
        let mut drained = marks.sides(model, &Vec::from_iter(drains)).into_flattened();
        for zone in marks
            .drain_zones(model)
            .filter(|zone| is_by_the_wall(model, zone.z))
        {
            drained.extend(marks.corners(model, zone));
        }
        let mut open = marks.sides(model, &outlets).into_flattened();
        open.retain(|place| place[0] >= marks.entry);
        let foot = (drained.into_iter()).min_by(|a, b| (a[0] + a[1]).total_cmp(&(b[0] + b[1])));
        marks.exit = foot.or_else(|| toe(&open, 1.0));
        marks
    }

    pub fn place(&self, at: Point) -> Place {
        [
            self.way * at[self.frame.along as usize],
            at[self.frame.up as usize],
        ]
    }

    /// Whether each node of the model's mesh lies in a drain, or on one.
    pub fn drained_nodes(&self, model: &Model, mesh: &Mesh) -> Vec<bool> {
        let mut is_drained = vec![false; mesh.nodes().len()];
        let regions = self
            .drain_zones(model)
            .filter_map(|zone| mesh.region(&zone.name).ok());
        let within = regions.flat_map(|region| &region.tetrahedra);
        let drains = model.boundaries.iter().filter(|boundary| boundary.drain);
        let surfaces = drains.filter_map(|boundary| mesh.surface(&boundary.name).ok());
        (within.flat_map(|&index| &mesh.tetrahedra()[index as usize]))
            .chain(surfaces.flat_map(|surface| surface.triangles.as_flattened()))
            .for_each(|&node| is_drained[node as usize] = true);
        is_drained
    }

    /// One that lies wholly upstream of the waterline, for a drawdown, is no outlet.
    fn drain_zones<'a>(&self, model: &'a Model) -> impl Iterator<Item = &'a Zone> {
        let passes_entry = move |zone: &Zone| {
            self.corners(model, zone)
                .iter()
                .any(|at| at[0] > self.entry)
        };
        (model.zones.iter()).filter(move |zone| zone.is_drain() && passes_entry(zone))
    }

    fn corners(&self, model: &Model, zone: &Zone) -> Vec<Place> {
        let Geometry::Mesh { mesh, .. } = &model.geometry else {
            return zone
                .outline
                .iter()
                .map(|&[x, y]| [self.way * x, y])
                .collect();
        };
        let tetrahedra = mesh
            .region(&zone.name)
            .map_or(&[][..], |own| &own.tetrahedra);
        let nodes = tetrahedra
            .iter()
            .flat_map(|&index| mesh.tetrahedra()[index as usize]);
        nodes
            .map(|node| self.place(mesh.nodes()[node as usize]))
            .collect()
    }

    /// The straight pieces of some boundaries, seen from the side.
    fn sides(&self, model: &Model, boundaries: &[&NamedBoundary]) -> Vec<[Place; 2]> {
        let Geometry::Mesh { mesh, .. } = &model.geometry else {
            let lines = boundaries.iter().flat_map(|boundary| &boundary.along);
            let legs = lines.flat_map(|line| line.array_windows::<2>());
            return legs
                .map(|leg| leg.map(|[x, y]| [self.way * x, y]))
                .collect();
        };
        let surfaces = boundaries
            .iter()
            .filter_map(|own| mesh.surface(&own.name).ok());
        let triangles = surfaces.flat_map(|surface| &surface.triangles);
        let sides = triangles.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        sides
            .map(|side| side.map(|node| self.place(mesh.nodes()[node as usize])))
            .collect()
    }
}

/// Whether something is at the spillway wall, where there is one.
fn is_by_the_wall(model: &Model, z: Option<[f64; 2]>) -> bool {
    model.wraparound.is_none() || z.is_none_or(|[from, _]| from == 0.0)
}

/// The boundaries with the highest water, and the others that water can leave by.
fn inlets_and_outlets(model: &Model) -> (Vec<&NamedBoundary>, Vec<&NamedBoundary>) {
    let open =
        (model.boundaries.iter()).filter(|own| !own.is_flux() && is_by_the_wall(model, own.z));
    let level = |boundary: &NamedBoundary| Some(boundary.level()?.range()[1]);
    let highest = open.clone().filter_map(level).reduce(f64::max);
    let (mut inlets, mut outlets): (Vec<_>, Vec<_>) =
        open.partition(|&boundary| highest.is_some() && level(boundary) == highest);
    // A slope under rain may seep, but the rain may fall on the reservoir's side too.
    if outlets.is_empty() {
        let is_rain = |own: &&NamedBoundary| matches!(own.condition, Boundary::Rain { .. });
        outlets.extend(model.boundaries.iter().filter(is_rain));
    }
    // In still water, the first stands for the reservoir.
    if outlets.is_empty() && !inlets.is_empty() {
        outlets = inlets.split_off(1);
    }
    (inlets, outlets)
}

/// The farthest downstream that a side lies under water.
fn shore(mut side: [Place; 2], level: f64) -> Option<f64> {
    side.sort_by(|a, b| a[1].total_cmp(&b[1]));
    let [low, high] = side;
    let share = if high[1] > level {
        (level - low[1]) / (high[1] - low[1])
    } else {
        1.0
    };
    (low[1] <= level).then(|| low[0].max(low[0] + share * (high[0] - low[0])))
}

/// The foot of a slope that falls towards `outward`: where it meets ground that is less than half
/// as steep as itself.
fn toe(places: &[Place], outward: f64) -> Option<Place> {
    let least = |measure: &dyn Fn(&Place) -> f64| {
        (places.iter().copied()).min_by(|a, b| measure(a).total_cmp(&measure(b)))
    };
    let top = least(&|at| outward * at[0] - 1e-9 * at[1])?;
    let bottom = least(&|at| at[1] + 1e-9 * outward * at[0])?;
    let slope = (top[1] - bottom[1]) / (outward * (bottom[0] - top[0]));
    let half = if slope > 0.0 {
        0.5 * slope.min(1.0)
    } else {
        1.0
    };
    least(&|at| at[1] + half * outward * at[0])
}
