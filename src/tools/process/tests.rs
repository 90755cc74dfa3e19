use super::*;

fn limits() -> Limits {
    let cancellation = Cancellation::default();
    Limits { time: Duration::from_secs(60), output_bytes: 4 << 20, cancellation }
}

fn shell(script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    command
}

#[test]
fn input_and_output_larger_than_a_pipe_pass_through() {
    let input = vec![b'x'; 1 << 20];
    let finished = run(&mut shell("cat; echo done >&2; exit 3"), &input, &limits()).unwrap();
    assert!(finished.stdout == input);
    assert_eq!((finished.status.code(), &*finished.stderr), (Some(3), &b"done\n"[..]));
    assert!(run(&mut shell("true"), &input, &limits()).unwrap().status.success());
}

#[test]
fn a_hung_process_meets_the_time_limit() {
    let limits = Limits { time: Duration::from_millis(50), ..limits() };
    let outcome = run(&mut shell("sleep 100"), &vec![0; 1 << 20], &limits);
    assert!(matches!(outcome, Err(Error::TimeLimit(_))), "{outcome:?}");
}

#[test]
fn a_flood_meets_the_output_limit_wherever_it_goes() {
    for script in ["yes", "yes >&2", "mkdir deep; yes > deep/file"] {
        let scratch = Scratch::new().unwrap();
        let outcome = run(shell(script).current_dir(scratch.path()), b"", &limits());
        assert!(matches!(outcome, Err(Error::OutputLimit(_))), "{script}");
    }
}

#[test]
fn another_thread_can_cancel() {
    let (limits, process) =
        (limits(), Process::start(&mut shell("sleep 100"), Stderr::Apart).unwrap());
    let cancellation = limits.cancellation.clone();
    let waiting = thread::spawn(move || process.finish(b"", &limits));
    cancellation.cancel();
    assert!(matches!(waiting.join().unwrap(), Err(Error::Cancelled)));
}

#[test]
fn nothing_is_left_behind() {
    let scratch = Scratch::new().unwrap();
    let mut command = shell("(until [ -e go ]; do sleep 0.01; done; touch survived) &");
    run(command.current_dir(scratch.path()), b"", &limits()).unwrap();
    File::create(scratch.path().join("go")).unwrap();
    thread::sleep(Duration::from_millis(200));
    assert!(!scratch.path().join("survived").exists());

    let folder = scratch.path().to_owned();
    drop(scratch);
    assert!(!folder.exists());
}
