//! The text and the page of `risk`.
