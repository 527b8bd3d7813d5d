//! Sweeps a section along z, and finds what fills each prism and what lies on its faces.

use std::collections::HashMap;

use fem3d::{MeshBuilder, Section};

use crate::drawing::{Drawing, covers};
use crate::geometry::{Line, Vec2};
use crate::mesher::Triangulated;
use crate::planes::Planes;
use crate::solids::{SPILLWAY_WALL, Solid};

#[derive(Clone, Debug)]
pub(crate) struct Extrusion {
    /// Only points and triangles.
    section: Section,
    solids: Vec<Solid>,
    columns: Vec<Column>,
    column_of: Vec<usize>,
    /// The sides that have a solid on one hand and not on the other.
    seams: Vec<Side>,
    /// Each boundary's sides, with the boundaries that replace it there over a part of the length.
    openings: Vec<Vec<(Side, Vec<usize>)>>,
}

/// What may lie at a place of the section. Places with the same are filled alike in every layer.
#[derive(Clone, Debug, PartialEq)]
struct Column {
    stack: Vec<usize>,
    solids: Vec<usize>,
}

/// A side of a triangle, with the column on either hand.
#[derive(Clone, Copy, Debug)]
struct Side {
    ends: [u32; 2],
    columns: [usize; 2],
}

/// What a column holds in one layer. A solid replaces any soil.
#[derive(Clone, Copy, PartialEq)]
struct Fill {
    zone: Option<usize>,
    solid: Option<usize>,
}

impl Fill {
    fn soil(self) -> Option<usize> {
        self.zone.filter(|_| self.solid.is_none())
    }

    /// The solid that meets soil between two fills.
    fn contact([a, b]: [Self; 2]) -> Option<usize> {
        (a.soil().and(b.solid)).or(b.soil().and(a.solid))
    }
}

impl Extrusion {
    pub fn new(drawing: &Drawing, meshed: &Triangulated) -> Self {
        let section = &meshed.section;
        let place = |point: u32| Vec2::from(section.points[point as usize]);
        let mut columns = Vec::new();
        let mut column_at = |stack: &[usize], place: Vec2| {
            let solids = (0..meshed.solids.len()).filter(|&i| meshed.solids[i].contains(place));
            let solids: Vec<usize> = solids.collect();
            let is_same = |known: &Column| known.stack == stack && known.solids == solids;
            columns.iter().rposition(is_same).unwrap_or_else(|| {
                let stack = stack.to_vec();
                columns.push(Column { stack, solids });
                columns.len() - 1
            })
        };
        let centre =
            |triangle: usize| section.triangles[triangle].map(place).iter().sum::<Vec2>() / 3.0;
        let mut column_of = vec![0; section.triangles.len()];
        for ((_, triangles), stack) in section.regions.iter().zip(&meshed.stacks) {
            for triangle in triangles.iter().map(|&triangle| triangle as usize) {
                column_of[triangle] = column_at(stack, centre(triangle));
            }
        }

        let gap = drawing.tolerance();
        let owners = owners(section);
        let sides = owners.chunk_by(|a, b| a.0 == b.0).map(|owners| {
            let (ends, inner) = owners[0];
            let outer = owners.get(1).map_or_else(
                || {
                    let line = Line(place(ends[0]), place(ends[1]));
                    let away = line.left() * -line.side(centre(inner)).signum();
                    column_at(&[], line.at(0.5) + gap * away)
                },
                |&(_, outer)| column_of[outer],
            );
            let columns = [column_of[inner], outer];
            Side { ends, columns }
        });
        let sides: Vec<Side> = sides.collect();
        let is_seam = |side: &&Side| {
            let [a, b] = side.columns.map(|column| &columns[column].solids);
            a != b
        };
        Self {
            seams: sides.iter().filter(is_seam).copied().collect(),
            openings: openings(drawing, section, &sides),
            section: Section {
                points: section.points.clone(),
                triangles: section.triangles.clone(),
                ..Section::default()
            },
            solids: drawing.solids(),
            columns,
            column_of,
        }
    }

    pub fn mesh(&self, drawing: &Drawing, planes: &Planes) -> MeshBuilder {
        let middles: Vec<f64> = (planes.z.array_windows())
            .map(|&[from, to]| from.midpoint(to))
            .collect();
        let fill = |column: &Column, z: f64| Fill {
            zone: drawing.uppermost(&column.stack, z),
            solid: (column.solids.iter().copied())
                .find(|&solid| self.solids[solid].is_at(z, planes.length)),
        };
        let layers: Vec<Vec<Fill>> = (middles.iter())
            .map(|&z| self.columns.iter().map(|column| fill(column, z)).collect())
            .collect();
        let soil = |triangle: usize, layer: usize| layers[layer][self.column_of[triangle]].soil();

        let mut builder = (self.section).extrude(&planes.z, |t, layer| soil(t, layer).is_some());
        let (mut regions, mut first) = (vec![Vec::new(); drawing.zones.len()], 0);
        let runs = Vec::from_iter(self.column_of.chunk_by(|a, b| a == b));
        for fills in &layers {
            for run in &runs {
                if let Some(zone) = fills[run[0]].soil() {
                    let count = 3 * run.len() as u32;
                    regions[zone].extend(first..first + count);
                    first += count;
                }
            }
        }
        for (zone, tetrahedra) in drawing.zones.iter().zip(regions) {
            builder = builder.region(&zone.name, tetrahedra);
        }
        for (boundary, sides) in drawing.boundaries.iter().zip(&self.openings) {
            let mut faces = Vec::new();
            for (side, rivals) in sides {
                for (layer, (fills, &z)) in layers.iter().zip(&middles).enumerate() {
                    let fills = side.columns.map(|column| fills[column]);
                    let is_replaced = |&rival: &usize| covers(drawing.boundaries[rival].z, z);
                    let is_covered = |fill: &Fill| fill.zone.is_none() && fill.solid.is_some();
                    if covers(boundary.z, z)
                        && fills.iter().any(|fill| fill.soil().is_some())
                        && !fills.iter().any(is_covered)
                        && !rivals.iter().any(is_replaced)
                    {
                        faces.extend(self.section.side(side.ends, layer));
                    }
                }
            }
            builder = builder.surface(&boundary.name, faces);
        }
        if drawing.wraparound.is_some() {
            let triangles = self.section.triangles.iter().enumerate();
            let faces = triangles.filter_map(|(triangle, &face)| soil(triangle, 0).map(|_| face));
            builder = builder.surface(SPILLWAY_WALL, faces.collect());
        }
        for (solid, faces) in self.solids.iter().zip(self.contacts(&layers)) {
            if let Some(name) = &solid.surface {
                builder = builder.surface(name, faces);
            }
        }
        builder
    }

    /// The faces on which each solid meets soil.
    fn contacts(&self, layers: &[Vec<Fill>]) -> Vec<Vec<[u32; 3]>> {
        let mut faces = vec![Vec::new(); self.solids.len()];
        for side in &self.seams {
            for (layer, fills) in layers.iter().enumerate() {
                if let Some(solid) = Fill::contact(side.columns.map(|column| fills[column])) {
                    faces[solid].extend(self.section.side(side.ends, layer));
                }
            }
        }
        let changes = (1..layers.len()).filter(|&plane| layers[plane - 1] != layers[plane]);
        for plane in changes {
            for (corners, &column) in self.section.triangles.iter().zip(&self.column_of) {
                let fills = [plane - 1, plane].map(|layer| layers[layer][column]);
                if let Some(solid) = Fill::contact(fills) {
                    faces[solid].push(corners.map(|point| self.section.node(point, plane)));
                }
            }
        }
        faces
    }
}

fn ascending([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

/// Every side of every triangle, with that triangle, in order.
fn owners(section: &Section) -> Vec<([u32; 2], usize)> {
    let sides = (section.triangles.iter().enumerate()).flat_map(|(triangle, &[a, b, c])| {
        [[a, b], [b, c], [c, a]].map(|side| (ascending(side), triangle))
    });
    let mut owners: Vec<_> = sides.collect();
    owners.sort_unstable();
    owners
}

/// See [`Extrusion::openings`]. `sides` are in order.
fn openings(drawing: &Drawing, section: &Section, sides: &[Side]) -> Vec<Vec<(Side, Vec<usize>)>> {
    let boundaries = || drawing.boundaries.iter().zip(&section.edges);
    let mut partial: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, (boundary, (_, edges))) in boundaries().enumerate() {
        for &edge in edges.iter().filter(|_| boundary.z.is_some()) {
            let key = (ascending(edge), boundary.is_flux());
            partial.entry(key).or_default().push(index);
        }
    }
    let all = boundaries().map(|(boundary, (_, edges))| {
        let own = edges.iter().filter_map(|&edge| {
            let ends = ascending(edge);
            let side = sides[sides.binary_search_by_key(&ends, |side| side.ends).ok()?];
            let rivals = partial.get(&(ends, boundary.is_flux()));
            let rivals = rivals.filter(|_| boundary.z.is_none());
            Some((side, rivals.cloned().unwrap_or_default()))
        });
        own.collect()
    });
    all.collect()
}
