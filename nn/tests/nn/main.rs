//! The networks against Candle's autograd and finite differences, and the optimisers on problems
//! with known minima.

mod jets;
mod network;
mod optimisers;
