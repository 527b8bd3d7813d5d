//! The `[mesh]` table, and the file that it names.

use std::path::PathBuf;

use fem3d::{Axis, MeshFile};

use super::{Geometry, Model};
use crate::input::Dimension::Length;
use crate::input::{Document, InputError, Value};

const UNITS: [&str; 5] = ["m", "cm", "mm", "ft", "in"];

/// A Gmsh or TetGen file.
#[derive(Clone, Debug, PartialEq)]
pub struct MeshSource {
    /// The file.
    pub file: PathBuf,
    /// The axis that points against gravity. Unless stated it is z, if the model leaves no doubt,
    /// or y for a 2D mesh in x and y.
    pub up: Option<Axis>,
    /// The length of the file's unit, in metres.
    pub unit: f64,
    /// Whether a 2D mesh is turned about its upright axis.
    pub axisymmetric: bool,
}

/// Reads the file, unless `like` has done so.
pub(super) fn read(
    document: &Document,
    value: &Value,
    like: Option<&Model>,
) -> Result<Geometry, InputError> {
    let table = value.table(&["file", "up", "unit", "axisymmetric"])?;
    let up = table.optional("up", |up| up.choice(&["x", "y", "z"]))?;
    let metres = |unit: Value| {
        let one = format!("1 {}", unit.choice(&UNITS)?);
        Length.parse(&one).map_err(|error| unit.error(error))
    };
    let own = MeshSource {
        file: document.resolve(table.required("file")?.text()?),
        up: up.map(|name| match name {
            "x" => Axis::X,
            "y" => Axis::Y,
            _ => Axis::Z,
        }),
        unit: table.optional("unit", metres)?.unwrap_or(1.0),
        axisymmetric: table
            .optional("axisymmetric", |own| own.flag())?
            .unwrap_or(false),
    };
    if let Some(known @ Geometry::Mesh { source, .. }) = like.map(|model| &model.geometry)
        && source.as_ref() == Some(&own)
    {
        return Ok(known.clone());
    }
    let mesh = MeshFile::read(&own.file)
        .and_then(|file| {
            let up = own.up.unwrap_or(file.usual_up());
            file.scaled(own.unit)
                .axisymmetric(own.axisymmetric)
                .into_mesh(up)
        })
        .map_err(|error| value.place().error(error))?;
    let source = Some(own);
    Ok(Geometry::Mesh { mesh, source })
}
