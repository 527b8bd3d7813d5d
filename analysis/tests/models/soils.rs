//! Soils' curves in a flow, and conductivities that look like permeabilities.

use crate::{assert_near, column, head, model, refusal, steady};

#[test]
fn a_vendors_short_table_is_read_as_the_vendor_reads_it() {
    let text = include_str!("cases/four-row-table.toml");
    assert_near(steady(&model(text), 1.0).discharge(), 4.8e-8, 0.01);
    assert!(steady(&model(&text.replace("semi-log", "log-log")), 1.0).discharge() < 3.3e-8);
}

/// Under rain, a freely drained column has the suction at which it conducts just that.
#[test]
fn each_curve_conducts_the_rain_at_its_own_suction() {
    let table = "conductivity = [[1, 1e-6], [9, 1e-8]], interpolation";
    for (soil, rain, suction) in [
        (
            "ks = 1e-6, air_entry = 0.3, lambda = 2".to_owned(),
            1e-6 / 256.0,
            0.6,
        ),
        (
            "ks = 1e-6, curve = 'Brooks Corey', air_entry = 0.3, lambda = 2, l = 0".to_owned(),
            1e-6 / 64.0,
            0.6,
        ),
        (
            "ks = 1e-6, alpha = 2, n = 2, l = -2".to_owned(),
            2e-6 * (1.5 - 2.0_f64.sqrt()),
            0.5,
        ),
        (format!("{table} = 'log-log'"), 1e-7, 3.0),
        (format!("{table} = 'semi-log'"), 1e-7, 5.0),
        (format!("{table} = 'linear'"), 5.05e-7, 5.0),
    ] {
        let text = column(
            &format!("{{ {soil} }}"),
            "free_drainage = true",
            &format!("rain = {rain}"),
        );
        assert_near(
            0.5 - head(&steady(&model(&text), 1.0), 0.5, 0.5),
            suction,
            3e-4,
        );
    }
}

#[test]
fn a_curve_refuses_what_it_cannot_use() {
    for (soil, message) in [
        (
            "{ ks = 1, lambda = 2 }",
            "a brooks-corey curve needs `air_entry`",
        ),
        ("{ preset = 'sand', l = -4 }", "l is -4 but must be above"),
        (
            "{ preset = 'sand', interpolation = 'linear' }",
            "does not use this",
        ),
        ("{ preset = 'sand', angle = 200 }", "from -180 to 180"),
    ] {
        let found = refusal(&column(soil, "head = 0", "head = 1"));
        assert!(found.contains(message), "{found}");
    }
}

#[test]
fn a_permeability_is_questioned_and_a_liner_is_not() {
    let alone = |soil: &str| column(soil, "head = 1", "head = 2");
    let found = refusal(&alone("{ ks = 1e-14 }"));
    assert!(
        found.starts_with("model.toml:1: zone[1].soil.ks is 1e-14 but"),
        "{found}"
    );
    assert!(
        found.contains("m², write 9.77e-8") && found.contains("\"1e-14 m/s\""),
        "{found}"
    );
    assert!(refusal(&alone("{ conductivity = [[1, 1e-17], [0, 1e-14]] }")).contains("is 1e-14"));
    for meant in ["{ ks = '1e-18 m/s' }", "{ ks = 1e-13 }"] {
        assert!(steady(&model(&alone(meant)), 0.25).discharge() > 0.0);
    }
    let lined = |ks: &str| {
        let liner = format!(
            "}}, {{ name = 'liner', overlay = true, outline = [[0, 0.5], [1, 0.5], [1, 0.502], [0, 0.502]], soil = {{ ks = {ks} }} }}]"
        );
        alone("'sand'").replacen("}]", &liner, 1)
    };
    assert_near(
        steady(&model(&lined("1e-15")), 1.0).discharge(),
        5e-13,
        1e-3,
    );
    assert!(refusal(&lined("1e-17")).contains("permeability"));
}
