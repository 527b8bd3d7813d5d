//! Gmsh's `.msh` format: what versions 2.2, 4.1 and 4.2 share.

mod element;
mod groups;
mod plane;
mod split;
mod v2;
mod v4;

use std::path::Path;

use super::cursor::{Cursor, Encoding, parse, unexpected, within_limit};
use super::error::{ReadError, ReadFault};
use super::tags::NodeTags;
use super::{Contents, Solid, parse_file};
use crate::Point;
use element::{ElementType, Shape};
use groups::Groups;

pub(super) fn read(path: &Path) -> Result<Contents, ReadError> {
    parse_file(path, parse_sections)
}

/// Whether the start of a file says that it is Gmsh's, with binary data.
pub(super) fn is_binary(bytes: &[u8]) -> bool {
    const START: usize = 1 << 20;
    let found = format(&mut Cursor::new(bytes.get(..START).unwrap_or(bytes)));
    matches!(
        found,
        Ok((_, Encoding::Binary(_))) | Err(ReadFault::Encoding)
    )
}

#[derive(Clone, Copy)]
enum Version {
    Two,
    Four { lists_embedded: bool },
}

fn parse_sections(cursor: &mut Cursor) -> Result<Contents, ReadFault> {
    let (version, encoding) = format(cursor)?;
    let mut reader = Reader::default();
    loop {
        cursor.encoding = Encoding::Text;
        match (cursor.word(), version) {
            (b"", Version::Two) if reader.has_only_empty_groups() => {
                return Err(ReadFault::SavedAll);
            }
            (b"", _) => return reader.finish(),
            (b"$PhysicalNames", _) => reader.names(cursor)?,
            (b"$Nodes", Version::Two) => v2::nodes(&mut reader, cursor, encoding)?,
            (b"$ParametricNodes", Version::Two) => {
                v2::parametric_nodes(&mut reader, cursor, encoding)?
            }
            (b"$Elements", Version::Two) => v2::elements(&mut reader, cursor, encoding)?,
            (b"$Entities", Version::Four { lists_embedded }) => {
                v4::entities(&mut reader, begin(cursor, encoding), lists_embedded)?
            }
            (b"$Nodes", Version::Four { .. }) => v4::nodes(&mut reader, begin(cursor, encoding))?,
            (b"$Elements", Version::Four { .. }) => {
                v4::elements(&mut reader, begin(cursor, encoding))?
            }
            (b"$PartitionedEntities", _) => return Err(ReadFault::Partitioned),
            ([b'$', name @ ..], _) => {
                if !cursor.skip_past(&[b"$End", name].concat()) {
                    return Err(ReadFault::Truncated("the end of this section"));
                }
                // A section's name may have several words.
                cursor.rest_of_line();
            }
            (other, _) => return Err(unexpected("a section such as $Nodes", other)),
        }
    }
}

fn format(cursor: &mut Cursor) -> Result<(Version, Encoding), ReadFault> {
    if !cursor.skip_past(b"$MeshFormat") {
        return Err(ReadFault::NotGmsh);
    }
    let version = match parse::<f64>(cursor.word(), "a version such as 4.1")? {
        2.0 | 2.1 | 2.2 => Version::Two,
        number @ (4.1 | 4.2) => Version::Four {
            lists_embedded: number == 4.2,
        },
        other => return Err(ReadFault::Version(format!("{other:?}"))),
    };
    let is_binary = cursor.size("0 for ASCII or 1 for binary")? != 0;
    let encoding = match (is_binary, version, cursor.size("a word size")?) {
        (false, ..) => Encoding::Text,
        // Version 2 states the size of its reals, and its tags always have 4 bytes.
        (true, Version::Two, 8) | (true, Version::Four { .. }, 4) => Encoding::Binary(4),
        (true, Version::Four { .. }, 8) => Encoding::Binary(8),
        _ => return Err(ReadFault::Encoding),
    };
    if is_binary && begin(cursor, encoding).integer("the number 1")? != 1 {
        return Err(ReadFault::Encoding);
    }
    cursor.expect("$EndMeshFormat")?;
    Ok((version, encoding))
}

/// Moves to the data that starts on the next line.
fn begin<'c, 'a>(cursor: &'c mut Cursor<'a>, encoding: Encoding) -> &'c mut Cursor<'a> {
    cursor.next_line();
    cursor.encoding = encoding;
    cursor
}

/// What has been read so far.
#[derive(Default)]
struct Reader {
    nodes: Vec<Point>,
    tags: NodeTags,
    tetrahedra: Vec<[u32; 4]>,
    volumes: Groups<u32>,
    /// A triangle has its last corner twice.
    surfaces: Groups<[u32; 4]>,
    curves: Groups<[u32; 2]>,
}

impl Reader {
    fn names(&mut self, cursor: &mut Cursor) -> Result<(), ReadFault> {
        for _ in 0..cursor.count("the number of names")? {
            let dimension = cursor.integer("a dimension")?;
            let tag = cursor.integer("a physical tag")?;
            let name = text::decode(cursor.rest_of_line())
                .trim_matches('"')
                .to_owned();
            match dimension {
                1 => self.curves.names.insert(tag, name),
                2 => self.surfaces.names.insert(tag, name),
                3 => self.volumes.names.insert(tag, name),
                _ => None,
            };
        }
        cursor.expect("$EndPhysicalNames")
    }

    /// Reads one element's nodes, and files it under its entity and physical tag.
    fn element(
        &mut self,
        cursor: &mut Cursor,
        kind: ElementType,
        group: (i64, i64),
    ) -> Result<(), ReadFault> {
        let mut corners = [0; 8];
        for index in 0..kind.nodes {
            let node = self.tags.find(cursor.size("a node tag")?)?;
            if let Some(corner) = corners.get_mut(index) {
                *corner = node;
            }
        }
        let [a, b, c, d, ..] = corners;
        match kind.shape {
            Shape::Point => {}
            Shape::Line => self.curves.add(group, [a, b]),
            Shape::Triangle => self.surfaces.add(group, [a, b, c, c]),
            Shape::Quadrangle => self.surfaces.add(group, [a, b, c, d]),
            Shape::Tetrahedron => self.add_tetrahedron(group, [a, b, c, d]),
            Shape::Polyhedron(count, faces) => {
                let parts = split::volume(&self.nodes, &corners[..count], faces);
                for part in parts.ok_or(ReadFault::Distorted(self.nodes[a as usize]))? {
                    self.add_tetrahedron(group, part);
                }
                within_limit(self.tetrahedra.len() as u64)?;
            }
        }
        Ok(())
    }

    fn add_tetrahedron(&mut self, group: (i64, i64), corners: [u32; 4]) {
        self.volumes.add(group, self.tetrahedra.len() as u32);
        self.tetrahedra.push(corners);
    }

    fn has_only_empty_groups(&self) -> bool {
        let is_named = !self.volumes.names.is_empty() || !self.surfaces.names.is_empty();
        let keys = (self.volumes.members.keys()).chain(self.surfaces.members.keys());
        let mut tags = keys.map(|&(_, physical)| physical).peekable();
        is_named && tags.peek().is_some() && tags.all(|physical| physical == 0)
    }

    fn finish(self) -> Result<Contents, ReadFault> {
        if self.tetrahedra.is_empty() {
            return self.into_section();
        }
        let with_entities =
            !self.volumes.has_physical_groups() && !self.surfaces.has_physical_groups();
        let mut surfaces = Vec::new();
        for (name, faces) in self.surfaces.named(with_entities) {
            let triangles = faces
                .into_iter()
                .flat_map(|own| split::face(&self.nodes, own));
            surfaces.extend((name != "0").then(|| (name, triangles.collect())));
        }
        Ok(Contents::Solid(Solid {
            regions: self.volumes.named(with_entities),
            surfaces,
            nodes: self.nodes,
            tetrahedra: self.tetrahedra,
        }))
    }
}
