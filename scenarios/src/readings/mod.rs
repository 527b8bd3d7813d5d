//! A dam's instruments, and what they have read.
