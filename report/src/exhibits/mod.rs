//! The drawings, tables and files of a solved flow that more than one report has.

pub mod balance;
pub mod cases;
pub mod checks;
pub mod clock;
pub mod contact;
mod drawings;
mod exports;
pub mod inputs;
pub mod probes;

pub use balance::{flow_unit, volume_unit, water_balance};
pub use drawings::{Drawings, Plane};
pub use exports::Exports;
