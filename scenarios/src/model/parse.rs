//! From a model file's tables to a [`Model`].

use fem3d::{Axis, Boundary, Series, Start};

use super::{Geometry, Model, ModelBoundary, Places, Probe, Zone};
use crate::input::Dimension::{Length, Velocity};
use crate::input::{Dimension, Document, InputError, Table, Transient, Value, unique_names};

const KEYS: [&str; 7] = [
    "section",
    "mesh",
    "zone",
    "boundary",
    "cutoff",
    "probe",
    "transient",
];
const CONDITIONS: [&str; 4] = ["water_level", "head", "seepage_face", "flux"];
const UNITS: [&str; 5] = ["m", "cm", "mm", "ft", "in"];

impl Model {
    /// Reads a model out of a parsed file. Its geometry is checked by [`Model::problem`].
    pub fn from_document(document: &Document) -> Result<Self, InputError> {
        let root = document.root(&KEYS)?;
        let geometry = geometry(document, &root)?;
        let transient = root.optional("transient", |value| {
            Transient::read(&value.table(&Transient::KEYS)?)
        })?;
        let reader = Reader {
            is_section: matches!(geometry, Geometry::Section { .. }),
            is_steady: transient.is_none(),
        };

        let zones = root.tables("zone", &["name", "outline", "soil"])?;
        let boundaries =
            root.tables("boundary", &[&["name", "along"][..], &CONDITIONS].concat())?;
        let cutoffs = root.tables("cutoff", &["name", "along"])?;
        let probes = root.tables("probe", &["name", "at"])?;
        if zones.is_empty() {
            return Err(root.error(
                "there is no [[zone]]; a model file needs one, and a dam file needs [dam]",
            ));
        }
        if let Some(cutoff) = cutoffs.first().filter(|_| !reader.is_section) {
            return Err(cutoff.error(
                "cutoffs are drawn in a [section]; in a mesh, make the wall a volume or a gap",
            ));
        }
        let places = |tables: &[Table]| tables.iter().map(Table::place).collect();
        let conditions = named(&boundaries, |name, table| {
            Ok(ModelBoundary {
                name,
                along: reader.shape(table, "along", 2)?,
                condition: reader.condition(table)?,
            })
        })?;
        let soil = |value: Value| match &transient {
            None => value.soil(),
            Some(run) if only_wets(&run.start, &conditions) => value.wetting_soil(),
            Some(_) => value.storing_soil(),
        };
        Ok(Self {
            zones: named(&zones, |name, table| {
                Ok(Zone {
                    name,
                    outline: reader.shape(table, "outline", 3)?,
                    soil: soil(table.required("soil")?)?,
                })
            })?,
            boundaries: conditions,
            cutoffs: cutoffs
                .iter()
                .map(|table| reader.shape(table, "along", 2))
                .collect::<Result<_, _>>()?,
            probes: named(&probes, |name, table| reader.probe(name, table))?,
            places: Places {
                geometry: root
                    .get("mesh")
                    .or(root.get("section"))
                    .map_or(document.place(), |value| value.place()),
                zones: places(&zones),
                boundaries: places(&boundaries),
                cutoffs: places(&cutoffs),
                probes: places(&probes),
            },
            geometry,
            transient,
        })
    }
}

fn named<T>(
    tables: &[Table],
    read: impl Fn(String, &Table) -> Result<T, InputError>,
) -> Result<Vec<T>, InputError> {
    unique_names(tables)?
        .into_iter()
        .zip(tables)
        .map(|(name, table)| read(name, table))
        .collect()
}

/// Whether a run starts under suction, and no boundary holds water above the soil.
fn only_wets(start: &Start, boundaries: &[ModelBoundary]) -> bool {
    let holds_no_pressure = |boundary: &ModelBoundary| match &boundary.condition {
        Boundary::Head(head) | Boundary::WaterLevel(head) => {
            let heights = boundary.along.iter().map(|point| point[1]);
            (heights.reduce(f64::min)).is_some_and(|lowest| head.range()[1] <= lowest)
        }
        Boundary::Flux(_) | Boundary::SeepageFace => true,
    };
    matches!(start, &Start::PressureHead(head) if head < 0.0)
        && boundaries.iter().all(holds_no_pressure)
}

fn geometry(document: &Document, root: &Table) -> Result<Geometry, InputError> {
    if root.get("section").or(root.get("mesh")).is_none() {
        return Ok(Geometry::Section { element_size: None });
    }
    let (key, value) = root.one_of(&["section", "mesh"])?;
    if key == "section" {
        let element_size = value
            .table(&["element_size"])?
            .optional("element_size", |size| size.positive(Length))?;
        return Ok(Geometry::Section { element_size });
    }
    let table = value.table(&["file", "up", "unit"])?;
    let up = table.optional("up", |up| up.choice(&["x", "y", "z"]))?;
    let up = up.map(|name| match name {
        "x" => Axis::X,
        "y" => Axis::Y,
        _ => Axis::Z,
    });
    let metres = |unit: Value| {
        Length
            .parse(&format!("1 {}", unit.choice(&UNITS)?))
            .map_err(|error| unit.error(error))
    };
    let file = document.resolve(table.required("file")?.text()?);
    Ok(Geometry::Mesh {
        file,
        up,
        unit: table.optional("unit", metres)?.unwrap_or(1.0),
    })
}

/// Reads the entries whose form depends on the kind of model.
struct Reader {
    is_section: bool,
    is_steady: bool,
}

impl Reader {
    fn shape(&self, table: &Table, key: &str, least: usize) -> Result<Vec<[f64; 2]>, InputError> {
        match table.get(key) {
            _ if self.is_section => table.required(key)?.points(least),
            Some(value) => Err(value
                .problem("with a [mesh], the name picks a group of the mesh file; remove this")),
            None => Ok(Vec::new()),
        }
    }

    fn condition(&self, table: &Table) -> Result<Boundary<Series>, InputError> {
        let (key, value) = table.one_of(&CONDITIONS)?;
        Ok(match key {
            "water_level" => Boundary::WaterLevel(self.series(&value, Length)?),
            "head" => Boundary::Head(self.series(&value, Length)?),
            "flux" => Boundary::Flux(self.series(&value, Velocity)?),
            _ if value.flag()? => Boundary::SeepageFace,
            _ => return Err(value.error("must be true; to close a boundary, leave it out")),
        })
    }

    fn series(&self, value: &Value, dimension: Dimension) -> Result<Series, InputError> {
        if self.is_steady && value.is_list() {
            return Err(value
                .problem("a time series needs a [transient] table; add one, or give one value"));
        }
        value.series(dimension)
    }

    fn probe(&self, name: String, table: &Table) -> Result<Probe, InputError> {
        let at = table.required("at")?;
        let at = if self.is_section {
            at.point().map(|[x, y]| [x, y, 0.5])?
        } else {
            at.point()?
        };
        Ok(Probe { name, at })
    }
}
