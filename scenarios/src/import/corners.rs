//! Where an entity's corners and arcs are in the drawing, seen from above.

use dxf::entities::{Entity, EntityType, Insert};
use dxf::{Block, Vector};
use nalgebra::{Matrix2, Matrix3, Matrix4, Point3, Vector3};

use super::arc::Arc;
use super::spline;
use super::stroke::Point;

/// From an entity's coordinates to the drawing's.
pub(super) type Frame = Matrix4<f64>;
type Corners = Vec<(Point, Option<Arc>)>;

/// `None` for text, dimensions and all else that bounds no soil.
pub(super) fn corners(entity: &Entity, frame: &Frame) -> Option<Corners> {
    let flat = |point: &dxf::Point| Point::new(point.x, point.y);
    let straight = |points: &mut dyn Iterator<Item = &dxf::Point>| -> Corners {
        points.map(|own| (seen(frame, vector(own)), None)).collect()
    };
    let round = |centre: &dxf::Point, radius: f64, normal, [start, end]: [f64; 2]| {
        let arc = Arc::between(
            flat(centre),
            Matrix2::identity() * radius,
            start.to_radians(),
            end.to_radians(),
        );
        let [from, to] = arc.ends();
        placed(
            vec![(from, Some(arc)), (to, None)],
            &(frame * own_frame(normal, centre.z)),
        )
    };
    Some(match &entity.specific {
        EntityType::Line(line) => straight(&mut [&line.p1, &line.p2].into_iter()),
        EntityType::Arc(arc) => round(
            &arc.center,
            arc.radius,
            &arc.normal,
            [arc.start_angle, arc.end_angle],
        ),
        EntityType::Circle(own) => round(&own.center, own.radius, &own.normal, [0.0; 2]),
        EntityType::LwPolyline(own) => {
            let vertices = own
                .vertices
                .iter()
                .map(|own| (Point::new(own.x, own.y), own.bulge));
            let frame = frame * own_frame(&own.extrusion_direction, entity.common.elevation);
            placed(bulging(vertices.collect(), own.is_closed()), &frame)
        }
        EntityType::Polyline(own) if own.is_polyface_mesh() || own.is_3d_polygon_mesh() => {
            return None;
        }
        EntityType::Polyline(own) => {
            let vertices = own
                .vertices()
                .filter(|own| !own.is_spline_frame_control_point());
            let vertices: Vec<_> = vertices.collect();
            if own.is_3d_polyline() {
                let again = vertices.first().filter(|_| own.is_closed());
                straight(&mut vertices.iter().chain(again).map(|own| &own.location))
            } else {
                let vertices = vertices.iter().map(|own| (flat(&own.location), own.bulge));
                let frame = frame * own_frame(&own.normal, own.location.z);
                placed(bulging(vertices.collect(), own.is_closed()), &frame)
            }
        }
        EntityType::Ellipse(own) => {
            let major = direction(&own.major_axis);
            let minor = direction(&own.normal).normalize().cross(&major) * own.minor_axis_ratio;
            let axes =
                Matrix2::from_columns(&[major, minor].map(|own| frame.transform_vector(&own).xy()));
            let centre = seen(frame, vector(&own.center));
            let arc = Arc::between(centre, axes, own.start_parameter, own.end_parameter);
            let [from, to] = arc.ends();
            vec![(from, Some(arc)), (to, None)]
        }
        EntityType::Spline(own) => match spline::points(own) {
            Some(points) => straight(&mut points.iter()),
            None => {
                let again = own.fit_points.first().filter(|_| own.is_closed());
                straight(&mut own.fit_points.iter().chain(again))
            }
        },
        _ => return None,
    })
}

/// A polyline's corners, from its vertices and their bulges.
fn bulging(mut vertices: Vec<(Point, f64)>, is_closed: bool) -> Corners {
    vertices.extend(vertices.first().copied().filter(|_| is_closed));
    let corner = |(index, &(from, bulge)): (usize, &(Point, f64))| {
        let next = vertices.get(index + 1);
        (
            from,
            next.and_then(|&(to, _)| Arc::bulging(from, to, bulge)),
        )
    };
    vertices.iter().enumerate().map(corner).collect()
}

fn placed(corners: Corners, frame: &Frame) -> Corners {
    let place = |point: Point| seen(frame, point.push(0.0));
    let arc = |arc: Arc| Arc {
        centre: place(arc.centre),
        axes: frame.fixed_view::<2, 2>(0, 0) * arc.axes,
        ..arc
    };
    (corners
        .into_iter()
        .map(|(corner, own)| (place(corner), own.map(arc))))
    .collect()
}

fn seen(frame: &Frame, point: Vector3<f64>) -> Point {
    frame.transform_point(&Point3::from(point)).coords.xy()
}

/// The frame of one copy in an array of a block.
pub(super) fn block_frame(insert: &Insert, block: &Block, copy: [i16; 2]) -> Frame {
    let [column, row] = copy.map(f64::from);
    let shift = Vector3::new(
        column * insert.column_spacing,
        row * insert.row_spacing,
        0.0,
    );
    let scales = Vector3::new(
        insert.x_scale_factor,
        insert.y_scale_factor,
        insert.z_scale_factor,
    );
    own_frame(&insert.extrusion_direction, 0.0)
        * Frame::new_translation(&vector(&insert.location))
        * Frame::new_rotation(Vector3::z() * insert.rotation.to_radians())
        * Frame::new_translation(&shift)
        * Frame::new_nonuniform_scaling(&scales)
        * Frame::new_translation(&-vector(&block.base_point))
}

/// The frame of a flat entity, by DXF's "arbitrary axis algorithm". A mirrored one's normal points down.
fn own_frame(normal: &Vector, elevation: f64) -> Frame {
    let z = direction(normal).try_normalize(0.0).unwrap_or(Vector3::z());
    let pole = if z.xy().amax() < 1.0 / 64.0 {
        Vector3::y()
    } else {
        Vector3::z()
    };
    let x = pole.cross(&z).normalize();
    let axes = Matrix3::from_columns(&[x, z.cross(&x), z]);
    axes.to_homogeneous().append_translation(&(z * elevation))
}

fn vector(point: &dxf::Point) -> Vector3<f64> {
    Vector3::new(point.x, point.y, point.z)
}

fn direction(vector: &Vector) -> Vector3<f64> {
    Vector3::new(vector.x, vector.y, vector.z)
}
