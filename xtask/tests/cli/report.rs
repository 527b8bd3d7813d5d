//! The pages and the files that other programs take.

use std::fmt::Write;

use serde_json::Value;

use crate::sandbox::Sandbox;
use crate::solve::{BLOCK, DAM, column};

const LEVEE: &str = r#"
zone = [
    { name = "levee", outline = [[0, 0], [18, 6], [22, 6], [40, 0]], soil = { ks = 1e-8 } },
    { name = "d/s: blanket", outline = [[-300, 0], [340, 0], [340, -3], [-300, -3]], soil = { ks = 1e-6 } },
    { name = "sablé", outline = [[-300, -3], [340, -3], [340, -23], [-300, -23]], soil = { ks = 5e-4 } },
]
boundary = [
    { name = "river", along = [[-300, 0], [0, 0], [18, 6]], water_level = 5 },
    { name = "land", along = [[22, 6], [40, 0], [340, 0]], water_level = 0 },
]
"#;

/// Solves it coarsely into `out`, and gives the JSON and the page.
fn solved(text: &str) -> (Sandbox, Value, String) {
    let sandbox = Sandbox::new();
    sandbox.write("case.toml", text);
    let result = sandbox.json(&["solve", "case.toml", "--refine", "0.25", "--out", "out"]);
    let page = sandbox.read("out/report.html");
    assert!(!page.contains("NaN"));
    (sandbox, result, page)
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let rest = text.split_once(start).expect(start).1;
    rest.split_once(end).expect(end).0
}

fn pore_pressures(sandbox: &Sandbox, file: &str) -> Vec<[f64; 3]> {
    let [x, y, u] = ["x", "y", "u"].map(|name| column(sandbox, file, name));
    (0..x.len()).map(|row| [x[row], y[row], u[row]]).collect()
}

/// Each polyline of a DXF file: its layer, whether it is closed, and its points.
fn polylines(dxf: &str) -> Vec<(String, bool, Vec<[f64; 2]>)> {
    fn value<'a>(entity: &'a str, code: &str) -> Option<&'a str> {
        let lines = Vec::from_iter(entity.lines().map(str::trim));
        let mut pairs = lines
            .as_chunks()
            .0
            .iter()
            .take_while(|[own, _]| *own != "0");
        pairs.find(|[own, _]| *own == code).map(|[_, value]| *value)
    }
    let point = |vertex| ["10", "20"].map(|code| value(vertex, code).unwrap().parse().unwrap());
    let entities = dxf.split("\r\nPOLYLINE\r\n").skip(1).map(|own| {
        let points = own.split("\r\nVERTEX\r\n").skip(1).map(point).collect();
        (
            value(own, "8").unwrap().to_owned(),
            value(own, "70") == Some("1"),
            points,
        )
    });
    entities.collect()
}

#[test]
fn the_title_block_and_every_load_case_are_on_the_page() {
    let (sandbox, _, page) = solved(&format!(
        "{BLOCK}project = {{ title = '<i>Weir', checker = 'C. D.', revision = 1.10, date = 2027-01-08 }}
        criteria = {{ discharge = 1.5e-4 }}
        load_case = [{{ name = 'flood', reservoir_level = 7 }}]"
    ));
    let block = between(&page, "<table class=\"title-block\">", "</table>");
    for words in ["i&#62;Weir", "C. D.", ">1.10<", "2027-01-08"] {
        assert!(block.contains(words), "no {words}");
    }
    assert!(!page.contains("<i>"));
    assert!(between(&page, "verdict fail", "</div>").contains("flood"));
    let flood = between(&page, "<h2>Load case “flood”", "<h2>");
    assert!(flood.contains("2.00e-4") && flood.contains("Equipotential"));

    for (file, slope) in [
        ("pore_pressure.csv", 0.5),
        ("pore_pressure/case-1.csv", 1.0),
    ] {
        let rows = pore_pressures(&sandbox, &format!("out/{file}"));
        let exact = |x: f64, y: f64| 9.81 * (3.0 + slope * (4.0 - x) - y);
        assert!(rows.len() >= 4 && rows.iter().all(|&[x, y, u]| (u - exact(x, y)).abs() < 2e-3));
    }
}

#[test]
fn a_bad_choice_of_drawing_is_refused_before_any_solve() {
    let sandbox = Sandbox::new();
    sandbox.write("dam.toml", format!("{DAM}[report]\nplanes = {{ z = 75 }}"));
    for command in ["solve", "design"] {
        sandbox.refuses(
            &[command, "dam.toml"],
            &["report.planes.z is 75", "0 to 60 m"],
        );
    }
}

#[test]
fn the_user_chooses_planes_zoom_and_exaggeration() {
    let (sandbox, _, page) = solved(&format!(
        "{DAM}[report]\nplanes = {{ z = [7, 30], y = -4, x = 40 }}\nzoom = {{ x = [20, 50] }}\nvertical_exaggeration = 0.5"
    ));
    for words in [
        "Z = 7 m, with widths exaggerated 2 times",
        "Z = 30 m",
        "Plan at Y = -4 m",
        "Section at X = 40 m",
    ] {
        assert!(page.contains(words), "no {words}");
    }
    let first = between(&page, "<figure>", "</figure>");
    assert!(first.contains(">50</text>") && !first.contains(">60</text>"));
    assert_eq!(column(&sandbox, "out/phreatic_line.csv", "z")[0], 7.0);
}

#[test]
fn a_levee_is_drawn_large_and_exported_whole() {
    let (sandbox, result, page) = solved(LEVEE);
    let outline = between(&page, "<figure>", "fill=\"#f3e6c4\"")
        .rsplit('M')
        .next()
        .unwrap();
    let heights = outline
        .split(['L', 'Z'])
        .filter_map(|point| point.split(' ').nth(1)?.parse().ok());
    let [top, foot] = [f64::min, f64::max].map(|pick| heights.clone().reduce(pick).unwrap());
    assert!(foot - top > 40.0, "the levee is {} pixels high", foot - top);
    assert!(page.contains("heights exaggerated 5 times"));
    let heave = result["heave"]["gradient"].as_f64().unwrap();
    let marked: f64 = between(&page, ">upward ", "<").parse().unwrap();
    assert!((marked / heave - 1.0).abs() < 0.01);
    assert!(
        page.split("<path ")
            .skip(1)
            .all(|path| between(path, "\"", "/>").contains(" fill="))
    );

    let dxf = sandbox.read("out/section.dxf");
    assert!(dxf.contains("AC1009") && !dxf.contains("AcDb"));
    let lines = polylines(&dxf);
    let area = |points: &[[f64; 2]]| {
        let sides = points.iter().zip(points.iter().cycle().skip(1));
        sides
            .map(|(a, b)| (a[0] * b[1] - a[1] * b[0]) / 2.0)
            .sum::<f64>()
    };
    let zones = [
        ("levee", 132.0),
        ("d_s__blanket", 1920.0),
        (r"sabl\U+00E9", 12_800.0),
    ];
    for ((layer, is_closed, points), (name, size)) in lines.iter().zip(zones) {
        assert!(layer == name && *is_closed && points.len() == 4);
        assert!((area(points) - size).abs() < 1e-3);
    }
    let (layer, is_closed, points) = &lines[3];
    assert!(layer == "Phreatic" && !is_closed);
    assert!((points[0][0] - 15.0).hypot(points[0][1] - 5.0) < 1e-3);
}

#[test]
fn both_faces_of_a_cutoff_keep_their_pressures_at_places_of_their_own() {
    let (sandbox, ..) = solved(&format!(
        "{BLOCK}cutoff = [{{ along = [[2, 2], [2, 0.5]] }}]"
    ));
    let rows = pore_pressures(&sandbox, "out/pore_pressure.csv");
    assert!(rows.array_windows().all(|[a, b]| a[..2] != b[..2]));
    let lines = polylines(&sandbox.read("out/section.dxf"));
    assert_eq!(lines[0].2, [[0., 0.], [4., 0.], [4., 2.], [0., 2.]]);
    assert_eq!((&*lines[1].0, lines[1].2.len()), ("Cutoff", 2));
    let faces = rows
        .iter()
        .filter(|[x, y, _]| (x - 2.0).abs() < 0.05 && *y > 1.0);
    let sides = Vec::from_iter(faces.map(|[x, y, u]| (*x < 2.0, u / 9.81 + y > 4.0)));
    assert!(sides.len() >= 4 && sides.iter().all(|(is_left, is_high)| is_left == is_high));
}

#[test]
fn rain_between_the_output_times_is_drawn_and_counted() {
    // Ten storms of 41 mm in 1,000 s, none of them at an output time, on a soil that cannot take them.
    let mut series = "[0, 0]".to_owned();
    for start in (0..10).map(|storm| 100_000 + 518_400 * storm) {
        let end = start + 1000;
        write!(
            series,
            ", [{start}, 0], [{start}, 4.1e-5], [{end}, 4.1e-5], [{end}, 0]"
        )
        .unwrap();
    }
    let (sandbox, result, page) = solved(&format!(
        "zone = [{{ name = 'loam', outline = [[0, 0], [2, 0], [2, 1], [0, 1]], soil = 'loam' }}]
        boundary = [
            {{ name = 'top', along = [[0, 1], [2, 1]], rain = [{series}] }},
            {{ name = 'base', along = [[0, 0], [2, 0]], head = 0 }},
        ]
        transient = {{ end = '60 days', outputs = 2 }}"
    ));
    let verdict = between(&page, "<strong>", "</div>");
    assert!(
        verdict.starts_with("In 60 days, 410 mm of rain falls") && verdict.contains("runs off")
    );
    assert!(!verdict.contains("seeps"));
    let chart = page
        .split("<figure>")
        .find(|own| own.contains("Rain (mm/day)"))
        .unwrap();
    assert!(chart.contains(">3000</text>") && page.contains("Rain: 410 mm"));

    let last = |name| column(&sandbox, "out/history.csv", name)[2];
    assert!((last("volume_top") + last("runoff_top") - 0.82).abs() < 1e-6);
    assert!(
        (last("volume_top") + last("volume_base") - result["stored"].as_f64().unwrap()).abs()
            < 1e-6
    );
}

#[test]
fn a_drawdown_leads_with_pore_pressure_and_writes_it_at_each_time() {
    let (sandbox, _, page) = solved(
        "zone = [{ name = 'clay', outline = [[0, 0], [30, 0], [30, 10], [20, 10]], soil = { preset = 'clay', ks = 1e-9 } }]
        boundary = [{ name = 'pool', along = [[0, 0], [20, 10]], water_level = [[0, 8], ['1 day', 2]] }]
        transient = { times = ['12 h', '1 day', '9000 days'] }",
    );
    let rows =
        [0, 2].map(|step| pore_pressures(&sandbox, &format!("out/pore_pressure/000{step}.csv")));
    assert!(
        rows[0]
            .iter()
            .all(|[_, y, u]| (u - 9.81 * (8.0 - y)).abs() < 2e-3)
    );
    let under = rows[1].iter().filter(|[x, ..]| *x <= 20.0);
    let excess = under
        .map(|[_, y, u]| u - 9.81 * (2.0 - y).max(0.0))
        .fold(0.0, f64::max);
    let headline = between(&page, "<strong>", "</strong>");
    assert!(
        headline.contains(&format!("{excess:.1} kPa")) && headline.ends_with("after 1 day"),
        "{headline}"
    );
    assert_eq!(between(&page, "<h2>", "</h2>"), "Pore pressure");
    assert!(sandbox.read("out/pore_pressure/0003.csv") == sandbox.read("out/pore_pressure.csv"));
    let layers = polylines(&sandbox.read("out/section.dxf"));
    assert!(
        layers
            .iter()
            .any(|(layer, ..)| layer == "Phreatic-0_5_days")
    );
}

#[test]
fn a_design_draws_and_exports_every_load_case() {
    let sandbox = Sandbox::new();
    let cases =
        "[criteria]\ncreep_ratio = 4\n[[load_case]]\nname = 'flood'\nreservoir_level = 11.5";
    sandbox.write(
        "dam.toml",
        format!("{DAM}{cases}\n[project]\ntitle = 'Mill Creek'"),
    );
    sandbox.text(&["design", "dam.toml", "--refine", "0.25", "--out", "out"]);
    let page = sandbox.read("out/report.html");
    assert!(between(&page, "title-block\">", "</table>").contains("Mill Creek"));
    assert!(between(&page, "<h2>Load case “base”", "<h2>").contains("on the spillway wall"));
    for (file, level) in [
        ("pore_pressure.csv", 11.5),
        ("pore_pressure/case-0.csv", 10.0),
    ] {
        let rows = pore_pressures(&sandbox, &format!("out/{file}"));
        let highest = rows
            .iter()
            .map(|[_, y, u]| u / 9.81 + y)
            .fold(0.0, f64::max);
        assert!((highest - level).abs() < 1e-3);
    }
}
