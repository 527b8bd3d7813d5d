//! The model that a dam stands for.

use fem3d::{Boundary, Series};

use super::Dam;
use super::regions::Regions;
use crate::input::{InputError, Place};
use crate::model::{
    ContactSettings, Geometry, Model, NamedBoundary, Outline, Parts, Probe, Wraparound, Zone,
};

impl Dam {
    /// The dam in steady flow, or why there can be no such dam.
    pub fn model(&self) -> Result<Model, InputError> {
        self.model_at(Place::named("the dam"))
    }

    pub(crate) fn model_at(&self, place: Place) -> Result<Model, InputError> {
        self.validate().map_err(|error| place.error(error))?;
        let levels = [self.reservoir_level, self.tailwater_level];
        Model::at(self.parts(levels.map(Series::constant)), place)
    }

    /// The parts of a valid dam, under these reservoir and tailwater levels.
    pub(super) fn parts(&self, [reservoir, tailwater]: [Series; 2]) -> Parts {
        let ends = self.extent();
        let waters = [
            ("upstream", reservoir),
            ("drain", tailwater.clone()),
            ("downstream", tailwater),
        ];
        let boundaries = (waters.into_iter().zip(self.shape().boundaries(ends)))
            .filter(|(_, along)| !along.is_empty())
            .map(|((name, level), along)| NamedBoundary {
                name: name.to_owned(),
                along: along.into_iter().map(tidied).collect(),
                condition: Boundary::WaterLevel(level),
                z: None,
                drain: name == "drain",
            });
        let probes: Vec<Probe> = self
            .all_probes()
            .into_iter()
            .map(|own| self.gauged(own))
            .collect();
        let standard = probes[..Self::WALL_PROBES]
            .iter()
            .map(|probe| probe.name.clone());
        let has_others_on_wall = self.probes.iter().any(|probe| probe.at[2] == 0.0);
        Parts {
            geometry: Geometry::Section {
                length: Some(self.length),
                element_size: None,
                axisymmetric: false,
            },
            zones: self.model_zones(ends),
            boundaries: boundaries.collect(),
            wraparound: Some(Wraparound {
                x: tidy(self.axis()),
                width: self.wraparound.width,
                length: self.wraparound.length,
                base: self.wraparound.base,
                top: None,
            }),
            contact: ContactSettings {
                factor: Some(self.contact.factor),
                thickness: Some(tidy(self.contact.thickness)),
                gauge: Some(tidy(self.contact.gauge)),
                surfaces: Vec::new(),
                probes: has_others_on_wall.then(|| standard.collect()),
            },
            probes,
            ..Parts::default()
        }
    }

    /// A probe's gradient is read over a tenth of the height: along x, along y unless it is at
    /// ground level, and along z unless it is on the spillway wall.
    fn gauged(&self, probe: Probe) -> Probe {
        let is_read = |axis: usize| axis == 0 || probe.at[axis] != 0.0;
        Probe {
            at: probe.at.map(tidy),
            gauge: Some([0, 1, 2].map(|axis| tidy(self.height / 10.0) * f64::from(is_read(axis)))),
            name: probe.name,
        }
    }

    /// The fill and the foundation; over them, the layers that run on, the zones, and the trench.
    pub(super) fn model_zones(&self, ends: [f64; 2]) -> Vec<Zone> {
        let (shape, regions) = (self.shape(), Regions::new(self));
        let mut zones = Vec::new();
        let mut add = |zone: Zone, is_drawn: bool| {
            let is_taken = |name: &String| {
                (zones.iter().chain(&self.zones)).any(|other: &Zone| other.name == *name)
            };
            let numbered = (2..).map(|number| format!("{} {number}", zone.name));
            let mut names = [zone.name.clone()].into_iter().chain(numbered);
            let name = names
                .find(|name| is_drawn || !is_taken(name))
                .unwrap_or_default();
            let outline = tidied(zone.outline);
            zones.push(Zone {
                name,
                outline,
                ..zone
            });
        };
        add(
            Zone::new("embankment", shape.fill(), self.soil.clone()),
            false,
        );
        if let Some((outline, own)) = shape.foundation(ends).zip(self.foundation.as_ref()) {
            add(Zone::new("foundation", outline, own.soil.clone()), false);
        }
        let overlay = |zone: Zone| Zone {
            overlay: true,
            ..zone
        };
        for zone in regions.run_on(ends) {
            add(overlay(zone), false);
        }
        let is_near = |zone: &&Zone| {
            let has =
                |side: fn(&f64, &f64) -> bool, end| zone.outline.iter().any(|[x, _]| side(x, &end));
            has(f64::gt, ends[0]) && has(f64::lt, ends[1])
        };
        for zone in self.zones.iter().filter(is_near) {
            add(overlay(zone.clone()), true);
        }
        if let Some((outline, soil)) = shape.trench().zip(regions.backfill_soil()) {
            add(overlay(Zone::new("cutoff", outline, soil.clone())), false);
        }
        zones
    }
}

/// Twelve digits, which drops the rounding of products from the printed model.
fn tidy(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number) + 0.0
}

fn tidied(outline: Outline) -> Outline {
    outline.into_iter().map(|point| point.map(tidy)).collect()
}
