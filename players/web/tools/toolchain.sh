# Finds or installs what the build needs, and defines wasm_cargo and wasm_opt. It is sourced from players/web.
#
# The modules are a third smaller if the standard library is compiled with them, for size and with no panic messages.
# Cargo's switches for that are not stable, so the compiler's version is fixed.
rust_version=1.96.0
binaryen_version=121
cache=${XDG_CACHE_HOME:-$HOME/.cache}/ossein/wasm-rust-$rust_version
binaryen=${XDG_CACHE_HOME:-$HOME/.cache}/ossein/binaryen-$binaryen_version

first_of() {
    for program; do command -v "$program" && return; done
    return 1
}

apt_install() {
    command -v apt-get >/dev/null || { echo "error: install $*, and run this again" >&2; exit 1; }
    local sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update && $sudo apt-get install -y --no-install-recommends "$@"
}

# QuickJS is C.
first_of llvm-ar-19 llvm-ar >/dev/null && first_of clang-19 clang >/dev/null || apt_install clang-19 llvm-19

if [ -d "$cache/lib/rustlib/src" ]; then
    rust=$cache/bin
elif rustup run $rust_version rustc -V >/dev/null 2>&1 && rustup component add --toolchain $rust_version rust-src clippy 2>/dev/null ||
    rustup toolchain install $rust_version --no-self-update --profile minimal -c rust-src -c clippy -t wasm32-unknown-unknown 2>/dev/null; then
    rust=$(dirname "$(rustup which --toolchain $rust_version cargo)")
else
    command -v micromamba >/dev/null || { echo "error: install rustup or micromamba, and run this again" >&2; exit 1; }
    micromamba create -y -q -p "$cache" -c conda-forge \
        rust=$rust_version rust-src=$rust_version rust-std-wasm32-unknown-unknown=$rust_version
    rust=$cache/bin
fi

# npm's wasm-opt will do, but is several times as slow.
if [ ! -x "$binaryen/bin/wasm-opt" ] && command -v micromamba >/dev/null; then
    micromamba create -y -q -p "$binaryen" -c conda-forge binaryen=$binaryen_version
fi

[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund

wasm_cargo() (
    cd runtime
    export PATH=$rust:$PATH RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=target
    CC_wasm32_unknown_unknown=$(first_of clang-19 clang) AR_wasm32_unknown_unknown=$(first_of llvm-ar-19 llvm-ar) cargo "$@"
)

wasm_opt() {
    if [ -x "$binaryen/bin/wasm-opt" ]; then
        "$binaryen/bin/wasm-opt" "$@"
    else
        npx --yes --package binaryen@$binaryen_version wasm-opt "$@"
    fi
}
