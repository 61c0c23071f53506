//! Reviews on loopback, each on a port that the system gives it.

#[allow(dead_code)]
#[path = "../../runtime/tests/play/fixture.rs"]
mod fixture;
#[allow(dead_code)]
#[path = "../../sync/tests/sync/motion.rs"]
mod motion;

use std::{
    net::{Ipv4Addr, SocketAddr, UdpSocket},
    thread::sleep,
    time::{Duration, Instant},
};

use gripwright_review::{
    Code, LOOPBACK, MAX_MEMBERS, PeerInfo, Review, ReviewError, ReviewEvent, Status,
    listening_address,
};
use gripwright_runtime::Side;
use gripwright_sync::{Fingerprint, Frame};
use motion::{DT, KEY, Player};

fn peer_info(name: &str) -> PeerInfo {
    PeerInfo::new(name, Fingerprint::of(&motion::pack(false)))
}

fn host() -> (Review, SocketAddr, Code) {
    let host = Review::host((Ipv4Addr::LOCALHOST, 0).into(), peer_info("host")).expect("a port");
    let (address, code) = host.hosted().expect("a host");
    (host, address, code)
}

fn join(host: &Review, peer_info: PeerInfo) -> Review {
    let (address, code) = host.hosted().expect("a host");
    Review::join(&address.to_string(), code, peer_info)
}

#[track_caller]
fn until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed().as_secs() < 60, "it never happened");
        sleep(Duration::from_millis(11));
    }
}

fn outcome(guest: &Review) -> Status {
    until(|| guest.status() != Status::Joining);
    guest.status()
}

fn frame(squeeze: f32) -> Frame {
    let mut player = Player::plain(&motion::pack(false));
    player.lay_prop(0.0);
    player.hands.update(DT, &motion::controller(0.0, squeeze), &mut player.props);
    Frame::capture(Some(motion::head(0.0).transform()), &player.hands)
}

#[test]
fn everybody_in_a_full_review_sees_everybody_else_and_one_more_is_told_that_it_is_full() {
    let mut all = vec![host().0];
    for number in 1..MAX_MEMBERS {
        all.push(join(&all[0], peer_info(&number.to_string())));
        assert_eq!(outcome(&all[number]), Status::Seated(number));
    }
    let frame = frame(0.0);
    until(|| {
        let views = all.iter().map(|peer| peer.exchange(&frame).frames);
        let seen =
            views.flatten().filter(|(_, far)| far.head().and(far.palm(Side::Right)).is_some());
        seen.count() == MAX_MEMBERS * (MAX_MEMBERS - 1)
    });
    assert_eq!(outcome(&join(&all[0], peer_info("late"))), Status::Ended(ReviewError::Full));
    drop(all.remove(3));
    until(|| all[1].take_events().contains(&ReviewEvent::Left("3".into())));
    assert_eq!(outcome(&join(&all[0], peer_info("later"))), Status::Seated(3));
    drop(all.remove(0));
    until(|| all[0].status() == Status::Ended(ReviewError::Closed));
}

#[test]
fn the_host_gives_a_prop_to_the_first_who_holds_it_and_to_the_next_when_that_one_falls_silent() {
    let (host, ..) = host();
    let [first, second] = ["first", "second"].map(|name| join(&host, peer_info(name)));
    let holding = frame(1.0);
    let free = frame(0.0);
    until(|| first.exchange(&holding).owners == [(KEY, None)]);
    let id = host.members().iter().find(|member| member.name == "first").unwrap().id;
    until(|| {
        first.exchange(&holding);
        let view = second.exchange(&holding);
        let is_shown =
            view.frames.iter().any(|frame| (frame.0, frame.1.held(Side::Right)) == (id, Some(KEY)));
        is_shown && view.owners == [(KEY, Some(id))]
    });
    until(|| second.exchange(&holding).owners == [(KEY, None)]);
    until(|| second.exchange(&free).owners.is_empty() && host.exchange(&free).owners.is_empty());
}

#[test]
fn a_wrong_code_gets_no_answer() {
    let (host, address, _) = host();
    let guest = Review::join(&address.to_string(), Code::random(), peer_info("guest"));
    assert_eq!(outcome(&guest), Status::Ended(ReviewError::NoAnswer(address)));
    assert!(host.members().is_empty() && host.take_events().is_empty());
}

#[test]
fn another_version_or_pack_is_told_so_and_so_is_the_host() {
    let (host, ..) = host();
    let newer = join(&host, PeerInfo { version: "9.9.9".into(), ..peer_info("newer") });
    let versions = ReviewError::Version { host: peer_info("").version, own: "9.9.9".into() };
    assert_eq!(outcome(&newer), Status::Ended(versions));
    let other =
        join(&host, PeerInfo::new("other", Fingerprint::of(&fixture::load(&fixture::data()))));
    assert_eq!(outcome(&other), Status::Ended(ReviewError::Pack));
    let news: Vec<_> = host.take_events().iter().map(ReviewEvent::to_string).collect();
    assert!(news[0].contains("9.9.9") && news[1].starts_with("other could not join"), "{news:?}");
    assert!(host.members().is_empty());
}

#[test]
fn both_ends_hear_of_an_edit_once_and_stay() {
    let (host, ..) = host();
    let guest = join(&host, peer_info("guest"));
    until(|| guest.take_events() == [ReviewEvent::Joined("host".into())]);
    assert_eq!(host.take_events(), [ReviewEvent::Joined("guest".into())]);
    let edited = Fingerprint::of(&motion::pack(true));
    guest.set_fingerprint(edited);
    until(|| host.members()[0].fingerprint == edited);
    sleep(Duration::from_millis(300));
    assert_eq!(host.take_events(), [ReviewEvent::Differs("guest".into())]);
    assert_eq!(guest.take_events(), [ReviewEvent::Differs("host".into())]);
    assert_eq!(guest.status(), Status::Seated(1));
}

/// A relay of our own stands between the two, so its junk comes from the address that each trusts.
#[test]
fn malformed_oversized_and_replayed_datagrams_stop_neither_end_and_names_are_not_in_the_clear() {
    let (host, address, code) = host();
    let relay = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    relay.set_nonblocking(true).unwrap();
    let guest =
        Review::join(&relay.local_addr().unwrap().to_string(), code, peer_info("a secret name"));
    let random = &mut fastrand::Rng::with_seed(1);
    let mut buffer = [0; 2048];
    let frame = frame(0.0);
    let mut guest_address = None;
    let mut rounds = 0u32;
    until(|| {
        while let Ok((length, from)) = relay.recv_from(&mut buffer) {
            assert!(!buffer[..length].windows(6).any(|bytes| bytes == b"secret"));
            guest_address = guest_address.or(Some(from));
            let to = if from == address { guest_address.unwrap() } else { address };
            (0..2).for_each(|_| drop(relay.send_to(&buffer[..length], to)));
        }
        for (to, step) in guest_address
            .into_iter()
            .chain([address])
            .flat_map(|to| (0..16).map(move |step| (to, step)))
        {
            for length in [0, 1, 18, 19, 25, 1078, random.usize(..4000)] {
                let mut junk = vec![0xff; length];
                junk.iter_mut().skip(9).for_each(|byte| *byte = random.u8(..));
                junk.iter_mut().take(1).for_each(|prefix| *prefix = step << 4 | (rounds % 8) as u8);
                relay.send_to(&junk, to).ok();
            }
        }
        let seen = [&host, &guest]
            .map(|peer| peer.exchange(&frame).frames.iter().any(|far| far.1.head().is_some()));
        rounds += u32::from(seen == [true; 2]);
        rounds > 100
    });
    assert_eq!(host.take_events(), [ReviewEvent::Joined("a secret name".into())]);
}

#[test]
fn a_host_listens_on_loopback_unless_an_address_says_otherwise() {
    assert!(LOOPBACK.ip().is_loopback());
    let read =
        ["4000", "0.0.0.0", " [::1]:9 "].map(|text| listening_address(text).unwrap().to_string());
    assert_eq!(read, ["127.0.0.1:4000", "0.0.0.0:27460", "[::1]:9"]);
    assert!(listening_address("99999").is_err());
    let (_host, address, _) = host();
    assert!(matches!(Review::host(address, peer_info("again")), Err(ReviewError::Listen(..))));
}

#[test]
fn a_guest_holds_nothing_while_the_two_libraries_have_other_grips() {
    let (host, ..) = host();
    let guest = join(&host, peer_info("guest"));
    let holding = frame(1.0);
    let wait_for = |held: Option<u64>| {
        until(|| {
            guest.exchange(&holding);
            let frames = host.exchange(&Frame::default()).frames;
            frames
                .iter()
                .any(|(_, far)| far.palm(Side::Right).is_some() && far.held(Side::Right) == held)
        });
    };
    wait_for(Some(KEY));
    host.set_fingerprint(Fingerprint::of(&fixture::load(&fixture::data())));
    wait_for(None);
    host.set_fingerprint(peer_info("").fingerprint);
    wait_for(Some(KEY));
}
