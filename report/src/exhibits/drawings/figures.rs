//! The finished drawings, with their captions.

use analysis::Solution;

use super::layers::mark_probes;
use super::window::{Window, bounds, round, size};
use super::{Cut, Drawings, FlowNet, Plane, planes};
use crate::page::{Color, Pen, Report};

const SHARES: &str = "The flow lines part the flow into about equal shares.";

impl<'a> Drawings<'a> {
    /// The flow net on the main plane.
    pub fn add_main_flow_net(&self, report: &mut Report) -> FlowNet<'a> {
        let mut net = self.flow_net(self.window);
        self.add_heave(&mut net);
        let remark = if self.is_plane() {
            ""
        } else {
            " They leave out flow across the section."
        };
        report.figure(
            &net.figure,
            format!("The flow net. {}. {SHARES}{remark}", self.main_title()),
        );
        net
    }

    /// The same. If its window leaves out where head is lost or the ground is nearest to lifting, the
    /// whole section follows; if head is lost in a small part of the window, an enlargement does.
    pub fn add_flow_net(&self, report: &mut Report) {
        let net = self.add_main_flow_net(report);
        let lost = net.where_head_is_lost();
        let heave = self
            .solution
            .safety()
            .heave
            .as_ref()
            .map(|own| net.place([own.x, own.y, own.z]));
        let shown = size(self.window.crop[0].unwrap_or(self.extent[0]));
        let is_enough =
            size(bounds(&lost)[0]) < 1.3 * shown && heave.is_none_or(|own| self.window.shows(own));
        let other = match is_enough {
            true => self
                .enlargement(&lost)
                .map(|own| ("Where the head is lost", own)),
            false => Some(("All of the same section", self.whole())),
        };
        if let Some((name, window)) = other {
            let mut net = self.flow_net(window);
            if heave.is_some_and(|own| !self.window.shows(own)) {
                self.add_heave(&mut net);
            }
            report.figure(&net.figure, format!("{name}, {}.", window.scale()));
        }
    }

    /// The heads on the user's other sections, on the spillway wall, and through each part that those miss.
    pub fn add_other_sections(&self, report: &mut Report) {
        let sections = self.sections();
        for &plane in &sections[1..] {
            let net = self.heads(plane);
            report.figure(
                &net.figure,
                format!("Head. {}.", self.title(plane, net.window)),
            );
        }
        for (place, plane) in planes::missed(self.solution, &sections) {
            let (at, scale) = (plane.place(), self.window.scale());
            report.figure(
                &self.heads(plane).figure,
                format!("Head. Section {place} ({at}), {scale}."),
            );
        }
    }

    /// The heads in plan.
    pub fn add_plans(&self, report: &mut Report) {
        for plane in self.plans() {
            let net = self.heads(plane);
            report.figure(
                &net.figure,
                format!("Head. {}.", self.title(plane, net.window)),
            );
        }
    }

    /// The first of those again without the wraparound, if there is one.
    pub fn add_baseline_plan(&self, report: &mut Report) {
        let Solution {
            baseline, length, ..
        } = self.solution;
        let baseline = baseline.as_ref().filter(|_| *length > 0.0);
        let Some((flow, &plane)) = baseline.zip(self.plans().first()) else {
            return;
        };
        let mut net = Cut::new(self.model, flow, plane).drawing(self.plan_window());
        self.add_zones(&mut net);
        net.equipotentials();
        self.add_walls_in_plan(&mut net, 0.0);
        let title = self.title(plane, net.window);
        report.figure(
            &net.figure,
            format!("Head. {title}, without the wraparound."),
        );
    }

    /// The pore pressure on the main plane and the user's sections. `when` may say at what time.
    pub fn add_pore_pressures(&self, report: &mut Report, when: &str) {
        for plane in self.sections() {
            let mut net = self.begin(plane);
            if net.pore_pressure().is_some() {
                self.add_zone_edges(&mut net);
                self.finish(net.water_table());
                let title = self.title(plane, net.window);
                report.figure(&net.figure, format!("Pore pressure{when}. {title}."));
            }
        }
    }

    /// The size of the gradient on those sections, and in plan.
    pub fn add_gradients(&self, report: &mut Report) {
        let mut note = " It is read at points, so at a sharp corner it grows as the mesh is refined; \
            the gradients in the tables are read over a gauge.";
        for plane in self.sections().into_iter().chain(self.plans()) {
            let mut net = self.begin(plane);
            if net.gradient().is_some() {
                self.add_zone_edges(&mut net);
                self.add_heave(&mut net);
                self.finish(&mut net);
                let (title, note) = (self.title(plane, net.window), std::mem::take(&mut note));
                report.figure(
                    &net.figure,
                    format!("The size of the gradient. {title}.{note}"),
                );
            }
        }
    }

    /// The zones, the boundaries and every probe; and all of the section, if that is more.
    pub fn add_model(&self, report: &mut Report) {
        let mut windows = vec![self.window];
        windows.extend((self.window.crop != [None; 2]).then(|| self.whole()));
        for (index, window) in windows.into_iter().enumerate() {
            let mut net = self.begin_in(self.main, window);
            self.add_zones(&mut net);
            for (index, boundary) in self.model.boundaries.iter().enumerate() {
                if let Ok(surface) = self.solution.flow.mesh().surface(&boundary.name) {
                    net.surface(
                        &boundary.name,
                        surface,
                        Pen::solid(Color::series(index)).width(3.0),
                    );
                }
            }
            self.add_concrete(&mut net);
            self.add_lines(&mut net);
            let is_new = |at| index == 0 || !self.window.shows(at);
            let probes = Vec::from_iter(
                self.model
                    .probes
                    .iter()
                    .filter(|own| is_new(net.place(own.at))),
            );
            let key = if self.is_plane() {
                "Probe"
            } else {
                "Probe, projected"
            };
            mark_probes(&mut net, key, probes.into_iter());
            report.figure(
                &net.figure,
                match index {
                    0 => format!("The zones and the boundaries. {}.", self.main_title()),
                    _ => format!("All of the same section, {}.", window.scale()),
                },
            );
        }
    }

    /// The elements on the main plane, and in plan.
    pub fn add_mesh(&self, report: &mut Report) {
        for plane in [self.main]
            .into_iter()
            .chain(self.plans().into_iter().take(1))
        {
            let plane = self.on_nodes(plane);
            let window = self.begin(plane).window_for_elements();
            let mut net = self.begin_in(plane, window);
            self.add_zones(&mut net);
            self.add_walls(net.elements());
            let part = match window == self.window_of(plane) {
                true => "The mesh",
                false => "The middle of the mesh, which is too fine to draw whole",
            };
            report.figure(
                &net.figure,
                format!("{part}. {}.", self.title(plane, window)),
            );
        }
    }

    fn flow_net(&self, window: Window) -> FlowNet<'a> {
        let mut net = self.begin_in(self.main, window);
        self.add_zones(&mut net);
        self.finish(net.equipotentials().flow_lines().water_table());
        net
    }

    fn heads(&self, plane: Plane) -> FlowNet<'a> {
        let mut net = self.begin(plane);
        self.add_zones(&mut net);
        net.equipotentials();
        // At ground level, the pressure is zero all over the ground beyond the toe.
        if plane.normal != self.frame.up || self.toes().is_none() {
            net.water_table();
        }
        self.add_heave(&mut net);
        self.finish(&mut net);
        net
    }

    /// Draws over the flow what it would hide.
    fn finish(&self, net: &mut FlowNet) {
        self.add_walls(net);
        self.add_lines(net);
        self.add_probes(net);
    }

    fn whole(&self) -> Window {
        Window::fitting([None; 2], self.soil())
    }

    /// Round the points at which head is `lost`, in a section that has no window of its own.
    fn enlargement(&self, lost: &[[f64; 2]]) -> Option<Window> {
        let crop = [round(lost, self.soil())[0], None];
        let is_small = size(bounds(lost)[0]) < 0.4 * size(self.extent[0]);
        (self.window.crop == [None; 2] && crop[0].is_some() && is_small)
            .then(|| self.section_window([self.frame.along, self.frame.up], crop))
    }

    /// Between two of its planes of nodes, an extruded mesh is cut in more pieces than it has prisms.
    fn on_nodes(&self, plane: Plane) -> Plane {
        let is_extruded = self.model.length().is_some() && plane.normal == self.frame.across;
        let places = self
            .solution
            .flow
            .mesh()
            .nodes()
            .iter()
            .map(|node| node[plane.normal as usize]);
        let next = places
            .filter(|&at| is_extruded && at >= plane.at)
            .reduce(f64::min);
        Plane {
            at: next.unwrap_or(plane.at),
            ..plane
        }
    }
}
