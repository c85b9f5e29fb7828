//! Builds the library that gives a server its time. Without it, only the clock is lost.

use std::path::{Path, PathBuf};
use std::{env, fs};

const SOURCE: &str = "src/clock/preload.c";

fn main() {
    println!("cargo::rerun-if-changed={SOURCE}");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let library = folder.join("preload");
    let failure = compile(&library).err();
    if failure.is_some() {
        fs::write(library, "").expect("Cargo's folder is writable");
    }
    fs::write(folder.join("failure"), failure.unwrap_or_default())
        .expect("Cargo's folder is writable");
}

fn compile(library: &Path) -> Result<(), String> {
    let kind = match env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => "-shared",
        Ok("macos") => "-dynamiclib",
        _ => return Err("that works only on Linux and macOS".to_owned()),
    };
    let failed = |why: &dyn ToString| format!("its C file did not compile: {}", why.to_string());
    // Rust links with this same compiler, so whoever builds a test has it.
    let compiler = cc::Build::new().pic(true).try_get_compiler().map_err(|why| failed(&why))?;
    let output = compiler.to_command().args([kind, SOURCE, "-o"]).arg(library).output();
    match output.map_err(|why| failed(&why))? {
        output if output.status.success() => Ok(()),
        output => Err(failed(&String::from_utf8_lossy(&output.stderr))),
    }
}
