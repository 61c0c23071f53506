//! `replay`, and `inspect` for a take.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Error, Result, ensure};
use gripwright_authoring::CompiledLibrary;
use gripwright_review::StageLink;
use gripwright_runtime::{Input, Side};
use gripwright_stage::{Event, Replay, open_take};
use gripwright_sync::{Sample, Take, internal::TakeEvent};
use serde_json::{Value, json};

use crate::{args, embedded, files::library_or_starter, review::ReviewSession, say, warn};

/// Between the frames that a replay sends to a review.
const PERIOD: Duration = Duration::from_micros(11_111);

fn open(path: &Path) -> Result<Take> {
    let (take, warning) = open_take(path).map_err(Error::msg)?;
    if let Some(warning) = &warning {
        warn(warning);
    }
    Ok(take)
}

fn rounded(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

pub fn inspect(path: &Path, as_json: bool) -> Result<()> {
    let take = open(path)?;
    let mut head = 0;
    let mut hands = [[0; 2]; 2];
    for sample in take.samples(0) {
        head += usize::from(sample.head.is_some());
        for (counts, Input { world_from_grip, joints, .. }) in hands.iter_mut().zip(sample.inputs) {
            counts[0] += usize::from(world_from_grip.is_some());
            counts[1] += usize::from(joints.is_some());
        }
    }
    let frames = take.frames();
    let seconds = rounded(take.seconds());
    if as_json {
        let [left, right] =
            hands.map(|counts| json!({ "controller": counts[0], "joints": counts[1] }));
        let with = json!({ "head": head, "left": left, "right": right });
        let report = json!({ "frames": frames, "seconds": seconds, "frames_with": with, "unread_bytes": take.unread_bytes() });
        say(format_args!("{report:#}"));
    } else {
        say(format_args!("a take of {frames} frames, {seconds:.2} s\nhead: {head} frames"));
        for (side, [controller, joints]) in Side::ALL.into_iter().zip(hands) {
            say(format_args!(
                "{side}: a controller in {controller} frames, tracked joints in {joints}"
            ));
        }
    }
    Ok(())
}

/// Prints a grab or a release. `more` is one further field, such as whose it was.
pub fn say_event(event: &Event, more: Option<(&str, Value)>, as_json: bool) {
    let (event, side, grip) = match event {
        Event::Grab(side, grip) => ("grab", side.name(), grip.to_string()),
        Event::Release(side, grip) => ("release", side.name(), grip.to_string()),
    };
    let mut line = json!({ "event": event, "side": side, "grip": grip });
    let mut text = format!("{event} {grip} ({side})");
    if let Some((key, value)) = more {
        text = value.as_str().map_or(format!("{:.2} s", value.as_f64().unwrap_or(0.0)), Into::into)
            + ": "
            + &text;
        line[key] = value;
    }
    say(if as_json { line.to_string() } else { text });
}

pub fn replay(args: &args::Replay) -> Result<()> {
    let take = Arc::new(open(&args.take)?);
    let name = args.take.display();
    ensure!(take.frames() > 0, "{name}: the take has no frames");
    ensure!(!take.is_damaged(), "{name}: the take is damaged after frame {}", take.frames());
    if !take.notes().iter().any(|(_, note)| matches!(note, TakeEvent::Set(_) | TakeEvent::Place(_)))
    {
        warn(format!("{name} does not say where the props were, so its hands may miss them"));
    }
    let library = library_or_starter(args.library.as_deref())?;
    let compiled = Arc::new(CompiledLibrary::compile(&library, &embedded::tools().models, None)?);
    compiled.absent.iter().for_each(warn);
    compiled.diagnostics().iter().for_each(warn);
    let mut replay = Replay::new(take.clone(), compiled.clone());
    let play_until = |replay: &mut Replay, seconds: f64| {
        for (frame, event) in replay.seek(take.frames_until(seconds), usize::MAX) {
            say_event(&event, Some(("seconds", json!(rounded(take.time_of(frame))))), args.json);
        }
    };
    let end = args.seconds.map_or(f64::INFINITY, f64::from);
    let review_session = ReviewSession::enter(&args.review, &compiled, args.json)?;
    if !review_session.is_on() {
        play_until(&mut replay, end);
        return ensure_none_stopped(&replay);
    }

    // In a review it plays in real time, and then stands as it ended.
    let mut stage_link = StageLink::default();
    let start = Instant::now();
    let mut then = 0.0;
    stage_link.live.review = review_session.link();
    while then < end && review_session.report()? {
        let now = start.elapsed().as_secs_f64();
        let seconds = (now - std::mem::replace(&mut then, now)) as f32;
        play_until(&mut replay, now);
        if now > take.seconds() {
            let last = take.samples(take.frames() - 1).next().unwrap_or_default();
            for event in &replay.stage.step(&Sample::new(seconds, last.head, last.inputs)) {
                say_event(event, None, args.json);
            }
        }
        let head = replay.head();
        for (name, event) in stage_link.share(&mut replay.stage, seconds, head) {
            say_event(&event, Some(("peer", name.into())), args.json);
        }
        std::thread::sleep(
            PERIOD.saturating_sub(start.elapsed().saturating_sub(Duration::from_secs_f64(now))),
        );
    }
    ensure_none_stopped(&replay)
}

fn ensure_none_stopped(replay: &Replay) -> Result<()> {
    let errors = replay.stage.ever_stopped();
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    Ok(())
}
