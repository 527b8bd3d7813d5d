//! Results for ParaView.

use std::io::{self, Write};

use vtkio::model::{
    Attribute, Attributes, ByteOrder, CellType, Cells, DataSet, UnstructuredGridPiece, Version,
    VertexNumbers, Vtk,
};

use crate::Flow;

/// The pressure under a metre of water, in kPa.
pub const UNIT_WEIGHT_OF_WATER: f64 = 9.81;

impl Flow {
    /// Writes the flow as a VTK unstructured grid, a `.vtu` file.
    ///
    /// Nodes carry `head` and `pressure_head` (m), `pore_pressure` (kPa) and `saturation`.
    /// Tetrahedra carry `velocity` (m/s), `gradient`, and `region`: the position in `regions` of
    /// the last name whose region holds them, or -1.
    pub fn write_vtu(&self, regions: &[&str], file: impl Write) -> io::Result<()> {
        let mesh = self.mesh();
        let count = mesh.tetrahedra().len();
        let mut region_of = vec![-1_i32; count];
        for (index, name) in (0..).zip(regions) {
            let members = mesh
                .region(name)
                .map_or(&[][..], |region| &region.tetrahedra);
            members.iter().for_each(|&t| region_of[t as usize] = index);
        }
        let scalars = |name: &str, values: Vec<f64>| Attribute::scalars(name, 1).with_data(values);
        // These are most of the file, and constant over an element: seven digits are plenty.
        let vectors = |name: &str, values: &[[f64; 3]]| {
            let values: Vec<f32> = values.as_flattened().iter().map(|&v| v as f32).collect();
            Attribute::vectors(name).with_data(values)
        };
        let pressure_heads = self.pressure_heads();
        let pore_pressures = pressure_heads.iter().map(|p| p * UNIT_WEIGHT_OF_WATER);
        let corners = mesh.tetrahedra().as_flattened().iter();
        let piece = UnstructuredGridPiece {
            points: mesh.nodes().as_flattened().to_vec().into(),
            cells: Cells {
                cell_verts: VertexNumbers::XML {
                    connectivity: corners.map(|&node| node.into()).collect(),
                    offsets: (1..=count as u64).map(|cell| 4 * cell).collect(),
                },
                types: vec![CellType::Tetra; count],
            },
            data: Attributes {
                point: vec![
                    scalars("head", self.heads().to_vec()),
                    scalars("pore_pressure", pore_pressures.collect()),
                    scalars("pressure_head", pressure_heads),
                    scalars("saturation", self.saturations()),
                ],
                cell: vec![
                    vectors("velocity", &self.velocities()),
                    vectors("gradient", &self.gradients()),
                    Attribute::scalars("region", 1).with_data(region_of),
                ],
            },
        };
        let vtk = Vtk {
            version: Version::new_xml(1, 0),
            title: String::new(),
            byte_order: ByteOrder::LittleEndian,
            file_path: None,
            data: DataSet::inline(piece),
        };
        vtk.write_xml(file).map_err(io::Error::other)
    }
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
