use fem3d::{Curve, Soil, Start};

use super::*;

/// Reads `x = {text}` with `read`.
fn read<T>(text: &str, read: impl FnOnce(Value) -> Result<T, InputError>) -> Result<T, String> {
    let document = Document::parse("f.toml", &format!("# A file\nx = {text}\n"));
    let result = document.and_then(|document| read(document.root(&["x"])?.required("x")?));
    result.map_err(|error| error.to_string())
}

fn soil(text: &str) -> Result<Soil, String> {
    read(text, |value| value.soil())
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, String>, words: &str) {
    let message = result.unwrap_err();
    assert!(
        message.starts_with("f.toml:2: ") && message.contains(words),
        "{message}"
    );
}

#[test]
fn units_convert_to_si() {
    use Dimension::*;
    for (text, dimension, expected) in [
        ("100 ft", Length, 30.48),
        ("250cm", Length, 2.5),
        ("17,5 M", Length, 17.5),
        ("0,125", Length, 0.125),
        ("−3 m", Length, -3.0),
        ("8,25e-5 m/s", Velocity, 8.25e-5),
        ("1E-3 cm/s", Velocity, 1e-5),
        ("864 cm / day", Velocity, 1e-4),
        ("1 ft/day", Velocity, 0.3048 / 86_400.0),
        ("0.145 1/cm", PerLength, 14.5),
        ("0.145/cm", PerLength, 14.5),
        ("0.145 cm^-1", PerLength, 14.5),
        ("0.1 1/kPa", PerLength, 0.981),
        ("19.62 kPa", Suction, 2.0),
        ("1.5 days", Time, 129_600.0),
        ("60%", Ratio, 0.6),
    ] {
        let found = dimension.parse(text).unwrap();
        assert!((found / expected - 1.0).abs() < 1e-14, "{text} is {found}");
    }
}

#[test]
fn a_doubtful_number_is_refused_with_its_cause() {
    for (text, cause) in [
        ("\"1,200 ft\"", "decimals or thousands"),
        ("\"1.200,5 m\"", "decimals or thousands"),
        ("\"1 200 m\"", "decimals or thousands"),
        ("\"30 m/s\"", "unit must be m, cm"),
        ("\"tall\"", "must be a length"),
        ("nan", "finite"),
        ("1e999", "finite"),
        ("true", "must be a length"),
        ("30,5", "decimal point, not a comma"),
        ("98 ft", "goes in quotes"),
        (".5", "digit on both sides"),
        ("“98 ft”", "straight quotes"),
        ("\u{a0}\"98 ft\"", "no-break space"),
    ] {
        assert_refused(read(text, |value| value.quantity(Dimension::Length)), cause);
    }
}

#[test]
fn slopes_must_say_which_side_is_which() {
    let slope = |text| read(text, |value| value.slope());
    for text in ["2.5", "\"2.5H:1V\"", "\"1v : 2,5h\"", "\"5H:2V\""] {
        assert_eq!(slope(text), Ok(2.5));
    }
    assert_refused(slope("\"1:2.5\""), "ambiguous");
    for text in ["\"40%\"", "\"1H:0V\"", "\"2H:1H\"", "-1"] {
        assert_refused(slope(text), "run per unit rise");
    }
}

#[test]
fn windows_files_read_and_hash_like_clean_ones() {
    let clean = Document::parse("a", "a = 1\nb = 2\n").unwrap();
    let windows = Document::parse("a", "\u{feff}a = 1\r\nb = 2\r\n").unwrap();
    assert_eq!(clean.hash(), windows.hash());
}

#[test]
fn unknown_keys_and_presets_suggest_the_right_one() {
    assert_refused(soil("\"sandy-lome\""), "did you mean `sandy-loam`?");
    assert_refused(
        soil("{ ks = 1, anisotrophy = 2 }"),
        "`x.anisotrophy`; did you mean `anisotropy`?",
    );
    assert_refused(soil("{ ks = 1, Ks = 2 }"), "given twice");
}

#[test]
fn soils_are_read_as_typed_and_presets_keep_their_air_entry() {
    assert_eq!(soil("\"Sandy Loam\""), Ok(Soil::SANDY_LOAM));
    assert_eq!(
        soil("{ Ks = 1e-3, curve = 'saturated' }"),
        Ok(Soil::saturated(1e-3))
    );
    assert_eq!(
        soil("{ preset = \"SAND\", ks = 1e-3 }"),
        Ok(Soil {
            ks: 1e-3,
            ..Soil::SAND
        })
    );
    let curve = |text| soil(text).unwrap().curve;
    let with_entry = |alpha, n, air_entry| Curve::VanGenuchten {
        alpha,
        n,
        air_entry,
        l: Curve::MUALEM_L,
    };
    assert_eq!(curve("{ ks = 1e-3 }"), Curve::Sharp);
    for (text, air_entry) in [
        ("{ preset = 'silt-loam', n = 1.5 }", 0.02),
        ("{ preset = 'silt-loam', alpha = 2, n = 1.5 }", 0.0),
        ("{ ks = 1, alpha = 2, n = 1.5 }", 0.0),
        ("{ air_entry = 0.1, ks = 1, alpha = 2, n = 1.5 }", 0.1),
    ] {
        assert_eq!(curve(text), with_entry(2.0, 1.5, air_entry));
    }
    assert_eq!(
        curve("{ ks = 1, curve = \"Gardner\", alpha = 2 }"),
        Curve::Gardner { alpha: 2.0 }
    );
}

#[test]
fn a_wrong_soil_names_the_property() {
    assert_refused(
        soil("{ preset = \"clay\", n = 0.85 }"),
        "x.n is 0.85 but must be above 1; if",
    );
    assert_refused(soil("{ ks = 1, alpha = 2 }"), "needs `n`");
    assert_refused(
        soil("{ ks = 1, curve = \"gardner\", alpha = 2, n = 2 }"),
        "does not use this",
    );
    assert_refused(soil("{ alpha = 2, n = 2 }"), "`ks`");
    assert_refused(
        soil("{ conductivity = [[0, 1e-6], [1, 1e-5]] }"),
        "cannot rise",
    );
}

#[test]
fn a_soil_in_a_transient_run_states_what_it_stores() {
    let storing = |text| read(text, |value| value.storing_soil());
    for (text, missing) in [
        ("{ ks = 1e-8 }", "add `theta_s` and `specific_storage`,"),
        ("{ ks = 1, specific_storage = 0 }", "add `theta_s`,"),
        (
            "{ ks = 1, alpha = 2, n = 2, theta_s = 0.4 }",
            "add `specific_storage`,",
        ),
        ("{ ks = 1, curve = 'saturated' }", "add `specific_storage`,"),
        (
            "{ conductivity = [[0, 1], [1, 0.1]] }",
            "add `water_content` and",
        ),
    ] {
        assert_refused(storing(text), missing);
    }
    let storage = |text| storing(text).unwrap().specific_storage;
    assert_eq!(storage("{ preset = 'clay', ks = 1e-9 }"), 1e-3);
    assert_eq!(storage("{ preset = 'clay', specific_storage = 0 }"), 0.0);
}

#[test]
fn tabulated_curves_keep_their_own_suctions() {
    let soil = soil(
        "{ suction_unit = \"cm\", conductivity = [[1000, 1e-9], [0, 1e-5], [10, 1e-5]], \
           water_content = [[0, 0.4], [\"1 m\", 0.3], [1000, 0.2]] }",
    );
    let soil = soil.unwrap();
    assert_eq!((soil.ks, soil.theta_s, soil.theta_r), (1e-5, 0.4, 0.2));
    assert!((soil.curve.relative_conductivity(1.0) - 1e-2).abs() < 1e-12);
    assert!((soil.curve.effective_saturation(1.0) - 0.5).abs() < 1e-12);
}

#[test]
fn series_and_points_take_units() {
    let series = |text| read(text, |value| value.series(Dimension::Length));
    assert_eq!(
        series("[[0, 8], [\"2 h\", \"200 cm\"]]")
            .unwrap()
            .at(3600.0),
        5.0
    );
    assert_refused(series("[[5, 8], [1, 0]]"), "x[2] is [1, 0] but times must");
    let points = |text| read(text, |value| value.points(2));
    assert_eq!(
        points("[[0, \"100 cm\"], [2, 3]]"),
        Ok(vec![[0.0, 1.0], [2.0, 3.0]])
    );
    assert_refused(
        points("[[0, 1], [2,5, 3]]"),
        "decimal points and not commas",
    );
}

#[test]
fn a_transient_table_gives_its_start_and_times() {
    let transient = |text| {
        read(text, |value| {
            Transient::read(&value.table(&Transient::KEYS)?)
        })
    };
    let even = transient("{ end = \"2 min\", outputs = 2, start = { water_table = 3 } }").unwrap();
    assert_eq!(even.times, [60.0, 120.0]);
    assert!(matches!(even.start, Start::Hydrostatic(3.0)));
    assert_eq!(
        transient("{ times = [0, 5, 9] }").unwrap().times,
        [5.0, 9.0]
    );
    assert_refused(transient("{ times = [5, 5] }"), "later than");
    assert_refused(transient("{ end = 5, times = [5] }"), "keep one");
}

#[test]
fn no_prefix_or_deep_nesting_of_a_file_panics() {
    let text = "x = { preset = \"sänd\", ks = \"8,25e-5 m/s\", conductivity = [[0, 1], [1, 0.5]] }";
    for (end, _) in text.char_indices().skip(4) {
        assert!(soil(&text[4..end]).is_err());
    }
    assert!(soil(&"[".repeat(100_000)).is_err());
}
