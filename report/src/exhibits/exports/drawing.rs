//! A section as a DXF drawing, in metres.

use std::collections::HashSet;

use analysis::Solution;
use dxf::entities::{Entity, EntityType, LwPolyline};
use dxf::enums::{AcadVersion, DrawingUnits, Units};
use dxf::tables::Layer;
use dxf::{Color, Drawing, LwPolylineVertex};
use fem3d::{Polyline, Slice};

use crate::exhibits::drawings::{Plane, concrete, cutoffs};
use crate::page::simplified;

/// How far a line may stray from the mesh's own, in metres. The nodes along a straight edge then go.
const TOLERANCE: f64 = 1e-6;
const PHREATIC_LINE: &str = "Phreatic line";
/// From AutoCAD's colour index.
const BLUE: u8 = 5;
const BLACK_OR_WHITE: u8 = 7;
const GREY: u8 = 8;

/// A layer for each zone, for the concrete, for the cutoffs, for the section's own phreatic line and
/// for each of the `others`.
pub fn of(
    solution: &Solution,
    plane: Plane,
    section: &Slice,
    others: &[(String, Vec<Polyline>)],
) -> Drawing {
    let (mesh, mut sheet) = (solution.flow.mesh(), Sheet::new());
    for region in solution
        .model
        .zones
        .iter()
        .filter_map(|own| mesh.region(&own.name).ok())
    {
        sheet.add(&region.name, BLACK_OR_WHITE, section.outline(region));
    }
    let closed = |outline: Polyline| [&outline, &outline[..1]].concat();
    sheet.add("Concrete", GREY, concrete(solution, plane.at).map(closed));
    sheet.add("Cutoff", GREY, cutoffs(solution, plane.at));
    sheet.add(PHREATIC_LINE, BLUE, section.phreatic_lines());
    for (name, lines) in others {
        sheet.add(&format!("{PHREATIC_LINE} - {name}"), BLUE, lines.clone());
    }
    sheet.drawing
}

struct Sheet {
    drawing: Drawing,
    /// In lower case, since CAD programs ignore it.
    layers: HashSet<String>,
}

impl Sheet {
    fn new() -> Self {
        let mut drawing = Drawing::new();
        let header = &mut drawing.header;
        // The first version whose text is UTF-8.
        header.version = AcadVersion::R2007;
        (header.default_drawing_units, header.drawing_units) =
            (Units::Meters, DrawingUnits::Metric);
        header.project_name = "seepwrap".to_owned();
        // With no clock and no random numbers in it, the same input gives the same file.
        (header.creation_date, header.update_date) = Default::default();
        (header.creation_date_universal, header.update_date_universal) = Default::default();
        (header.fingerprint_guid, header.version_guid) = Default::default();
        let layers = HashSet::from(["0".to_owned()]);
        Self { drawing, layers }
    }

    /// A line that repeats its first point is closed. An open one runs from left to right, as
    /// slope-stability programs want a water table to.
    fn add(&mut self, name: &str, color: u8, lines: impl IntoIterator<Item = Polyline>) {
        let mut lines = Vec::from_iter(lines.into_iter().map(|line| simplified(&line, TOLERANCE)));
        lines.retain(|line| line.iter().any(|point| *point != line[0]));
        if lines.is_empty() {
            return;
        }
        let layer = self.add_layer(name, color);
        for mut points in lines {
            let (first, last) = (points[0], points[points.len() - 1]);
            let mut line = LwPolyline::default();
            line.set_is_closed(first == last);
            if first == last {
                points.pop();
            } else if first[0] > last[0] {
                points.reverse();
            }
            let vertex = |[x, y]: [f64; 2]| LwPolylineVertex {
                x,
                y,
                ..Default::default()
            };
            line.vertices = points.into_iter().map(vertex).collect();
            let mut entity = Entity::new(EntityType::LwPolyline(line));
            entity.common.layer.clone_from(&layer);
            self.drawing.add_entity(entity);
        }
    }

    /// Its name is the nearest to `wanted` that is allowed and not taken.
    fn add_layer(&mut self, wanted: &str, color: u8) -> String {
        let allowed = wanted.replace(|own| "<>/\\\":;?*|,=`^".contains(own), "_");
        let (mut name, mut number) = (allowed.clone(), 1);
        while !self.layers.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{allowed} {number}");
        }
        self.drawing.add_layer(Layer {
            name: name.clone(),
            color: Color::from_index(color),
            ..Layer::default()
        });
        name
    }
}
