//! Saturated-unsaturated flow on linear tetrahedra.
//!
//! Make a [`Mesh`], or read one from Gmsh or TetGen; give its regions soils and its surfaces
//! boundaries; solve. There are no settings: the result is a [`Flow`] that has converged and
//! balances, or an error. Units are metres and seconds.
//!
//! [`Problem::variant`] changes conductivities or boundaries cheaply, and [`Flow::linearise`] gives
//! the derivatives by them.
//!
//! ```
//! use fem3d::{Boundary, Problem, Section, Soil};
//!
//! // A block of soil 10 m long and 2 m high, as two triangles.
//! let section = Section {
//!     points: vec![[0.0, 0.0], [10.0, 0.0], [0.0, 2.0], [10.0, 2.0]],
//!     triangles: vec![[0, 1, 3], [0, 2, 3]],
//!     regions: vec![("fill".into(), vec![0, 1])],
//!     edges: vec![("upstream".into(), vec![[0, 2]]), ("downstream".into(), vec![[1, 3]])],
//! };
//! let problem = Problem::builder(&section.plane_mesh()?)
//!     .soil("fill", Soil::SAND)
//!     .boundary("upstream", Boundary::WaterLevel(8.0))
//!     .boundary("downstream", Boundary::WaterLevel(3.0))
//!     .build()?;
//! let flow = problem.solve_steady()?;
//!
//! let darcy = Soil::SAND.ks * 2.0 * (8.0 - 3.0) / 10.0;
//! assert!((flow.outflow("downstream")? / darcy - 1.0).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod discrete;
mod flow;
mod groups;
mod lanes;
mod linear;
mod mesh;
mod names;
mod problem;
mod quadratic;
mod read;
mod seepage_face;
mod sensitivity;
mod series;
mod slice;
mod soil;
mod solve;
mod transect;
mod vtk;

pub use flow::{Flow, Rainfall};
pub use mesh::{Axis, Location, Mesh, MeshBuilder, MeshError, Point, Region, Section, Surface};
pub use names::{UnknownName, closest_name};
pub use problem::{Boundary, Problem, ProblemBuilder, ProblemError, SolveError, Variant};
pub use quadratic::QuadraticChange;
pub use read::{MAX_FILE_BYTES, MAX_ITEMS, MeshFile, Position, ReadError, ReadFault};
pub use seepage_face::SeepageFace;
pub use sensitivity::{
    Linearisation, Parameter, Quantity, Response, Sensitivities, SensitivityError,
};
pub use series::{Series, SeriesError};
pub use slice::{Field, Polyline, Slice};
pub use soil::{Curve, CurvePoint, Interpolation, Levelled, Soil, SoilError};
pub use solve::{Start, Transient, Work};
pub use transect::{Fence, FenceReading, Piece, Station};
pub use vtk::{UNIT_WEIGHT_OF_WATER, series_step_path, write_series};
