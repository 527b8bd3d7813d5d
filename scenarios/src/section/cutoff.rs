//! Draws walls without thickness through the zones.

use super::error::{Culprit, Fault, SectionError};
use super::geometry::{Line, Vec2};
use super::layout::Layout;

impl Layout {
    pub fn add_cutoff(&mut self, index: usize, along: &[[f64; 2]]) -> Result<(), SectionError> {
        let culprit = Culprit::Cutoff(index);
        let mut corners: Vec<_> = along
            .iter()
            .map(|&point| self.corner_at(self.local(point)))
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
                let known = self
                    .segments
                    .iter()
                    .position(|other| ends.iter().all(|end| other.ends.contains(end)));
                let segment = known.map_or_else(|| self.add_segment(ends), Ok)?;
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

    /// The point at `place`, moved onto a segment that it was meant to lie on.
    fn corner_at(&mut self, place: Vec2) -> usize {
        match self.nearest_segment(place, |_| true) {
            Some((segment, line)) if line.distance(place) <= self.slack(line) => {
                let end = [line.0, line.1]
                    .into_iter()
                    .find(|end| (end - place).norm() <= self.slack(line));
                self.split(segment, end.unwrap_or(line.nearest(place)))
            }
            _ => self.point_at(place),
        }
    }

    /// The points on `leg` in order, with a new one wherever it crosses a segment.
    fn points_along(&mut self, leg: Line) -> Vec<usize> {
        for segment in 0..self.segments.len() {
            if let Some(place) = self.line(self.segments[segment].ends).crossing(leg) {
                self.split(segment, place);
            }
        }
        self.points_where(leg, |_, miss| miss <= self.tolerance)
    }
}
