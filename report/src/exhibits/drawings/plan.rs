//! A model in three dimensions, seen from above.

use meshing::extent;
use scenarios::model::Outline;

use super::layers::{CUTOFF, ground_sides, wall_outline};
use super::window::size;
use super::{Drawings, FlowNet, Plane, Window};
use crate::page::{Color, Pen, Xy, rectangle};

const HIDDEN: Pen = Pen::thin(Color::GREY).dashed();

impl Drawings<'_> {
    /// The user's levels, or else the ground's. A 2D section has none.
    pub(super) fn plans(&self) -> Vec<Plane> {
        let mut plans = Vec::from_iter(self.chosen(self.frame.up));
        if plans.is_empty() && !self.is_plane() {
            let (normal, at) = (self.frame.up, self.ground());
            plans.push(Plane { normal, at });
        }
        plans
    }

    /// As wide as the sections. Beside a spillway wall, it reaches a little beyond the concrete.
    pub(super) fn plan_window(&self) -> Window {
        let (frame, [_, end]) = (self.frame, self.extent[2]);
        let width = size(self.window.crop[0].unwrap_or(self.extent[0]));
        let ends = self
            .model
            .structures
            .iter()
            .filter_map(|own| Some(own.z?[1]));
        let height = self.extent[1][1] - self.ground();
        let farthest = ends.fold(self.solution.length, f64::max) + 0.7 * height;
        let reach = [-0.025 * width, farthest.max(0.2 * width).min(end)];
        let across = self.view().zoom[frame.across as usize];
        let mut crop = [
            self.window.crop[0],
            across.or(self.model.wraparound.map(|_| reach)),
        ];
        if frame.along as usize > frame.across as usize {
            crop.reverse();
        }
        Window::to_scale(crop)
    }

    /// The drains, the toes, the cutoffs and the concrete of a drawn model whose wraparound has this `length`.
    pub(super) fn add_walls_in_plan(&self, net: &mut FlowNet, length: f64) {
        let (model, level, [_, end]) = (self.model, net.plane.at, self.extent[2]);
        let area = |outline: &Outline, z: Option<[f64; 2]>| {
            let [left, right] = extent(outline.iter().map(|at| at[0]));
            let [near, far] = z.unwrap_or([0.0, end]);
            rectangle([left, near], [right, far])
        };
        let is_cut = |outline: &Outline| {
            let [low, high] = extent(outline.iter().map(|at| at[1]));
            (low..=high).contains(&level)
        };
        let figure = &mut net.figure;
        for drain in model.boundaries.iter().filter(|boundary| boundary.drain) {
            for line in drain.along.iter().filter(|line| is_cut(line)) {
                figure.line(
                    "Drain",
                    closed(area(line, drain.z)),
                    Pen::solid(Color::ORANGE),
                );
            }
        }
        for x in self.toes().into_iter().flatten() {
            figure.line("Toes", [[x, 0.0], [x, end]], HIDDEN);
        }
        if model.wraparound.is_some() {
            let [left, right] = self.extent[0];
            let thickness = 0.025 * size(net.window.crop[0].unwrap_or([left, right]));
            figure.wall("Concrete", rectangle([left, -thickness], [right, 0.0]));
        }
        let wraparound = model.wraparound.filter(|_| length > 0.0);
        let wraparound = wraparound.map(|own| (wall_outline(model, own), Some([0.0, length])));
        let structures = model
            .structures
            .iter()
            .map(|own| (own.outline.clone(), own.z));
        for (outline, z) in structures.chain(wraparound) {
            match is_cut(&outline) {
                true => figure.wall("Concrete", area(&outline, z)),
                false => figure.line(
                    "Concrete at another level",
                    closed(area(&outline, z)),
                    HIDDEN,
                ),
            };
        }
        for cutoff in model.cutoffs.iter().filter(|cutoff| is_cut(&cutoff.along)) {
            figure.barrier("Cutoff", area(&cutoff.along, cutoff.z), CUTOFF);
        }
    }

    /// Where an embankment stands on the ground beside a spillway wall.
    pub(super) fn toes(&self) -> Option<[f64; 2]> {
        self.model.wraparound?;
        let (ground, [_, top]) = (self.ground(), self.extent[1]);
        let above = |[a, b]: &[Xy; 2]| a[1].max(b[1]) > ground + 0.05 * (top - ground);
        let toes = extent(
            ground_sides(self.model)
                .filter(above)
                .flatten()
                .map(|[x, _]| x),
        );
        (toes[0] < toes[1]).then_some(toes)
    }

    /// The level at which the contact ends, or else half height.
    fn ground(&self) -> f64 {
        let [bottom, top] = self.extent[1];
        let paths = self
            .solution
            .contact()
            .and_then(|own| own.unrolled.as_ref());
        paths.map_or(bottom.midpoint(top), |paths| paths.ground_level())
    }
}

fn closed(corners: [Xy; 4]) -> impl Iterator<Item = Xy> {
    corners.into_iter().chain([corners[0]])
}
