//! Derivatives of a steady flow by its conductivities and boundaries.
//!
//! The free nodes' imbalances R stay 0, so a change p moves the heads by δh with
//! `J δh + ∂R/∂p = 0` there. That is the forward solve. A quantity `a · h + m · R` counts heads, and
//! the imbalances of held nodes. If ψ equals m at those, and `Jᵀ ψ + a = 0` at the rest, it changes
//! by `ψ · ∂R/∂p + (Jᵀ ψ + a) · δh`, where only held heads count. That is the adjoint solve.

mod error;
mod frame;
mod nearby;
mod quantity;
mod results;
mod system;

use std::sync::Arc;

pub use error::SensitivityError;
pub use quantity::Quantity;
pub use results::{Response, Sensitivities};

use crate::Flow;
use crate::discrete::{ByConductor, Conditions, Leverage};
use crate::solve::steady_jacobian;
use error::check_index;
use frame::Frame;
pub(crate) use system::System;
use system::Way;

/// What a derivative is taken by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameter<'a> {
    /// The natural logarithm of a zone's saturated conductivity, with its anisotropy kept.
    Zone(&'a str),
    /// The same, for one [element](crate::Problem::element_count).
    Element(usize),
    /// The natural logarithm of a contact's extra thickness.
    Contact(&'a str),
    /// A boundary's head or level, m, or its flux or rain, m/s. A head field rises as a whole.
    Boundary(&'a str),
    /// A multiple of these inflows, m³/s, one for each node, which no boundary counts as its own.
    Sources(&'a [f64]),
}

/// A steady flow's equations, linearised; see [`Flow::linearise`].
pub struct Linearisation<'a> {
    frame: Arc<Frame<'a>>,
    leverage: Leverage<'a>,
    system: System<'a>,
}

impl Flow {
    /// Linearises the equations that this steady flow solves, to find their exact derivatives.
    ///
    /// They are for changes too small to switch anything: seeping nodes go on seeping, a node at a
    /// waterline stays under it, and a contact keeps to the soil that it has.
    ///
    /// ```
    /// use fem3d::{Boundary, Parameter, Problem, Quantity, Section, Soil};
    ///
    /// // Two equal soils in series, under 10 m of head.
    /// let section = Section {
    ///     points: vec![[0., 0.], [0., 1.], [5., 0.], [5., 1.], [10., 0.], [10., 1.]],
    ///     triangles: vec![[0, 1, 3], [0, 2, 3], [2, 3, 5], [2, 4, 5]],
    ///     regions: vec![("core".into(), vec![0, 1]), ("shell".into(), vec![2, 3])],
    ///     edges: vec![("upstream".into(), vec![[0, 1]]), ("toe".into(), vec![[4, 5]])],
    /// };
    /// let flow = Problem::builder(&section.plane_mesh()?)
    ///     .soil("core", Soil::LOAM)
    ///     .soil("shell", Soil::LOAM)
    ///     .boundary("upstream", Boundary::WaterLevel(12.0))
    ///     .boundary("toe", Boundary::WaterLevel(2.0))
    ///     .build()?
    ///     .solve_steady()?;
    /// let mut linear = flow.linearise()?;
    ///
    /// // One solve gives a quantity's derivatives by every parameter,
    /// let piezometer = linear.sensitivities(&Quantity::head_at([5.0, 0.5, 0.5]))?;
    /// assert!((piezometer.to(Parameter::Zone("core"))? - 2.5).abs() < 1e-9);
    /// assert!((piezometer.to(Parameter::Boundary("upstream"))? - 0.5).abs() < 1e-9);
    /// // or every quantity's derivative by one parameter.
    /// let looser = linear.response(Parameter::Zone("shell"))?;
    /// assert!((looser.of(&Quantity::discharge())? / flow.discharge() - 0.5).abs() < 1e-9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn linearise(&self) -> Result<Linearisation<'_>, SensitivityError> {
        let (conditions, heads, held) = self.held_state()?;
        let posed = &*self.problem().posed;
        let (ground, network) = (&posed.ground, &*posed.network);
        let (imbalances, jacobian) = steady_jacobian(network, &conditions, &heads);
        let is_held = |node| held.binary_search(&node).is_ok();
        let leverage = Leverage::new(ground, network, &conditions, &heads);
        let frame = Frame {
            supplies: posed.supplies(&conditions, 0.0, [&heads, &imbalances], is_held),
            posed,
            conditions,
            heads,
            imbalances,
        };
        Ok(Linearisation {
            frame: Arc::new(frame),
            leverage,
            system: System::new(network, jacobian, held),
        })
    }

    /// The conditions of this steady flow, the network's heads, and its held nodes in order.
    pub(crate) fn held_state(
        &self,
    ) -> Result<(Conditions, Vec<f64>, Vec<usize>), SensitivityError> {
        if !self.is_steady() {
            return Err(SensitivityError::NotSteady { time: self.time() });
        }
        let posed = &*self.problem().posed;
        let conditions = posed.conditions(0.0);
        let mut heads = (posed.network_heads(self.heads())).expect("a flow's heads are sound");
        let mut is_held = conditions.is_fixed.clone();
        for node in self.ponded_nodes() {
            is_held[posed.network.number(&posed.ground, node)] = true;
        }
        let held: Vec<usize> = (0..heads.len()).filter(|&node| is_held[node]).collect();
        for &node in &held {
            heads[node] = conditions.ceilings[node];
        }
        Ok((conditions, heads, held))
    }
}

impl<'a> Linearisation<'a> {
    /// The derivatives of all heads and flows by one parameter, from one forward solve.
    pub fn response(&mut self, parameter: Parameter) -> Result<Response<'a>, SensitivityError> {
        let (frame, ground) = (&self.frame, &self.frame.posed.ground);
        let zeros = || vec![0.0; frame.imbalances.len()];
        let (mut heads, mut pushes, mut patch) = (zeros(), zeros(), None);
        let mut elements = Vec::new();
        let mut by_conductors = |set: &dyn Fn(&mut ByConductor)| {
            let mut change = ByConductor::zeros(ground);
            set(&mut change);
            let pushes = self.leverage.apply(&change);
            elements = change.elements;
            pushes
        };
        match parameter {
            Parameter::Zone(name) => {
                let index = ground.zone(name)?;
                pushes = by_conductors(&|change| {
                    let is_within = ground.element_zones().map(|zone| zone == index);
                    change.elements = is_within.map(f64::from).collect();
                    change.floors[index] = 1.0;
                });
            }
            Parameter::Element(element) => {
                check_index("element", element, ground.element_count())?;
                let zone = ground.zone_of[ground.tetrahedra(element).start] as usize;
                pushes = by_conductors(&|change| {
                    change.elements[element] = 1.0;
                    change.floors[zone] = 1.0 / ground.zone_sizes()[zone] as f64;
                });
            }
            Parameter::Contact(surface) => {
                let index = ground.contact(surface)?;
                pushes = by_conductors(&|change| change.contacts[index] = 1.0);
            }
            Parameter::Boundary(surface) => {
                let index = *patch.insert(frame.valued_patch(surface)?);
                for &node in &frame.followers()[index] {
                    heads[node] = 1.0;
                }
                for supply in &frame.supplies[index] {
                    pushes[supply.demand.node] -= supply.flux_area;
                }
            }
            Parameter::Sources(sources) => {
                frame.check_sources(sources)?;
                for (node, source) in sources.iter().enumerate() {
                    pushes[frame.number(node)] -= source;
                }
            }
        }
        let imbalances = self.system.balance(Way::Forward, &mut heads, &pushes)?;
        Ok(Response {
            frame: Arc::clone(frame),
            heads,
            imbalances,
            elements,
            patch,
        })
    }

    /// The derivatives of one quantity by all parameters, from one transposed solve.
    pub fn sensitivities(
        &mut self,
        quantity: &Quantity,
    ) -> Result<Sensitivities<'a>, SensitivityError> {
        let (frame, weights) = (&self.frame, quantity.weights(&self.frame)?);
        let dense = |count: usize, terms: &[(usize, f64)]| {
            let mut sums = vec![0.0; count];
            (terms.iter()).for_each(|&(index, weight)| sums[index] += weight);
            sums
        };
        let [mut adjoint, offset] =
            [&weights.imbalances, &weights.heads].map(|terms| dense(frame.imbalances.len(), terms));
        let by_heads = (self.system).balance(Way::Transposed, &mut adjoint, &offset)?;

        let mut boundaries = dense(frame.supplies.len(), &weights.fluxes);
        let parts = frame.followers().into_iter().zip(&frame.supplies);
        for (sum, (followers, supplies)) in boundaries.iter_mut().zip(parts) {
            *sum += followers.iter().map(|&node| by_heads[node]).sum::<f64>();
            for supply in supplies {
                *sum -= adjoint[supply.demand.node] * supply.flux_area;
            }
        }
        let mut conductors = self.leverage.apply_transposed(&adjoint);
        for &(element, weight) in &weights.elements {
            conductors.elements[element] += weight;
        }
        Ok(Sensitivities::new(frame, conductors, boundaries, &adjoint))
    }

    /// The multigrid cycles of all its solves so far.
    pub fn linear_iterations(&self) -> usize {
        self.system.iterations
    }
}
