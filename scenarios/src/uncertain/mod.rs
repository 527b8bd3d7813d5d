//! `[uncertain]`: what is known of the values that are not known exactly.
