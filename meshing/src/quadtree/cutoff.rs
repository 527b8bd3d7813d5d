//! Draws walls without thickness through the zones.

use super::layout::Layout;
use crate::error::{Culprit, DrawingError, Fault};
use crate::geometry::{Line, Vec2};

impl Layout {
    pub(super) fn add_cutoff(
        &mut self,
        index: usize,
        along: &[[f64; 2]],
    ) -> Result<(), DrawingError> {
        let culprit = Culprit::Cutoff(index);
        let mut corners: Vec<_> = along
            .iter()
            .map(|&point| self.corner_at(self.local(point), Self::slack))
            .collect();
        corners.dedup();
        if let [only] = corners[..] {
            return Err(Fault::NoLength {
                at: self.spot(self.points[only]),
            }
            .of(culprit));
        }
        for leg in corners.windows(2) {
            for piece in self.points_along(self.line([leg[0], leg[1]])).windows(2) {
                let ends = [piece[0], piece[1]];
                let segment = self.segment_between(ends)?;
                if self.segments[segment].zones == [None, None] {
                    return Err(Fault::CutoffOutside {
                        at: self.spot(self.line(ends).at(0.5)),
                    }
                    .of(culprit));
                }
                self.segments[segment].cutoff = true;
            }
        }
        Ok(())
    }

    /// The segment with these ends, made if there is none.
    pub(super) fn segment_between(&mut self, ends: [usize; 2]) -> Result<usize, DrawingError> {
        let is_known = |&segment: &usize| self.segments[segment].ends.contains(&ends[1]);
        let known = self.segments_at(ends[0]).find(is_known);
        known.map_or_else(|| self.add_segment(ends), Ok)
    }

    /// The point at `place`, moved onto a segment that it was meant to lie on.
    pub(super) fn corner_at(&mut self, place: Vec2, slack: impl Fn(&Self, Line) -> f64) -> usize {
        match self.nearest_segment(place, f64::INFINITY, |_| true) {
            Some((segment, line)) if line.distance(place) <= slack(self, line) => {
                let end = [line.0, line.1]
                    .into_iter()
                    .find(|end| (end - place).norm() <= slack(self, line));
                self.split(segment, end.unwrap_or(line.nearest(place)))
            }
            _ => self.point_at(place),
        }
    }

    /// The points on `leg` in order, with a new one wherever it crosses a segment.
    pub(super) fn points_along(&mut self, leg: Line) -> Vec<usize> {
        for segment in self.segment_boxes.meeting(leg.bounds()) {
            if let Some(place) = self.line(self.segments[segment].ends).crossing(leg) {
                self.split(segment, place);
            }
        }
        self.points_where(leg, self.tolerance, |_, _| true)
    }
}
