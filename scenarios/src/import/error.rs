//! Why a drawing gives no model.

use std::path::PathBuf;

use super::MAX_DRAWING_BYTES;
use super::stroke::{MAX_POINTS, spot};
use crate::input::rounded;

/// A drawing that cannot be imported.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct ImportError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub fault: ImportFault,
}

/// The cause of an [`ImportError`]. Places and lengths are in the drawing's own units.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum ImportFault {
    #[error("cannot read the file: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error(
        "the file is larger than the limit of {} MiB; export the section alone",
        MAX_DRAWING_BYTES >> 20
    )]
    TooLarge,
    #[error("{0}")]
    OtherKind(String),
    #[error("this is not a DXF drawing, or it is damaged ({0:.120}); save it as DXF again")]
    Damaged(String),
    #[error("the drawing has no layer {name:?}; {fix}")]
    UnknownLayer { name: String, fix: String },
    #[error("block {0:?} is within itself; explode it, or delete it")]
    EndlessBlock(String),
    #[error(
        "layer {0:?} has a coordinate that is not a number or is absurdly large; delete that entity"
    )]
    NotFinite(String),
    #[error(
        "the drawing has more than {MAX_POINTS} points and crossings; keep only the section's layers"
    )]
    TooIntricate,
    #[error("the drawing is {} units across, and {doubt}", rounded(*size))]
    DoubtfulUnit { size: f64, doubt: String },
    #[error(
        "an outline on layer {layer:?} has a gap of {} between {} and {}{}; join the lines",
        rounded(*width), spot(ends[0]), spot(ends[1]), more(*others)
    )]
    Gap {
        layer: String,
        ends: [[f64; 2]; 2],
        width: f64,
        others: usize,
    },
    #[error(
        "no outline closes: the line on layer {layer:?} ends at {} and at {}; join its ends",
        spot(ends[0]), spot(ends[1])
    )]
    Open { layer: String, ends: [[f64; 2]; 2] },
    #[error(
        "there is no closed outline in model space; draw each zone with polylines, lines or arcs, \
         on a layer that is on, since hatches and regions are not read"
    )]
    NoOutline,
}

fn more(others: usize) -> String {
    match others {
        0 => String::new(),
        _ => format!(", and the drawing has {others} more"),
    }
}
