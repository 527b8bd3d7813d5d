//! What derivatives are taken of.

use std::iter::Sum;
use std::ops::{Add, Mul, Sub};

use super::error::{SensitivityError, check_index};
use super::frame::Frame;
use crate::Point;
use crate::discrete::Law;

/// A weighted sum of heads and boundary flows.
///
/// ```
/// use fem3d::Quantity;
///
/// let [near, far] = [[2.0, 1.0, 0.0], [6.0, 1.0, 0.0]].map(Quantity::head_at);
/// let mean_gradient = (near - far) * 0.25;
/// let weir: Quantity = ["drain", "toe"].map(Quantity::outflow).into_iter().sum();
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quantity(Vec<(Term, f64)>);

#[derive(Clone, Debug, PartialEq)]
enum Term {
    HeadAt(Point),
    NodeHead(usize),
    Inflow(String),
    Discharge,
}

/// A quantity's derivatives by what the solver knows, each with the index that it is for.
#[derive(Default)]
pub(super) struct Weights {
    pub heads: Vec<(usize, f64)>,
    /// Of held nodes.
    pub imbalances: Vec<(usize, f64)>,
    /// By the values of flux boundaries, which it counts directly.
    pub fluxes: Vec<(usize, f64)>,
    /// By the logarithms of elements' conductivities, where it counts those directly.
    pub elements: Vec<(usize, f64)>,
}

impl Quantity {
    /// [`Flow::head_at`](crate::Flow::head_at). Pressure head has the same derivatives.
    pub fn head_at(point: Point) -> Self {
        Self::of(Term::HeadAt(point))
    }

    /// One of [`Flow::heads`](crate::Flow::heads).
    pub fn node_head(node: usize) -> Self {
        Self::of(Term::NodeHead(node))
    }

    /// [`Flow::inflow`](crate::Flow::inflow).
    pub fn inflow(boundary: impl Into<String>) -> Self {
        Self::of(Term::Inflow(boundary.into()))
    }

    /// [`Flow::outflow`](crate::Flow::outflow).
    pub fn outflow(boundary: impl Into<String>) -> Self {
        Self::inflow(boundary) * -1.0
    }

    /// [`Flow::discharge`](crate::Flow::discharge).
    pub fn discharge() -> Self {
        Self::of(Term::Discharge)
    }

    fn of(term: Term) -> Self {
        Self(vec![(term, 1.0)])
    }

    pub(super) fn weights(&self, frame: &Frame) -> Result<Weights, SensitivityError> {
        let (mut weights, mesh) = (Weights::default(), &frame.posed.ground.mesh);
        for &(ref term, weight) in &self.0 {
            if !weight.is_finite() {
                return Err(SensitivityError::BadWeight { weight });
            }
            match *term {
                Term::HeadAt(at) => {
                    let location = mesh.locate(at).ok_or(SensitivityError::Outside { at })?;
                    let corners = mesh.tetrahedra()[location.tetrahedron];
                    for (node, share) in corners.into_iter().zip(location.weights) {
                        (weights.heads).push((frame.number(node as usize), weight * share));
                    }
                }
                Term::NodeHead(node) => {
                    let node = check_index("node", node, mesh.nodes().len())?;
                    weights.heads.push((frame.number(node), weight));
                }
                Term::Inflow(ref boundary) => {
                    weights.add_inflow(frame, frame.posed.patch(boundary)?, weight);
                }
                Term::Discharge => weights.add_discharge(frame, weight),
            }
        }
        Ok(weights)
    }
}

impl Weights {
    fn add_inflow(&mut self, frame: &Frame, patch: usize, weight: f64) {
        let mut area = 0.0;
        for supply in &frame.supplies[patch] {
            if supply.share > 0.0 {
                (self.imbalances).push((supply.demand.node, weight * supply.share));
            }
            area += supply.flux_area;
        }
        self.fluxes.push((patch, weight * area));
        let shares = frame
            .posed
            .shares_by_elements(&frame.supplies, patch)
            .into_iter();
        (self.elements).extend(shares.map(|(element, slope)| (element, weight * slope)));
        for draw in frame
            .conditions
            .draws
            .iter()
            .filter(|own| own.place[0] == patch)
        {
            let [outflow, slope] =
                draw.at(frame.heads[draw.node], frame.posed.network.real_curves());
            self.heads.push((draw.node, -weight * slope));
            if let Law::Drainage { element, .. } = draw.law {
                self.elements.push((element, -weight * outflow));
            }
        }
    }

    fn add_discharge(&mut self, frame: &Frame, weight: f64) {
        for (patch, supplies) in frame.supplies.iter().enumerate() {
            let mut area = 0.0;
            for supply in supplies {
                let node = supply.demand.node;
                if supply.feeds() {
                    self.imbalances.push((node, weight * supply.share));
                }
                if frame.conditions.inflows[node] >= 0.0 && supply.drawn == 0.0 {
                    area += supply.flux_area;
                }
            }
            self.fluxes.push((patch, weight * area));
        }
    }
}

impl Add for Quantity {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

impl Sub for Quantity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(other.mul(-1.0))
    }
}

impl Mul<f64> for Quantity {
    type Output = Self;

    fn mul(mut self, factor: f64) -> Self {
        self.0.iter_mut().for_each(|(_, weight)| *weight *= factor);
        self
    }
}

impl Sum for Quantity {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Self::add)
    }
}
