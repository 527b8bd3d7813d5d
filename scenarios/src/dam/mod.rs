//! An earth dam beside a spillway wall: a short way to write a [`Model`](crate::Model).
//!
//! Lengths are metres. X runs downstream from the upstream toe, Y up from ground level, and Z
//! along the dam's axis from the spillway wall.

mod drains;
mod file;
mod ground;
mod regions;
mod template;
mod validate;

use fem3d::{Point, Soil};
use meshing::Embankment;

use crate::model::{Probe, Zone};
pub(crate) use file::TABLES;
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
    pub wraparound: DamWall,
    /// The leaky layer on every soil-concrete contact.
    pub contact: ContactLayer,
    /// Parts of the section whose soil replaces that of the embankment or foundation, along the whole
    /// dam. Any part outside them, or in the cutoff trench, is ignored. One that is drawn to two
    /// heights beyond a toe, or further, runs on to the end of the ground.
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
}

/// An impervious wall on the axis, from its base to the crest. A length of 0 means none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DamWall {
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

impl Dam {
    /// A commented dam file to start from.
    pub const STARTER: &str = include_str!("../../starters/dam.toml");

    /// How many of [`Dam::all_probes`], from the first, make up section s1 on the spillway wall.
    pub const WALL_PROBES: usize = 4;

    /// Its outlines.
    pub fn shape(&self) -> Embankment {
        let below = |size: fn(&Foundation) -> f64| self.foundation.as_ref().map_or(0.0, size);
        Embankment {
            height: self.height,
            crest_width: self.crest_width,
            upstream_slope: self.upstream_slope,
            downstream_slope: self.downstream_slope,
            blanket_length: self.drain.blanket_length,
            rockfill_width: self.drain.rockfill_width,
            foundation_thickness: below(|ground| ground.thickness),
            cutoff_depth: below(|ground| ground.cutoff_depth),
        }
    }

    /// From the axis to the drain's tip, or else to the toe.
    pub fn axis_to_drain(&self) -> f64 {
        self.shape().outlet() - self.axis()
    }

    fn axis(&self) -> f64 {
        self.shape().axis()
    }

    fn toe(&self) -> f64 {
        self.shape().toe()
    }

    fn bedrock(&self) -> f64 {
        self.shape().bedrock()
    }

    /// Lengths that differ by less than this are equal.
    fn tolerance(&self) -> f64 {
        2e-5 * self.height
    }

    /// Whether a point is in the soil or on its edge, on ground between `ends`.
    fn holds(&self, ends: [f64; 2], point: [f64; 2]) -> bool {
        let (shape, slack) = (self.shape(), 1e-9 * self.height);
        let mut outlines = [Some(shape.fill()), shape.foundation(ends)]
            .into_iter()
            .flatten();
        outlines.any(|outline| meshing::touches(&outline, point, slack))
    }

    /// The twelve standard probes, `s1p1` to `s3p4`, and then the user's.
    pub fn all_probes(&self) -> Vec<Probe> {
        let (axis, run) = (self.axis(), self.axis_to_drain());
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
                Probe {
                    name,
                    at,
                    gauge: None,
                }
            })
        });
        standard.chain(self.probes.iter().cloned()).collect()
    }
}
