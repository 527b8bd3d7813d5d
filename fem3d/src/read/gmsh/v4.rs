//! The entities, nodes and elements of formats 4.1 and 4.2.

use super::Reader;
use super::element::ElementType;
use crate::read::cursor::{Cursor, within_limit};
use crate::read::error::ReadFault;

pub(super) fn entities(
    reader: &mut Reader,
    cursor: &mut Cursor,
    lists_embedded: bool,
) -> Result<(), ReadFault> {
    let mut counts = [0; 4];
    for count in &mut counts {
        *count = cursor.count("a number of entities")?;
    }
    for (dimension, count) in counts.into_iter().enumerate() {
        for _ in 0..count {
            let entity = cursor.integer("an entity tag")?;
            cursor.point()?;
            if dimension == 0 {
                tag_list(cursor)?;
                continue;
            }
            let _opposite_corner = cursor.point()?;
            let physical = tag_list(cursor)?;
            let _bounding_entities = tag_list(cursor)?;
            if lists_embedded {
                for _ in 0..cursor.count("a number of embedded entities")? {
                    cursor.integer("a dimension")?;
                    cursor.integer("an entity tag")?;
                }
            }
            match dimension {
                1 => reader.curves.physical_tags.insert(entity, physical),
                2 => reader.surfaces.physical_tags.insert(entity, physical),
                3 => reader.volumes.physical_tags.insert(entity, physical),
                _ => None,
            };
        }
    }
    cursor.expect("$EndEntities")
}

/// A counted list of tags, without the signs that give their orientation.
fn tag_list(cursor: &mut Cursor) -> Result<Vec<i64>, ReadFault> {
    let count = cursor.count("a number of tags")?;
    (0..count)
        .map(|_| cursor.integer("a tag").map(i64::saturating_abs))
        .collect()
}

/// The number of blocks in a section.
fn header(cursor: &mut Cursor) -> Result<usize, ReadFault> {
    let blocks = cursor.count("a number of blocks")?;
    cursor.count("a number of nodes or elements")?;
    cursor.size("the lowest tag")?;
    cursor.size("the highest tag")?;
    Ok(blocks)
}

pub(super) fn nodes(reader: &mut Reader, cursor: &mut Cursor) -> Result<(), ReadFault> {
    for _ in 0..header(cursor)? {
        let dimension = cursor.integer("a dimension")?;
        cursor.integer("an entity tag")?;
        let parameters = if cursor.integer("0 or 1")? == 0 {
            0
        } else {
            dimension
        };
        let count = cursor.count("a number of nodes")?;
        within_limit((reader.nodes.len() + count) as u64)?;
        for _ in 0..count {
            reader.tags.push(cursor.size("a node tag")?)?;
        }
        for _ in 0..count {
            reader.nodes.push(cursor.point()?);
            for _ in 0..parameters {
                cursor.real()?;
            }
        }
    }
    cursor.expect("$EndNodes")
}

pub(super) fn elements(reader: &mut Reader, cursor: &mut Cursor) -> Result<(), ReadFault> {
    for _ in 0..header(cursor)? {
        cursor.integer("a dimension")?;
        let entity = cursor.integer("an entity tag")?;
        let kind = ElementType::from_code(cursor.integer("an element type")?)?;
        let count = cursor.count("a number of elements")?;
        within_limit((reader.tetrahedra.len() + count) as u64)?;
        for _ in 0..count {
            cursor.size("an element tag")?;
            reader.element(cursor, kind, (entity, 0))?;
        }
    }
    cursor.expect("$EndElements")
}
