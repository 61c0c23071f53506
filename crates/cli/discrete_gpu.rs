//! Asks a Windows laptop with two graphics cards for the fast one, which drives the headset.
//!
//! NVIDIA's and AMD's drivers each look for a variable in the program's export table. Rust exports
//! nothing from a program, so the linker is told to in a `.drectve` section. MSVC's linker, GNU ld
//! and LLD all read that, however the program is built.
#![expect(unsafe_code, reason = "it defines two constants and no code")]

std::arch::global_asm!(
    r#"
    .section .rdata,"dr"
    .balign 4
    .globl NvOptimusEnablement
NvOptimusEnablement:
    .long 1
    .globl AmdPowerXpressRequestHighPerformance
AmdPowerXpressRequestHighPerformance:
    .long 1

    .section .drectve,"yni"
    .ascii " -export:NvOptimusEnablement,data -export:AmdPowerXpressRequestHighPerformance,data"
    .text
    "#
);
