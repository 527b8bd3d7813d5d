//! One small unconfined dam of two zones, on each kind of mesh.

use fem3d::{Boundary, Curve, Mesh, Problem, ProblemBuilder, Soil};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::extruded::{as_any_other, planes, square};

const CELLS: u32 = 10;

/// A section, its extrusion round a wall, and the same tetrahedra taken as any other mesh. Besides
/// those of [`square`], the surfaces are "crest", and "contact": the floor, a sheet between the
/// zones, and the wall's sides.
pub fn meshes() -> [(&'static str, Mesh); 3] {
    let mut section = square(CELLS, 0.25);
    let point = |i: u32, j: u32| i * (CELLS + 1) + j;
    let row = |j| (0..CELLS).map(move |i| [point(i, j), point(i + 1, j)]);
    let column = |i| (0..CELLS / 2).map(move |j| [point(i, j), point(i, j + 1)]);
    section.edges.push(("crest".into(), row(CELLS).collect()));
    let contact = row(0).chain(column(CELLS / 2)).collect();
    section.edges.push(("contact".into(), contact));

    let (z, tip) = (planes(11), 6);
    let in_wall = |triangle: usize| {
        let cell = triangle as u32 / 2;
        cell / CELLS == 2 && cell % CELLS < CELLS / 2
    };
    let edges = column(2).chain(column(3));
    let sides = edges.flat_map(|edge| (0..tip).map(move |layer| (edge, layer)));
    let sides = sides.flat_map(|(edge, layer)| section.side(edge, layer));
    let walled = section.extrude(&z, |triangle, layer| layer >= tip || !in_wall(triangle));
    let walled = walled.surface("contact", sides.collect()).build().unwrap();
    [
        ("plane", section.plane_mesh().unwrap()),
        ("general", as_any_other(&walled)),
        ("extruded", walled),
    ]
}

/// What a test may vary.
#[derive(Clone, Debug)]
pub struct Model {
    pub soils: [Soil; 2],
    pub levels: [f64; 2],
    pub contact: f64,
    /// With any, conductivity is read at the links' levels, and without it over their bands.
    pub rain: Option<f64>,
}

impl Model {
    pub fn loams() -> Self {
        let bedded = Soil {
            anisotropy: 3.0,
            ..Soil::SANDY_LOAM
        };
        Self {
            soils: [bedded, Soil::LOAM],
            levels: [8.6, 0.4],
            contact: 2.0,
            rain: None,
        }
    }

    pub fn sharp() -> Self {
        let mut model = Self::loams();
        (model.soils.iter_mut()).for_each(|soil| soil.curve = Curve::Sharp);
        model
    }

    pub fn in_rain(self) -> Self {
        let rain = Some(2e-7);
        Self { rain, ..self }
    }

    pub fn builder(&self, mesh: &Mesh) -> ProblemBuilder<'static> {
        let builder = Problem::builder(mesh)
            .soil("left", self.soils[0].clone())
            .soil("right", self.soils[1].clone())
            .contact("contact", self.contact)
            .boundary("x0", Boundary::WaterLevel(self.levels[0]))
            .boundary("x1", Boundary::WaterLevel(self.levels[1]));
        match self.rain {
            Some(rain) => builder.boundary("crest", Boundary::Flux(rain)),
            None => builder,
        }
    }

    pub fn on(&self, mesh: &Mesh) -> Problem {
        self.builder(mesh).build().unwrap().tightened(1e5)
    }
}

/// The problem with each element's conductivity up to e times more or less, at random.
pub fn roughened(problem: &Problem) -> Problem {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    let mut ks = problem.element_conductivities();
    (ks.iter_mut()).for_each(|ks| *ks *= random.random_range(-1.0..1.0_f64).exp());
    let variant = problem.variant().element_conductivities(ks);
    variant.build().unwrap()
}
