//! What forward and transposed solves give.

use std::sync::Arc;

use super::error::{SensitivityError, check_index};
use super::frame::Frame;
use super::{Parameter, Quantity};
use crate::discrete::ByConductor;

/// The derivatives of a whole flow by one [`Parameter`].
#[derive(Clone, Debug)]
pub struct Response<'a> {
    pub(super) frame: Arc<Frame<'a>>,
    /// In the network's order.
    pub(super) heads: Vec<f64>,
    pub(super) imbalances: Vec<f64>,
    /// Of the logarithm of each element's conductivity; empty if none changes.
    pub(super) elements: Vec<f64>,
    /// The boundary that is the parameter, if one is.
    pub(super) patch: Option<usize>,
}

impl Response<'_> {
    /// That of the head at each node.
    pub fn heads(&self) -> Vec<f64> {
        self.frame.at_nodes(&self.heads).collect()
    }

    /// That of a quantity.
    pub fn of(&self, quantity: &Quantity) -> Result<f64, SensitivityError> {
        let weights = quantity.weights(&self.frame)?;
        let sum = |terms: &[(usize, f64)], value: &dyn Fn(usize) -> f64| -> f64 {
            let products = terms.iter().map(|&(index, weight)| weight * value(index));
            products.sum()
        };
        Ok(sum(&weights.heads, &|node| self.heads[node])
            + sum(&weights.imbalances, &|node| self.imbalances[node])
            + sum(&weights.elements, &|element| {
                self.elements.get(element).copied().unwrap_or(0.0)
            })
            + sum(&weights.fluxes, &|patch| {
                f64::from(self.patch == Some(patch))
            }))
    }
}

/// The derivatives of one [`Quantity`] by every parameter.
#[derive(Clone, Debug)]
pub struct Sensitivities<'a> {
    frame: Arc<Frame<'a>>,
    zones: Vec<f64>,
    elements: Vec<f64>,
    contacts: Vec<f64>,
    boundaries: Vec<f64>,
    sources: Vec<f64>,
}

impl<'a> Sensitivities<'a> {
    pub(super) fn new(
        frame: &Arc<Frame<'a>>,
        conductors: ByConductor,
        boundaries: Vec<f64>,
        adjoint: &[f64],
    ) -> Self {
        let ByConductor {
            mut elements,
            floors,
            contacts,
        } = conductors;
        let ground = &frame.posed.ground;
        let (mut zones, sizes) = (floors.clone(), ground.zone_sizes());
        for (element, zone) in elements.iter_mut().zip(ground.element_zones()) {
            zones[zone] += *element;
            *element += floors[zone] / sizes[zone] as f64;
        }
        Self {
            frame: Arc::clone(frame),
            zones,
            elements,
            contacts,
            boundaries,
            sources: frame.at_nodes(adjoint).map(|value| -value).collect(),
        }
    }

    /// That by one parameter.
    pub fn to(&self, parameter: Parameter) -> Result<f64, SensitivityError> {
        let ground = &self.frame.posed.ground;
        Ok(match parameter {
            Parameter::Zone(name) => self.zones[ground.zone(name)?],
            Parameter::Element(element) => {
                self.elements[check_index("element", element, self.elements.len())?]
            }
            Parameter::Contact(surface) => self.contacts[ground.contact(surface)?],
            Parameter::Boundary(surface) => self.boundaries[self.frame.valued_patch(surface)?],
            Parameter::Sources(sources) => {
                self.frame.check_sources(sources)?;
                sources.iter().zip(&self.sources).map(|(a, b)| a * b).sum()
            }
        })
    }

    /// Those by each [`Parameter::Element`]. A zone's is the sum of its elements'.
    pub fn to_elements(&self) -> &[f64] {
        &self.elements
    }

    /// Those by an inflow at each node, in m³/s. This is the adjoint field, by which an estimate of
    /// the quantity's error weighs the nodes' residuals.
    pub fn to_sources(&self) -> &[f64] {
        &self.sources
    }
}
