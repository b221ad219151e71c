//! See `src/quickjs.rs`.

fn main() {
    for search in ["script", "general_category", "prop", "sequence_prop"] {
        println!("cargo::rustc-link-arg=--wrap=unicode_{search}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
