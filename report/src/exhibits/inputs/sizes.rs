//! The inputs that are single figures.

use scenarios::dam::Dam;
use scenarios::model::Geometry;
use scenarios::{Model, ModelFile};

use super::coordinate;
use crate::page::Facts;
use crate::page::number::{percent, plain, significant};

/// With a wraparound of this `length`.
pub fn facts(file: &ModelFile, length: f64) -> Facts {
    let mut facts = file.dam().map_or_default(sizes);
    add_geometry(&mut facts, &file.model);
    add_concrete(&mut facts, &file.model, length);
    add_checks(&mut facts, &file.model);
    facts
}

fn metres(size: f64) -> String {
    format!("{} m", coordinate(size))
}

fn or_none(size: f64) -> String {
    if size > 0.0 {
        metres(size)
    } else {
        "none".to_owned()
    }
}

/// What a dam file says in place of a drawing.
fn sizes(dam: &Dam) -> Facts {
    let slope = |run: f64| format!("{}H:1V", plain(run));
    let mut facts = Facts::new();
    facts
        .add("Height", metres(dam.height))
        .add("Crest width", metres(dam.crest_width))
        .add("Upstream slope", slope(dam.upstream_slope))
        .add("Downstream slope", slope(dam.downstream_slope))
        .add("Reservoir level", metres(dam.reservoir_level))
        .add("Tailwater level", metres(dam.tailwater_level));
    let [left, right] = dam.extent();
    let [upstream, downstream] =
        [-left, right - dam.shape().toe()].map(|reach| significant(reach, 3));
    match &dam.foundation {
        Some(foundation) => facts
            .add("Foundation thickness", metres(foundation.thickness))
            .add(
                "Ground beyond the toes",
                format!("{upstream} m upstream, {downstream} m downstream"),
            )
            .add("Cutoff depth", or_none(foundation.cutoff_depth)),
        None => facts.add("Foundation", "rock"),
    };
    facts
        .add("Blanket drain length", or_none(dam.drain.blanket_length))
        .add("Rockfill toe width", or_none(dam.drain.rockfill_width));
    facts
}

fn add_concrete(facts: &mut Facts, model: &Model, length: f64) {
    if let Some(wall) = model.wraparound {
        let level = |y: Option<f64>, end: &str| {
            y.map_or(format!("the {end} of the soil"), |y| {
                format!("Y = {}", metres(y))
            })
        };
        facts
            .add("Wraparound length", or_none(length))
            .add("Wraparound width", or_none(wall.width))
            .add("Wraparound centre line", format!("X = {}", metres(wall.x)))
            .add("Wraparound base", level(wall.base, "bottom"))
            .add("Wraparound top", level(wall.top, "top"));
    }
    if !model.contact.surfaces.is_empty() {
        facts.add("Concrete surfaces", model.contact.surfaces.join(", "));
    }
    if !model.concrete().is_empty() {
        let (layer, factor) = (
            metres(model.contact_thickness()),
            plain(model.contact_factor()),
        );
        facts.add("Contact layer", format!("{layer} thick, {factor} × Ks"));
    }
}

fn add_geometry(facts: &mut Facts, model: &Model) {
    match &model.geometry {
        Geometry::Section {
            length,
            element_size,
            ..
        } => {
            for (name, size) in [("Length", length), ("Largest element", element_size)] {
                size.inspect(|&size| _ = facts.add(name, metres(size)));
            }
        }
        Geometry::Mesh { mesh, source } => {
            if let Some(source) = source {
                let name = source
                    .file
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy();
                facts.add(
                    "Mesh file",
                    format!("{name}, in units of {}", metres(source.unit)),
                );
            }
            facts.add("Upward axis", format!("{:?}", mesh.up()));
        }
    }
}

fn add_checks(facts: &mut Facts, model: &Model) {
    facts.add("Gauge length", metres(model.gauge()));
    if let Some(gap) = model.checks.gap {
        let [width, shear] = [1000.0 * gap.width, gap.critical_shear].map(plain);
        facts.add(
            "Gap",
            format!("{width} mm wide, with a critical shear of {shear} Pa"),
        );
    }
    if let Some(sand) = &model.checks.piping {
        let (d70, density) = (plain(1000.0 * sand.d70), percent(sand.relative_density, 1));
        facts.add(
            "Sand that may pipe",
            format!(
                "“{}”: d70 {d70} mm, relative density {density}, specific gravity {}",
                sand.zone,
                plain(sand.specific_gravity)
            ),
        );
    }
}
