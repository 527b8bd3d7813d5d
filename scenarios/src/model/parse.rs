//! From a model file's tables to a [`Model`]. With those in `boundary`, these are the only lists of its keys.

use std::sync::Arc;

use super::{
    ContactSettings, Cutoff, Geometry, Model, Origin, Parts, Probe, SafetyChecks, Structure,
    Wraparound, Zone, boundary, mesh_file,
};
use crate::file::COMMON_TABLES;
use crate::input::Dimension::{Length, Ratio};
use crate::input::{Document, Fields, InputError, Transient, Value};

const KEYS: [&str; 10] = [
    "section",
    "mesh",
    "zone",
    "boundary",
    "cutoff",
    "wraparound",
    "structure",
    "contact",
    "probe",
    "transient",
];

impl Model {
    /// A mesh file that `like` has read is not read again.
    pub(crate) fn parse(document: &Document, like: Option<&Self>) -> Result<Self, InputError> {
        let root = document.root(&[&KEYS[..], &COMMON_TABLES].concat())?;
        let mut parts = Parts {
            transient: root.optional("transient", |own| {
                Transient::read(&own.table(&Transient::KEYS)?)
            })?,
            wraparound: root.optional("wraparound", wraparound)?,
            contact: root.optional("contact", contact)?.unwrap_or_default(),
            checks: SafetyChecks::read(&root)?,
            ..Parts::default()
        };
        let given = root.get("section").or(root.get("mesh"));
        match given
            .map(|_| root.one_of(&["section", "mesh"]))
            .transpose()?
        {
            Some(("section", value)) => parts.geometry = section(&value)?,
            Some((_, value)) => parts.geometry = mesh_file::read(document, &value, like)?,
            None => {}
        }
        let keys = [&boundary::KEYS[..], &boundary::CONDITIONS].concat();
        parts.boundaries = each(&root, "boundary", &keys, |own| parts.read_boundary(own))?;
        let keys = ["name", "outline", "soil", "z", "drain", "overlay"];
        parts.zones = each(&root, "zone", &keys, |own| parts.read_zone(own))?;
        let zones = parts.zones.iter().zip(root.tables("zone", &keys)?);
        if let Some((zone, table)) = zones.max_by(|a, b| a.0.soil.ks.total_cmp(&b.0.soil.ks)) {
            table.required("soil")?.question_bulk_ks(&zone.soil)?;
        }
        parts.cutoffs = each(&root, "cutoff", &["name", "along", "z"], |table| {
            let (along, z) = (
                table.required("along")?.points(2)?,
                table.optional("z", range)?,
            );
            // Along the whole length, it is a slit of no thickness at all.
            let z = z.filter(|&z| Some(z) != parts.length().map(|length| [0.0, length]));
            Ok(Cutoff { along, z })
        })?;
        parts.structures = each(&root, "structure", &["name", "outline", "z"], |table| {
            Ok(Structure {
                name: table.required("name")?.name()?,
                outline: table.required("outline")?.points(3)?,
                z: table.optional("z", range)?,
            })
        })?;
        parts.probes = each(&root, "probe", &["name", "at", "gauge"], |own| {
            parts.read_probe(own)
        })?;
        let model = Self::checked(parts, Origin::File(Arc::new(document.clone())))?;
        model.check_up()?;
        Ok(model)
    }
}

fn each<T>(
    root: &Fields,
    list: &str,
    keys: &[&str],
    read: impl Fn(&Fields) -> Result<T, InputError>,
) -> Result<Vec<T>, InputError> {
    root.tables(list, keys)?.iter().map(read).collect()
}

fn length(value: Value) -> Result<f64, InputError> {
    value.quantity(Length)
}

pub(super) fn range(value: Value) -> Result<[f64; 2], InputError> {
    value.row([Length; 2], "from, to")
}

fn section(value: &Value) -> Result<Geometry, InputError> {
    let table = value.table(&["length", "element_size", "axisymmetric"])?;
    Ok(Geometry::Section {
        length: table.optional("length", |own| own.positive(Length))?,
        element_size: table.optional("element_size", |own| own.positive(Length))?,
        axisymmetric: table
            .optional("axisymmetric", |own| own.flag())?
            .unwrap_or(false),
    })
}

fn wraparound(value: Value) -> Result<Wraparound, InputError> {
    let table = value.table(&["x", "width", "length", "base", "top"])?;
    Ok(Wraparound {
        x: length(table.required("x")?)?,
        width: table.required("width")?.non_negative(Length)?,
        length: table.optional("length", length)?.unwrap_or(0.0),
        base: table.optional("base", length)?,
        top: table.optional("top", length)?,
    })
}

fn contact(value: Value) -> Result<ContactSettings, InputError> {
    let table = value.table(&["factor", "thickness", "gauge", "surfaces", "probes"])?;
    let names = |value: Value| match value.is_list() {
        true => value.list()?.iter().map(Value::name).collect(),
        false => Ok(vec![value.name()?]),
    };
    Ok(ContactSettings {
        factor: table.optional("factor", |own| own.quantity(Ratio))?,
        thickness: table.optional("thickness", length)?,
        gauge: table.optional("gauge", length)?,
        surfaces: table.optional("surfaces", names)?.unwrap_or_default(),
        probes: table.optional("probes", names)?,
    })
}

/// The entries whose form depends on the parts that have been read before them.
impl Parts {
    fn read_zone(&self, table: &Fields) -> Result<Zone, InputError> {
        let soil = table.required("soil")?;
        Ok(Zone {
            name: table.required("name")?.name()?,
            outline: self.drawn(table, "outline", |own| own.points(3))?,
            soil: match &self.transient {
                None => soil.soil(),
                Some(run) if self.only_wets(&run.start) => soil.wetting_soil(),
                Some(_) => soil.storing_soil(),
            }?,
            z: table.optional("z", range)?,
            overlay: table
                .optional("overlay", |own| own.flag())?
                .unwrap_or(false),
            drain: table.optional("drain", |own| own.flag())?,
        })
    }

    fn read_probe(&self, table: &Fields) -> Result<Probe, InputError> {
        let point = |value: Value, z: f64| match self.is_plane() {
            true => value.point().map(|[x, y]| [x, y, z]),
            false => value.point(),
        };
        let gauge = |value: Value| match value.is_list() {
            true => point(value, 0.0),
            false => length(value).map(|own| [own, own, if self.is_plane() { 0.0 } else { own }]),
        };
        Ok(Probe {
            name: table.required("name")?.name()?,
            at: point(table.required("at")?, 0.5)?,
            gauge: table.optional("gauge", gauge)?,
        })
    }

    /// A key that a section needs, and that a mesh has no use for.
    pub(super) fn drawn<T: Default>(
        &self,
        table: &Fields,
        key: &str,
        read: impl Fn(Value) -> Result<T, InputError>,
    ) -> Result<T, InputError> {
        if matches!(self.geometry, Geometry::Section { .. }) {
            return read(table.required(key)?);
        }
        match [key, "z", "overlay"]
            .into_iter()
            .find_map(|key| table.get(key))
        {
            Some(value) => Err(value
                .problem("with a [mesh], the name picks a group of the mesh file; remove this")),
            None => Ok(T::default()),
        }
    }
}
