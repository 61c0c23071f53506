//! The typed arithmetic. That mixing spaces does not compile is tested in the module's docs.

use fastrand::Rng;
use glam::{Mat4, Vec3};
use gripwright_locomotion::space::{Hand, Point, Prop, Rotation, Transform, Vector, World};

use crate::fixture::{vector, within};

fn point<S>(random: &mut Rng) -> Point<S> {
    Point::from_array(vector(random).into())
}

fn rotation<S>(random: &mut Rng) -> Rotation<S> {
    Rotation::about(point(random) - Point::ORIGIN, within(random, 3.0))
}

fn transform<To, From>(random: &mut Rng) -> Transform<To, From> {
    Transform::new(point(random), rotation(random), 0.5 + random.f32())
}

#[track_caller]
fn assert_same<S>(found: Point<S>, wanted: Point<S>) {
    assert!(found.distance(wanted) < 1e-4, "{found:?} is not {wanted:?}");
}

#[test]
fn arithmetic_gives_the_same_before_and_after_a_change_of_space() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..200 {
        let world_from_prop = transform::<World, Prop>(random);
        let prop_from_hand = transform::<Prop, Hand>(random);
        let into = world_from_prop * prop_from_hand;
        let a = point(random);
        let b = point(random);
        let turn = rotation(random);
        let way: Vector<Hand> = point(random) - b;
        assert_same(into * a, world_from_prop * (prop_from_hand * a));
        assert_same(into.inverse() * (into * a), a);
        assert_same(into * (a + way * 2.0 - way), into * a + into * way);
        assert_same(into * a.turned_about(b, turn), (into * a).turned_about(into * b, into * turn));
        assert_same(into * a.scaled_about(b, 3.0), (into * a).scaled_about(into * b, 3.0));
        assert_same(a + turn.inverse() * (turn * way), a + way);
    }
}

#[test]
fn a_transform_is_moved_turned_and_scaled_as_its_points_are() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..200 {
        let into = transform::<World, Prop>(random);
        let own = point(random);
        let pivot = point(random);
        let turn = rotation(random);
        assert_same(into.moved(Vector::UP) * own, into * own + Vector::UP);
        assert_same(into.turned_about(pivot, turn) * own, (into * own).turned_about(pivot, turn));
        assert_same(into.scaled_about(pivot, 0.3) * own, (into * own).scaled_about(pivot, 0.3));
        let rigid = Transform::<World, Prop>::from_pose(into.to_pose()).unwrap();
        assert_same(rigid * own, Transform::new(into.origin(), into.rotation(), 1.0) * own);
    }
}

#[test]
fn a_matrix_may_stretch_and_reflect_but_not_vanish() {
    let of = |scale: Vec3| {
        Transform::<World, Prop>::from_matrix(Mat4::from_scale(scale).to_cols_array())
    };
    assert_same(
        of(Vec3::new(-1.0, 2.0, 4.0)).unwrap().inverse() * Point::new(1.0, 1.0, 1.0),
        Point::new(-1.0, 0.5, 0.25),
    );
    assert!(of(Vec3::X).is_none() && of(Vec3::NAN).is_none());
    assert_eq!(format!("{:?}", Point::<World>::new(1.0, 2.0, 3.0)), "Point<World>[1, 2, 3]");
}
