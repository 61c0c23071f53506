//! The Monado that `tools/xr-runtime` started, and programs that run against it.

use std::{
    env,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use glam::Vec3;
use gripwright_runtime::{Side, internal::Rigid};
use serde_json::Value;

use super::repository;

/// Software rendering on a busy machine shows a few frames a second.
const TIMEOUT: Duration = Duration::from_secs(45);

/// Polls until `check` gives something.
#[track_caller]
pub fn eventually<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(start.elapsed() < TIMEOUT, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(100));
    }
}

pub struct Monado {
    process: String,
}

impl Monado {
    /// Fails outside `tools/xr-runtime`, where a test would reach the machine's own runtime.
    pub fn of_this_run() -> Self {
        let monado = Self { process: env::var("MONADO_PID").expect("run this through .ci/run") };
        monado.set("reset head.position=0,1.6,0");
        monado
    }

    /// Sets fields of the remote driver, as `tools/xr_remote.py` names them.
    pub fn set(&self, fields: &str) {
        let mut command = Command::new("python3");
        command.arg(repository("tools/xr_remote.py")).args(fields.split_whitespace());
        assert!(command.status().unwrap().success());
    }

    /// Moves a controller, whose grip pose, aim pose and wrist are one.
    pub fn place(&self, side: Side, Rigid { position, rotation }: Rigid) {
        let position = triple(position);
        let axis = triple(rotation.xyz());
        let w = rotation.w;
        self.set(&format!("{side}.position={position} {side}.orientation={axis},{w}"));
    }

    pub fn kill(self) {
        let killed = Command::new("sh").args(["-c", "kill -KILL \"$0\"", &self.process]).status();
        assert!(killed.unwrap().success());
    }
}

pub fn triple(Vec3 { x, y, z }: Vec3) -> String {
    format!("{x},{y},{z}")
}

/// A child process that ends with the test.
pub struct Running(pub Child);

impl Running {
    #[track_caller]
    pub fn exit_code(&mut self) -> Option<i32> {
        eventually("the program to end", || self.0.try_wait().unwrap()).code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// `gripwright xr --json`, once it is ready.
pub struct Preview {
    pub process: Running,
    lines: mpsc::Receiver<String>,
    pub props: Vec<(String, Vec3)>,
}

impl Preview {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let stdout = child.stdout.take().unwrap();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|l| sender.send(l))
        });
        let mut preview = Self { process: Running(child), lines, props: Vec::new() };
        let ready = preview.event();
        assert_eq!(ready["event"], "ready");
        for (name, point) in ready["props"].as_object().unwrap() {
            let point: [f32; 3] = serde_json::from_value(point.clone()).unwrap();
            preview.props.push((name.clone(), point.into()));
        }
        preview
    }

    #[track_caller]
    pub fn event(&self) -> Value {
        let line = self.lines.recv_timeout(TIMEOUT).expect("no event came");
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("{line:?} is not JSON"))
    }
}
