//! A drawing's section, meshed once for every length of its wraparound.

use fem3d::{Mesh, MeshError, Section};

use crate::drawing::{Drawing, covers};
use crate::error::DrawingError;
use crate::extrusion::Extrusion;
use crate::geometry::Polygon;
use crate::grid::PlainDam;
use crate::lines::Resolution;
use crate::planes::{PlaneSpacing, Planes};
use crate::quadtree;

/// The section that a model's baseline and all its wraparounds share, so that most of its error
/// cancels in their ratios.
///
/// Regions and surfaces have the zones' and the boundaries' names, and those of the concrete.
#[derive(Clone, Debug)]
pub struct Mesher {
    drawing: Drawing,
    section: Triangulated,
    style: Style,
    spacing: PlaneSpacing,
    /// Unless the flow is plane.
    extrusion: Option<Extrusion>,
}

/// How a section is meshed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// On a graded grid.
    Grid,
    /// On a quadtree with few points, since each is solved on many planes.
    Sparing,
    /// On a quadtree, for a flow that is the same on every plane.
    Fine,
}

/// What either way of meshing a section gives.
#[derive(Clone, Debug)]
pub(crate) struct Triangulated {
    /// With a region for each of `stacks`, and edges for each of the drawing's boundaries.
    pub section: Section,
    /// Of each point; see [`fem3d::MeshBuilder::weighted`].
    pub weights: Vec<[f64; 2]>,
    /// The zones that lie over one another in each part of the section.
    pub stacks: Vec<Vec<usize>>,
    /// Each solid's outline, as the triangles follow it.
    pub solids: Vec<Polygon>,
}

impl Drawing {
    /// Refuses a drawing that cannot be meshed, in a small part of the time that meshing takes.
    pub fn check(&self) -> Result<(), DrawingError> {
        match PlainDam::recognise(self) {
            Some(dam) if dam.overlays.is_empty() => Ok(()),
            _ => self.layout().map(drop),
        }
    }
}

impl Mesher {
    /// Meshes the section, with every element size divided by `refine`.
    pub fn new(drawing: Drawing, refine: f64) -> Result<Self, DrawingError> {
        let resolution = Resolution::new(refine, drawing.flattening());
        let (section, style, height, run) = match PlainDam::recognise(&drawing) {
            Some(dam) => (
                dam.triangulate(resolution),
                Style::Grid,
                dam.height,
                dam.run(),
            ),
            None => {
                let height = drawing.height();
                let style = if drawing.is_3d() {
                    Style::Sparing
                } else {
                    Style::Fine
                };
                (
                    quadtree::triangulate(&drawing, refine)?,
                    style,
                    height,
                    height,
                )
            }
        };
        Ok(Self {
            extrusion: (drawing.length).map(|_| Extrusion::new(&drawing, &section)),
            spacing: PlaneSpacing {
                height,
                run,
                resolution,
            },
            section,
            style,
            drawing,
        })
    }

    /// What was meshed.
    pub fn drawing(&self) -> &Drawing {
        &self.drawing
    }

    /// How it was meshed.
    pub fn style(&self) -> Style {
        self.style
    }

    /// The section's points.
    pub fn points(&self) -> &[[f64; 2]] {
        &self.section.section.points
    }

    /// The section as a slab, as it is along most of the length but with no concrete. Its first
    /// nodes are the [`points`](Self::points).
    pub fn plane(&self) -> Result<Mesh, MeshError> {
        let (drawing, z) = (&self.drawing, self.drawing.typical_z());
        let mut section = self.section.section.clone();
        for ((name, _), stack) in section.regions.iter_mut().zip(&self.section.stacks) {
            let zone = drawing.uppermost(stack, z).unwrap_or(stack[0]);
            name.clone_from(&drawing.zones[zone].name);
        }
        let mut boundaries = drawing.boundaries.iter();
        (section.edges).retain(|_| boundaries.next().is_some_and(|own| covers(own.z, z)));
        match drawing.axisymmetric {
            true => section.plane().axisymmetric().build(),
            false => (section.plane().weighted(&self.section.weights, &[0.0; 2])).build(),
        }
    }

    /// The planes for a wraparound of `length`, which counts as none if it has no width.
    pub fn planes(&self, length: f64) -> Planes {
        self.spacing.planes(&self.drawing, length)
    }

    /// About how many tetrahedra the mesh would have.
    pub fn tetrahedra(&self, planes: &Planes) -> usize {
        3 * self.section.section.triangles.len() * (planes.z.len() - 1)
    }

    /// The whole mesh, which for plane flow is the [`plane`](Self::plane).
    pub fn extrude(&self, planes: &Planes) -> Result<Mesh, MeshError> {
        match &self.extrusion {
            Some(extrusion) => (extrusion.mesh(&self.drawing, planes))
                .weighted(&self.section.weights, &planes.weights)
                .build(),
            None => self.plane(),
        }
    }

    /// The plane and the point of each node of an extruded mesh.
    pub fn places(&self, planes: &Planes, mesh: &Mesh) -> Vec<[u32; 2]> {
        // Its nodes are the points, plane by plane, less those that no soil touches.
        let mut places = Vec::with_capacity(mesh.nodes().len());
        for (plane, &z) in (0..).zip(&planes.z) {
            for (point, &[x, y]) in (0..).zip(self.points()) {
                if mesh.nodes().get(places.len()) == Some(&[x, y, z]) {
                    places.push([plane, point]);
                }
            }
        }
        places
    }
}
