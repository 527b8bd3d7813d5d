//! The text, the page and the files of `calibrate`.
