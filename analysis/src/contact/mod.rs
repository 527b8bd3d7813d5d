//! The flow along the concrete, read from the mesh whatever its shape.
//!
//! Level planes cut the concrete in paths: along the spillway wall, out along the wraparound, round
//! its tip, back, and on to the drain. Upright planes give the paths under and over it. A gradient
//! at a point does not converge at a corner, so each one here is the head lost over a *gauge* of a
//! path, where all of the gauge is wet.

mod body;
mod chart;
mod creep;
mod cuts;
mod loads;
mod path;
mod profile;
mod skin;

use fem3d::{Flow, Point};
use meshing::{SPILLWAY_WALL, WRAPAROUND};
use scenarios::Model;
use serde::Serialize;

use crate::landmarks::Landmarks;
use body::Reader;
pub use chart::Unrolled;
pub use creep::Creep;
use path::Path;
use skin::Skin;

/// The flow along the spillway wall and all the concrete that is joined to it. With no spillway
/// wall, it is that along the body of concrete that has the largest gradient.
#[derive(Clone, Debug)]
pub struct Contact {
    /// That concrete's name.
    pub name: String,
    /// The length over which gradients are read.
    pub gauge: f64,
    /// What an engineer checks.
    pub measures: Measures,
    /// Where the contact gradient is.
    pub contact_peak: Option<Peak>,
    /// Where the tip gradient is.
    pub tip_peak: Option<Peak>,
    /// The centre of the exit gradient's gauge.
    pub exit_at: Option<Point>,
    /// The shortest way along it from the waterline to the exit.
    pub creep: Option<Creep>,
    /// Its paths, for charts.
    pub unrolled: Option<Unrolled>,
    /// Each other body of concrete.
    pub others: Vec<OtherConcrete>,
}

/// The figures that sum up a [`Contact`]. A gradient is `None` if no wet gauge fits there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Measures {
    /// The largest gradient whose gauge lies on a wall that runs with the flow, at any elevation.
    pub contact_gradient: Option<f64>,
    /// The largest gradient whose gauge touches a tip: the wraparound's, its base if it hangs, or
    /// any other corner that concrete points into the soil with.
    pub tip_gradient: Option<f64>,
    /// The gradient at ground level whose gauge ends at the first drain, or else at the toe.
    pub exit_gradient: Option<f64>,
    /// Bligh's creep ratio: the unweighted path from the waterline to the exit, over the net head;
    /// `None` with no net head.
    pub creep_ratio: Option<f64>,
    /// The net force of pore water on the wraparound, positive downstream, kN.
    pub force: f64,
    /// Its moment about the vertical joint with the spillway wall, kN·m.
    pub root_moment: f64,
    /// Its moment about the wraparound's base, kN·m.
    pub base_moment: f64,
}

impl Measures {
    /// The contact gradient, the tip gradient and the exit gradient.
    pub fn gradients(self) -> [Option<f64>; 3] {
        [self.contact_gradient, self.tip_gradient, self.exit_gradient]
    }
}

/// The largest gradient over a part of the contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Peak {
    /// Its size, whichever way the water runs.
    pub gradient: f64,
    /// The [distance](Unrolled) of its gauge's centre.
    pub distance: f64,
    /// Where that is.
    pub at: Point,
}

/// Concrete that is not joined to that of the [`Contact`], with the same figures as its [`Measures`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OtherConcrete {
    /// The name of its first part.
    pub name: String,
    /// See [`Measures::contact_gradient`].
    pub contact_gradient: Option<f64>,
    /// See [`Measures::tip_gradient`].
    pub tip_gradient: Option<f64>,
    /// See [`Measures::exit_gradient`].
    pub exit_gradient: Option<f64>,
    /// See [`Measures::creep_ratio`].
    pub creep_ratio: Option<f64>,
}

impl Contact {
    /// Reads a `flow` through `model`, with a wraparound of any length. `None` if no soil meets concrete.
    pub fn read(model: &Model, flow: &Flow) -> Option<Self> {
        let (mesh, concrete) = (flow.mesh(), model.concrete());
        let faces = |name: &str| {
            let surface = mesh.surfaces().iter().find(|surface| surface.name == name);
            surface.map_or(&[][..], |surface| &surface.triangles)
        };
        let surfaces: Vec<_> = concrete.iter().map(|own| faces(&own.surface)).collect();
        if surfaces.iter().all(|faces| faces.is_empty()) {
            return None;
        }
        let position = |name: &str| concrete.iter().position(|own| own.surface == name);
        let (spillway, wraparound) = (position(SPILLWAY_WALL), position(WRAPAROUND));
        let marks = Landmarks::new(model, flow.time());
        let skin = Skin::new(flow, &surfaces, marks.drained_nodes(model, mesh));

        let body_of = skin.bodies(surfaces.len());
        let mut paths = vec![Vec::new(); surfaces.len()];
        let level = cuts::level(model, &skin, &marks);
        let upright = cuts::upright(&skin, &marks, |surface| Some(surface) != spillway);
        for trace in [level, upright].iter().flat_map(|cuts| skin.traces(cuts)) {
            if let Some(path) = Path::new(&skin, &marks, wraparound, trace) {
                paths[body_of[path.surface]].push(path);
            }
        }
        let reader = Reader {
            marks: &marks,
            gauge: model.gauge(),
            net_head: model.net_head(flow.time()),
            rounding: skin.rounding,
            has_spillway_wall: spillway.is_some(),
        };
        let mut bodies: Vec<Self> = (paths.into_iter().enumerate())
            .filter(|&(first, _)| body_of[first] == first && !surfaces[first].is_empty())
            .map(|(first, paths)| reader.read(&concrete[first].name, paths))
            .collect();

        let steepness = |body: &Self| body.measures.contact_gradient.unwrap_or(-1.0);
        let steepest = (0..bodies.len())
            .rev()
            .max_by(|&a, &b| steepness(&bodies[a]).total_cmp(&steepness(&bodies[b])));
        let mut main = bodies.remove(spillway.or(steepest)?);
        main.others = bodies.into_iter().map(OtherConcrete::from).collect();
        if let Some(wall) = model.wraparound {
            let Measures {
                force,
                root_moment,
                base_moment,
                ..
            } = &mut main.measures;
            let along_x = loads::on_wall(flow, faces(WRAPAROUND), wall.x);
            [*force, *root_moment, *base_moment] = along_x.map(|load| marks.way * load + 0.0);
        }
        Some(main)
    }
}

impl From<Contact> for OtherConcrete {
    fn from(Contact { name, measures, .. }: Contact) -> Self {
        Self {
            name,
            contact_gradient: measures.contact_gradient,
            tip_gradient: measures.tip_gradient,
            exit_gradient: measures.exit_gradient,
            creep_ratio: measures.creep_ratio,
        }
    }
}
