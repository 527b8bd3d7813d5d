//! Results for ParaView.

use std::io::{self, Write};

use base64::Engine;
use rayon::prelude::*;

use crate::Flow;

/// The pressure under a metre of water, in kPa.
pub const UNIT_WEIGHT_OF_WATER: f64 = 9.81;

const FORMAT: &str =
    r#"type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64""#;
/// VTK's number for the kind of cell.
const TETRAHEDRON: u8 = 10;

impl Flow {
    /// Writes the flow as a VTK unstructured grid, a `.vtu` file.
    ///
    /// Nodes carry `head` and `pressure_head` (m), `pore_pressure` (kPa) and `saturation`.
    /// Tetrahedra carry `velocity` (m/s), `gradient`, and `region`: the position in `regions` of
    /// the last name whose region holds them, or -1.
    pub fn write_vtu(&self, regions: &[&str], mut file: impl Write) -> io::Result<()> {
        let mesh = self.mesh();
        let count = mesh.tetrahedra().len();
        let mut region_of = vec![-1_i32; count];
        for (index, name) in (0..).zip(regions) {
            let members = mesh
                .region(name)
                .map_or(&[][..], |region| &region.tetrahedra);
            members.iter().for_each(|&t| region_of[t as usize] = index);
        }
        let pressure_heads = self.pressure_heads();
        let pore_pressures = pressure_heads.iter().map(|p| p * UNIT_WEIGHT_OF_WATER);
        // These are much of the file, and constant over an element: seven digits are plenty.
        let vectors = |index: usize| {
            let gradient = self.gradient(index);
            let velocity = self.velocity(index, gradient, &pressure_heads);
            (
                <[f32; 3]>::from(velocity.cast()),
                <[f32; 3]>::from(gradient.cast()),
            )
        };
        let (velocities, gradients): (Vec<_>, Vec<_>) =
            (0..count).into_par_iter().map(vectors).unzip();

        let (file, points) = (&mut file, mesh.nodes().len());
        writeln!(file, "<VTKFile {FORMAT}>\n<UnstructuredGrid>")?;
        writeln!(
            file,
            r#"<Piece NumberOfPoints="{points}" NumberOfCells="{count}">"#
        )?;
        writeln!(file, r#"<PointData Scalars="head">"#)?;
        write_array(file, "head", 1, self.heads())?;
        write_array(file, "pore_pressure", 1, &Vec::from_iter(pore_pressures))?;
        write_array(file, "pressure_head", 1, &pressure_heads)?;
        write_array(file, "saturation", 1, &self.saturations())?;
        writeln!(file, "</PointData>")?;
        writeln!(file, r#"<CellData Scalars="region" Vectors="velocity">"#)?;
        write_array(file, "velocity", 3, velocities.as_flattened())?;
        write_array(file, "gradient", 3, gradients.as_flattened())?;
        write_array(file, "region", 1, &region_of)?;
        writeln!(file, "</CellData>\n<Points>")?;
        write_array(file, "points", 3, mesh.nodes().as_flattened())?;
        writeln!(file, "</Points>\n<Cells>")?;
        write_array(file, "connectivity", 1, mesh.tetrahedra().as_flattened())?;
        let offsets = Vec::from_iter((1..=count as i64).map(|cell| 4 * cell));
        write_array(file, "offsets", 1, &offsets)?;
        write_array(file, "types", 1, &vec![TETRAHEDRON; count])?;
        writeln!(file, "</Cells>\n</Piece>\n</UnstructuredGrid>\n</VTKFile>")
    }
}

/// A number as a VTK file stores it.
trait Stored: Copy {
    const TYPE: &str;

    fn write_to(self, bytes: &mut [u8]);
}

macro_rules! stored {
    ($($number:ty => $name:literal),*) => {$(
        impl Stored for $number {
            const TYPE: &str = $name;

            #[inline]
            fn write_to(self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}

stored!(f64 => "Float64", f32 => "Float32", i64 => "Int64", i32 => "Int32", u32 => "UInt32", u8 => "UInt8");

fn base64() -> impl Engine {
    cfg_select! {
        any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")) => {
            base64::engine::Simd::standard(base64::engine::general_purpose::PAD)
        }
        _ => base64::engine::general_purpose::STANDARD,
    }
}

/// Writes a few values at a time: a large mesh's file would take more memory than its solve.
fn write_array<T: Stored>(
    file: &mut impl Write,
    name: &str,
    components: usize,
    values: &[T],
) -> io::Result<()> {
    write!(file, r#"<DataArray type="{}" Name="{name}" "#, T::TYPE)?;
    if components > 1 {
        write!(file, r#"NumberOfComponents="{components}" "#)?;
    }
    write!(file, r#"format="binary">"#)?;
    let mut bytes = Vec::from((size_of_val(values) as u64).to_le_bytes());
    let (base64, mut text) = (base64(), String::new());
    for run in values.chunks(1 << 15) {
        let start = bytes.len();
        bytes.resize(start + size_of_val(run), 0);
        let slots = bytes[start..].chunks_exact_mut(size_of::<T>());
        slots
            .zip(run)
            .for_each(|(slot, value)| value.write_to(slot));
        // Anything but whole threes of bytes would be padded, which only the end may be.
        let whole = bytes.len() / 3 * 3;
        text.clear();
        base64.encode_string(&bytes[..whole], &mut text);
        file.write_all(text.as_bytes())?;
        bytes.drain(..whole);
    }
    writeln!(file, "{}</DataArray>", base64.encode(bytes))
}

/// Where a ParaView series expects the `.vtu` file of a step, relative to its `.pvd` file.
pub fn series_step_path(step: usize) -> String {
    format!("steps/{step:04}.vtu")
}

/// Writes a ParaView series, a `.pvd` file, that shows one step at each of `times`.
pub fn write_series(times: &[f64], mut file: impl Write) -> io::Result<()> {
    writeln!(file, r#"<VTKFile type="Collection" version="1.0">"#)?;
    writeln!(file, "  <Collection>")?;
    for (step, time) in times.iter().enumerate() {
        let path = series_step_path(step);
        writeln!(file, r#"    <DataSet timestep="{time}" file="{path}"/>"#)?;
    }
    writeln!(file, "  </Collection>\n</VTKFile>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_array_is_one_stretch_of_base64() {
        let (values, mut file) = (Vec::from_iter(0..100_000_u32), Vec::new());
        write_array(&mut file, "count", 1, &values).unwrap();
        let text = String::from_utf8(file).unwrap();
        let bytes = base64().decode(text.split(['>', '<']).nth(2).unwrap());
        let expected = values.iter().flat_map(|value| value.to_le_bytes());
        let expected = 400_000_u64.to_le_bytes().into_iter().chain(expected);
        assert!(bytes.unwrap().into_iter().eq(expected));
    }
}
