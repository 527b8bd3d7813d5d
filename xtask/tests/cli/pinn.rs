use crate::sandbox::Sandbox;

#[test]
fn a_dam_gives_its_surface_in_its_own_units_and_every_file() {
    let sandbox = Sandbox::new();
    let result = sandbox.json(&["pinn", "--dam", "50, 50, 0", "--out", "run"]);
    let surface = result["surface"].as_array().unwrap();
    assert_eq!(
        (surface.len(), &surface[0]["y"], &surface[40]["x"]),
        (41, &50.0.into(), &50.0.into())
    );
    assert_eq!(surface[40]["y"], result["exit_height"]);
    assert!((result["exit_height"].as_f64().unwrap() / 50.0 - 0.3682383).abs() < 3e-4);
    assert!((result["discharge"].as_f64().unwrap() / 25.0 - 1.0).abs() < 3e-4);
    assert_eq!(result["stop"], "converged");

    assert_eq!(sandbox.read("run/surface.csv").lines().count(), 1 + 41);
    assert_eq!(sandbox.read("run/head.csv").lines().count(), 1 + 41 * 41);
    assert_eq!(
        sandbox.read("run/loss.csv").lines().count() - 1,
        result["iterations"]
    );
    assert!(sandbox.path("run/weights.safetensors").is_file());
    let report = sandbox.read("run/report.html");
    assert!(
        report.contains("Finite elements")
            && report.contains("Flow line")
            && !report.contains("NaN")
    );
}

#[test]
fn a_run_that_has_not_converged_says_so_and_fails() {
    let printed = Sandbox::new().exits(
        1,
        &[
            "pinn",
            "--dam",
            "1,1000,0",
            "--strategy",
            "explicit",
            "--json",
        ],
    );
    assert_eq!(printed.json()["converged"], false);
    assert!(
        printed.stderr.contains("has not converged"),
        "{}",
        printed.stderr
    );
}

#[test]
fn a_short_run_of_the_papers_recipe_writes_its_files_and_fails() {
    let sandbox = Sandbox::new();
    let run = ["pinn", "--case=2", "--recipe=paper", "--strategy=explicit"];
    let printed = sandbox.exits(
        1,
        &[&run[..], &["--steps=200", "--out=run", "--json"]].concat(),
    );
    assert_eq!(printed.json()["converged"], false);
    assert!(
        printed.stderr.contains("more --steps"),
        "{}",
        printed.stderr
    );
    assert!(
        sandbox
            .read("run/report.html")
            .contains("has not converged")
    );
}

#[test]
fn without_a_dam_it_prints_the_papers_tables() {
    let printed = Sandbox::new().exits(1, &["pinn", "--recipe", "paper", "--steps", "2"]);
    for expected in ["Table 3", "0.039", "Table 4", "3271.08", "iteration limit"] {
        assert!(printed.stdout.contains(expected), "{}", printed.stdout);
    }
    assert_eq!(printed.stderr.matches("has not converged").count(), 6);
}

#[test]
fn the_sensitivity_table_has_every_density_and_threshold() {
    let args = [
        "pinn",
        "--recipe=paper",
        "--steps=1",
        "--sensitivity",
        "--json",
    ];
    let printed = Sandbox::new().exits(1, &args);
    assert!(
        printed.stderr.contains("12 of the 12 runs"),
        "{}",
        printed.stderr
    );
    let result = printed.json();
    let runs = result["runs"].as_array().unwrap();
    assert_eq!(runs.len(), 12);
    assert!(runs.iter().all(|run| run["converged"] == false));
    assert_eq!(
        (
            &runs[7]["density"],
            &runs[7]["epsilon"],
            &runs[7]["published"]
        ),
        (&50.into(), &1e-5.into(), &4.45e-3.into())
    );
}

#[test]
fn bad_dams_and_stray_options_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("taken", "");
    for (args, words) in [
        (&["--dam", "1,1,1"][..], "below the reservoir level"),
        (&["--dam", "1,-2,0"], "width L is -2"),
        (&["--dam", "-1,2,0"], "reservoir level H is -1"),
        (&["--dam", "1,0,5,0,5"], "three numbers"),
        (&["--case", "4"], "1..=3"),
        (&["--case", "1", "--density", "10"], "add --recipe paper"),
        (
            &[
                "--recipe",
                "paper",
                "--strategy",
                "implicit",
                "--epsilon",
                "1e-4",
            ],
            "explicit strategy",
        ),
        (&["--recipe", "paper", "--epsilon", "0"], "above 0"),
        (&["--case", "1", "--out", "taken"], "folder for --out"),
    ] {
        sandbox.refuses(&[&["pinn"], args].concat(), &[words]);
    }
}
