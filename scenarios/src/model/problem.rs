//! From a [`Model`] to a problem that `fem3d` can solve.

use fem3d::{Axis, Boundary, Mesh, MeshFile, Problem, ProblemError, Start};

use super::{Geometry, Model};
use crate::input::{InputError, Place, rounded};
use crate::section::Culprit;

impl Model {
    /// Meshes the section with every element size divided by `refine`, or reads the mesh file, and
    /// checks the model against it. Regions and surfaces have the zones' and boundaries' names.
    pub fn problem(&self, refine: f64) -> Result<Problem, InputError> {
        let mesh = self.mesh(refine)?;
        self.check_names(&mesh)?;
        self.check_probes(&mesh)?;
        self.check_outlet()?;
        self.check_up(&mesh)?;
        let mut builder = Problem::builder(&mesh);
        for zone in &self.zones {
            builder = builder.soil(&zone.name, zone.soil.clone());
        }
        for boundary in &self.boundaries {
            builder = builder.varying_boundary(&boundary.name, boundary.condition.clone());
        }
        builder.build().map_err(|error| match error {
            ProblemError::Disconnected { near: [x, y, _] } if self.is_section() => {
                let (x, y) = (rounded(x), rounded(y));
                self.place(&self.places.cutoffs, 0).error(format!(
                    "the cutoffs seal off part of the section near ({x}, {y}); leave a gap, or draw the wall as a zone with a low ks"
                ))
            }
            error => self.places.geometry.error(error),
        })
    }

    fn mesh(&self, refine: f64) -> Result<Mesh, InputError> {
        let place = &self.places.geometry;
        match self.geometry {
            Geometry::Section { element_size } => {
                crate::check_refine(refine).map_err(|error| place.error(error))?;
                let section = self
                    .drawing(element_size)
                    .mesh(refine)
                    .map_err(|error| self.blame(error.culprit).error(error))?;
                section.plane_mesh().map_err(|error| place.error(error))
            }
            Geometry::Mesh { .. } if refine != 1.0 => Err(place.error(
                "a mesh file cannot be refined; make a finer one in the program that made it",
            )),
            Geometry::Mesh { ref file, up, unit } => MeshFile::read(file)
                .and_then(|file| file.scaled(unit).into_mesh(up.unwrap_or(Axis::Z)))
                .map_err(|error| place.error(error)),
        }
    }

    fn check_names(&self, mesh: &Mesh) -> Result<(), InputError> {
        for (index, zone) in self.zones.iter().enumerate() {
            mesh.region(&zone.name)
                .map_err(|error| self.blame(Culprit::Zone(index)).error(error))?;
        }
        for (index, boundary) in self.boundaries.iter().enumerate() {
            mesh.surface(&boundary.name)
                .map_err(|error| self.blame(Culprit::Boundary(index)).error(error))?;
        }
        Ok(())
    }

    fn check_probes(&self, mesh: &Mesh) -> Result<(), InputError> {
        let Some(index) = self
            .probes
            .iter()
            .position(|probe| mesh.locate(probe.at).is_none())
        else {
            return Ok(());
        };
        let probe = &self.probes[index];
        let at: Vec<_> = probe.at[..if self.is_section() { 2 } else { 3 }]
            .iter()
            .map(f64::to_string)
            .collect();
        let problem = format!(
            "probe \"{}\" at ({}) is outside the model; move it into the soil",
            probe.name,
            at.join(", ")
        );
        Err(self.place(&self.places.probes, index).error(problem))
    }

    /// Fluxes alone leave the level of a steady flow undecided.
    fn check_outlet(&self) -> Result<(), InputError> {
        let needs_steady = self
            .transient
            .as_ref()
            .is_none_or(|transient| transient.start == Start::Steady);
        if needs_steady
            && self
                .boundaries
                .iter()
                .all(|boundary| matches!(boundary.condition, Boundary::Flux(_)))
        {
            let problem =
                "a steady flow needs a [[boundary]] with a head or a water_level; add one";
            return Err(self.blame(Culprit::Boundary(0)).error(problem));
        }
        Ok(())
    }

    fn blame(&self, culprit: Culprit) -> &Place {
        match culprit {
            Culprit::Zone(index) => self.place(&self.places.zones, index),
            Culprit::Boundary(index) => self.place(&self.places.boundaries, index),
            Culprit::Cutoff(index) => self.place(&self.places.cutoffs, index),
            Culprit::Section => &self.places.geometry,
        }
    }

    /// An entry added after the file was read has no place of its own.
    fn place<'a>(&'a self, places: &'a [Place], index: usize) -> &'a Place {
        places.get(index).unwrap_or(&self.places.geometry)
    }
}
