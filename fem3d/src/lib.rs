//! Saturated-unsaturated flow on linear tetrahedra.

mod blocks;
mod discrete;
mod flow;
mod groups;
mod linear;
mod mesh;
mod names;
mod problem;
mod read;
mod seepage_face;
mod series;
mod slice;
mod soil;
mod solve;
mod vtk;

pub use flow::Flow;
pub use mesh::{Axis, Location, Mesh, MeshBuilder, MeshError, Point, Region, Section, Surface};
pub use names::{UnknownName, closest_name};
pub use problem::{Boundary, Problem, ProblemBuilder, ProblemError, SolveError};
pub use read::{MAX_FILE_BYTES, MAX_ITEMS, MeshFile, Position, ReadError, ReadFault};
pub use seepage_face::SeepageFace;
pub use series::{Series, SeriesError};
pub use slice::{Field, Polyline, Slice};
pub use soil::{Curve, CurvePoint, Soil, SoilError};
pub use solve::{Start, Transient, Work};
pub use vtk::{UNIT_WEIGHT_OF_WATER, series_step_path, write_series};

#[doc(hidden)]
#[inline]
pub fn knob(i: usize, default: f64) -> f64 {
    static K: std::sync::LazyLock<Vec<Option<f64>>> = std::sync::LazyLock::new(|| {
        (0..60)
            .map(|i| {
                std::env::var(format!("K{i}"))
                    .ok()
                    .and_then(|v| v.parse().ok())
            })
            .collect()
    });
    K[i].unwrap_or(default)
}
