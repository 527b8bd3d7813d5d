//! Outlines that are drawn over others: zones that hide zones, solids, and guides.

use fem3d::Soil;

use super::boxes::BoxedPolygon;
use super::guides::Guide;
use super::layout::Layout;
use super::outlines::check_point_count;
use crate::drawing::{Drawing, Outline, Zone, meet};
use crate::error::{Culprit, DrawingError, Fault};
use crate::geometry::{Line, Polygon, Vec2, cyclic_pairs};

/// How far a point may miss a line that it is meant to lie on.
#[derive(Clone, Copy)]
struct Snap {
    /// People round the points on a slope.
    sloping: f64,
    /// On a level or upright line, only a gap too thin to mesh is closed.
    square: f64,
}

impl Snap {
    fn along(self, layout: &Layout, line: Line) -> f64 {
        let slopes = line.direction().amin() > layout.tolerance;
        (if slopes { self.sloping } else { self.square }).max(layout.tolerance)
    }
}

impl Layout {
    /// The cells of a drawing's zones.
    pub(super) fn of_zones(drawing: &Drawing) -> Result<Self, DrawingError> {
        let zones = &drawing.zones;
        let points = zones.iter().map(|zone| zone.outline.len()).sum();
        check_point_count(points, Culprit::Zone(0))?;
        let (mut ground, mut over): (Vec<_>, Vec<_>) =
            (0..zones.len()).partition(|&zone| zones[zone].z.is_none() && !zones[zone].overlay);
        let is_part = |zone: &Zone| zone.z.is_some() && !zone.overlay;
        for &zone in &over {
            let is_rival = |&other: &usize| {
                let [a, b] = [zone, other].map(|zone| &zones[zone]);
                is_part(a) && is_part(b) && meet(a.z, b.z)
            };
            Self::of_some(zones, &[zone])?;
            for other in (0..zone).filter(is_rival) {
                Self::of_some(zones, &[other, zone])?;
            }
        }
        if ground.is_empty() {
            let first = over.iter().position(|&zone| is_part(&zones[zone]));
            let what = "every overlay".to_owned();
            ground.push(over.remove(first.ok_or(Fault::Outside { what }.of(Culprit::Zone(0)))?));
        }
        let mut layout = Self::of_some(zones, &ground)?;
        // Zones over a part of the length may be what joins the others.
        if !zones.iter().any(is_part) {
            let soils: Vec<&Soil> = ground.iter().map(|&zone| &zones[zone].soil).collect();
            (layout.refuse_gaps(&soils)).map_err(|error| renumbered(error, &ground))?;
        }
        if !over.is_empty() {
            let mut outlines = vec![Polygon::default(); zones.len()];
            for (&zone, outline) in ground.iter().zip(layout.outlines.drain(..)) {
                outlines[zone] = outline;
            }
            layout.box_outlines();
            let snap = layout.snap(drawing, over.iter().map(|&zone| &zones[zone].outline));
            for &zone in &over {
                outlines[zone] = layout.draw_ring(&zones[zone].outline, snap)?;
            }
            layout.find_cells(drawing, &outlines)?;
        }
        Ok(layout)
    }

    fn of_some(zones: &[Zone], some: &[usize]) -> Result<Self, DrawingError> {
        let named = |&zone: &usize| (zones[zone].name.as_str(), &zones[zone].outline[..]);
        Self::new(&Vec::from_iter(some.iter().map(named))).map_err(|error| renumbered(error, some))
    }

    /// The soil that a cell holds along most of the length.
    pub(super) fn soil<'a>(&self, drawing: &'a Drawing, cell: usize) -> &'a Soil {
        let stack = &self.stacks[cell];
        let zone = match stack[..] {
            [only] => only,
            _ => (drawing.uppermost(stack, drawing.typical_z())).unwrap_or(stack[0]),
        };
        &drawing.zones[zone].soil
    }

    /// Draws the concrete and the cutoffs that end, and refuses those that touch no soil.
    pub(super) fn add_solids(&mut self, drawing: &Drawing) -> Result<(), DrawingError> {
        // What an overlay hides needs no nodes.
        self.segments.retain(|segment| {
            segment.zones[0] != segment.zones[1] || segment.cutoff || !segment.boundaries.is_empty()
        });
        self.box_afresh();
        for solid in drawing.solids() {
            let what = match solid.culprit {
                Culprit::Structure(index) => {
                    let name = &drawing.structures[index].name;
                    let blame = |error: DrawingError| error.fault.of(solid.culprit);
                    Self::new(&[(name, &solid.outline)]).map_err(blame)?;
                    format!("structure \"{name}\"")
                }
                Culprit::Wraparound => "the wraparound".to_owned(),
                _ => "the cutoff".to_owned(),
            };
            let ring = self.draw_ring(&solid.outline, self.snap(drawing, [&solid.outline]))?;
            self.drop_what_is_outside();
            let touches = |line: Line| self.beside(line).iter().any(|&at| ring.contains(at));
            if !(self.segments.iter()).any(|segment| touches(self.line(segment.ends))) {
                return Err(Fault::Outside { what }.of(solid.culprit));
            }
            self.solids.push(ring);
        }
        self.drop_what_is_outside();
        Ok(())
    }

    pub(super) fn add_guides(&mut self, guides: &[Guide]) -> Result<(), DrawingError> {
        for &Guide { line, play } in guides {
            let snap = Snap {
                sloping: play,
                square: play,
            };
            let ends = [line.0, line.1].map(|end| self.corner_at(end, |_, _| play));
            self.draw_leg(ends, snap)?;
            self.drop_what_is_outside();
        }
        Ok(())
    }

    /// Nothing is moved by more than a twentieth of the thinnest of `outlines`.
    fn snap<'a>(&self, drawing: &Drawing, outlines: impl IntoIterator<Item = &'a Outline>) -> Snap {
        let thicknesses = outlines.into_iter().map(|own| Polygon::of(own).thickness());
        let most = thicknesses.fold(drawing.height() / 50.0, f64::min) / 20.0;
        Snap {
            sloping: self.slack.max(drawing.tolerance()).min(most),
            square: drawing.tolerance().min(most),
        }
    }

    /// Adds an outline's segments, and returns it as they follow it.
    fn draw_ring(&mut self, outline: &Outline, snap: Snap) -> Result<Polygon, DrawingError> {
        let corner = |&point| self.corner_at(self.local(point), |own, line| snap.along(own, line));
        let corners: Vec<usize> = outline.iter().map(corner).collect();
        let mut ring = Vec::new();
        for ends in cyclic_pairs(&corners) {
            ring.extend(self.draw_leg(ends, snap)?);
        }
        Ok(self.polygon(&ring))
    }

    /// Joins two points, through any that lie nearly between them. Returns all but the last.
    fn draw_leg(&mut self, ends: [usize; 2], snap: Snap) -> Result<Vec<usize>, DrawingError> {
        let (leg, mut passed) = (self.line(ends), Vec::new());
        let slack = snap.along(self, leg);
        let is_on_the_way = |point: usize, miss: f64| {
            let to_ends = [leg.0, leg.1].map(|end| (self.points[point] - end).norm());
            to_ends[0].min(to_ends[1]) > 2.0 * miss && !ends.contains(&point)
        };
        let mut stops = self.points_where(leg, slack, is_on_the_way);
        stops.insert(0, ends[0]);
        stops.push(ends[1]);
        stops.dedup();
        for &part in stops.array_windows() {
            for &piece in self.points_along(self.line(part)).array_windows() {
                self.segment_between(piece)?;
                passed.push(piece[0]);
            }
        }
        Ok(passed)
    }

    /// A place just to the left of a line's middle, and one just to its right.
    fn beside(&self, line: Line) -> [Vec2; 2] {
        [5.0, -5.0].map(|hand| line.at(0.5) + hand * self.tolerance * line.left())
    }

    /// Gives each segment the cell on either hand, from the outline of each of the drawing's zones.
    fn find_cells(&mut self, drawing: &Drawing, outlines: &[Polygon]) -> Result<(), DrawingError> {
        let stations = drawing.stations();
        let outlines = Vec::from_iter(outlines.iter().map(BoxedPolygon::new));
        let (mut seen, mut is_in_soil) = (Vec::new(), vec![false; outlines.len()]);
        (self.stacks, self.names) = (Vec::new(), Vec::new());
        for index in 0..self.segments.len() {
            let line = self.line(self.segments[index].ends);
            let cells = self.beside(line).map(|place| {
                let stack = drawing.stack(|zone| outlines[zone].contains(place));
                let soils: Vec<_> = (stations.array_windows())
                    .map(|&[from, to]| drawing.uppermost(&stack, from.midpoint(to)))
                    .collect();
                let named = *soils.iter().flatten().next()?;
                stack.iter().for_each(|&zone| is_in_soil[zone] = true);
                let known = seen.iter().position(|known| *known == soils);
                Some(known.unwrap_or_else(|| {
                    seen.push(soils);
                    self.names.push(drawing.zones[named].name.clone());
                    self.stacks.push(stack);
                    self.outlines.push(Polygon::default());
                    seen.len() - 1
                }))
            });
            self.segments[index].zones = cells;
            let hands = cells.into_iter().zip([line, Line(line.1, line.0)]);
            for (cell, side) in hands.filter(|_| cells[0] != cells[1]) {
                cell.inspect(|&cell| self.outlines[cell].0.push(side));
            }
        }
        self.box_outlines();
        self.drop_what_is_outside();
        match is_in_soil.iter().position(|is_in_soil| !is_in_soil) {
            None => Ok(()),
            Some(zone) => {
                let what = format!("zone \"{}\"", drawing.zones[zone].name);
                Err(Fault::Outside { what }.of(Culprit::Zone(zone)))
            }
        }
    }

    /// Drops the segments that have no soil beside them, and the points that no segment has.
    fn drop_what_is_outside(&mut self) {
        self.segments.retain(|segment| segment.zones != [None; 2]);
        let mut is_kept = vec![false; self.points.len()];
        for point in self.segments.iter().flat_map(|segment| segment.ends) {
            is_kept[point] = true;
        }
        let kept: Vec<usize> = (0..is_kept.len()).filter(|&point| is_kept[point]).collect();
        for point in self
            .segments
            .iter_mut()
            .flat_map(|segment| &mut segment.ends)
        {
            *point = kept.partition_point(|other| other < point);
        }
        self.points = kept.into_iter().map(|point| self.points[point]).collect();
        self.box_afresh();
    }
}

/// An error about one of `some` zones, as one about all the drawing's.
fn renumbered(mut error: DrawingError, some: &[usize]) -> DrawingError {
    if let Fault::Overlap { hint, .. } = &mut error.fault {
        *hint = ", or give one of them overlay = true";
    }
    match error.culprit {
        Culprit::Zone(index) => error.fault.of(Culprit::Zone(some[index])),
        _ => error,
    }
}
