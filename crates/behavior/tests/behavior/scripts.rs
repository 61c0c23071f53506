//! What a script can do.

use glam::Vec3;
use gripwright_behavior::{Input, Player, internal::watch};
use gripwright_runtime::Side;
use serde_json::{Value, json};

use crate::{fixture, support::*};

fn calling(mut node: Value, moments: &[&str]) -> Value {
    node["callbacks"] = moments.iter().map(|moment| (moment.to_string(), json!(moment))).collect();
    node
}

/// The arm swings, and the script has a function called `generate`.
pub fn fresh(text: &str) -> Player {
    let root = machine(
        "root",
        &[calling(looping("swing", "swing"), &["generate"]), looping("b", "b")],
        &[go("b", 0.0)],
    );
    Player::on_character(&bound(graph(root), Some(text)), &character())
}

/// After one step of a quarter of a second.
pub fn stepped(body: &str) -> Player {
    let mut player = fresh(&format!("function generate(node) {body}\nend"));
    player.step(0.25, &Input::default());
    player
}

#[track_caller]
fn passes(body: &str) -> Player {
    let near = "local function near(a, b) assert((a - b):length() < 1e-5, tostring(a)) end";
    let player = stepped(&format!("{near} local V = Vector.new {body}"));
    assert_eq!(player.error(), None);
    player
}

#[test]
fn callbacks_come_in_order_and_are_given_their_nodes_name() {
    let moments = ["enter", "pre_update", "generate", "exit"];
    let text = moments
        .map(|moment| format!("function {moment}(node) fire_event('{moment} ' .. node) end\n"));
    let [a, b] = ["a", "b"].map(|name| calling(looping(name, name), &moments));
    let root = calling(machine("root", &[a, b], &[go("b", 0.5)]), &moments);
    let player = &mut started(&bound(graph(root), Some(&text.concat())), &character());
    let heard = |player: &Player| player.events().collect::<Vec<_>>().join(", ");
    assert_eq!(
        heard(player),
        "enter root, enter a, pre_update root, pre_update a, generate a, generate root"
    );
    player.fire("b");
    wait(player, DT);
    assert_eq!(
        heard(player),
        "pre_update root, pre_update a, exit a, enter b, generate b, generate root"
    );
}

#[test]
fn a_script_reads_and_changes_the_graph() {
    let player = &mut passes(
        "assert(time_step() == 0.25 and is_node_active('root') and not is_node_active('b'))
         set_variable('v', true) set_variable('w', get_variable('v') + 1e9) fire_event('b')
         print('at', 1, V(1, 2, 3))",
    );
    assert_eq!((player.variable("v"), player.variable("w")), (Some(1.0), Some(1e6)));
    assert_eq!(watch(player).printed.unwrap(), "at 1 Vector[1, 2, 3]");
    wait(player, DT);
    assert_eq!(leaf(player), "b");
}

#[test]
fn a_script_reads_this_steps_bones_and_moves_the_character() {
    let player = passes(
        "assert(find_bone('tail') == nil)
         near(model_from_bone(find_bone('arm')).position, V(0.25, 1, 0))
         near(model_from_bone('hips').position, V(0, 1, 0))
         near(camera_forward(), V(0, 0, -1))
         set_world_from_model(Transform.new(V(1, 0, 0), Quaternion.from_axis_angle(V(0, 2, 0), math.pi / 2)))
         set_world_from_model(world_from_model() * Transform.new(V(0, 0, 3)))",
    );
    assert!(place(&player).position.abs_diff_eq(Vec3::X * 4.0, 1e-5));
}

#[test]
fn a_hands_bones_are_its_joints() {
    let hand = &mut fixture::Model::plain(Side::Left).bind(&fixture::load(&fixture::data()));
    let text = "function generate()
        set_variable('v', (world_from_model() * model_from_bone('index_tip')).position.y) end";
    let behavior = bound(graph(calling(json!({"name": "root"}), &["generate"])), Some(text));
    let player = &mut Player::on_hand(&behavior, hand);
    player.step_hand(DT, &Input::default(), hand);
    let tip = fixture::at(hand, gripwright_runtime::Joint::IndexTip);
    assert_near(player.variable("v").unwrap(), tip.y, 1e-6);
}

#[test]
fn vectors_quaternions_and_transforms_do_their_sums() {
    passes(
        "local x, y, z = V(1, 0, 0), V(0, 1, 0), V(0, 0, 1)
         assert(x + y * 2 - 3 * z == V(1, 2, -3) and -x / 2 == V(-0.5, 0, 0) and x ~= y)
         assert(x:cross(y) == z and x:dot(y) == 0 and V(3, 4, 0):length() == 5 and x:distance(-x) == 2)
         near(V(0, 0, 9):normalized(), z) near(x:lerp(y, 0.25), V(0.75, 0.25, 0))
         near(V(z:angle_to(x + y, y), x:angle_to(z, y), x:angle_to(z)), V(1, -1, 1) * math.pi / 2)
         local turn = Quaternion.from_arc(z, x)
         near(turn * z, x) near(turn:inverse() * x, z) near(turn * turn * z, -z)
         near(V(Quaternion.identity():slerp(turn, 0.5):angle(), Quaternion.new(0, 0, 0, 2).w, 0), V(math.pi / 4, 1, 0))
         local place = Transform.new(y, turn)
         near(place * z, x + y) near(place:inverse() * (x + y), z) assert(place.rotation == turn)",
    );
}

#[test]
fn the_library_that_is_written_again_works_as_luas_own() {
    passes(
        "local t = {3, 1} table.insert(t, 2) table.insert(t, 1, 9)
         assert(table.concat(t, ',') == '9,3,1,2' and table.remove(t, 1) == 9 and table.remove(t) == 2)
         assert(#t == 2 and table.remove({}) == nil and select('#', table.unpack({}, 1, 3)) == 3)
         table.sort(t) assert(t[1] == 1) table.sort(t, function(a, b) return a > b end) assert(t[1] == 3)
         assert(table.concat(table.move({1, 2, 3}, 1, 3, 2)) == '1123')
         local keys = '' for key in pairs{b = 1, a = 1, [2] = 1, [1] = 1} do keys = keys .. key end
         assert(keys == '12ab' and ('ab'):rep(2, '-') == 'ab-ab' and ('a.b'):find('.', 1, true) == 2)
         assert(('abc'):byte() == 97 and ('abc'):byte(-1) == 99 and select('#', ('abc'):byte(1, -1)) == 3)
         local Class = {__add = function() return 7 end} Class.__index = Class
         local own = setmetatable({}, Class) function Class.late() return 1 end
         assert(own + own == 7 and own.late() == 1 and getmetatable(own) == Class)
         assert(select(2, pcall(error, 'no', 0)) == 'no' and select(2, pcall(math.max, 1, 2)) == 2)
         assert(select(2, pcall(get_variable, 'x')):find('no variable'))
         for _ = 1, 50 do local n = math.random(2, 4) assert(n >= 2 and n <= 4 and math.random() < 1) end",
    );
}

#[test]
fn classes_that_set_their_index_late_inherit_and_override_also_in_a_clone() {
    let player = &mut fresh(
        "Animal = {}
         function Animal:new() local own = setmetatable({}, self) self.__index = self return own end
         function Animal:legs() return 4 end
         function Animal:eyes() return 2 end
         Bird = Animal:new()
         function Bird:legs() return 2 end
         local bird, plain = Bird:new(), setmetatable({}, {})
         function generate()
           assert(plain.legs == nil)
           set_variable('v', get_variable('v') + bird:legs() * 10 + bird:eyes())
         end",
    );
    wait(player, DT);
    let copy = &mut player.clone();
    wait(copy, DT);
    assert_eq!((copy.error(), copy.variable("v")), (None, Some(44.0)));
}

#[test]
fn what_the_top_level_prints_is_shown_and_outlasts_an_edit_of_the_graph() {
    let text = "print('loaded', 2) math.randomseed() function generate() end";
    let player = &mut fresh(text);
    wait(player, DT);
    player.reload(fresh(text));
    wait(player, DT);
    assert_eq!((watch(player).printed.as_deref(), player.error()), (Some("loaded 2"), None));
}

#[test]
fn an_error_names_its_line_and_stops_the_behaviour() {
    for (line, wanted) in [
        ("error('it broke')", "it broke"),
        ("local x = nil + 1", "attempt to perform arithmetic on a nil value"),
        ("set_variable('x', one())", r#"there is no variable called "x""#),
        ("is_node_active('x')", r#"there is no node called "x""#),
        ("model_from_bone(find_bone('x'))", "nil is not a bone"),
        ("local v = Vector.new(1, 2, 3) + 1", "bad argument #2 (vector expected, got integer)"),
        ("Vector.new(1, {})", "bad argument #2 (number expected, got table)"),
        (
            "set_world_from_model(Transform.new(Vector.new(0 / 0, 0, 0)))",
            "the transform is not finite",
        ),
        ("table.insert(nil, 1)", "bad argument to 'insert' (table expected, got nil)"),
        ("table.sort({1, 'a'})", "attempt to compare string with number"),
        ("error({})", "the script threw a table value"),
        ("error('a\\27[2Jb')", "a [2Jb"),
    ] {
        let player = &mut stepped(&format!("\nlocal function one() return 1 end\n{line}\nprint()"));
        assert_eq!(player.error().unwrap().to_string(), format!("test.lua:3: {wanted}"));
        wait(player, 0.1);
        assert!(arm(player) == 0.25 && player.is_at_rest());
    }
}

#[test]
fn a_missing_function_or_a_call_from_the_top_level_is_explained() {
    for (text, wanted) in [
        ("", r#"test.lua: the node "swing" calls "generate", but there is no such function"#),
        ("\nfind_bone('arm')", "test.lua:2: find_bone works only in a callback"),
    ] {
        let player = &mut fresh(text);
        wait(player, DT);
        assert_eq!(player.error().unwrap().to_string(), wanted);
    }
}

#[test]
fn a_clone_goes_on_as_the_original_does_and_apart_from_it() {
    let text = "
        local count, list = 0, setmetatable({}, {__index = function(_, key) return #key end})
        local function bump() count = count + 1 end
        local abs, walk = math.abs, pairs({4, 5, 6, 7, 8, 9, 10, 11, 12})
        state.own, state[list], total, math.sin = state, Vector.new(1, 0, 0), 0, nil
        function generate()
          bump()
          list[#list + 1], state[list] = math.random(1000), state[list] * 2
          total = total + count + list[#list] + list.word + abs(-state.own[list].x) + select(2, walk())
          assert(math.sin == nil and _G.total == total)
          set_variable('v', total)
        end";
    let mut player = fresh(text);
    wait(&mut player, 0.03);
    let mut copy = player.clone();
    wait(&mut player, 0.05);
    wait(&mut copy, 0.02);
    let mut second = std::thread::spawn(move || copy.clone().clone()).join().unwrap();
    wait(&mut second, 0.03);
    assert_eq!((player.error(), watch(&second)), (None, watch(&player)));
    assert!(player.variable("v").unwrap() > 600.0);
}

#[test]
fn an_edited_script_keeps_its_state_and_a_mended_one_starts_again() {
    let counting = |by: i32| {
        fresh(&format!(
            "state.n = state.n or 0 state.by = {by}
             function generate() state.n = state.n + state.by set_variable('v', state.n) end"
        ))
    };
    let player = &mut counting(1);
    wait(player, 0.03);
    for (newer, wanted) in
        [(counting(1), 4.0), (counting(10), 14.0), (fresh("("), 14.0), (counting(2), 2.0)]
    {
        player.reload(newer);
        wait(player, DT);
        assert_eq!(player.variable("v"), Some(wanted));
    }
    assert_eq!(player.error(), None);
}

#[test]
fn an_edited_script_keeps_what_only_its_callbacks_set() {
    let edited = |top: &str| {
        let text = format!(
            "local home, scale = nil, 1 {top}
             local function far() return home.x end
             function enter() home, began, scale = Vector.new(300, 0, 0), {{20}}, 7 end
             function generate() set_variable('v', far() + began[1] + scale + (BONUS or 0)) end"
        );
        let root = calling(looping("a", "a"), &["enter", "generate"]);
        Player::on_character(&bound(graph(root), Some(&text)), &character())
    };
    let mut player = edited("BONUS = 4000");
    wait(&mut player, DT);
    assert_eq!(player.variable("v"), Some(4327.0));
    for (top, wanted) in [("", 321.0), ("scale = 2", 322.0), ("began = {50}", 351.0)] {
        let mut copy = player.clone();
        for own in [&mut player, &mut copy] {
            own.reload(edited(top));
            wait(own, DT);
            assert_eq!((own.error(), own.variable("v")), (None, Some(wanted)), "{top}");
        }
    }
}
