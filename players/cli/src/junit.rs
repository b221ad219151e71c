//! The results of `ossein test` as JUnit XML, which CI servers read.

use std::io::{self, Write};

use ossein_headless::Run;
use ossein_headless::describe::printable;

pub(crate) fn write(out: &mut impl Write, runs: &[(String, &Run)]) -> io::Result<()> {
    let failures = || runs.iter().filter_map(|(_, run)| run.failure.as_ref());
    let errors = failures().filter(|failure| failure.is_unusable()).count();
    let seconds: f64 = runs.iter().map(|(_, run)| run.elapsed.as_secs_f64()).sum();
    let (tests, failed) = (runs.len(), failures().count() - errors);
    let totals = format!(r#"name="ossein" tests="{tests}" failures="{failed}" errors="{errors}" time="{seconds:.3}""#);

    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite {totals}>")?;
    for (name, run) in runs {
        let (name, file, seconds) = (escaped(name), escaped(&run.path.to_string_lossy()), run.elapsed.as_secs_f64());
        write!(out, r#"    <testcase classname="scenario" name="{name}" file="{file}" time="{seconds:.3}""#)?;
        let Some(failure) = &run.failure else {
            writeln!(out, "/>")?;
            continue;
        };
        failure.line().iter().try_for_each(|line| write!(out, r#" line="{line}""#))?;
        let element = if failure.is_unusable() { "error" } else { "failure" };
        let report = failure.to_string().lines().map(escaped).collect::<Vec<_>>().join("\n");
        let message = escaped(failure.message());
        writeln!(out, ">\n      <{element} message=\"{message}\">{report}</{element}>\n    </testcase>")?;
    }
    writeln!(out, "  </testsuite>\n</testsuites>")
}

/// XML cannot hold most control characters, even as references, so those are spelled out.
fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
