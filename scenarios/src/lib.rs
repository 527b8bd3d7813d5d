//! What users describe. A [`Model`] is the one description; a [dam](dam::Dam) is a short way to
//! write one, and a [study](study::Study) draws many dams.
//!
//! ```
//! use scenarios::ModelFile;
//! use scenarios::dam::Dam;
//! use scenarios::input::Document;
//!
//! let document = Document::parse("dam.toml", Dam::STARTER)?;
//! let file = ModelFile::from_document(&document, &["foundation.soil.ks = 1e-3".parse()?])?;
//! assert_eq!(file.model.zones[1].soil.ks, 1e-3);
//! assert!(file.expansion()?.contains("[[boundary]]"));
//! # Ok::<(), scenarios::input::InputError>(())
//! ```

mod cases;
mod criteria;
pub mod dam;
mod expansion;
pub mod features;
mod file;
pub mod import;
pub mod input;
pub mod model;
pub mod presentation;
pub mod readings;
pub mod study;
pub mod uncertain;

pub use cases::LoadCase;
pub use criteria::{Criterion, Limit};
pub use file::ModelFile;
pub use model::Model;
