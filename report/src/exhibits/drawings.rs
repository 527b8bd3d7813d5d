//! A solved model's sections and plans, to scale.

use analysis::{Frame, Solution};
use fem3d::{Axis, Boundary, Flow};
use meshing::{covers, extent};
use scenarios::Model;
use scenarios::model::{Outline, Wraparound};

use super::FlowNet;
use crate::page::number::plain;
use crate::page::{Color, Figure, Pen, Report, Xy, rectangle};

/// The ground shown beyond each toe, in heights of the dam.
const MARGIN: f64 = 0.7;
const MOST_STRUCTURES_DRAWN: usize = 4;
const DRAIN: Pen = Pen::solid(Color::ORANGE).width(3.0);
const CUTOFF: Pen = Pen::solid(Color::INK).width(2.5);
const HIDDEN: Pen = Pen::thin(Color::GREY).dashed();

/// The planes that show a solution, and how much of each.
pub struct Drawings<'a> {
    solution: &'a Solution,
    model: &'a Model,
    frame: Frame,
    /// Along, up and across.
    extent: [[f64; 2]; 3],
    /// The level of the plan.
    ground: f64,
    /// Where an embankment stands on the ground of an extruded section.
    toes: Option<[f64; 2]>,
}

impl<'a> Drawings<'a> {
    pub fn new(_file: &'a scenarios::ModelFile, solution: &'a Solution) -> Self {
        let (model, frame) = (&solution.model, Frame::of(&solution.model));
        let bounds @ [_, [bottom, top], _] = frame.extent(solution.flow.mesh());
        let paths = solution
            .contact()
            .and_then(|contact| contact.unrolled.as_ref());
        let ground = paths.map_or(bottom.midpoint(top), |paths| paths.ground_level());
        let above = |[a, b]: &[Xy; 2]| a[1].max(b[1]) > ground + 0.05 * (top - ground);
        let toes = extent(ground_sides(model).filter(above).flatten().map(|[x, _]| x));
        Self {
            solution,
            model,
            frame,
            extent: bounds,
            ground,
            toes: (model.wraparound.is_some() && toes[0] < toes[1]).then_some(toes),
        }
    }

    /// The upright plane that stands for the whole: its normal, and where along that.
    pub fn main_plane(&self) -> (Axis, f64) {
        let [first, last] = self.extent[2];
        let at = match self.model.drawing() {
            None => first.midpoint(last),
            Some(_) if self.model.is_plane() => first,
            Some(drawing) if drawing.is_uniform() => last,
            Some(drawing) => drawing.typical_z(),
        };
        (self.frame.across, at)
    }

    /// That plane with its water, soils and walls, and none of the flow.
    pub fn main_section(&self) -> FlowNet<'a> {
        self.section(self.main_plane().1)
    }

    /// That plane, to start a caption.
    pub fn main_title(&self) -> String {
        match self.main_plane() {
            _ if self.model.is_plane() => "The section".to_owned(),
            (normal, at) => format!("Section at {normal:?} = {} m", plain(at)),
        }
    }

    /// The flow net on the main plane.
    pub fn add_flow_net(&self, report: &mut Report) {
        let at = self.main_plane().1;
        let mut net = self.section(at);
        net.equipotentials().flow_lines().water_table();
        self.finish_section(&mut net, at);
        let remark = match self.model.is_plane() {
            true => "",
            false => " They leave out flow across the section.",
        };
        let title = self.main_title();
        report.figure(
            &net.figure,
            format!(
                "{title}, to scale. The flow lines part the flow into about equal shares.{remark}"
            ),
        );
        if let Some(detail) = net.detail().filter(|_| self.toes.is_none()) {
            report.figure(&detail, "Where the head is lost, enlarged.");
        }
    }

    /// The heads on the spillway wall, and on a plane through each structure.
    pub fn add_concrete_sections(&self, report: &mut Report) {
        let wall = self
            .model
            .wraparound
            .map(|_| ("on the spillway wall".to_owned(), 0.0));
        let structures = self.model.structures.iter().filter_map(|structure| {
            let [from, to] = structure.z?;
            Some((format!("through “{}”", structure.name), from.midpoint(to)))
        });
        let mut planes = Vec::from_iter(wall.into_iter().chain(structures));
        planes.dedup_by_key(|(_, z)| *z);
        for (place, z) in planes.into_iter().take(1 + MOST_STRUCTURES_DRAWN) {
            let mut net = self.section(z);
            net.equipotentials().water_table();
            self.finish_section(&mut net, z);
            report.figure(
                &net.figure,
                format!("Section {place} (Z = {} m), to scale.", plain(z)),
            );
        }
    }

    /// The heads in plan, with the wraparound and without.
    pub fn add_plans(&self, report: &mut Report) {
        let Solution {
            flow,
            baseline,
            length,
            ..
        } = self.solution;
        if self.model.is_plane() {
            return;
        }
        let title = format!(
            "Head in plan at {:?} = {} m, to scale",
            self.frame.up,
            plain(self.ground)
        );
        report.figure(&self.plan(flow, *length), format!("{title}."));
        if let Some(baseline) = baseline.as_ref().filter(|_| *length > 0.0) {
            report.figure(
                &self.plan(baseline, 0.0),
                format!("{title}, without the wraparound."),
            );
        }
    }

    /// An upright plane with its water, soils and walls, and none of the flow.
    pub fn section(&self, at: f64) -> FlowNet<'a> {
        let (model, flow, [bottom, top]) = (self.model, &self.solution.flow, self.extent[1]);
        let headroom = 0.06 * (top - bottom);
        let crop = [
            self.shown_width(),
            self.toes.map(|_| [bottom - headroom, top + headroom]),
        ];
        let mut net = FlowNet::new(flow, self.frame.across, at, crop);
        for boundary in &model.boundaries {
            if let Boundary::WaterLevel(level) = &boundary.condition
                && let Ok(surface) = flow.mesh().surface(&boundary.name)
            {
                net.water_over(surface, level.at(flow.time()));
            }
        }
        self.add_zones(&mut net);
        self.add_walls(&mut net, at);
        net
    }

    /// Draws over the flow what it would hide, and the probes that lie on the plane.
    fn finish_section(&self, net: &mut FlowNet, at: f64) {
        self.add_walls(net, at);
        let probes = self.model.probes.iter();
        for probe in
            probes.filter(|own| self.model.is_plane() || own.at[self.frame.across as usize] == at)
        {
            let place = net.place(probe.at);
            net.figure.marker("Probe", &probe.name, place, Color::INK);
        }
    }

    fn add_zones(&self, net: &mut FlowNet) {
        let zones = &self.model.zones;
        for zone in zones {
            let first_alike = zones.iter().position(|other| other.soil == zone.soil);
            net.zone(&zone.name, Color::soil(first_alike.unwrap_or_default()));
        }
    }

    /// The drains, the cutoffs and the concrete on an upright plane.
    fn add_walls(&self, net: &mut FlowNet, z: f64) {
        let (model, mesh) = (self.model, self.solution.flow.mesh());
        let drains = model.boundaries.iter().filter(|boundary| boundary.drain);
        for surface in drains.filter_map(|boundary| mesh.surface(&boundary.name).ok()) {
            net.surface("Drain", surface, DRAIN);
        }
        for surface in model
            .contact
            .surfaces
            .iter()
            .filter_map(|name| mesh.surface(name).ok())
        {
            net.surface("Concrete", surface, Pen::solid(Color::CONCRETE).width(3.0));
        }
        for cutoff in model.cutoffs.iter().filter(|cutoff| covers(cutoff.z, z)) {
            net.figure
                .line("Cutoff", cutoff.along.iter().copied(), CUTOFF);
        }
        let structures = model
            .structures
            .iter()
            .filter(|structure| covers(structure.z, z));
        let wall = model.wraparound.filter(|_| z < self.solution.length);
        for outline in structures
            .map(|own| own.outline.clone())
            .chain(wall.map(|own| self.wall_outline(own)))
        {
            net.figure.polygon("Concrete", outline, Color::CONCRETE);
        }
    }

    /// Within the soil.
    fn wall_outline(&self, wall: Wraparound) -> Outline {
        let across = ground_sides(self.model).filter(|[a, b]| (a[0] < wall.x) != (b[0] < wall.x));
        let [bottom, top] =
            extent(across.map(|[a, b]| a[1] + (b[1] - a[1]) * (wall.x - a[0]) / (b[0] - a[0])));
        let ([left, right], base) = (wall.faces(), wall.base.unwrap_or(bottom).max(bottom));
        rectangle([left, base], [right, wall.top.unwrap_or(top).min(top)]).to_vec()
    }

    /// Plans of one solution show the same area, whichever `flow` they hold.
    fn plan(&self, flow: &Flow, length: f64) -> Figure {
        let (model, [_, end]) = (self.model, self.extent[2]);
        let (across, [from, to]) = (
            self.shown_width(),
            self.shown_width().unwrap_or(self.extent[0]),
        );
        let ends = model
            .structures
            .iter()
            .filter_map(|structure| Some(structure.z?[1]));
        let farthest = ends.fold(self.solution.length, f64::max) + MARGIN * self.height();
        let (wall, reach) = (
            -0.025 * (to - from),
            farthest.max(0.2 * (to - from)).min(end),
        );
        let crop = [across, model.wraparound.map(|_| [wall, reach])];
        let mut net = FlowNet::new(flow, self.frame.up, self.ground, crop);
        self.add_zones(&mut net);
        let area = |outline: &Outline, z: Option<[f64; 2]>| {
            let ([left, right], [near, far]) = (
                extent(outline.iter().map(|at| at[0])),
                z.unwrap_or([0.0, end]),
            );
            rectangle([left, near], [right, far])
        };
        let is_cut = |outline: &Outline| {
            let [low, high] = extent(outline.iter().map(|at| at[1]));
            (low..=high).contains(&self.ground)
        };
        for drain in model.boundaries.iter().filter(|boundary| boundary.drain) {
            for line in drain.along.iter().filter(|line| is_cut(line)) {
                net.figure
                    .polygon("Drain", area(line, drain.z), Color::SHADE);
            }
        }
        for x in self.toes.into_iter().flatten() {
            net.figure.line("Toes", [[x, 0.0], [x, reach]], HIDDEN);
        }
        net.equipotentials();
        if self.toes.is_none() {
            net.water_table();
        }
        let spillway = model.wraparound.map(|_| rectangle([from, wall], [to, 0.0]));
        spillway.inspect(|&outline| _ = net.figure.polygon("Concrete", outline, Color::CONCRETE));
        let own = (model.wraparound.filter(|_| length > 0.0))
            .map(|own| (self.wall_outline(own), Some([0.0, length])));
        for (outline, z) in model
            .structures
            .iter()
            .map(|own| (own.outline.clone(), own.z))
            .chain(own)
        {
            let corners = area(&outline, z);
            match is_cut(&outline) {
                true => net.figure.polygon("Concrete", corners, Color::CONCRETE),
                false => net.figure.line(
                    "Concrete at another level",
                    corners.into_iter().chain([corners[0]]),
                    HIDDEN,
                ),
            };
        }
        for cutoff in model.cutoffs.iter().filter(|cutoff| is_cut(&cutoff.along)) {
            net.figure
                .line("Cutoff", area(&cutoff.along, cutoff.z), CUTOFF);
        }
        // Beside a spillway wall, probes are many and close.
        let is_crowded = model.wraparound.is_some();
        for probe in model
            .probes
            .iter()
            .filter(|own| !is_crowded || own.at[1] == self.ground)
        {
            let at = net.slice.axes().map(|axis| probe.at[axis as usize]);
            net.figure.marker(
                "Probe",
                if is_crowded { "" } else { &probe.name },
                at,
                Color::INK,
            );
        }
        net.figure
    }

    fn height(&self) -> f64 {
        self.extent[1][1] - self.ground
    }

    fn shown_width(&self) -> Option<[f64; 2]> {
        let ([upstream, downstream], [first, last]) = (self.toes?, self.extent[0]);
        let (margin, least) = (MARGIN * self.height(), 0.2 * self.height());
        Some([
            (upstream - margin).max(first - least),
            (downstream + margin).min(last + least),
        ])
    }
}

/// The sides of the zones that give the soil its shape.
fn ground_sides(model: &Model) -> impl Iterator<Item = [Xy; 2]> {
    let ground = model.zones.iter().filter(|zone| !zone.overlay);
    ground.flat_map(|zone| zone.sides())
}
