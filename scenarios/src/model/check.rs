//! What makes a model possible.

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

use fem3d::{Boundary, Mesh, Start};
use meshing::{Culprit, Drawing};

use super::{Geometry, Model, NamedBoundary, Origin, Parts, Wraparound, turned};
use crate::input::{InputError, Place, rounded, suggestion};

/// A table of a model file, its position if it is one of a list, and one of its keys.
#[derive(Clone, Copy)]
pub(super) struct Entry(&'static str, Option<usize>, Option<&'static str>);

impl Entry {
    pub fn of(culprit: Culprit, parts: &Parts) -> Self {
        match (culprit, &parts.geometry) {
            (Culprit::Zone(index), _) => Self::item("zone", index),
            (Culprit::Boundary(index), _) => Self::item("boundary", index),
            (Culprit::Cutoff(index), _) => Self::item("cutoff", index),
            (Culprit::Structure(index), _) => Self::item("structure", index),
            (Culprit::Wraparound, _) => Self("wraparound", None, None),
            (Culprit::Section, Geometry::Section { .. }) => Self("section", None, None),
            (Culprit::Section, Geometry::Mesh { .. }) => Self("mesh", None, None),
        }
    }

    pub fn item(list: &'static str, index: usize) -> Self {
        Self(list, Some(index), None)
    }

    pub fn field(table: &'static str, key: &'static str) -> Self {
        Self(table, None, Some(key))
    }

    pub fn key(self, key: &'static str) -> Self {
        Self(self.0, self.1, Some(key))
    }

    pub fn fault(self, problem: impl Display) -> Fault {
        Fault(self, problem.to_string())
    }

    pub fn require(self, is_met: bool, value: impl Display, requirement: impl Display) -> Checked {
        let Self(table, index, key) = self;
        let fault = || {
            let index = index.map_or(String::new(), |index| format!("[{}]", index + 1));
            let key = key.unwrap_or_default();
            self.fault(format!(
                "{table}{index}.{key} is {value} but must be {requirement}"
            ))
        };
        is_met.then_some(()).ok_or_else(fault)
    }

    pub fn within(self, value: f64, range: RangeInclusive<f64>, remark: &str) -> Checked {
        if range.contains(&value) {
            return Ok(());
        }
        let [value, least, most] = [value, *range.start(), *range.end()].map(rounded);
        self.require(false, value, format!("from {least} to {most}{remark}"))
    }
}

impl Origin {
    pub(super) fn place_of(&self, Entry(table, index, key): Entry) -> Place {
        match self {
            Self::File(document) => document.place_near(table, index, key),
            Self::Place(place) => place.clone(),
        }
    }
}

pub(super) struct Fault(Entry, String);

pub(super) type Checked = Result<(), Fault>;

const NEEDS_LENGTH: &str = "this needs a section in three dimensions; add `length` to [section]";

impl Model {
    pub(super) fn checked(parts: Parts, origin: Origin) -> Result<Self, InputError> {
        let model = Self {
            usual_gauge: parts.usual_gauge(),
            parts: Arc::new(parts),
            origin,
        };
        match model.check() {
            Ok(()) => Ok(model),
            Err(Fault(entry, problem)) => Err(model.origin.place_of(entry).error(problem)),
        }
    }

    fn check(&self) -> Checked {
        self.check_entries()?;
        self.check_ranges()?;
        match (&self.geometry, self.drawing()) {
            (Geometry::Mesh { mesh, .. }, _) => self.check_mesh(mesh)?,
            (_, drawing) => drawing.map_or(Ok(()), |drawing| self.check_drawing(&drawing))?,
        }
        self.check_contact()?;
        self.check_safety()?;
        self.check_outlet()
    }

    fn check_entries(&self) -> Checked {
        if self.zones.is_empty() {
            let problem =
                "there is no [[zone]]; a model file needs one, and a dam file needs [dam]";
            return Err(Entry::item("zone", 0).fault(problem));
        }
        for (index, zone) in self.zones.iter().enumerate() {
            let fault = |error| format!("the soil of zone \"{}\": {error}", zone.name);
            (zone.soil.validate())
                .map_err(|error| Entry::item("zone", index).fault(fault(error)))?;
        }
        distinct("zone", self.zones.iter().map(|own| &own.name))?;
        distinct("boundary", self.boundaries.iter().map(|own| &own.name))?;
        distinct("structure", self.structures.iter().map(|own| &own.name))?;
        distinct("probe", self.probes.iter().map(|own| &own.name))?;
        for (index, gauge) in self.probes.iter().map(|probe| probe.gauge).enumerate() {
            let fits =
                |lengths: [f64; 3]| lengths != [0.0; 3] && lengths.iter().all(|&own| own >= 0.0);
            if gauge.is_some_and(|lengths| !fits(lengths)) {
                let problem = "a probe's gauge needs a length above 0, and none below";
                return Err(Entry::item("probe", index).key("gauge").fault(problem));
            }
        }
        Ok(())
    }

    /// What takes up a part of the length lies within it.
    fn check_ranges(&self) -> Checked {
        let lists: [(_, Vec<_>); 4] = [
            ("zone", self.zones.iter().map(|own| own.z).collect()),
            (
                "boundary",
                self.boundaries.iter().map(|own| own.z).collect(),
            ),
            ("cutoff", self.cutoffs.iter().map(|own| own.z).collect()),
            (
                "structure",
                self.structures.iter().map(|own| own.z).collect(),
            ),
        ];
        if let Some(length) = self.length() {
            Entry::field("section", "length").within(length, 1e-4..=1e6, " m")?;
        }
        for (list, ranges) in lists {
            for (index, range) in ranges.into_iter().enumerate() {
                let (entry, Some([from, to])) = (Entry::item(list, index).key("z"), range) else {
                    continue;
                };
                let length = self.length().ok_or_else(|| entry.fault(NEEDS_LENGTH))?;
                entry.require(
                    0.0 <= from && from + 1e-5 * length <= to && to <= length,
                    format_args!("[{}, {}]", rounded(from), rounded(to)),
                    format_args!(
                        "[from, to], rising, within 0 to the length, {} m",
                        rounded(length)
                    ),
                )?;
            }
        }
        Ok(())
    }

    fn check_mesh(&self, mesh: &Mesh) -> Checked {
        let drawn = [
            (Entry::item("cutoff", 0), !self.cutoffs.is_empty()),
            (Entry::item("structure", 0), !self.structures.is_empty()),
            (Entry("wraparound", None, None), self.wraparound.is_some()),
        ];
        if let Some((entry, _)) = drawn.into_iter().find(|(_, is_there)| *is_there) {
            return Err(entry.fault(format!(
                "a {} is drawn in a [section]; in a mesh, make the wall a volume or a gap, and name its faces in [contact] surfaces",
                entry.0
            )));
        }
        for (index, zone) in self.zones.iter().enumerate() {
            (mesh.region(&zone.name)).map_err(|error| Entry::item("zone", index).fault(error))?;
        }
        for (index, boundary) in self.boundaries.iter().enumerate() {
            let entry = Entry::item("boundary", index);
            mesh.surface(&boundary.name)
                .map_err(|error| entry.fault(error))?;
        }
        let entry = Entry::field("contact", "surfaces");
        for (index, name) in self.contact.surfaces.iter().enumerate() {
            mesh.surface(name).map_err(|error| entry.fault(error))?;
            let boundaries = self.boundaries.iter().map(|boundary| &boundary.name);
            if boundaries
                .chain(&self.contact.surfaces[..index])
                .any(|other| other == name)
            {
                let problem = "is a boundary too, or is listed twice; name each surface once";
                return Err(entry.fault(format!("surface \"{name}\" {problem}")));
            }
        }
        self.check_probes(|at| mesh.locate(at).is_some())
    }

    fn check_drawing(&self, drawing: &Drawing) -> Checked {
        if !self.contact.surfaces.is_empty() {
            let problem = "`surfaces` names those of a [mesh]; in a section, draw a [[structure]]";
            return Err(Entry::field("contact", "surfaces").fault(problem));
        }
        if drawing.length.is_none() && !self.structures.is_empty() {
            return Err(Entry::item("structure", 0).fault(NEEDS_LENGTH));
        }
        if drawing.axisymmetric {
            turned::check(drawing)?;
        }
        if let Some(size) = drawing.element_size {
            Entry::field("section", "element_size").require(size > 0.0, size, "above 0")?;
        }
        if let Some(wall) = self.wraparound {
            check_wraparound(wall, drawing)?;
        }
        (drawing.check()).map_err(|error| Entry::of(error.culprit, self).fault(error))?;
        self.check_probes(|at| drawing.holds(at))
    }

    fn check_probes(&self, is_inside: impl Fn([f64; 3]) -> bool) -> Checked {
        let Some(index) = self.probes.iter().position(|probe| !is_inside(probe.at)) else {
            return Ok(());
        };
        let probe = &self.probes[index];
        let axes = if self.is_plane() { 2 } else { 3 };
        let at: Vec<_> = probe.at[..axes].iter().map(f64::to_string).collect();
        Err(Entry::item("probe", index).fault(format!(
            "probe \"{}\" at ({}) is outside the model; move it into the soil",
            probe.name,
            at.join(", ")
        )))
    }

    fn check_contact(&self) -> Checked {
        let (contact, entry) = (&self.contact, |key| Entry::field("contact", key));
        if self.concrete().is_empty() && (contact.factor.is_some() || contact.thickness.is_some()) {
            return Err(entry("factor").fault(
                "there is no concrete for the contact layer to lie on; add a [wraparound] or a \
                 [[structure]], or the `surfaces` of a mesh",
            ));
        }
        entry("factor").within(self.contact_factor(), 1.0..=1e6, " (1 for no leaky layer)")?;
        entry("thickness").within(self.contact_thickness(), 0.0..=100.0, " m")?;
        if let Some(gauge) = contact.gauge {
            entry("gauge").within(gauge, 1e-5 * self.depth()..=1e4, " m")?;
        }
        let names: Vec<&String> = self.probes.iter().map(|probe| &probe.name).collect();
        match contact
            .probes
            .iter()
            .flatten()
            .find(|name| !names.contains(name))
        {
            None => Ok(()),
            Some(name) => {
                let fix = suggestion(name, &names);
                Err(entry("probes").fault(format!("there is no probe \"{name}\"; {fix}")))
            }
        }
    }

    /// Fluxes alone leave the level of a steady flow undecided.
    fn check_outlet(&self) -> Checked {
        let needs_steady = (self.transient.as_ref()).is_none_or(|run| run.start == Start::Steady);
        let is_forced = |own: &NamedBoundary| matches!(own.condition, Boundary::Flux(_));
        if needs_steady && self.boundaries.iter().all(is_forced) {
            let problem =
                "a steady flow needs a [[boundary]] with a head or a water_level; add one";
            return Err(Entry::item("boundary", 0).fault(problem));
        }
        Ok(())
    }
}

pub(super) fn distinct<'a>(list: &'static str, names: impl Iterator<Item = &'a String>) -> Checked {
    let mut seen = HashSet::new();
    match names.enumerate().find(|(_, name)| !seen.insert(*name)) {
        None => Ok(()),
        Some((index, name)) => {
            let entry = Entry::item(list, index).key("name");
            entry.require(
                false,
                format!("\"{name}\""),
                "its own; that name is already taken",
            )
        }
    }
}

fn check_wraparound(wall: Wraparound, drawing: &Drawing) -> Checked {
    let entry = |key| Entry::field("wraparound", key);
    let length =
        (drawing.length).ok_or_else(|| Entry("wraparound", None, None).fault(NEEDS_LENGTH))?;
    let ([[left, right], [bottom, top]], height) = (drawing.extent(), drawing.height());
    entry("x").within(wall.x, left..=right, " m, within the soil")?;
    if wall.width != 0.0 {
        entry("width").within(wall.width, 0.99e-4 * height..=right - left, " m")?;
    }
    entry("length").require(
        wall.length == 0.0 || (1e-7 * length..length).contains(&wall.length),
        rounded(wall.length),
        format_args!(
            "from 0 to less than the section's length, {} m",
            rounded(length)
        ),
    )?;
    let base = wall.base.unwrap_or(bottom);
    let below = format_args!("below the top of the soil, {} m", rounded(top));
    entry("base").require(base < top, rounded(base), below)?;
    let (top, base) = (wall.top.unwrap_or(top), base.max(bottom));
    let above = format_args!("above the wall's base, {} m", rounded(base));
    entry("top").require(top > base, rounded(top), above)
}
