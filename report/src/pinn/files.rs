//! The files of one run.

use std::io::{self, Write};
use std::path::Path;

use pinn2d::FlowNode;
use pipeline::pinn::{PinnRun, Station};
use tables::{Column, Table, WriteError};

use super::{Meshes, page};

/// The intervals of `head.csv` between the base and the surface.
const ROWS: usize = 40;

/// The files of one run.
pub const NAMES: [&str; 5] = [
    "surface.csv",
    "head.csv",
    "loss.csv",
    "weights.safetensors",
    "report.html",
];

pub fn write(run: &PinnRun, meshes: &Meshes, folder: &Path) -> Result<(), WriteError> {
    let of_surface = |value: fn(&Station) -> f64| Column::numbers(run.surface.iter().map(value));
    Table::new()
        .with("x", of_surface(|station| station.x))
        .with("y", of_surface(|station| station.y))
        .with("exact", of_surface(|station| station.exact))
        .with("dupuit", of_surface(|station| station.dupuit))
        .write(folder.join("surface.csv"))?;

    let nodes = run.solution.flow_net(&run.dam.stations(), ROWS).concat();
    let of_nodes = |value: fn(&FlowNode) -> f64| Column::numbers(nodes.iter().map(value));
    Table::new()
        .with("x", of_nodes(|node| node.at[0]))
        .with("y", of_nodes(|node| node.at[1]))
        .with("head", of_nodes(|node| node.head))
        .with("gradient_x", of_nodes(|node| node.gradient[0]))
        .with("gradient_y", of_nodes(|node| node.gradient[1]))
        .with("stream", of_nodes(|node| node.stream))
        .write(folder.join("head.csv"))?;

    let losses = &run.solution.training().losses;
    Table::new()
        .with("iteration", Column::integers(1..=losses.len() as i64))
        .with("loss", Column::numbers(losses.iter().copied()))
        .write(folder.join("loss.csv"))?;

    tables::write_file_with(&folder.join("weights.safetensors"), |file| {
        file.write_all(&run.solution.to_safetensors().map_err(io::Error::other)?)
    })?;
    page::build(run, meshes).write(folder)
}
