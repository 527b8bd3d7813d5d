//! Gives soils to regions and boundaries to surfaces.

use std::sync::Arc;

use progress::Progress;

use super::{Posed, Problem, regime};
use crate::discrete::{BoundaryPatch, Contact, Ground, Junction, Network, Rule, Zone};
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

    /// Fills a region with a soil, which makes it a zone. Regions may overlap if their soils are
    /// equal, and the overlap is then in the zone that was given first.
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
        let (zones, zone_of) = self.assign_zones()?;
        let mut ground = Ground::new(&self.mesh, zones, zone_of, self.make_contacts()?);
        let mut patches: Vec<BoundaryPatch> = Vec::new();
        for (surface, given) in self.boundaries {
            if patches.iter().any(|patch| patch.name == surface) {
                return Err(ProblemError::TwoBoundaries { surface });
            }
            patches.push(patch(&ground, surface, given)?);
        }
        Junction::find(&ground, &mut patches);
        ground.is_obtuse_at_level = regime::is_obtuse_at_level(&ground, &patches);
        let network = Network::new(&ground, regime::steady(&ground, &patches), None)?;
        Ok(Problem {
            posed: Arc::new(Posed {
                network: Arc::new(network),
                ground,
                patches,
            }),
            tolerance: Problem::TOLERANCE,
            progress: Progress::NONE,
        })
    }

    /// The zones, and the index of each tetrahedron's.
    fn assign_zones(&self) -> Result<(Vec<Zone>, Vec<u32>), ProblemError> {
        const NONE: u32 = u32::MAX;
        let mesh = &self.mesh;
        let place = |tetrahedron: usize| mesh.nodes()[mesh.tetrahedra()[tetrahedron][0] as usize];
        let (mut zones, mut zone_of) = (Vec::<Zone>::new(), vec![NONE; mesh.tetrahedra().len()]);
        for (name, soil) in &self.soils {
            let (region, index) = (mesh.region(name)?, zones.len() as u32);
            check_soil(name, soil)?;
            for &tetrahedron in &region.tetrahedra {
                let zone = &mut zone_of[tetrahedron as usize];
                if *zone == NONE {
                    *zone = index;
                } else if let Some(first) = zones.get(*zone as usize)
                    && first.soil != *soil
                {
                    return Err(ProblemError::TwoSoils {
                        regions: [first.name.clone(), name.clone()],
                        at: place(tetrahedron as usize),
                    });
                }
            }
            if zones.iter().all(|zone| zone.name != *name) {
                let (name, soil) = (name.clone(), soil.clone());
                zones.push(Zone { name, soil });
            }
        }
        if let Some(bare) = zone_of.iter().position(|&zone| zone == NONE) {
            let mut regions = mesh.regions().iter();
            let region = regions.find(|region| region.tetrahedra.contains(&(bare as u32)));
            return Err(ProblemError::NoSoil {
                region: region.map(|region| region.name.clone()),
                at: place(bare),
            });
        }
        Ok((zones, zone_of))
    }

    /// One for each surface: those given twice add.
    fn make_contacts(&self) -> Result<Vec<Contact>, ProblemError> {
        let mut contacts: Vec<Contact> = Vec::new();
        for (surface, thickness) in &self.contacts {
            let contact = match contacts.iter().position(|known| known.surface == *surface) {
                Some(index) => &mut contacts[index],
                None => contacts.push_mut(Contact::new(surface.clone())),
            };
            let thickness = contact.thickness + check_thickness(surface, *thickness)?;
            contact.set_thickness(&self.mesh, thickness)?;
        }
        Ok(contacts)
    }
}

fn patch(ground: &Ground, name: String, given: Given) -> Result<BoundaryPatch, ProblemError> {
    let mesh = &ground.mesh;
    let mut areas = vec![0.0; mesh.independent_nodes()];
    for &corners in &mesh.surface(&name)?.triangles {
        for (node, area) in corners.into_iter().zip(mesh.corner_areas(corners)) {
            areas[ground.independent(node) as usize] += area;
        }
    }
    let nodes: Vec<(u32, f64)> = (0..).zip(areas).filter(|&(_, area)| area > 0.0).collect();
    let rule = match given {
        Given::Uniform(boundary) => uniform_rule(&name, boundary)?,
        Given::HeadField(head) => {
            let heads = nodes
                .iter()
                .map(|&(node, _)| head(mesh.nodes()[node as usize]));
            let checked = heads.map(|head| check_value(&name, head, -LARGEST));
            Rule::Heads(checked.collect::<Result<_, _>>()?)
        }
    };
    let patch = BoundaryPatch::new(name, nodes, rule);
    check_facing(ground, &patch)?;
    Ok(patch)
}

/// Refuses rain that can fall on nothing, and free drainage that nothing can fall through.
fn check_facing(ground: &Ground, patch: &BoundaryPatch) -> Result<(), ProblemError> {
    let Some(exposure) = patch.exposure(ground)? else {
        return Ok(());
    };
    let mut facets = exposure.facets.iter();
    let (is_exposed, way, effect) = match patch.boundary() {
        Some(Boundary::FreeDrainage) => (
            facets.any(|facet| facet.drainage(ground) > 0.0),
            "down",
            "no water can fall out of it; put free drainage on the base, or make this a seepage face",
        ),
        _ => (
            facets.any(|facet| facet.plan_share(ground) > 0.0),
            "up",
            "no rain can fall on it; put the rain on the ground's surface, or make this a flux",
        ),
    };
    if is_exposed || exposure.facets.is_empty() {
        return Ok(());
    }
    let surface = patch.name.clone();
    Err(ProblemError::FacesAway {
        surface,
        way,
        effect,
    })
}

pub(super) fn uniform_rule(
    surface: &str,
    boundary: Boundary<Series>,
) -> Result<Rule, ProblemError> {
    for [_, value] in boundary.value().map_or(&[][..], Series::points) {
        check_value(surface, *value, -LARGEST)?;
    }
    if let Boundary::Rain { driest: value, .. } = boundary
        && !Boundary::DRIEST_RANGE.contains(&value)
    {
        let surface = surface.to_owned();
        return Err(ProblemError::BadDriest { surface, value });
    }
    Ok(Rule::Uniform(boundary))
}

pub(super) fn check_soil(region: &str, soil: &Soil) -> Result<(), ProblemError> {
    soil.validate().map_err(|error| ProblemError::Soil {
        region: region.to_owned(),
        error,
    })
}

pub(super) fn check_thickness(surface: &str, thickness: f64) -> Result<f64, ProblemError> {
    check_value(surface, thickness, 0.0)
}

const LARGEST: f64 = 1e9;

fn check_value(surface: &str, value: f64, least: f64) -> Result<f64, ProblemError> {
    if (least..=LARGEST).contains(&value) {
        return Ok(value);
    }
    let surface = surface.to_owned();
    Err(ProblemError::BadValue { surface, value })
}
