//! Working out each timeline's role, and whether it is held through a fade.
//!
//! If both animations of a fade were simply weighted, a value that both key would sag towards what is underneath. So
//! the outgoing timeline keeps its weight while the incoming one covers it.

use super::chain::{Chain, Link};
use crate::animation::mixer::Role;
use crate::model::{ChannelId, Edition, Group, GroupKind, Id, Model};

/// The first chain that keys a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Claim {
    Lower,
    Present,
    None,
}

/// `claims` is scratch, by channel.
pub(super) fn assign_roles(model: &Model, edition: Edition, chains: &mut [Chain], claims: &mut [Claim]) {
    claims.fill(Claim::None);
    for chain in chains {
        chain.has_changed = false;
        for index in 0..chain.links.len() {
            let (link, later) = chain.links[index..].split_at_mut(1);
            let link = &mut link[0];
            let Some(animation) = link.entry.animation(model) else { continue };
            if edition == Edition::V42 && link.entry.additive && !later.is_empty() {
                link.groups.iter_mut().for_each(|state| (state.is_held, state.releaser) = (false, None));
                continue;
            }
            for (group, state) in animation.groups.iter().zip(&mut link.groups) {
                let channels = group.channels(animation);
                let mut claimed = channels.iter().chain(&group.defers_to).map(|&channel| claims[channel.to_index()]);
                state.role = match edition {
                    Edition::V42 if claimed.any(|claim| claim == Claim::None) => Role::Base,
                    Edition::V42 if link.entry.track == 0 => Role::Peer,
                    Edition::V42 => Role::Layer,
                    Edition::V43 => match claimed.min().unwrap_or(Claim::None) {
                        Claim::None => Role::Base,
                        Claim::Present => Role::Peer,
                        Claim::Lower => Role::Layer,
                    },
                };
                channels
                    .iter()
                    .for_each(|channel| claims[channel.to_index()] = claims[channel.to_index()].min(Claim::Present));

                let can_be_held = match (edition, group.kind) {
                    (_, GroupKind::Attachment | GroupKind::DrawOrder | GroupKind::Events) => false,
                    (Edition::V42, _) => state.role == Role::Base,
                    (Edition::V43, kind) => kind != GroupKind::Switch && !(link.entry.additive && sums(group)),
                };
                let covering = later.iter().take_while(|later| covers(model, edition, later, group, channels)).count();
                let is_held = can_be_held && covering > 0;
                // 4.2 looks at the wrong fade, so what began on an empty track is never released.
                let fade_of =
                    |releaser: &Link| if edition == Edition::V42 { &link.entry } else { &releaser.entry }.fade_seconds;
                let releaser = later.get(covering).filter(|releaser| is_held && fade_of(releaser) > 0.0);
                state.releaser = releaser.map(|_| (index + 1 + covering) as u8);
                if !link.is_locked {
                    state.is_held = is_held;
                }
            }
        }
        claims.iter_mut().filter(|claim| **claim == Claim::Present).for_each(|claim| *claim = Claim::Lower);
    }
}

fn sums(group: &Group) -> bool {
    matches!(group.kind, GroupKind::Rotation | GroupKind::Numbers { sums: true })
}

fn covers(model: &Model, edition: Edition, link: &Link, group: &Group, channels: &[ChannelId]) -> bool {
    let is_summed = edition == Edition::V43 && link.entry.additive && sums(group);
    let keys = |channel| {
        link.entry.animation(model).is_some_and(|animation| animation.channels.binary_search(channel).is_ok())
    };
    !is_summed && channels.iter().any(keys)
}
