//! What every command shares.

use crate::sandbox::Sandbox;

#[test]
fn completions_cover_the_general_options() {
    let sandbox = Sandbox::new();
    let script = sandbox.text(&["completions", "bash"]);
    assert!(script.contains("--threads"));
    let json = sandbox.json(&["completions", "bash"]);
    assert_eq!(json["text"].as_str().unwrap().trim(), script.trim());
}

#[test]
fn a_wrong_thread_count_is_bad_input() {
    for threads in ["0", "100000", "two"] {
        Sandbox::new().refuses(
            &["completions", "bash", "--threads", threads],
            &["--threads"],
        );
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = Sandbox::new();
    let output = sandbox
        .command(&["completions", "bash"])
        .stdout(writer)
        .output()
        .unwrap();
    assert!(output.status.success());
    assert_eq!(output.stderr, b"");
}
