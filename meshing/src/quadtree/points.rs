//! What the survey finds at each point of a layout.

use super::corner::{self, Ray, Wedge};
use super::layout::Segment;
use super::sizing::Feature;
use super::survey::{Role, Survey};
use crate::geometry::{Vec2, cyclic_pairs, turn};

/// The share of the flow's energy that may be lost in the elements at a singular corner.
const CORNER_ERROR: f64 = 5e-4;

impl Survey<'_> {
    /// Small elements at a point where the flow is singular, or where a boundary changes.
    pub fn corner(&self, point: usize) -> Option<(Feature, f64)> {
        let (place, rays) = (self.layout.points[point], self.layout.rays(point));
        let share = self.corner_share(place, &rays, CORNER_ERROR)?;
        let size = if self.changes_flow(place, &rays) {
            self.base / 4.0
        } else {
            f64::INFINITY
        };
        let reach = self.reach(point, &rays, self.base / 30.0);
        Some((Feature::Corner(place), size.min(share * reach)))
    }

    /// The element size, as a share of a corner's reach, that leaves `error` there; `None` if it is dry.
    pub fn corner_share(&self, place: Vec2, rays: &[Segment], error: f64) -> Option<f64> {
        let wedges: Vec<_> = cyclic_pairs(&Vec::from_iter(rays))
            .map(|[ray, next]| self.wedge(ray, next))
            .collect();
        let is_dry = place.y > self.wet_limit
            && rays
                .iter()
                .filter_map(|ray| ray.zones[0])
                .all(|zone| self.drains(zone))
            && wedges.iter().all(|wedge| wedge.starts_at != Ray::FixedHead);
        if is_dry {
            return None;
        }
        // The error left at the corner goes as (1 - λ)² (size / reach)^2λ.
        let exponent = corner::exponent(&wedges);
        Some((error / (2.0 - 2.0 * exponent).powi(2)).powf(0.5 / exponent))
    }

    /// Whether a point lies within a face that is above the water, as a berm's corner does.
    pub fn is_in_open_air(&self, place: Vec2, rays: &[Segment]) -> bool {
        let is_above = |ray: &&Segment| match self.role(ray) {
            Some(Role::WaterLevel { highest, .. }) => {
                highest < place.y + self.layout.origin.y - self.layout.hair()
            }
            role => role == Some(Role::SeepageFace),
        };
        rays.iter().filter(is_above).count() > 1
    }

    /// Whether a water line, or the end of a flux, is here.
    pub fn changes_flow(&self, place: Vec2, rays: &[Segment]) -> bool {
        let is_here =
            |level: f64| (level - self.layout.origin.y - place.y).abs() <= self.layout.hair();
        let is_flux = |&boundary: &usize| self.role_of(boundary) == Role::Flux;
        let fluxes = rays
            .iter()
            .filter(|ray| ray.boundaries.iter().any(is_flux))
            .count();
        fluxes == 1
            || rays.iter().any(|ray| matches!(self.role(ray), Some(Role::WaterLevel { lowest, highest }) if is_here(lowest) || is_here(highest)))
    }

    /// How far a corner's singularity rules the flow: to the next segment, and no further than its
    /// boundary is long. Details far below the element size, such as a thin wall's tip, act as one corner.
    pub fn reach(&self, point: usize, rays: &[Segment], least: f64) -> f64 {
        let place = self.layout.points[point];
        let next = self
            .layout
            .nearest_segment(place, f64::INFINITY, |segment| {
                !segment.ends.contains(&point)
            });
        let to_next = next
            .map_or(0.0, |(_, line)| line.distance(place))
            .max(least);
        rays.iter()
            .flat_map(|ray| ray.boundaries.iter().copied())
            .map(|boundary| self.boundary_lengths[boundary])
            .fold(to_next, f64::min)
    }

    fn wedge(&self, ray: &Segment, next: &Segment) -> Wedge {
        let height = self.layout.points[ray.ends[0]].y;
        let starts_at = match self.role(ray) {
            Some(Role::Head) => Ray::FixedHead,
            Some(Role::WaterLevel { .. } | Role::SeepageFace) if height <= self.wet_limit => {
                Ray::FixedHead
            }
            _ if ray.cutoff || ray.zones.contains(&None) => Ray::Closed,
            _ => Ray::Open,
        };
        let Some(zone) = ray.zones[0] else {
            return Wedge {
                starts_at,
                angle: 0.0,
                conductivity: None,
            };
        };
        let direction =
            |ray: &Segment| self.metrics[zone].apply(self.layout.line(ray.ends).direction());
        let soil = self.soil(zone);
        Wedge {
            starts_at,
            angle: turn(direction(ray), direction(next)),
            conductivity: Some(soil.ks / soil.anisotropy.sqrt()),
        }
    }
}
