//! No sibling modules of `src/` import each other in a circle, at any level.

mod circles;
mod source;

use source::Crate;

#[test]
fn no_siblings_import_each_other_in_a_circle() {
    let read = |file: &str| std::fs::read_to_string(format!("{}/src/{file}", env!("CARGO_MANIFEST_DIR"))).ok();
    let found = circles::find(&Crate::read(&read));
    assert!(found.is_empty(), "{found:#?}");
}

fn circles_in(lib: &str) -> Vec<String> {
    circles::find(&Crate::read(&|file| match file {
        "lib.rs" => Some(lib.into()),
        "filed/mod.rs" => Some("mod inner;".into()),
        "filed/inner.rs" => Some("use crate::a::A;".into()),
        _ => None,
    }))
}

#[test]
fn a_planted_circle_is_found_however_it_is_written() {
    for import in [
        "use crate::b::B;",
        "use super::{b::{self, B as Other}};",
        "use super::b::*;",
        "use super::b;",
        "fn f() -> u8 { super::b::B::new().size }",
        "fn f() { assert!(crate::b::is_sound::<u8>()); }",
        "fn f() { for _ in 0..crate::b::COUNT {} }",
        "struct S { field: crate::b::B }",
        "use super::B;",
        "use super::Renamed;",
        "use super::*; struct S(B);",
        "use crate as root; struct S(root::b::B);",
        "mod deep { use super::super::b::B; }",
    ] {
        let lib = format!("use b::B; pub use self::b::B as Renamed; mod a {{ {import} }} mod b {{ use crate::a::A; }}");
        assert_eq!(circles_in(&lib), ["a → b → a"], "{import}");
    }
    assert_eq!(circles_in("mod a { use crate::filed::F; } mod filed;"), ["a → filed → a"]);
    let nested = "mod p { mod a { use super::b::B; } mod b { use super::c::C; } mod c { use crate::p::a::A; } }";
    assert_eq!(circles_in(nested), ["p::a → p::b → p::c → p::a"]);
}

#[test]
fn what_is_no_import_of_a_sibling_makes_no_circle() {
    for innocent in [
        "use super::Own;",
        "use std::b::B;",
        "/// See [`crate::b::B`].\n const TEXT: &str = \"super::b::B\";",
        "use super::*; fn f(b: Own) -> u8 { b.B }",
    ] {
        let lib = format!("struct Own; use b::B; mod a {{ {innocent} }} mod b {{ use crate::a::A; }}");
        assert_eq!(circles_in(&lib), [""; 0], "{innocent}");
    }
}
