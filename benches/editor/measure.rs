//! Clocks, and the time and memory of a process.

use std::{
    collections::BTreeMap,
    fs,
    io::read_to_string,
    process::{Command, Stdio},
};

/// By name. Times are in milliseconds.
pub type Figures = BTreeMap<String, f64>;

pub fn figures<const N: usize>(named: [(&str, f64); N]) -> Figures {
    named.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

/// Tells a process when it was started, by [`wall_ms`].
const STARTED: &str = "BENCH_STARTED_MS";

#[expect(unsafe_code, reason = "std has no CPU clocks")]
fn read(clock: libc::clockid_t) -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a `timespec` that outlives the call.
    assert_eq!(unsafe { libc::clock_gettime(clock, &raw mut time) }, 0);
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
}

/// It is the same in every process.
pub fn wall_ms() -> f64 {
    read(libc::CLOCK_MONOTONIC)
}

pub fn thread_ms() -> f64 {
    read(libc::CLOCK_THREAD_CPUTIME_ID)
}

pub fn process_ms() -> f64 {
    read(libc::CLOCK_PROCESS_CPUTIME_ID)
}

/// The CPU time of this process's threads that have this name.
pub fn named_thread_ms(name: &str) -> f64 {
    let threads = fs::read_dir("/proc/self/task").unwrap().filter_map(|thread| {
        let read = |file| fs::read_to_string(thread.as_ref().ok()?.path().join(file)).ok();
        let nanoseconds: f64 = read("schedstat")?.split(' ').next()?.parse().ok()?;
        (read("comm")?.trim() == name).then_some(nanoseconds / 1e6)
    });
    threads.sum()
}

/// For a process that [`run`] started.
pub fn since_start_ms() -> f64 {
    wall_ms() - std::env::var(STARTED).unwrap().parse::<f64>().unwrap()
}

/// The value that this share of them are below.
pub fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

/// Gives the figures that a process prints as JSON, if any, with its `wall`, `cpu` and `peak MB`.
pub fn run(command: &mut Command) -> Figures {
    run_allowing(command, &[0])
}

#[expect(unsafe_code, reason = "std does not give a child's use of resources")]
#[expect(clippy::zombie_processes, reason = "wait4 reaps it")]
pub fn run_allowing(command: &mut Command, exit_codes: &[i32]) -> Figures {
    let start = wall_ms();
    let mut child = command.env(STARTED, start.to_string()).stdout(Stdio::piped()).spawn().unwrap();
    let printed = read_to_string(child.stdout.take().unwrap()).unwrap();
    let mut status = 0;
    // SAFETY: `rusage` holds only numbers, and both pointers are to values that outlive the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id().cast_signed(), &raw mut status, 0, &raw mut usage);
        usage
    };
    assert!(exit_codes.iter().any(|code| status == code << 8), "{command:?} failed");
    let ms = |time: libc::timeval| time.tv_sec as f64 * 1e3 + time.tv_usec as f64 / 1e3;
    let own = printed.lines().find_map(|line| serde_json::from_str(line).ok());
    let mut figures: Figures = own.unwrap_or_default();
    figures.insert("wall".into(), wall_ms() - start);
    figures.insert("cpu".into(), ms(usage.ru_utime) + ms(usage.ru_stime));
    figures.insert("peak MB".into(), usage.ru_maxrss as f64 * 1024.0 / 1e6);
    figures
}

/// Each figure's median over some runs.
pub fn median(runs: usize, run: impl FnMut() -> Figures) -> Figures {
    let all: Vec<_> = std::iter::repeat_with(run).take(runs).collect();
    let of = |name: &String| quantile(all.iter().map(|all| all[name]).collect(), 0.5);
    all[0].keys().map(|name| (name.clone(), of(name))).collect()
}
