//! Other programs' files, given where a dam, model or study file belongs.

use std::path::Path;

/// A kind of file: its endings, how it may start, and what to do with it.
struct Kind(
    &'static [&'static str],
    &'static [&'static [u8]],
    &'static str,
);

/// The drawings that cannot be read come first.
const KINDS: [Kind; 7] = [
    Kind(
        &["gsz"],
        &[],
        "this is a GeoStudio project, which cannot be read; export its regions as DXF, and `import` that",
    ),
    Kind(
        &["dwg"],
        &[b"AC10"],
        "this is an AutoCAD DWG drawing, which cannot be read; save it as DXF, and `import` that",
    ),
    Kind(
        &["dxf"],
        &[b"AutoCAD Binary DXF"],
        "this is a DXF drawing; `import` it to get a model file",
    ),
    Kind(
        &["xlsx", "xlsm", "xlsb", "xls", "ods"],
        &[],
        "this is a spreadsheet (an Excel workbook or the like), not a TOML file; name it in a dam or \
         model file, as in water_level = { file = \"NAME\", column = \"level\" }",
    ),
    Kind(
        &["csv", "tsv", "parquet"],
        &[b"PAR1"],
        "this is a table, not a TOML file; name it in a dam or model file, as in \
         water_level = { file = \"NAME\", column = \"level\" }",
    ),
    Kind(
        &["msh", "node", "ele", "face"],
        &[b"$MeshFormat"],
        "this is a mesh, which has no soils or water; write a model file that starts with [mesh] and \
         file = \"NAME\"",
    ),
    Kind(
        &["geo"],
        &[],
        "this is a Gmsh geometry; mesh it with Gmsh, and name the .msh file in a model file's [mesh]",
    ),
];

/// What the file is and what to do with it, if its name or its first bytes show that it is no TOML.
pub(super) fn kind_and_fix(path: &Path, bytes: &[u8]) -> Option<String> {
    among(&KINDS, path, bytes)
}

/// The same for a drawing that is no DXF.
pub(crate) fn other_drawing(path: &Path, bytes: &[u8]) -> Option<String> {
    among(&KINDS[..2], path, bytes)
}

fn among(kinds: &[Kind], path: &Path, bytes: &[u8]) -> Option<String> {
    let ending = path.extension().unwrap_or_default();
    let Kind(.., message) = kinds.iter().find(|Kind(endings, starts, _)| {
        endings.iter().any(|own| ending.eq_ignore_ascii_case(own))
            || starts.iter().any(|own| bytes.starts_with(own))
    })?;
    Some(message.replace("NAME", &path.file_name()?.to_string_lossy()))
}
