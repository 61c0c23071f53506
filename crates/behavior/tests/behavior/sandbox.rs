//! What a stranger's script cannot do.

use gripwright_behavior::internal::functions;

use crate::{
    scripts::{fresh, stepped},
    support::*,
};

const TOO_LONG: &str = "ran for too long";
const TOO_BIG: &str = "too much memory";

/// In a callback and at the top level, bare and inside `pcall`.
#[track_caller]
fn assert_limited(code: &str, wanted: &str) {
    for code in [code.into(), format!("while true do pcall(pcall, function() {code} end) end")] {
        let in_callback = stepped(&format!("\n{code}")).error().cloned();
        for error in [in_callback, functions(&script(&format!("\n{code}"))).err()] {
            let error = error.unwrap_or_else(|| panic!("{code} was not stopped"));
            assert!(error.message().contains(wanted) && error.line() == Some(2), "{code}: {error}");
        }
    }
}

#[test]
fn nothing_that_reaches_outside_is_there() {
    let names = "io os require package load loadfile dofile debug coroutine collectgarbage xpcall \
        warn utf8 string.dump string.pack ('').dump ('').gsub ('').match ('').gmatch \
        getmetatable('') getmetatable(camera_forward()) _G.io _ENV.debug";
    for name in names.split_whitespace() {
        assert_eq!(stepped(&format!("assert({name} == nil)")).error(), None, "{name}");
    }
    let error = functions(&script("\x1bLuaT\0")).unwrap_err();
    assert!(error.message().contains("binary chunk"), "{error}");
}

#[test]
fn endless_work_is_stopped() {
    for code in [
        "while true do end",
        "::again:: goto again",
        "local function f() return f() end f()",
        "table.move({}, 1, 1 << 60, 2)",
        "table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 1)",
        "table.remove(setmetatable({}, {__len = function() return 1 << 60 end}), 1)",
        "table.concat({}, '', 1, 1 << 60)",
        "local m = {} local t = setmetatable({}, m) function m.__index() while true do end end _ = t.x",
        "table.sort(setmetatable({}, {__len = function() return 1 << 30 end}), rawequal)",
        "tostring(setmetatable({}, {__tostring = function() while true do end end}))",
    ] {
        assert_limited(code, TOO_LONG);
    }
}

#[test]
fn few_instructions_on_huge_strings_are_stopped_too() {
    assert_limited("local s = ('1'):rep(1e6) for _ = 1, 9000 do s:upper():lower() end", "100 ms");
}

#[test]
fn hoarding_is_stopped() {
    for code in [
        "local s = 'x' while true do s = s .. s end",
        "local s = ('x'):rep(1e9)",
        "local t = {} while true do t[#t + 1] = ('x'):rep(1e5) end",
    ] {
        assert_limited(code, TOO_BIG);
    }
    let player = &mut fresh("function generate() for _ = 1, 2000 do state = {state} end end");
    wait(player, 0.2);
    let mut copy = player.clone();
    for own in [player, &mut copy] {
        wait(own, 2.0);
        let error = own.error().unwrap();
        assert!(error.message().contains(TOO_BIG), "{error}");
    }
}

#[test]
fn what_would_run_uncounted_is_refused() {
    for (code, wanted) in [
        ("setmetatable({}, {__gc = function() while true do end end})", "cannot use __gc"),
        ("setmetatable({}, {__mode = 'k'})", "cannot use __gc"),
        (
            "local meta = {} local t = setmetatable({}, meta) meta.__close = print local x <close> = t",
            "non-closable",
        ),
        ("local t = {} setmetatable(t, {__call = t})()", "must be functions"),
        ("local s = ('a'):rep(99) s:find(('a*'):rep(20) .. 'b')", "cannot use patterns"),
        ("local s = ('a'):rep(1e6) s:find(('a'):rep(5e5) .. 'b')", "too long to search"),
        ("table.unpack({}, math.mininteger, math.maxinteger)", "too many results"),
        (
            "error(setmetatable({}, {__tostring = function() while true do end end}))",
            "threw a table",
        ),
        (
            "local function f() return tostring(setmetatable({}, {__tostring = f})) end f()",
            "stack overflow",
        ),
        ("fire_event(('x'):rep(1e6))", "too long"),
    ] {
        let player = stepped(code);
        assert!(
            player.error().is_some_and(|error| error.message().contains(wanted)),
            "{:?}",
            player.error()
        );
    }
    assert_eq!(stepped("assert((''):rep(1 << 62) == '')").error(), None);
}

#[test]
fn a_source_that_is_huge_or_deeply_nested_is_refused() {
    assert!(functions(&script(&" ".repeat(300_000))).unwrap_err().message().contains("256 KiB"));
    assert!(functions(&script(&format!("x = {}", "(".repeat(100_000)))).is_err());
}

#[test]
fn the_allowance_is_renewed_in_each_step_and_garbage_does_not_count() {
    let player =
        &mut fresh("function generate() local s = ('x'):rep(5e5) for _ = 1, 3e4 do end end");
    wait(player, 0.3);
    assert_eq!(player.error(), None);
}

#[test]
fn vectors_that_are_thrown_away_never_fill_the_memory() {
    for kept in [0, 3] {
        let player = &mut fresh(&format!(
            "state = {{}} for index = 1, {kept} do state[index] = ('x'):rep(8e5) end
             function generate() local v = camera_forward() for _ = 1, 100 do v = -v end end"
        ));
        wait(player, 25.0);
        assert_eq!(player.error(), None);
    }
}

#[test]
fn one_script_cannot_harm_another() {
    let mut good = fresh("function generate() set_variable('v', math.abs(-#('a'):rep(3))) end");
    wait(&mut good, DT);
    assert!(stepped("math.abs, string.rep, Vector = nil error('x')").error().is_some());
    wait(&mut good, DT);
    assert_eq!((good.error(), good.variable("v")), (None, Some(3.0)));
}
