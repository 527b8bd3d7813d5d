//! Small dense networks, their forward derivatives and optimisers.
//!
//! A [`Network`] keeps its parameters in one flat vector, which is what the optimisers ([`Adam`],
//! [`Lbfgs`] and [`LevenbergMarquardt`]) work on. [`Mlp`] is the same network as a Candle module.
//!
//! ```
//! use nn::{Activation, Architecture, Network};
//!
//! let network = Network::<f64>::glorot(Architecture::new(&[1, 8, 1], Activation::Tanh), 7);
//! assert_eq!(network.forward(&[0.0, 0.5]).len(), 2);
//! ```

mod activation;
mod architecture;
mod dense;
mod mlp;
mod network;
mod optimise;
mod real;

pub use activation::Activation;
pub use architecture::{Architecture, Layer};
pub use mlp::Mlp;
pub use network::{Network, Tape};
pub use optimise::{
    Adam, DenseJacobian, Jacobian, Lbfgs, LeastSquares, LevenbergMarquardt, Minimum, Progress, Stop,
};
pub use real::Real;
