//! The nodes and elements of format 2.2.

use foldhash::{HashMap, HashMapExt};

use super::element::ElementType;
use super::{Reader, begin};
use crate::read::cursor::{Cursor, Encoding};
use crate::read::error::ReadFault;

pub(super) fn nodes(
    reader: &mut Reader,
    cursor: &mut Cursor,
    encoding: Encoding,
) -> Result<(), ReadFault> {
    for _ in 0..node_count(cursor, encoding)? {
        node(reader, cursor)?;
    }
    cursor.expect("$EndNodes")
}

/// Each node is followed by its entity, and by its place on that if it is a curve or a surface.
pub(super) fn parametric_nodes(
    reader: &mut Reader,
    cursor: &mut Cursor,
    encoding: Encoding,
) -> Result<(), ReadFault> {
    for _ in 0..node_count(cursor, encoding)? {
        node(reader, cursor)?;
        let dimension = cursor.integer("a dimension")?;
        cursor.integer("an entity tag")?;
        for _ in 0..dimension % 3 {
            cursor.real()?;
        }
    }
    cursor.expect("$EndParametricNodes")
}

fn node_count(cursor: &mut Cursor, encoding: Encoding) -> Result<usize, ReadFault> {
    let count = cursor.count("the number of nodes")?;
    begin(cursor, encoding);
    Ok(count)
}

fn node(reader: &mut Reader, cursor: &mut Cursor) -> Result<(), ReadFault> {
    reader.tags.push(cursor.size("a node tag")?)?;
    reader.nodes.push(cursor.point()?);
    Ok(())
}

pub(super) fn elements(
    reader: &mut Reader,
    cursor: &mut Cursor,
    encoding: Encoding,
) -> Result<(), ReadFault> {
    let mut remaining = cursor.count("the number of elements")?;
    begin(cursor, encoding);
    // Text gives each element its type and number of tags; binary gives them once for a run.
    let is_text = encoding == Encoding::Text;
    while remaining > 0 {
        if is_text {
            cursor.size("an element tag")?;
        }
        let kind = ElementType::from_code(cursor.integer("an element type")?)?;
        let run = if is_text {
            1
        } else {
            cursor.count("a number of elements")?
        };
        let tag_count = cursor.count("a number of tags")?;
        for _ in 0..run {
            if !is_text {
                cursor.size("an element tag")?;
            }
            let group = group(cursor, tag_count)?;
            reader.element(cursor, kind, group)?;
        }
        remaining = remaining.saturating_sub(run);
    }
    merge_repeats(reader);
    cursor.expect("$EndElements")
}

/// An element's entity and physical tag, from its list of tags.
fn group(cursor: &mut Cursor, tag_count: usize) -> Result<(i64, i64), ReadFault> {
    let (mut entity, mut physical) = (0, 0);
    for index in 0..tag_count {
        match (index, cursor.integer("a tag")?) {
            (0, tag) => physical = tag,
            (1, tag) => entity = tag,
            _ => {}
        }
    }
    Ok((entity, physical))
}

/// The format repeats a tetrahedron for each physical group that it is in. Kept, it would conduct twice.
fn merge_repeats(reader: &mut Reader) {
    if reader.volumes.members.len() < 2 {
        return;
    }
    let mut kept = Vec::new();
    let mut first_seen = HashMap::with_capacity(reader.tetrahedra.len());
    let mut keep = |&corners: &[u32; 4]| {
        let mut key = corners;
        key.sort_unstable();
        *first_seen.entry(key).or_insert_with(|| {
            kept.push(corners);
            kept.len() as u32 - 1
        })
    };
    let renumbered: Vec<u32> = reader.tetrahedra.iter().map(&mut keep).collect();
    for member in reader.volumes.members.values_mut().flatten() {
        *member = renumbered[*member as usize];
    }
    reader.tetrahedra = kept;
}
