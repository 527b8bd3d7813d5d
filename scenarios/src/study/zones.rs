//! The zones of a family's dams, which grow with them.

use meshing::{Culprit, check_outlines};
use sha2::{Digest, Sha256};

use super::family::{Family, Soils};
use super::file::soils;
use crate::dam::InvalidDam;
use crate::input::{Fields, InputError, unique_names};
use crate::model::Zone;

const MAX_ZONES: usize = 50;

/// A zone at the reference height, and the soils that it may have.
#[derive(Clone, Debug)]
pub(super) struct FamilyZone {
    pub zone: Zone,
    pub soils: Soils,
}

impl Family {
    pub fn read_zones(&mut self, root: &Fields) -> Result<(), InputError> {
        let tables = root.tables("zone", &["name", "outline", "soil", "drain"])?;
        if let Some(extra) = tables.get(MAX_ZONES) {
            return Err(extra.error(format!("the limit is {MAX_ZONES} zones")));
        }
        for (table, name) in tables.iter().zip(unique_names(&tables)?) {
            let first = self.columns.len();
            let soils = soils(
                "zone",
                &table.required("soil")?,
                &mut self.columns,
                &mut |_, _| {},
            )?;
            let number = self.zones.len();
            (self.columns[first..].iter_mut()).for_each(|column| column.zone = Some(number));
            let outline = table.required("outline")?.points(3)?;
            let zone = Zone {
                drain: table.optional("drain", |value| value.flag())?,
                ..Zone::new(name, outline, soils[0].1.clone())
            };
            self.zones.push(FamilyZone { zone, soils });
        }
        let zones = self.zones.iter().map(|own| &own.zone);
        let outlines: Vec<_> = zones.map(|own| (&*own.name, &own.outline[..])).collect();
        if outlines.is_empty() {
            return Ok(());
        }
        check_outlines(&outlines).map_err(|error| match error.culprit {
            Culprit::Zone(index) => tables[index].place().error(error),
            _ => root.error(error),
        })
    }

    /// The zones of the dam that `values` pick.
    pub fn zones(&self, values: &[f64], height: f64) -> Result<Vec<Zone>, InvalidDam> {
        let zone = |(index, FamilyZone { zone, soils }): (usize, &FamilyZone)| {
            let scaled = |point: &[f64; 2]| point.map(|size| self.scaled(size, height));
            Ok(Zone {
                outline: zone.outline.iter().map(scaled).collect(),
                soil: self.soil("zone", Some(index), soils, values)?,
                ..zone.clone()
            })
        };
        self.zones.iter().enumerate().map(zone).collect()
    }

    /// The zones' names, and a hash of their outlines over the height; `None` without any.
    pub fn zone_layout(&self) -> Option<String> {
        let (mut names, mut hash) = (Vec::new(), Sha256::new());
        for FamilyZone { zone, .. } in &self.zones {
            names.push(zone.name.as_str());
            hash.update(zone.outline.len().to_string());
            for size in zone.outline.as_flattened() {
                hash.update((size / self.reference_height).to_le_bytes());
            }
        }
        let hash = hex::encode(&hash.finalize()[..6]);
        (!names.is_empty()).then(|| format!("{}-{hash}", names.join("-")))
    }
}
