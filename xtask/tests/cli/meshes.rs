//! Mesh files of every shape of element, against flow through layers in series.

use serde_json::Value;

use crate::sandbox::Sandbox;

fn model(mesh: &str, keys: &str, zones: &[(&str, f64)], probe: &str) -> Sandbox {
    let file = format!(
        "{}/../fem3d/tests/meshes/{mesh}",
        env!("CARGO_MANIFEST_DIR")
    );
    let zones = zones
        .iter()
        .map(|(name, ks)| format!("{{ name = '{name}', soil = {{ ks = {ks} }} }},"));
    let sandbox = Sandbox::new();
    let text = format!(
        "mesh = {{ file = '{file}', {keys} }}\nzone = [{}]\nprobe = [{{ name = 'P', at = {probe} }}]\n\
         boundary = [{{ name = 'inlet', head = 12 }}, {{ name = 'outlet', head = 5 }}]",
        String::from_iter(zones)
    );
    sandbox.write("model.toml", text);
    sandbox
}

#[track_caller]
fn assert_exact(result: &Value, discharge: f64, head: f64) {
    for (found, exact) in [
        (&result["discharge"], discharge),
        (&result["probes"][0]["head"], head),
    ] {
        assert!(
            (found.as_f64().unwrap() / exact - 1.0).abs() < 1e-5,
            "{found} for {exact}"
        );
    }
}

#[test]
fn hexahedra_prisms_pyramids_and_tetrahedra_pass_uniform_flow_exactly() {
    let zones = [("hexahedra", 1e-5), ("prisms", 2e-5), ("tetrahedra", 4e-5)];
    let sandbox = model("hybrid.msh", "up = 'z'", &zones, "[1.5, 0.3, 0.6]");
    assert_exact(&sandbox.json(&["solve", "model.toml"]), 4e-5, 7.0);
}

#[test]
fn a_2d_mesh_is_a_section_with_flows_per_metre() {
    let zones = [("left", 3e-5), ("right", 4e-5)];
    let sandbox = model("section.msh", "unit = 'ft'", &zones, "['0.5 ft', '0.4 ft']");
    for refine in ["1", "4"] {
        let args = ["solve", "model.toml", "--refine", refine, "--out", refine];
        assert_exact(&sandbox.json(&args), 12e-5, 10.0);
    }
    assert!(
        sandbox
            .text(&["solve", "model.toml"])
            .contains("m³/s per m")
    );
    sandbox.refuses(
        &["solve", "model.toml", "--set", "mesh.up=z"],
        &["upright section"],
    );
}
