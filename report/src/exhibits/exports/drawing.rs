//! A section as a DXF drawing, in metres.

use std::collections::HashSet;
use std::io::{self, Write};

use analysis::Solution;
use dxf::entities::{self, Entity, EntityType, Vertex};
use dxf::enums::AcadVersion;
use dxf::tables::{AppId, Layer, ViewPort};
use dxf::{Color, Drawing, Point};
use fem3d::{Polyline, Slice};

use crate::exhibits::drawings::{Plane, concrete, cutoffs};
use crate::page::number::rounded;
use crate::page::{Extent, Xy, distance, simplified};

/// How far a line may stray from the mesh's own, in metres. The nodes along a straight edge then go.
const TOLERANCE: f64 = 1e-6;
const PHREATIC_LINE: &str = "Phreatic";
const LONGEST_NAME: usize = 31;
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
) -> Sheet {
    let (mesh, mut sheet) = (solution.flow.mesh(), Sheet::new(&section.border().concat()));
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
        sheet.add(&format!("{PHREATIC_LINE}-{name}"), BLUE, lines.clone());
    }
    sheet
}

pub struct Sheet {
    drawing: Drawing,
    /// In lower case, since CAD programs ignore it.
    layers: HashSet<String>,
}

impl Sheet {
    /// It opens with all of `border` in view.
    fn new(border: &[Xy]) -> Self {
        let mut drawing = Drawing::new();
        drawing.clear();
        let [across, up] =
            [0, 1].map(|i| Extent::of(border.iter().map(|at| at[i])).unwrap_or_default());
        let header = &mut drawing.header;
        // AutoCAD discards the library's files of any later version.
        header.version = AcadVersion::R12;
        header.minimum_drawing_extents = Point::new(across.low, up.low, 0.0);
        header.maximum_drawing_extents = Point::new(across.high, up.high, 0.0);
        // With no clock in it, the same input gives the same file.
        (header.creation_date, header.update_date) = Default::default();
        drawing.add_view_port(ViewPort {
            name: "*ACTIVE".to_owned(),
            view_center: Point::new(across.middle(), up.middle(), 0.0),
            view_height: across.size().max(up.size()),
            ..ViewPort::default()
        });
        let name = "SEEPWRAP".to_owned();
        drawing.add_app_id(AppId {
            name,
            ..AppId::default()
        });
        let layers = HashSet::from(["0".to_owned()]);
        Self { drawing, layers }
    }

    /// R12 has no subclass markers. The library writes some, on which strict readers fail.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        let mut bytes = Vec::new();
        self.drawing.save(&mut bytes).map_err(io::Error::other)?;
        let lines = Vec::from_iter(bytes.split_inclusive(|&byte| byte == b'\n'));
        let mut kept = (lines.as_chunks().0.iter()).filter(|[code, _]| code.trim_ascii() != b"100");
        kept.try_for_each(|pair| out.write_all(&pair.concat()))
    }

    /// A line that repeats its first point is closed. An open one runs from left to right.
    fn add(&mut self, name: &str, color: u8, lines: impl IntoIterator<Item = Polyline>) {
        let mut lines = Vec::from_iter(lines.into_iter().map(corners));
        lines.retain(|line| line.iter().any(|point| *point != line[0]));
        if lines.is_empty() {
            return;
        }
        let layer = self.add_layer(name, color);
        for mut points in lines {
            let (first, last) = (points[0], points[points.len() - 1]);
            let mut line = entities::Polyline::default();
            line.set_is_closed(first == last);
            if first == last {
                points.pop();
            } else if first[0] > last[0] {
                points.reverse();
            }
            for point in points {
                let [x, y] = point.map(|own| rounded(own, 6));
                line.add_vertex(&mut self.drawing, Vertex::new(Point::new(x, y, 0.0)));
            }
            let mut entity = Entity::new(EntityType::Polyline(line));
            entity.common.layer.clone_from(&layer);
            self.drawing.add_entity(entity);
        }
    }

    /// Its name is the nearest to `wanted` that R12 allows and that is not taken.
    fn add_layer(&mut self, wanted: &str, color: u8) -> String {
        let allowed = wanted.replace(|own: char| !own.is_alphanumeric() && own != '-', "_");
        let with_suffix = |suffix: String| {
            String::from_iter(allowed.chars().take(LONGEST_NAME - suffix.len())) + &suffix
        };
        let (mut name, mut number) = (with_suffix(String::new()), 1);
        while !self.layers.insert(name.to_lowercase()) {
            number += 1;
            name = with_suffix(format!("_{number}"));
        }
        self.drawing.add_layer(Layer {
            name: name.clone(),
            color: Color::from_index(color),
            ..Layer::default()
        });
        name
    }
}

/// The points at which a line turns. A closed one then starts at its lowest on the left, which is one.
fn corners(mut line: Polyline) -> Polyline {
    if line.len() > 1 && line.first() == line.last() {
        line.pop();
        let order = |at: &Xy| at.map(|own| (own / TOLERANCE).round() as i64);
        let start = (0..line.len()).min_by_key(|&index| order(&line[index]));
        line.rotate_left(start.unwrap_or_default());
        line.push(line[0]);
    }
    // A zone's outline runs down a cutoff and back, which is no part of its shape.
    let mut kept: Polyline = Vec::new();
    for point in simplified(&line, TOLERANCE) {
        match kept[..] {
            [.., before, _] if distance(before, point) < TOLERANCE => _ = kept.pop(),
            _ => kept.push(point),
        }
    }
    simplified(&kept, TOLERANCE)
}
