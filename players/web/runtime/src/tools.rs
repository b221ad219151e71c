//! Checks, scenarios and traces.

use ossein_headless::{Rehearsal, Trace};

use crate::documents::Bundle;
use crate::players::{Seat, builder};
use crate::reply::{Reply, list, object};
use crate::{Host, Refusal, arguments};

pub(crate) fn call(host: &mut Host, handle: usize, name: &str) -> Result<(), Refusal> {
    match name {
        "check" => {
            let bundle = Bundle::from_arguments();
            bundle.loader().check_bytes(&bundle.bytes).findings[..].send();
        }
        "trace" => {
            let report = Trace::from_files(&arguments::text(), &arguments::files())?.check()?;
            object! {
                cases: report.cases,
                samples: report.samples,
                differences: list(&report.differences, |difference| difference.to_string().send()),
            }
        }
        "rehearse" => {
            let rehearsal = Rehearsal::new(builder(host.documents.get(handle)?))?;
            host.players.add(Seat::Rehearsing(rehearsal)).send();
        }
        "run" => rehearsal(host, handle)?.run(&arguments::text())?,
        _ => rehearsal(host, handle)?.notices().iter().for_each(Reply::send),
    }
    Ok(())
}

fn rehearsal(host: &mut Host, handle: usize) -> Result<&mut Rehearsal, Refusal> {
    match host.players.get(handle)? {
        Seat::Rehearsing(rehearsal) => Ok(rehearsal),
        Seat::Plain(_) => Err(Refusal("this player is not in a rehearsal".into())),
    }
}
