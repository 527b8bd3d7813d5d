//! What `design` shows: its answer in words, and the calculation note that a checker reads.

mod charts;
mod page;
mod text;

pub use page::page;
pub use text::Text;
