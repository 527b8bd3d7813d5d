//! A solved model's sections and plans.
//!
//! [`Drawings`] chooses the planes and how much of each to show, unless the file's `[report]` does.

mod fields;
mod figures;
mod flow_net;
mod layers;
mod plan;
mod planes;
mod window;

use std::cell::RefCell;

use analysis::{Frame, Solution};
use fem3d::Axis;
use scenarios::presentation::View;
use scenarios::{Model, ModelFile};

use crate::page::Xy;
use crate::page::number::plain;
use flow_net::Cut;
pub use flow_net::FlowNet;
pub use layers::{concrete, cutoffs};
pub use planes::Plane;
use window::{Bounds, Window};

/// The planes that show a solution, and how much of each.
pub struct Drawings<'a> {
    file: &'a ModelFile,
    solution: &'a Solution,
    model: &'a Model,
    frame: Frame,
    /// Along, up and across.
    extent: [[f64; 2]; 3],
    main: Plane,
    /// The part of a section that matters.
    window: Window,
    cuts: RefCell<Vec<Cut<'a>>>,
}

impl<'a> Drawings<'a> {
    /// For a solution of `file`, or of one of its load cases.
    pub fn new(file: &'a ModelFile, solution: &'a Solution) -> Self {
        let (model, frame) = (&solution.model, Frame::of(&solution.model));
        let mut drawings = Self {
            file,
            solution,
            model,
            frame,
            extent: frame.extent(solution.flow.mesh()),
            main: Plane::main(file, solution),
            window: Window::to_scale([None; 2]),
            cuts: RefCell::default(),
        };
        let usual = window::round(&drawings.works(), drawings.soil());
        drawings.window = drawings.section_window([frame.along, frame.up], usual);
        drawings
    }

    /// The main plane with its water, soils and walls, and none of the flow.
    pub fn main_section(&self) -> FlowNet<'a> {
        let mut net = self.begin(self.main);
        self.add_zones(&mut net);
        self.add_walls(&mut net);
        net
    }

    /// That plane and its scale, to start a caption.
    pub fn main_title(&self) -> String {
        self.title(self.main, self.window)
    }

    /// Each plane is cut once, however often it is drawn.
    fn cut(&self, plane: Plane) -> Cut<'a> {
        let mut cuts = self.cuts.borrow_mut();
        let known = cuts.iter().find(|own| own.plane == plane).cloned();
        known.unwrap_or_else(|| {
            cuts.push_mut(Cut::new(self.model, &self.solution.flow, plane))
                .clone()
        })
    }

    fn view(&self) -> &'a View {
        &self.file.presentation.view
    }

    fn is_plane(&self) -> bool {
        self.solution.flow.mesh().is_plane()
    }

    fn soil(&self) -> Bounds {
        [self.extent[0], self.extent[1]]
    }

    /// The corners of the embankment, the walls, and whatever else stands out from the ground.
    fn works(&self) -> Vec<Xy> {
        let (slice, soil) = (self.cut(self.main).slice, self.soil());
        let mut points = window::relief(&slice.border(), soil);
        points.extend(self.model.cutoffs.iter().flat_map(|own| &own.along));
        points.extend(self.model.structures.iter().flat_map(|own| &own.outline));
        points.extend(self.model.wraparound.map(|wall| [wall.x, soil[1][1]]));
        // A floor lies between the ends of two boundaries.
        let lines = self.model.boundaries.iter().flat_map(|own| &own.along);
        let ends = lines.flat_map(|line| [line[0], line[line.len() - 1]]);
        points.extend(ends.filter(|&[x, _]| soil[0][0] < x && x < soil[0][1]));
        points
    }

    /// The user's zoom and exaggeration, and `usual` where they give none.
    fn section_window(&self, axes: [Axis; 2], usual: [Option<[f64; 2]>; 2]) -> Window {
        let across = self.extent[if axes[0] == self.frame.along { 0 } else { 2 }];
        let crop = [0, 1].map(|i| self.view().zoom[axes[i] as usize].or(usual[i]));
        match self.view().vertical_exaggeration {
            Some(exaggeration) => Window { crop, exaggeration },
            None => Window::fitting(crop, [across, self.extent[1]]),
        }
    }

    fn window_of(&self, plane: Plane) -> Window {
        let Frame { up, across, .. } = self.frame;
        match plane.normal {
            normal if normal == across => self.window,
            normal if normal == up => self.plan_window(),
            _ => self.section_window([across, up], [None, self.window.crop[1]]),
        }
    }

    /// The main plane, and then the user's other upright ones.
    fn sections(&self) -> Vec<Plane> {
        let chosen = [self.frame.across, self.frame.along].map(|normal| self.chosen(normal));
        let others = chosen.into_iter().flatten().filter(|&own| own != self.main);
        [self.main].into_iter().chain(others).collect()
    }

    fn chosen(&self, normal: Axis) -> impl Iterator<Item = Plane> {
        let places = self.view().planes[normal as usize].iter();
        places.map(move |&at| Plane { normal, at })
    }

    fn title(&self, plane: Plane, window: Window) -> String {
        let name = match plane.normal == self.frame.up {
            _ if self.is_plane() => "The section".to_owned(),
            true => format!("Plan at {}", plane.place()),
            false => format!("Section at {}", plane.place()),
        };
        format!("{name}, {}", window.scale())
    }
}

impl Plane {
    /// As in "Z = 20 m".
    pub fn place(self) -> String {
        format!("{:?} = {} m", self.normal, plain(self.at))
    }
}
