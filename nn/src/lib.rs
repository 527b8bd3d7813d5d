//! Small dense networks, their forward derivatives and optimisers.
//!
//! A [`Network`] keeps its parameters in one flat vector, which is what the optimisers ([`Adam`],
//! [`Lbfgs`] and [`LevenbergMarquardt`]) work on. [`Mlp`] is the same network as a Candle module.
//!
//! ```
//! use nn::{Activation, Architecture, Lbfgs, Network, Tape};
//!
//! let x: Vec<f64> = (0..20).map(|i| f64::from(i) / 10.0).collect();
//! let shape = Architecture::new(&[1, 8, 1], Activation::Tanh);
//! let misfit_to_sine = |parameters: &[f64]| {
//!     let (network, mut tape) = (Network::new(shape.clone(), parameters), Tape::default());
//!     let outputs = network.record(&x, &mut tape);
//!     let errors: Vec<f64> = outputs.iter().zip(&x).map(|(y, x)| y - x.sin()).collect();
//!     let mut gradient = vec![0.0; parameters.len()];
//!     network.add_gradient(&mut tape, &errors, &mut gradient);
//!     (errors.iter().map(|error| error * error / 2.0).sum(), gradient)
//! };
//! let Ok(minimum) = Lbfgs::default().minimise(misfit_to_sine, shape.glorot(7), nn::unobserved);
//! assert!(minimum.value < 1e-5);
//! ```

mod activation;
mod architecture;
mod dense;
mod jet;
mod mlp;
mod network;
mod optimise;
mod real;

pub use activation::Activation;
pub use architecture::{Architecture, Layer};
pub use jet::{Jet, Order};
pub use mlp::Mlp;
pub use network::{Network, Tape};
pub use optimise::{
    Adam, DenseJacobian, Iterate, Jacobian, Lbfgs, LeastSquares, LevenbergMarquardt, Minimum, Stop,
    unobserved,
};
pub use real::Real;
