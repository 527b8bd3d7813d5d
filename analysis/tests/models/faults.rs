//! Inputs that other seepage programs have got wrong.

use crate::{assert_near, at_end, column, example, head, model, steady};

const BOWLES_SOIL: &str = "ks = 6.67e-6, alpha = 0.2835, n = 2.765";

#[test]
fn a_clay_dam_converges_with_and_without_an_air_entry() {
    for air_entry in [0.0, 0.02] {
        let clay = format!("ks = 5.6e-7, alpha = 0.8, n = 1.09, air_entry = {air_entry}");
        let flow = steady(
            &model(&example("bowles.toml").replace(BOWLES_SOIL, &clay)),
            1.0,
        );
        assert!(flow.discharge() > 1e-6);
        assert_near(
            flow.outflow("downstream").unwrap(),
            flow.inflow("upstream").unwrap(),
            1e-6,
        );
    }
}

#[test]
fn a_seepage_face_lets_water_out_but_never_in() {
    let under = |base| {
        steady(
            &model(&column(
                "{ preset = 'loam', ks = 1e-5 }",
                base,
                "seepage_face = true",
            )),
            1.0,
        )
    };
    assert_near(under("head = 2").outflow("top").unwrap(), 1e-5, 1e-7);
    let still = under("head = 0.5");
    assert_eq!((still.discharge(), still.mass_balance()), (0.0, 0.0));
    assert_near(head(&still, 0.5, 1.0) - 1.0, -0.5, 1e-7);
}

#[test]
fn a_face_carries_the_inflow_under_no_pressure() {
    let flow = steady(&model(example("clement.toml")), 1.0);
    assert!(flow.outflow("downstream").unwrap() > 0.0);
    assert_near(flow.outflow("downstream").unwrap(), flow.discharge(), 1e-6);
    for y in (20..=100).map(|tenths| f64::from(tenths) / 10.0) {
        assert!(head(&flow, 10.0, y) <= y + 1e-9);
    }
}

#[test]
fn a_pond_soaks_into_dry_loam() {
    let pond = model(
        &(column("'loam'", "flux = 0", "head = 1.05")
            + "transient = { start = { pressure_head = -50 }, end = '4 h' }"),
    );
    let flow = at_end(&pond, 1.0);
    assert!(head(&flow, 0.5, 0.9) > 0.8 && head(&flow, 0.5, 0.5) < -49.0);
    assert!(flow.stored() > 0.05 && flow.mass_balance() < 1e-6);
    assert_near(at_end(&pond, 2.0).stored(), flow.stored(), 1e-3);
}

#[test]
fn any_mesh_and_first_guess_give_one_answer() {
    let dam = model(example("bowles.toml"));
    let expected = steady(&dam, 1.0).discharge();
    for refine in [0.6, 1.5] {
        let problem = crate::problem(&dam, refine);
        let from = |level| {
            problem
                .solve_steady_from(&vec![level; problem.mesh().nodes().len()])
                .unwrap()
                .discharge()
        };
        assert_near(from(20.0), from(-20.0), 1e-6);
        assert_near(from(20.0), expected, 2e-3);
    }
}

#[test]
fn a_flux_is_per_unit_area() {
    let text = column("'loam'", "head = 0", "flux = 1e-6").replace("[1, ", "[2, ");
    assert_near(
        steady(&model(&text), 1.0).inflow("top").unwrap(),
        2e-6,
        1e-12,
    );
}

#[test]
fn rain_that_the_soil_cannot_take_runs_off_a_seepage_face() {
    let rain = "seepage_face = true }, { name = 'rain', along = [[0, 1], [1, 1]], flux = 5e-5";
    let flow = steady(
        &model(&column("{ preset = 'loam', ks = 1e-5 }", "head = 0", rain)),
        1.0,
    );
    assert_near(flow.outflow("base").unwrap(), 1e-5, 1e-6);
    assert_near(flow.outflow("top").unwrap(), 4e-5, 1e-6);
}

#[test]
fn units_do_not_change_the_answer() {
    let in_feet = |metres: f64| format!("'{} ft'", metres / 0.3048);
    let text = example("bowles.toml")
        .replace("[50, 20]", &format!("[{}, '2000 cm']", in_feet(50.0)))
        .replace("18.5", &in_feet(18.5))
        .replace(
            BOWLES_SOIL,
            "ks = '57.6288 cm/day', alpha = '0.002835 1/cm', n = 2.765",
        );
    assert_near(
        steady(&model(&text), 1.0).discharge(),
        steady(&model(example("bowles.toml")), 1.0).discharge(),
        1e-6,
    );
}
