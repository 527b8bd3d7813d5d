//! Gives soils to regions and boundaries to surfaces.

use std::sync::Arc;

use progress::Progress;

use super::{Posed, Problem, regime};
use crate::discrete::{BoundaryPatch, Contact, Ground, Network, Rule};
use crate::groups::Groups;
use crate::mesh::shape::Triangle;
use crate::{Boundary, Mesh, Point, ProblemError, Series, Soil};

/// Collects a problem's soils and boundaries; see [`Problem::builder`].
#[must_use]
pub struct ProblemBuilder<'a> {
    mesh: Mesh,
    soils: Vec<(String, Soil)>,
    boundaries: Vec<(String, Given<'a>)>,
    contacts: Vec<(String, f64)>,
}

enum Given<'a> {
    Uniform(Boundary<Series>),
    HeadField(Box<dyn Fn(Point) -> f64 + 'a>),
}

impl<'a> ProblemBuilder<'a> {
    pub(super) fn new(mesh: &Mesh) -> Self {
        Self {
            mesh: mesh.clone(),
            soils: Vec::new(),
            boundaries: Vec::new(),
            contacts: Vec::new(),
        }
    }

    /// Fills a region with a soil.
    pub fn soil(mut self, region: impl Into<String>, soil: Soil) -> Self {
        self.soils.push((region.into(), soil));
        self
    }

    /// Sets a boundary on a surface. Where boundaries meet, a fixed head overrules a seepage face
    /// and any fixed head set after it; fluxes add.
    pub fn boundary(self, surface: impl Into<String>, boundary: Boundary) -> Self {
        self.varying_boundary(surface, boundary.map(|&value| Series::constant(value)))
    }

    /// Sets a boundary that changes with time. A steady solve uses its value at time 0.
    pub fn varying_boundary(
        mut self,
        surface: impl Into<String>,
        boundary: Boundary<Series>,
    ) -> Self {
        self.boundaries
            .push((surface.into(), Given::Uniform(boundary)));
        self
    }

    /// Fixes the total head on a surface to a function of position.
    pub fn head_field(
        mut self,
        surface: impl Into<String>,
        head: impl Fn(Point) -> f64 + 'a,
    ) -> Self {
        self.boundaries
            .push((surface.into(), Given::HeadField(Box::new(head))));
        self
    }

    /// Makes a surface conduct along itself like `extra_thickness` metres more of the soil that it
    /// touches. Between two soils, it takes the more pervious.
    pub fn contact(mut self, surface: impl Into<String>, extra_thickness: f64) -> Self {
        self.contacts.push((surface.into(), extra_thickness));
        self
    }

    /// Checks the names and values, and sets up the equations.
    pub fn build(self) -> Result<Problem, ProblemError> {
        let (soils, soil_of) = self.assign_soils()?;
        let contacts = self.contact_triangles(&soils, &soil_of)?;
        let mut ground = Ground::new(&self.mesh, soils, soil_of, contacts);
        let mut patches: Vec<BoundaryPatch> = Vec::new();
        for (surface, given) in self.boundaries {
            if patches.iter().any(|patch| patch.name == surface) {
                return Err(ProblemError::TwoBoundaries { surface });
            }
            patches.push(patch(&ground, surface, given)?);
        }
        ground.is_obtuse_at_level = regime::is_obtuse_at_level(&ground, &patches);
        Ok(Problem {
            posed: Arc::new(Posed {
                network: Network::new(&ground, regime::steady(&ground, &patches))?,
                ground,
                patches,
            }),
            tolerance: Problem::TOLERANCE,
            progress: Progress::NONE,
        })
    }

    /// The distinct soils, and the index of each tetrahedron's.
    fn assign_soils(&self) -> Result<(Vec<Soil>, Vec<u32>), ProblemError> {
        const NONE: u32 = u32::MAX;
        let mesh = &self.mesh;
        let place = |tetrahedron: usize| mesh.nodes()[mesh.tetrahedra()[tetrahedron][0] as usize];
        let (mut soils, mut soil_of) = (Vec::new(), vec![NONE; mesh.tetrahedra().len()]);
        let mut first_regions = Vec::new();
        for (name, soil) in &self.soils {
            let region = mesh.region(name)?;
            soil.validate().map_err(|error| ProblemError::Soil {
                region: name.clone(),
                error,
            })?;
            let index = soils
                .iter()
                .position(|known| known == soil)
                .unwrap_or_else(|| {
                    soils.push(soil.clone());
                    first_regions.push(name);
                    soils.len() - 1
                }) as u32;
            for &tetrahedron in &region.tetrahedra {
                let before = std::mem::replace(&mut soil_of[tetrahedron as usize], index);
                if before != NONE && before != index {
                    return Err(ProblemError::TwoSoils {
                        regions: [first_regions[before as usize].clone(), name.clone()],
                        at: place(tetrahedron as usize),
                    });
                }
            }
        }
        if let Some(bare) = soil_of.iter().position(|&soil| soil == NONE) {
            let mut regions = mesh.regions().iter();
            let region = regions.find(|region| region.tetrahedra.contains(&(bare as u32)));
            return Err(ProblemError::NoSoil {
                region: region.map(|region| region.name.clone()),
                at: place(bare),
            });
        }
        Ok((soils, soil_of))
    }

    fn contact_triangles(
        &self,
        soils: &[Soil],
        soil_of: &[u32],
    ) -> Result<Vec<Contact>, ProblemError> {
        let mut contacts = Vec::new();
        for (surface, thickness) in &self.contacts {
            let triangles = &self.mesh.surface(surface)?.triangles;
            check_value(surface, *thickness, 0.0)?;
            if *thickness == 0.0 {
                continue;
            }
            let touched = soils_touching(&self.mesh, triangles, soils, soil_of);
            for (&corners, soil) in triangles.iter().zip(touched) {
                let soil = soil.ok_or_else(|| ProblemError::DetachedContact {
                    surface: surface.clone(),
                    at: self.mesh.nodes()[corners[0] as usize],
                })?;
                let thickness = *thickness;
                contacts.push(Contact {
                    corners,
                    soil,
                    thickness,
                });
            }
        }
        Ok(contacts)
    }
}

/// The most pervious soil that has each triangle as a face.
fn soils_touching(
    mesh: &Mesh,
    triangles: &[[u32; 3]],
    soils: &[Soil],
    soil_of: &[u32],
) -> Vec<Option<u32>> {
    let mut is_corner = vec![false; mesh.nodes().len()];
    for &node in triangles.as_flattened() {
        is_corner[node as usize] = true;
    }
    let first_corners = (0..)
        .zip(triangles)
        .map(|(index, corners)| (corners[0], index));
    let by_first_corner = Groups::<u32>::new(mesh.nodes().len(), first_corners);
    let mut touched: Vec<Option<u32>> = vec![None; triangles.len()];
    for (corners, &soil) in mesh.tetrahedra().iter().zip(soil_of) {
        if corners
            .iter()
            .filter(|&&node| is_corner[node as usize])
            .count()
            < 3
        {
            continue;
        }
        for &index in corners
            .iter()
            .flat_map(|&node| by_first_corner.of(node as usize))
        {
            let best = &mut touched[index as usize];
            let is_face = triangles[index as usize]
                .iter()
                .all(|node| corners.contains(node));
            if is_face && best.is_none_or(|best| soils[best as usize].ks < soils[soil as usize].ks)
            {
                *best = Some(soil);
            }
        }
    }
    touched
}

fn patch(ground: &Ground, name: String, given: Given) -> Result<BoundaryPatch, ProblemError> {
    let mesh = &ground.mesh;
    let mut areas = vec![0.0; mesh.independent_nodes()];
    for &corners in &mesh.surface(&name)?.triangles {
        let share = Triangle::new(mesh.nodes(), corners).area() / 3.0;
        for node in corners {
            areas[ground.independent(node) as usize] += share;
        }
    }
    let nodes: Vec<(u32, f64)> = (0..).zip(areas).filter(|&(_, area)| area > 0.0).collect();
    let rule = match given {
        Given::Uniform(boundary) => {
            for [_, value] in boundary.value().map_or(&[][..], Series::points) {
                check_value(&name, *value, -LARGEST)?;
            }
            Rule::Uniform(boundary)
        }
        Given::HeadField(head) => {
            let heads = nodes
                .iter()
                .map(|&(node, _)| head(mesh.nodes()[node as usize]));
            let checked = heads.map(|head| check_value(&name, head, -LARGEST));
            Rule::Heads(checked.collect::<Result<_, _>>()?)
        }
    };
    Ok(BoundaryPatch { name, nodes, rule })
}

const LARGEST: f64 = 1e9;

fn check_value(surface: &str, value: f64, least: f64) -> Result<f64, ProblemError> {
    if (least..=LARGEST).contains(&value) {
        return Ok(value);
    }
    let surface = surface.to_owned();
    Err(ProblemError::BadValue { surface, value })
}
