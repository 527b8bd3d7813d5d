//! Conductivity that varies from place to place within a zone.

use std::collections::HashMap;
use std::hash::Hash;

use fem3d::{Point, Problem, Soil, Variant};
use meshing::extent;
use scenarios::Model;

/// What multiplies a zone's saturated conductivity at each place.
pub trait Field: Sync {
    /// What multiplies the soil of `zone`, given its elements' `centres` and their `sizes` along
    /// each axis; `None` if it is uniform.
    fn multipliers(&self, zone: &str, centres: &Places, sizes: &Places) -> Option<Multipliers>;

    /// The widest gap that it allows between the planes of an extruded mesh, in metres.
    fn widest_layer(&self) -> f64 {
        f64::INFINITY
    }
}

/// Factors on a zone's soil.
#[derive(Clone, Debug, PartialEq)]
pub struct Multipliers {
    /// On the saturated conductivity at each of the [`Places`], in their order.
    pub ks: Vec<f64>,
    /// On the anisotropy of them all, for layers that are thinner than the elements.
    pub anisotropy: f64,
}

/// An x, a y and a z for each element of a zone.
#[derive(Clone, Debug, PartialEq)]
pub enum Places {
    /// Every point of the section at the first z, then at the next, and so on. Some may lie in
    /// concrete. Plane flow has one layer, from z = 0 to 1.
    Extruded {
        /// Their x and y.
        section: Vec<[f64; 2]>,
        /// That of each layer.
        z: Vec<f64>,
    },
    /// In a mesh from a file.
    Scattered(Vec<Point>),
}

impl Places {
    /// Each place, in order.
    pub fn points(&self) -> Vec<Point> {
        match self {
            Self::Scattered(points) => points.clone(),
            Self::Extruded { section, z } => (z.iter())
                .flat_map(|&z| section.iter().map(move |&[x, y]| [x, y, z]))
                .collect(),
        }
    }
}

/// Where the elements of one mesh lie, zone by zone.
#[derive(Debug)]
pub(super) struct Elements(Vec<ZoneElements>);

#[derive(Debug)]
struct ZoneElements {
    /// Its position among the model's.
    zone: usize,
    centres: Places,
    sizes: Places,
    /// Each element, and its position among those.
    members: Vec<[usize; 2]>,
}

impl Elements {
    pub fn new(model: &Model, problem: &Problem) -> Self {
        let (centres, sizes) = (problem.element_centres(), sizes(problem));
        let mut is_taken = vec![false; centres.len()];
        let is_extruded = model.is_plane() || model.length().is_some();
        let zones = model.zones.iter().enumerate().filter_map(|(index, zone)| {
            let regions = problem.mesh().regions().iter();
            let tetrahedra =
                (regions.filter(|own| own.name == zone.name)).flat_map(|own| &own.tetrahedra);
            let elements: Vec<usize> = tetrahedra
                .map(|&tetrahedron| problem.element_of(tetrahedron as usize))
                .filter(|&element| !std::mem::replace(&mut is_taken[element], true))
                .collect();
            let own = [&centres, &sizes].map(|all| elements.iter().map(|&at| all[at]).collect());
            let ([centres, sizes], positions) = match is_extruded {
                true => on_layers(own),
                false => (own.map(Places::Scattered), (0..elements.len()).collect()),
            };
            (!elements.is_empty()).then(|| ZoneElements {
                zone: index,
                centres,
                sizes,
                members: (elements.into_iter().zip(positions))
                    .map(Into::into)
                    .collect(),
            })
        });
        Self(zones.collect())
    }

    /// A `variant` that has the soils of `model`, with the field in them.
    pub fn vary<'a>(
        &self,
        mut variant: Variant<'a>,
        model: &Model,
        field: &dyn Field,
    ) -> Variant<'a> {
        let mut ks = vec![0.0; self.0.iter().map(|zone| zone.members.len()).sum()];
        let mut varies = false;
        for own in &self.0 {
            let zone = &model.zones[own.zone];
            let factors = field.multipliers(&zone.name, &own.centres, &own.sizes);
            for &[element, place] in &own.members {
                ks[element] = zone.soil.ks * factors.as_ref().map_or(1.0, |all| all.ks[place]);
            }
            if let Some(factors) = factors {
                let soil = Soil {
                    anisotropy: zone.soil.anisotropy * factors.anisotropy,
                    ..zone.soil.clone()
                };
                (variant, varies) = (variant.soil(&zone.name, soil), true);
            }
        }
        match varies {
            true => variant.element_conductivities(ks),
            false => variant,
        }
    }
}

/// Each element's extent along each axis.
fn sizes(problem: &Problem) -> Vec<Point> {
    let (mesh, count) = (problem.mesh(), problem.element_count());
    let size = |tetrahedra: &[[u32; 4]]| {
        [0, 1, 2].map(|axis| {
            let corners = tetrahedra.as_flattened().iter();
            let [low, high] = extent(corners.map(|&node| mesh.nodes()[node as usize][axis]));
            high - low
        })
    };
    let elements = mesh.tetrahedra().chunks(mesh.tetrahedra().len() / count);
    elements.map(size).collect()
}

/// The same centres and sizes as a section and its layers, and each element's position there.
fn on_layers([centres, sizes]: [Vec<Point>; 2]) -> ([Places; 2], Vec<usize>) {
    // Centres that are one but for rounding get one key.
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let [low, high] = extent(centres.iter().map(|point| point[axis]));
        let step = 1e-11 * (high - low).max(high.abs()).max(1e-3);
        move |point: &Point| ((point[axis] - low) / step).round() as i64
    });
    let (section, across) = distinct(centres.iter().map(|point| [x(point), y(point)]));
    let (layers, along) = distinct(centres.iter().map(z));
    let places = [&centres, &sizes].map(|all| Places::Extruded {
        section: section.iter().map(|&at| [all[at][0], all[at][1]]).collect(),
        z: layers.iter().map(|&at| all[at][2]).collect(),
    });
    let positions =
        (along.iter().zip(across)).map(|(along, across)| along * section.len() + across);
    (places, positions.collect())
}

/// Where each different key first stands, and for each key, which of those it is.
fn distinct<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> (Vec<usize>, Vec<usize>) {
    let (mut firsts, mut known) = (Vec::new(), HashMap::new());
    let numbers = keys.enumerate().map(|(position, key)| {
        *known.entry(key).or_insert_with(|| {
            firsts.push(position);
            firsts.len() - 1
        })
    });
    let numbers = numbers.collect();
    (firsts, numbers)
}
