use super::*;
use crate::input::{Document, Setting};

const MODEL: &str = r#"
# Synthetic.
[[zone]]
name = "fill"
outline = [[0, 100], [40, 100], [40, 110], [0, 110]]
soil = "sand"  # from the pit
[[boundary]]
name = "pool"
along = [[0, 100], [0, 110]]
water_level = 109
[[boundary]]
name = "toe"
along = [[40, 100], [40, 110]]
water_level = 102
[[probe]]
name = "PZ1"
at = [10, 101]
[[probe]]
name = "PZ2"
at = [30, 104]
"#;

fn file(more: &str) -> ModelFile {
    let document = Document::parse("model.toml", &format!("{MODEL}{more}")).unwrap();
    ModelFile::from_document(&document, &[]).unwrap()
}

fn read(table: &str, record: &str) -> Result<Readings, InputError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("synthetic.csv");
    std::fs::write(&path, record).unwrap();
    Readings::read(&file(&format!("[readings]\n{table}")), &path)
}

#[track_caller]
fn assert_values(instrument: &Instrument, expected: &[f64]) {
    let values = Vec::from_iter(instrument.readings.iter().map(|own| own.value));
    let is_near = |(a, b): (&f64, &f64)| (a / b - 1.0).abs() < 1e-5;
    assert!(
        values.len() == expected.len() && values.iter().zip(expected).all(is_near),
        "{values:?}"
    );
}

#[test]
fn a_logbook_gives_heads_and_flows_in_the_models_terms() {
    let record = "North dam\nDate;Reservoir level (m AOD);pz-1 (kPa);PZ2;outflow_toe (L/s);Remarks\n\
        13/01/24;108,5;49,05;dry;3,0;\n20/01/24;109;-999;104,5;4;ice\n27/01/24;108;blocked;Dry;;\n";
    let readings = read(
        "length = 200\nnoise = { PZ1 = 0.981, outflow_toe = '5%' }",
        record,
    )
    .unwrap();
    let [first, second, weir] = &readings.instruments[..] else {
        panic!()
    };
    assert_values(first, &[106.0]);
    assert_values(second, &[104.0, 104.5, 104.0]);
    assert_values(weir, &[1.5e-5, 2e-5]);
    assert!(
        second
            .readings
            .iter()
            .map(|own| own.is_dry)
            .eq([true, false, true])
    );
    assert!(matches!(first.noise, Some(Noise::Fixed(0.0999..0.1001))));
    assert_eq!((second.noise, weir.noise), (None, Some(Noise::Share(0.05))));
    assert_eq!(
        readings.held_at(2, &file("").model).unwrap().net_head(0.0),
        6.0
    );
    assert_eq!(readings.clock.rows_until("20/01/24").unwrap(), 2);
    assert!(matches!(&readings.notes[..], [only] if only.contains("\"blocked\" at line 5")));
}

#[test]
fn the_table_maps_headers_depths_and_another_datum() {
    let table = "datum = 300\nignore = ['PZ 2 temp']\n[readings.columns]\nLake = 'pool'\n\
        Dip = { probe = 'PZ2', depth_below = 411 }\n'V-notch' = { outflow = ['toe'] }";
    let record =
        "date,Lake (ft),PZ1,Dip (cm),V-notch (L/s/m),PZ 2 temp\n2024-01-31,1340,407,550,0.02,9\n";
    let readings = read(table, record).unwrap();
    assert!((readings.levels[0].by_row[0] - 108.432).abs() < 1e-9);
    for (instrument, value) in readings.instruments.iter().zip([107.0, 105.5, 2e-5]) {
        assert_values(instrument, &[value]);
    }
    assert_eq!(
        (readings.instruments[2].name.as_str(), readings.notes.len()),
        ("V-notch", 0)
    );
}

#[test]
fn a_steady_reading_needs_a_level_of_about_its_own_day() {
    let record =
        "date,pool,PZ1\n2024-01-01,108,\n2024-01-02,,106\n2024-01-09,,106.2\n2024-01-21,109,107\n";
    let readings = read("", record).unwrap();
    assert_values(&readings.instruments[0], &[106.0, 107.0]);
    assert!((readings.levels[0].by_row[1] - 108.05).abs() < 1e-9);
    assert_eq!(
        readings.notes,
        ["readings on dates without a water level are left out (1 of 3)"]
    );
}

#[test]
fn slips_are_refused_with_their_fix() {
    let cases = [
        ("", "pool,PZ1,PZZ2", "108,106,105", "did you mean `PZ2`?"),
        (
            "",
            "Lake,PZ1,PZ2",
            "108,106,105",
            "\"Lake\" matches no probe or boundary",
        ),
        (
            "",
            "pool,PZ1,PZ1 (kPa)",
            "108,106,49",
            "records the same as \"PZ1\"",
        ),
        ("", "pool,PZ1 (Hz),PZ2", "108,2000,105", "unknown unit"),
        ("", "pool,PZ1,PZ2", "408,106,105", "408 m at line 2"),
        (
            "",
            "pool,toe,note",
            "108,102,x",
            "no piezometer or weir has a reading",
        ),
        (
            "noise = { PZ3 = 0.1 }",
            "pool,PZ1,PZ2",
            "108,106,105",
            "unknown key",
        ),
        (
            "columns = { A = 'PZ22' }",
            "pool,PZ1,A",
            "108,106,105",
            "did you mean `PZ2`?",
        ),
    ];
    for (table, header, row, words) in cases {
        let error = read(table, &format!("date,{header}\n2024-01-31,{row}\n")).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    let readings = read("", "date,pool,PZ1,Rain (mm)\n2024-01-31,108,106,3\n").unwrap();
    assert!(readings.notes[0].contains("\"Rain (mm)\" matches no probe"));
}

#[test]
fn a_rewritten_file_has_its_settings_and_keeps_its_comments() {
    let settings = [
        Setting::number("zone.fill.soil.ks", 2.5e-6),
        "boundary.pool.water_level = '350 ft'".parse().unwrap(),
        Setting::number("section.element_size", 2.0),
    ];
    let changed = file("").with(&settings).unwrap();
    let text = changed.document().rewritten();
    assert!(
        text.contains("soil = { preset = \"sand\", ks = 2.5e-6 }  # from the pit"),
        "{text}"
    );
    assert!(text.contains("# Synthetic."));
    let again =
        ModelFile::from_document(&Document::parse("again.toml", &text).unwrap(), &[]).unwrap();
    assert_eq!(
        format!("{:?}", *again.model),
        format!("{:?}", *changed.model)
    );
    assert_eq!(file("").document().rewritten(), MODEL);
}
