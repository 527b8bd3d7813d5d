//! Where each part of a model is.

use fem3d::Mesh;
use meshing::extent;
use scenarios::Model;
use scenarios::model::{Geometry, Outline, Probe};

use super::{coordinate, pairs};
use crate::exhibits::zone_corners;
use crate::page::{Listing, Report};

pub fn add(report: &mut Report, model: &Model) {
    let mut parts = Parts(Listing::new(["Part", "Kind", "Place (m)"]));
    let caption = match &model.geometry {
        Geometry::Mesh { mesh, .. } => {
            parts.add_meshed(model, mesh);
            "The parts of the mesh, and how far each reaches."
        }
        Geometry::Section { .. } => {
            parts.add_drawn(model);
            match model.zones.iter().any(|zone| zone.overlay) {
                true => "The drawing, as (X, Y). An overlay replaces the soil under it.",
                false => "The drawing, as (X, Y).",
            }
        }
    };
    for own in &model.checks.lines {
        parts.add(&own.name, "line", own.z, [&own.along]);
    }
    let axes = if model.is_plane() { 2 } else { 3 };
    let numbers = |all: &[f64; 3]| Vec::from_iter(all[..axes].iter().map(|&own| coordinate(own)));
    for Probe { name, at, gauge } in &model.probes {
        let gauge =
            gauge.map_or_default(|own| format!(", with a gauge of {}", numbers(&own).join(" × ")));
        (parts.0).row([
            name,
            "probe",
            &format!("({}){gauge}", numbers(at).join(", ")),
        ]);
    }
    report.table(&parts.0, caption);
}

struct Parts(Listing);

impl Parts {
    fn add_drawn(&mut self, model: &Model) {
        for own in &model.zones {
            let kind = match (own.overlay, own.is_drain()) {
                (false, false) => "zone",
                (false, true) => "zone, drain",
                (true, false) => "overlay",
                (true, true) => "overlay, drain",
            };
            self.add(&own.name, kind, own.z, [&own.outline]);
        }
        for own in &model.boundaries {
            self.add(&own.name, "boundary", own.z, &own.along);
        }
        for own in &model.structures {
            self.add(&own.name, "concrete", own.z, [&own.outline]);
        }
        for own in &model.cutoffs {
            self.add("", "cutoff", own.z, [&own.along]);
        }
    }

    fn add_meshed(&mut self, model: &Model, mesh: &Mesh) {
        for (name, corners) in zone_corners(model, mesh) {
            self.0.row([name, "zone", &reach(mesh, &corners)]);
        }
        let boundaries = model.boundaries.iter().map(|own| (&own.name, "boundary"));
        let concrete = model.contact.surfaces.iter().map(|name| (name, "concrete"));
        for (name, kind) in boundaries.chain(concrete) {
            if let Ok(surface) = mesh.surface(name) {
                self.0
                    .row([name, kind, &reach(mesh, surface.triangles.as_flattened())]);
            }
        }
    }

    fn add<'a>(
        &mut self,
        name: &str,
        kind: &str,
        z: Option<[f64; 2]>,
        lines: impl IntoIterator<Item = &'a Outline>,
    ) {
        let lines = lines
            .into_iter()
            .map(|line| pairs(line.iter().map(|at| at.map(coordinate))));
        let place = Vec::from_iter(lines.chain(z.map(|range| between("Z", range))));
        self.0.row([name, kind, &place.join("; ")]);
    }
}

fn reach(mesh: &Mesh, nodes: &[u32]) -> String {
    let axes = ["X", "Y", "Z"]
        .into_iter()
        .enumerate()
        .take(if mesh.is_plane() { 2 } else { 3 });
    let along = |axis: usize| extent(nodes.iter().map(|&node| mesh.nodes()[node as usize][axis]));
    Vec::from_iter(axes.map(|(axis, name)| between(name, along(axis)))).join("; ")
}

fn between(axis: &str, range: [f64; 2]) -> String {
    match range.map(coordinate) {
        [from, to] if from == to => format!("{axis} = {from}"),
        [from, to] => format!("{axis} from {from} to {to}"),
    }
}
