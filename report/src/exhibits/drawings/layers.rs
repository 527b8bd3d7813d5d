//! The parts of a model, drawn on any plane.

use analysis::Solution;
use analysis::checks::Uplift;
use fem3d::{Boundary, Soil};
use meshing::{covers, extent};
use scenarios::Model;
use scenarios::dam::Dam;
use scenarios::model::{Outline, Probe, Wraparound, Zone};

use super::{Drawings, FlowNet, Plane, Window};
use crate::page::number::{rounded, significant};
use crate::page::{Color, Pen, Xy, rectangle};

pub(super) const CUTOFF: Pen = Pen::solid(Color::INK).width(2.5);
const DRAIN: Pen = Pen::solid(Color::ORANGE).width(3.0);
const LINE: Pen = Pen::solid(Color::PURPLE).dashed();
const CONCRETE_FACE: Pen = Pen::solid(Color::GREY).width(3.0);
/// More names than these would hide the drawing.
const MOST_PROBES_NAMED: usize = 60;

impl<'a> Drawings<'a> {
    /// A drawing with nothing yet but the open water.
    pub(super) fn begin(&self, plane: Plane) -> FlowNet<'a> {
        self.begin_in(plane, self.window_of(plane))
    }

    pub(super) fn begin_in(&self, plane: Plane, window: Window) -> FlowNet<'a> {
        let flow = &self.solution.flow;
        let mut net = self.cut(plane).drawing(window);
        for boundary in &self.model.boundaries {
            if plane.normal != self.frame.up
                && let Boundary::WaterLevel(level) = &boundary.condition
                && let Ok(surface) = flow.mesh().surface(&boundary.name)
            {
                net.water_over(surface, level.at(flow.time()));
            }
        }
        net
    }

    pub(super) fn add_zones(&self, net: &mut FlowNet) {
        // A load case that clogs it has fill there, which is drawn over it.
        if net.plane.normal == self.frame.across
            && let Some(outline) = self.file.dam().and_then(Dam::rockfill)
        {
            net.figure.polygon("Rockfill", outline, Color::SHADE);
        }
        let mut soils: Vec<&Soil> = Vec::new();
        let built = &self.file.model.zones;
        for Zone { soil, .. } in built {
            if !soils.contains(&soil) {
                soils.push(soil);
            }
        }
        // A soil has one colour in every load case, so a clogged drain takes that of what clogs it.
        let rank = |zone: &Zone| soils.iter().position(|&soil| *soil == zone.soil);
        for (zone, outline) in self.model.zones.iter().zip(&*net.zones) {
            let as_built = || rank(built.iter().find(|own| own.name == zone.name)?);
            let color = Color::soil(rank(zone).or_else(as_built).unwrap_or(soils.len()));
            net.figure
                .polygon(&zone.name, outline.iter().copied(), color);
        }
    }

    pub(super) fn add_zone_edges(&self, net: &mut FlowNet) {
        for outline in &*net.zones {
            net.figure.line("", outline.iter().copied(), Pen::EDGE);
        }
    }

    /// The drains, the cutoffs and the concrete.
    pub(super) fn add_walls(&self, net: &mut FlowNet) {
        if self.model.drawing().is_some() && net.plane.normal == self.frame.up {
            return self.add_walls_in_plan(net, self.solution.length);
        }
        let mesh = self.solution.flow.mesh();
        let drains = self.model.boundaries.iter().filter(|own| own.drain);
        for surface in drains.filter_map(|own| mesh.surface(&own.name).ok()) {
            net.surface("Drain", surface, DRAIN);
        }
        self.add_concrete(net);
    }

    /// By its outlines where the model has them, and else by its faces in the mesh.
    pub(super) fn add_concrete(&self, net: &mut FlowNet) {
        let (model, mesh, plane) = (self.model, self.solution.flow.mesh(), net.plane);
        if model.drawing().is_some() && plane.normal == self.frame.across {
            for line in cutoffs(self.solution, plane.at) {
                net.figure.barrier("Cutoff", line, CUTOFF);
            }
            for outline in concrete(self.solution, plane.at) {
                net.figure.wall("Concrete", outline);
            }
            return;
        }
        for surface in model
            .concrete()
            .iter()
            .filter_map(|own| mesh.surface(&own.surface).ok())
        {
            net.figure
                .barrier("Concrete", net.trace(surface), CONCRETE_FACE);
        }
    }

    /// The columns of soil that are nearest to lifting.
    pub(super) fn add_heave(&self, net: &mut FlowNet) {
        let heave = self.solution.safety().heave.as_ref();
        let Some(heave) = heave.filter(|_| net.plane.normal != self.frame.along) else {
            return;
        };
        let [top, _] = self.add_column(net, &heave.worst);
        let label = format!("upward {}", significant(heave.worst.gradient, 3));
        let key = self.key("Worst upward gradient", net.plane, &heave.worst);
        net.figure.marker(&key, &label, top, Color::RED);
        let (is_section, worst) = (net.plane.normal == self.frame.across, &heave.worst);
        let is_another = |own: &Uplift| {
            let offsets = [own.x - worst.x, own.y - worst.y, own.depth - worst.depth];
            offsets
                .iter()
                .any(|offset| offset.abs() > self.model.gauge())
        };
        for (zone, own) in heave
            .blankets
            .iter()
            .filter(|(_, own)| is_section && is_another(own))
        {
            let [_, base] = self.add_column(net, own);
            let label = format!("{} through {zone}", significant(own.gradient, 3));
            let key = self.key("Uplift under a blanket", net.plane, own);
            net.figure.marker(&key, &label, base, Color::PURPLE);
        }
    }

    /// Gives its top and its base.
    fn add_column(&self, net: &mut FlowNet, &Uplift { x, y, z, depth, .. }: &Uplift) -> [Xy; 2] {
        let mut base = [x, y, z];
        base[self.frame.up as usize] -= depth;
        let ends = [[x, y, z], base].map(|own| net.place(own));
        net.figure.line("", ends, Pen::solid(Color::RED).width(1.2));
        ends
    }

    /// In three dimensions, the legend says which plane a column stands in.
    fn key(&self, name: &str, Plane { normal, .. }: Plane, column: &Uplift) -> String {
        let at = rounded([column.x, column.y, column.z][normal as usize], 1);
        match self.is_plane() {
            true => name.to_owned(),
            false => format!("{name}, at {}", Plane { normal, at }.place()),
        }
    }

    pub(super) fn add_lines(&self, net: &mut FlowNet) {
        let Plane { normal, at } = net.plane;
        let lines = self.model.checks.lines.iter();
        for line in lines.filter(|own| normal == self.frame.across && covers(own.z, at)) {
            net.figure
                .contour("Line", &line.name, line.along.iter().copied(), LINE);
        }
    }

    /// The probes that lie on the plane.
    pub(super) fn add_probes(&self, net: &mut FlowNet) {
        let Plane { normal, at } = net.plane;
        let is_on = |probe: &&Probe| self.is_plane() || probe.at[normal as usize] == at;
        mark_probes(net, "Probe", self.model.probes.iter().filter(is_on));
    }
}

/// Of probes that lie one behind another, only the first is named.
pub(super) fn mark_probes<'p>(
    net: &mut FlowNet,
    key: &str,
    probes: impl Iterator<Item = &'p Probe>,
) {
    let mut marks: Vec<(&str, Xy)> = Vec::new();
    for Probe { name, at, .. } in probes {
        let place = net.place(*at);
        if marks.iter().all(|&(_, other)| other != place) {
            marks.push((name, place));
        }
    }
    for &(name, place) in &marks {
        let label = if marks.len() <= MOST_PROBES_NAMED {
            name
        } else {
            ""
        };
        net.figure.marker(key, label, place, Color::INK);
    }
}

/// The cutoffs of a drawn model in its section at `z`.
pub fn cutoffs(solution: &Solution, z: f64) -> impl Iterator<Item = Outline> {
    let present = solution
        .model
        .cutoffs
        .iter()
        .filter(move |own| covers(own.z, z));
    present.map(|own| own.along.clone())
}

/// The outlines of its concrete there.
pub fn concrete(
    Solution { model, length, .. }: &Solution,
    z: f64,
) -> impl Iterator<Item = Outline> {
    let structures = model.structures.iter().filter(move |own| covers(own.z, z));
    let wall = model.wraparound.filter(|_| z < *length);
    (structures.map(|own| own.outline.clone())).chain(wall.map(|own| wall_outline(model, own)))
}

/// Within the soil.
pub(super) fn wall_outline(model: &Model, wall: Wraparound) -> Outline {
    let across = ground_sides(model).filter(|[a, b]| (a[0] < wall.x) != (b[0] < wall.x));
    let [bottom, top] =
        extent(across.map(|[a, b]| a[1] + (b[1] - a[1]) * (wall.x - a[0]) / (b[0] - a[0])));
    let ([left, right], base) = (wall.faces(), wall.base.unwrap_or(bottom).max(bottom));
    rectangle([left, base], [right, wall.top.unwrap_or(top).min(top)]).to_vec()
}

/// The sides of the zones that give the soil its shape.
pub(super) fn ground_sides(model: &Model) -> impl Iterator<Item = [Xy; 2]> {
    let ground = model.zones.iter().filter(|zone| !zone.overlay);
    ground.flat_map(|zone| zone.sides())
}
