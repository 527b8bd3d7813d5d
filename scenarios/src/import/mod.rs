//! From a DXF drawing of a section to a model file.
//!
//! The entities become strokes, which are joined into a network where they
//! meet or cross. Its faces are the zones.

mod arc;
mod corners;
mod entities;
mod error;
mod face;
mod gaps;
mod layers;
mod model_text;
mod network;
mod outlines;
mod spline;
mod stroke;
mod units;
mod zones;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use dxf::Drawing;
pub use error::{ImportError, ImportFault};
use network::Network;
pub use units::DrawingUnit;

use crate::input::foreign;

/// The largest drawing that is read.
pub const MAX_DRAWING_BYTES: u64 = 64 << 20;

/// What the user may know better than the drawing.
#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    /// The unit of its coordinates, in place of the one that it states.
    pub unit: Option<DrawingUnit>,
    /// The only layers to read. With none, all are that are on and not named as annotation.
    pub layers: Vec<String>,
    /// Layers to leave out.
    pub skipped: Vec<String>,
}

/// A model file with a zone for each closed outline of a drawing, but no soils or boundaries yet.
#[derive(Clone, Debug)]
pub struct Import {
    /// The file.
    pub text: String,
    /// What was assumed or left out, for the user to check. The file's comments repeat it.
    pub warnings: Vec<String>,
}

impl Import {
    /// Reads a DXF file, ASCII or binary.
    pub fn read(path: impl AsRef<Path>, options: &ImportOptions) -> Result<Self, ImportError> {
        let path = path.as_ref();
        Self::of(path, options).map_err(|fault| ImportError {
            path: path.to_owned(),
            fault,
        })
    }

    fn of(path: &Path, options: &ImportOptions) -> Result<Self, ImportFault> {
        let (drawing, mut warnings) = (load(path)?, Vec::new());
        let shapes = entities::shapes(&drawing, options, &mut warnings)?;
        let size = stroke::size(&shapes);
        let unit = units::unit(&drawing, options.unit, size, &mut warnings)?;
        let tolerance = unit.tolerance(size);
        let strokes = stroke::flatten(&shapes, tolerance)?;
        let mut network = Network::new(&strokes, tolerance)?;
        gaps::refuse(&network, &strokes, size)?;
        let zones = zones::find(&mut network, &strokes, &mut warnings);
        let open = gaps::open_strokes(&network, &strokes);
        let outsides = network.outsides();
        let Some(ground) = outsides.first().filter(|_| !zones.is_empty()) else {
            return Err(gaps::nothing_closes(&open));
        };
        warnings.extend(gaps::parting(&network, &outsides));
        let section = model_text::Section {
            source: path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
            ground: network.places(ground),
            zones,
            open,
            unit,
        };
        warnings.extend(section.warnings());
        Ok(Self {
            text: section.text(&warnings),
            warnings,
        })
    }
}

fn load(path: &Path) -> Result<Drawing, ImportFault> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_DRAWING_BYTES + 1)
        .read_to_end(&mut bytes)?;
    let drawing = match bytes.len() as u64 {
        ..=MAX_DRAWING_BYTES => parse(&bytes).map_err(ImportFault::Damaged),
        _ => Err(ImportFault::TooLarge),
    };
    drawing
        .map_err(|fault| foreign::other_drawing(path, &bytes).map_or(fault, ImportFault::OtherKind))
}

fn parse(bytes: &[u8]) -> Result<Drawing, String> {
    let load = |mut bytes: &[u8]| match tables::quietly(|| Drawing::load(&mut bytes)) {
        Some(drawing) => drawing.map_err(|error| error.to_string()),
        None => Err("a value is out of range".to_owned()),
    };
    if bytes.starts_with(b"AutoCAD Binary DXF") {
        return load(bytes).map(layers::decoded);
    }
    // The library takes spaces at the end of a line for a part of its word.
    let lines = bytes.trim_ascii_start().split(|&byte| byte == b'\n');
    load(&Vec::from_iter(lines.map(<[u8]>::trim_ascii_end)).join(&b'\n'))
}
