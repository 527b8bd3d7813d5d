//! What `risk` shows, and what a stated probability adds to a design.

mod charts;
mod design;
mod page;
mod text;

pub(crate) use design::Reliable;
pub use page::page;
pub use text::Text;
