//! An earth dam beside a spillway wall, and the flow through it.
//!
//! Lengths are metres. X runs downstream from the upstream toe, Y up from ground level, and Z
//! along the dam's axis from the spillway wall.

mod clogging;
mod file;
mod ground;
mod guess;
mod mesh;
mod meshed;
mod probes;
mod regions;
mod run;
mod solver;
#[cfg(test)]
pub(crate) mod tests;
mod validate;

use fem3d::{Point, Soil};

pub(crate) use file::TABLES;
pub use file::{DamFile, DamTransient};
pub use probes::{NoReduction, Probe, ProbeReading};
pub use run::{Comparison, DamRun};
pub use solver::{DamError, DamFlow, DamSolver};
pub(crate) use validate::Field;
pub use validate::{HEIGHTS, InvalidDam};

/// A trapezoidal embankment that ends against a spillway wall.
#[derive(Clone, Debug, PartialEq)]
pub struct Dam {
    /// From ground level to the crest.
    pub height: f64,
    /// Along the axis.
    pub length: f64,
    /// Across the crest.
    pub crest_width: f64,
    /// Horizontal run per unit rise.
    pub upstream_slope: f64,
    /// Horizontal run per unit rise.
    pub downstream_slope: f64,
    /// The embankment's soil, outside its zones.
    pub soil: Soil,
    /// Above ground level.
    pub reservoir_level: f64,
    /// Above ground level.
    pub tailwater_level: f64,
    /// `None` for a dam on rock.
    pub foundation: Option<Foundation>,
    /// The outlets under the downstream slope.
    pub drain: Drain,
    /// The wall that lengthens the contact.
    pub wraparound: Wraparound,
    /// The leaky layer on every soil-concrete contact.
    pub contact: ContactLayer,
    /// Parts of the section with a soil of their own.
    pub zones: Vec<Zone>,
    /// The user's probes, read after the twelve standard ones.
    pub probes: Vec<Probe>,
}

/// A pervious layer between the dam and bedrock.
#[derive(Clone, Debug, PartialEq)]
pub struct Foundation {
    /// From ground level to bedrock.
    pub thickness: f64,
    /// Its soil.
    pub soil: Soil,
    /// Of a trench on the axis, a fifth of the height wide; 0 for none.
    pub cutoff_depth: f64,
    /// What fills the trench, which cuts through zones; `None` for the soil that stands on it.
    pub cutoff_soil: Option<Soil>,
    /// How far it reaches beyond each toe; `None` for far enough not to matter.
    pub extent: Option<f64>,
}

/// The drains at the downstream toe. A size of 0 means none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drain {
    /// How far the blanket reaches upstream from the toe, at ground level.
    pub blanket_length: f64,
    /// How far upstream from the toe the fill drains freely.
    pub rockfill_width: f64,
    /// Both are clogged: they act as fill, and the probes stay where they were.
    /// [`Dam::with_drains_blocked`] sets this, and clogs the zones that are drains too.
    pub blocked: bool,
}

/// An impervious wall on the axis, from its base to the crest. A length of 0 means none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wraparound {
    /// From the spillway wall to its tip.
    pub length: f64,
    /// Its thickness.
    pub width: f64,
    /// Y of its base; `None` for bedrock.
    pub base: Option<f64>,
}

/// A layer of soil against concrete that conducts better than the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactLayer {
    /// Its conductivity over that of the soil.
    pub factor: f64,
    /// Its thickness.
    pub thickness: f64,
    /// The length over which gradients along the contact are read. The mesh resolves it.
    pub gauge: f64,
}

impl ContactLayer {
    /// The default for a dam of `height`.
    pub fn usual(height: f64) -> Self {
        Self {
            factor: 10.0,
            thickness: f64::min(0.5, height / 20.0),
            gauge: height / 10.0,
        }
    }
}

/// A polygon of the section whose soil replaces that of the embankment or foundation, along the
/// whole dam. Any part of it outside them, or in the cutoff trench, is ignored. One that is drawn
/// to two heights beyond a toe, or further, runs on to the end of the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    /// Its name in reports.
    pub name: String,
    /// Its corners, as X and Y.
    pub outline: Vec<[f64; 2]>,
    /// Its soil.
    pub soil: Soil,
    /// Whether it clogs when the drains are blocked; `None` if that is not said.
    pub drain: Option<bool>,
}

impl Zone {
    /// Whether it is marked as a drain.
    pub fn is_drain(&self) -> bool {
        self.drain == Some(true)
    }

    fn sides(&self) -> impl Iterator<Item = [[f64; 2]; 2]> {
        let next = self.outline.iter().cycle().skip(1);
        self.outline.iter().zip(next).map(|(&a, &b)| [a, b])
    }
}

impl Dam {
    /// X of the centre of the crest.
    pub fn axis(&self) -> f64 {
        self.upstream_slope * self.height + self.crest_width / 2.0
    }

    /// X of the downstream toe.
    pub fn toe(&self) -> f64 {
        (self.upstream_slope + self.downstream_slope) * self.height + self.crest_width
    }

    /// X of the drain's upstream end as built, blocked or not; the toe if there is none.
    pub fn drain_tip(&self) -> f64 {
        self.toe() - self.drain.blanket_length.max(self.drain.rockfill_width)
    }

    /// The drain that carries water: none if it is blocked.
    pub fn working_drain(&self) -> Drain {
        if self.drain.blocked {
            Drain::default()
        } else {
            self.drain
        }
    }

    /// From the axis to the drain tip.
    pub fn run(&self) -> f64 {
        self.drain_tip() - self.axis()
    }

    /// Y of bedrock.
    pub fn bedrock(&self) -> f64 {
        self.foundation.as_ref().map_or(0.0, |f| -f.thickness)
    }

    /// Y of the wraparound's base.
    pub fn wall_base(&self) -> f64 {
        self.wraparound.base.unwrap_or(self.bedrock())
    }

    /// The same, if water can pass under it.
    pub fn hanging_base(&self) -> Option<f64> {
        let hangs = |&base: &f64| base > self.bedrock() + self.tolerance();
        self.wraparound.base.filter(hangs)
    }

    /// The soil that is given for the cutoff trench, if there is a trench.
    pub fn cutoff_soil(&self) -> Option<&Soil> {
        let foundation = self.foundation.as_ref()?;
        (foundation.cutoff_soil.as_ref()).filter(|_| foundation.cutoff_depth > 0.0)
    }

    /// The mesh's regions with their soils: "embankment", "foundation" if there is one, "zone NAME"
    /// for each zone, and "cutoff" if the trench has a soil of its own.
    pub fn soils(&self) -> impl Iterator<Item = (String, &Soil)> {
        let foundation = self
            .foundation
            .iter()
            .map(|f| ("foundation".to_owned(), &f.soil));
        let zones = self
            .zones
            .iter()
            .map(|zone| (format!("zone {}", zone.name), &zone.soil));
        std::iter::once(("embankment".to_owned(), &self.soil))
            .chain(foundation)
            .chain(zones)
            .chain(self.cutoff_soil().map(|soil| ("cutoff".to_owned(), soil)))
    }

    /// The thickness of soil that would conduct as much as the contact layer adds.
    fn contact_thickness(&self) -> f64 {
        (self.contact.factor - 1.0) * self.contact.thickness
    }

    /// The twelve standard probes, `s1p1` to `s3p4`, and then the user's.
    pub fn all_probes(&self) -> Vec<Probe> {
        let (axis, run) = (self.axis(), self.run());
        let points = [
            [axis + run / 3.0, 0.0],
            [axis + 2.0 * run / 3.0, 0.0],
            [axis + run / 3.0, self.reservoir_level / 6.0],
            [axis + run / 2.0, self.bedrock() / 2.0],
        ];
        let standard = (0..3).flat_map(|section| {
            points.into_iter().enumerate().map(move |(point, [x, y])| {
                let at: Point = [x, y, self.height * section as f64 / 6.0];
                let name = format!("s{}p{}", section + 1, point + 1);
                Probe { name, at }
            })
        });
        standard.chain(self.probes.iter().cloned()).collect()
    }
}
