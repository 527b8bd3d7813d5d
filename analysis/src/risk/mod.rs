//! The probability of missing a limit, when the soils and the levels are uncertain.
