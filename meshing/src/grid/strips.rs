//! Triangulates a dam's section on its grid.
//!
//! The X lines cut the section into strips, and its sides cut each strip into trapezoids of one
//! soil. Those are filled with triangles, which are halves of the grid's cells wherever no side
//! passes. Both then extrude into tetrahedra, the second kind into ones with no obtuse angle.

use std::ops::Range;

use fem3d::Section;

use super::PlainDam;
use super::sides::Side;

/// The points on one X line, from the bottom up.
struct Column {
    x: f64,
    points: Range<usize>,
}

pub(super) fn triangulate(dam: &PlainDam, sides: &[Side], [x, y]: [&[f64]; 2]) -> Section {
    let strips: Vec<Vec<&Side>> = x
        .windows(2)
        .map(|ends| sides_across(dam, sides, ends))
        .collect();
    let mut section = Section {
        regions: vec![Default::default(); dam.drawing.zones.len()],
        edges: (dam.drawing.boundaries.iter())
            .map(|boundary| (boundary.name.clone(), Vec::new()))
            .collect(),
        ..Section::default()
    };

    // Points are numbered inwards from both ends, so that the cells' diagonals follow the slopes.
    let middle = x.partition_point(|&x| x < dam.axis());
    let mut columns: Vec<Column> = x.iter().map(|&x| Column { x, points: 0..0 }).collect();
    for index in (0..middle).chain((middle..x.len()).rev()) {
        let beside = strips[index.saturating_sub(1)..strips.len().min(index + 1)]
            .iter()
            .flatten();
        let heights = column_heights(beside.map(|side| side.y_at(x[index])), y, dam.tolerance());
        let first = section.points.len();
        section
            .points
            .extend(heights.into_iter().map(|y| [x[index], y]));
        columns[index].points = first..section.points.len();
    }

    for (strip, pair) in strips.iter().zip(columns.windows(2)) {
        let mut pair = [&pair[0], &pair[1]];
        pair.sort_by_key(|column| column.points.start);
        let centre = 0.5 * (pair[0].x + pair[1].x);
        let ends: Vec<[u32; 2]> = strip
            .iter()
            .map(|side| pair.map(|column| column.nearest(&section, side.y_at(column.x))))
            .collect();
        for (side, &edge) in strip.iter().zip(&ends) {
            if let Some(boundary) = side.boundary {
                section.edges[boundary].1.push(edge);
            }
        }
        for (bounds, ends) in strip.windows(2).zip(ends.windows(2)) {
            let height = 0.5 * (bounds[0].y_at(centre) + bounds[1].y_at(centre));
            fill(
                &mut section,
                ends[0],
                ends[1],
                dam.zone_at([centre, height]),
            );
        }
    }

    let rockfill_face = columns
        .iter()
        .find(|column| (column.x - dam.fill_end()).abs() <= dam.tolerance());
    if let Some((face, drain)) = rockfill_face.zip(dam.boundaries[1]) {
        let points = face.nearest(&section, 0.0)..face.points.end as u32 - 1;
        section.edges[drain]
            .1
            .extend(points.map(|point| [point, point + 1]));
    }
    drop_bare_points(&mut section);
    section
}

/// The very end of a toe on rock can be thinner than the grid's tolerance, and so have no triangle.
fn drop_bare_points(section: &mut Section) {
    let mut kept = section.triangles.as_flattened().to_vec();
    kept.sort_unstable();
    kept.dedup();
    let renumber = |point: &mut u32| {
        kept.binary_search(point)
            .map(|index| *point = index as u32)
            .is_ok()
    };
    for point in section.triangles.as_flattened_mut() {
        renumber(point);
    }
    for (_, edges) in &mut section.edges {
        edges.retain_mut(|edge| edge.iter_mut().all(renumber));
    }
    section.points = kept
        .iter()
        .map(|&point| section.points[point as usize])
        .collect();
}

/// The sides that cross a strip within the soil, from the bottom up.
fn sides_across<'a>(dam: &PlainDam, sides: &'a [Side], ends: &[f64]) -> Vec<&'a Side> {
    let (centre, slack) = (0.5 * (ends[0] + ends[1]), 1e-9 * dam.height);
    let soil = dam.bedrock() - slack..=dam.surface(centre) + slack;
    let is_across = |side: &&Side| side.spans(centre) && soil.contains(&side.y_at(centre));
    let mut across: Vec<_> = sides.iter().filter(is_across).collect();
    across.sort_by(|a, b| a.y_at(centre).total_cmp(&b.y_at(centre)));
    across
}

/// The heights at which sides meet a column, and the Y lines that are not too close to them.
fn column_heights(sides: impl Iterator<Item = f64>, lines: &[f64], tolerance: f64) -> Vec<f64> {
    let snap = |y: f64| {
        let line = lines.get(lines.partition_point(|&line| line < y - tolerance));
        line.copied()
            .filter(|line| line - y <= tolerance)
            .unwrap_or(y)
    };
    let mut met: Vec<f64> = sides.map(snap).collect();
    met.sort_by(f64::total_cmp);
    met.dedup_by(|later, kept| *later - *kept <= tolerance);
    let mut heights = met.clone();
    for window in lines.windows(3) {
        let (below, line, above) = (window[0], window[1], window[2]);
        let crowded = line - 0.25 * (line - below)..=line + 0.25 * (above - line);
        if met[0] < line && line < met[met.len() - 1] && !met.iter().any(|y| crowded.contains(y)) {
            heights.push(line);
        }
    }
    heights.sort_by(f64::total_cmp);
    heights
}

impl Column {
    fn nearest(&self, section: &Section, y: f64) -> u32 {
        let distance = |point: &usize| (section.points[*point][1] - y).abs();
        let nearest = self
            .points
            .clone()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.unwrap_or(self.points.start) as u32
    }
}

/// Climbs two columns together from the edge `bottom` to the edge `top`. Each triangle's
/// middle corner gets the angle nearest to a right one, which is what its tetrahedra need.
fn fill(section: &mut Section, bottom: [u32; 2], top: [u32; 2], region: usize) {
    let [mut a, mut b] = bottom;
    while a < top[0] || b < top[1] {
        let rise =
            |point: u32| (section.points[point as usize][1] - section.points[b as usize][1]).abs();
        let climbs_b = a >= top[0] || (b < top[1] && rise(a) < rise(a + 1));
        section.regions[region]
            .1
            .push(section.triangles.len() as u32);
        section
            .triangles
            .push([a, b, if climbs_b { b + 1 } else { a + 1 }]);
        *(if climbs_b { &mut b } else { &mut a }) += 1;
    }
}
