//! The entities of model space, and of the blocks placed there.

use std::collections::{BTreeSet, HashMap};

use dxf::entities::{Entity, EntityType, Insert};
use dxf::{Block, Drawing};

use super::arc::Arc;
use super::corners::{Frame, block_frame, corners};
use super::layers::{Layers, Use};
use super::stroke::{MAX_POINTS, Point, Shape};
use super::{ImportFault, ImportOptions};

const DEEPEST_BLOCKS: usize = 32;
/// Blocks of blocks multiply, even where they draw nothing.
const MOST_VISITS: usize = 2_000_000;
const FARTHEST: f64 = 1e12;

pub(super) fn shapes<'a>(
    drawing: &'a Drawing,
    options: &'a ImportOptions,
    warnings: &mut Vec<String>,
) -> Result<Vec<Shape<'a>>, ImportFault> {
    let mut walk = Walk {
        layers: Layers::new(drawing, options)?,
        blocks: (drawing.blocks().map(|own| (own.name.to_lowercase(), own))).collect(),
        shapes: Vec::new(),
        left_out: BTreeSet::new(),
        remarks: BTreeSet::new(),
        points: 0,
        visits: 0,
    };
    for entity in drawing
        .entities()
        .filter(|own| !own.common.is_in_paper_space)
    {
        walk.visit(entity, &Frame::identity(), "0", 0)?;
    }
    for (reason, why) in [(Use::Off, "off"), (Use::Annotation, "named as annotation")] {
        let layers = walk.left_out.iter().filter(|(own, _)| *own == reason);
        let names: Vec<_> = layers.map(|(_, name)| format!("{name:?}")).collect();
        if !names.is_empty() {
            warnings.push(format!(
                "layers that are {why} are left out: {}",
                names.join(", ")
            ));
        }
    }
    warnings.extend(walk.remarks);
    Ok(walk.shapes)
}

struct Walk<'a> {
    layers: Layers<'a>,
    blocks: HashMap<String, &'a Block>,
    shapes: Vec<Shape<'a>>,
    left_out: BTreeSet<(Use, &'a str)>,
    remarks: BTreeSet<String>,
    points: usize,
    visits: usize,
}

impl<'a> Walk<'a> {
    /// Within a block, layer 0 stands for the layer that the block is placed on.
    fn visit(
        &mut self,
        entity: &'a Entity,
        frame: &Frame,
        outer: &'a str,
        depth: usize,
    ) -> Result<(), ImportFault> {
        self.count_visit()?;
        let common = &entity.common;
        let (layer, its_use) = (self.layers).find(if common.layer == "0" {
            outer
        } else {
            &common.layer
        });
        if !common.is_visible {
            return Ok(());
        }
        if let EntityType::Insert(insert) = &entity.specific {
            let is_asked_for =
                its_use == Use::Read || its_use == Use::Skipped && self.layers.are_chosen();
            if is_asked_for {
                return self.place(insert, frame, layer, depth);
            }
            self.left_out.insert((its_use, layer));
            return Ok(());
        }
        if its_use == Use::Read {
            let remark = remark(&entity.specific);
            self.remarks
                .extend(remark.map(|remark| format!("layer {layer:?} has {remark}")));
        }
        let Some(corners) = corners(entity, frame) else {
            return Ok(());
        };
        if its_use != Use::Read {
            self.left_out.insert((its_use, layer));
            return Ok(());
        }
        let is_sound = |(corner, arc): &(Point, Option<Arc>)| {
            let middle = arc.map(|arc| arc.at(arc.sweep.abs() / 2.0));
            corner
                .iter()
                .chain(middle.iter().flatten())
                .all(|own| own.abs() < FARTHEST)
        };
        if !corners.iter().all(is_sound) {
            return Err(ImportFault::NotFinite(layer.to_owned()));
        }
        self.points += corners.len();
        self.shapes.push(Shape { layer, corners });
        self.count_visit()
    }

    fn place(
        &mut self,
        insert: &Insert,
        frame: &Frame,
        layer: &'a str,
        depth: usize,
    ) -> Result<(), ImportFault> {
        let block = self.blocks.get(&insert.name.to_lowercase()).copied();
        let Some(block) = block.filter(|block| !block.is_xref()) else {
            let name = &insert.name;
            self.remarks.insert(format!(
                "block {name:?} is in another file, and is left out; bind it"
            ));
            return Ok(());
        };
        if depth == DEEPEST_BLOCKS {
            return Err(ImportFault::EndlessBlock(block.name.clone()));
        }
        for row in 0..insert.row_count.max(1) {
            for column in 0..insert.column_count.max(1) {
                self.count_visit()?;
                let frame = frame * block_frame(insert, block, [column, row]);
                for entity in &block.entities {
                    self.visit(entity, &frame, layer, depth + 1)?;
                }
            }
        }
        Ok(())
    }

    fn count_visit(&mut self) -> Result<(), ImportFault> {
        self.visits += 1;
        match self.visits > MOST_VISITS || self.points > MAX_POINTS {
            true => Err(ImportFault::TooIntricate),
            false => Ok(()),
        }
    }
}

/// What is lost of an entity that may well be an outline.
fn remark(entity: &EntityType) -> Option<&'static str> {
    match entity {
        EntityType::Region(_) | EntityType::Face3D(_) | EntityType::MLine(_) => {
            Some("a region, a face or a multiline, which is left out; explode it into lines")
        }
        EntityType::Spline(own) if own.control_points.is_empty() => {
            Some("a spline without control points, which is drawn straight between its fit points")
        }
        _ => None,
    }
}
