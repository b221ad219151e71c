//! Laying chained tracks on a pose.

use super::chain::{Chain, GroupState, Link};
use super::chain_roles::{Claim, assign_roles};
use crate::animation::Mixer;
use crate::animation::mixer::{Part, Role};
use crate::model::{Animation, Edition, Group, GroupKind, Model, SlotId};
use crate::skeleton::Shown;
use crate::{Outlet, Skeleton};

/// The memory that posing chains needs.
#[derive(Debug)]
pub(super) struct ChainMixer {
    pub edition: Edition,
    /// By channel.
    claims: Vec<Claim>,
    /// By slot. All `None` between posings.
    marks: Vec<Option<Mark>>,
    marked: Vec<SlotId>,
}

/// How a slot came to show its attachment in this posing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    /// By a current entry.
    Firm,
    /// By one that is fading out, and only so that its deform keys find the attachment.
    Temporary,
}

/// What goes for all the timelines of one entry in this posing.
#[derive(Clone, Copy)]
struct Pass {
    /// Of what is not held.
    part: Part,
    held_weight: f64,
    /// A role that replaces those that were worked out, and the same for attachment keys.
    role: Option<Role>,
    attachment_role: Option<Role>,
    /// In 4.2, what is added while it fades out holds nothing and switches no attachment or order.
    is_bare: bool,
}

impl ChainMixer {
    pub(super) fn new(model: &Model, edition: Edition) -> Self {
        let slots = model.slots.len();
        Self {
            edition,
            claims: vec![Claim::None; model.channel_count],
            marks: vec![None; slots],
            marked: Vec::with_capacity(slots),
        }
    }

    /// Without an outlet, no key fires.
    pub(super) fn pose(
        &mut self,
        model: &Model,
        chains: &mut [Chain],
        skeleton: &mut Skeleton,
        mut outlet: Option<&mut Outlet>,
    ) {
        if chains.iter().any(|chain| chain.has_changed) {
            assign_roles(model, self.edition, chains, &mut self.claims);
        }
        for Chain { links, .. } in chains {
            if links.last().is_some_and(|current| current.entry.delay_seconds > 0.0) {
                continue;
            }
            for index in 0..links.len() {
                let pass =
                    if index + 1 < links.len() { self.outgoing_pass(links, index) } else { self.current_pass(links) };
                let (link, later) = links[index..].split_at_mut(1);
                let link = &mut link[0];
                let now = link.now(model);
                self.lay(model, link, (later, index + 1), (pass, link.laid_time(model, now)), skeleton);
                if let Some(outlet) = outlet.as_deref_mut() {
                    link.fire_keys(model, now, later.first(), self.edition, skeleton, outlet);
                }
                link.posed_at = Some(now);
            }
        }

        for slot in self.marked.drain(..) {
            if self.marks[slot].take() == Some(Mark::Temporary) {
                skeleton.pose.replace_attachment(model, &skeleton.wardrobe, slot, model.setup.slots[slot].shown);
            }
        }
    }

    fn current_pass(&self, links: &[Link]) -> Pass {
        let link = &links[links.len() - 1];
        let weight = link.entry.alpha * if links.len() > 1 { link.progress() } else { 1.0 };
        let (is_lowest, is_old) = (link.entry.track == 0, self.edition == Edition::V42);
        let is_alone_on_top = is_lowest && weight == 1.0;
        let additive = link.entry.additive && !is_alone_on_top && !(is_old && is_lowest);
        let role = match is_old {
            true if is_alone_on_top => Some(Role::Peer),
            true => additive.then_some(Role::Layer),
            false => is_alone_on_top.then_some(Role::Base),
        };
        let attachment_role = if is_old { Some(if is_lowest { Role::Peer } else { Role::Layer }) } else { role };
        let part = Part { role: Role::Base, weight, additive, is_leaving: false };
        Pass { part, held_weight: weight, role, attachment_role, is_bare: false }
    }

    fn outgoing_pass(&self, links: &[Link], index: usize) -> Pass {
        let (link, successor) = (&links[index], &links[index + 1]);
        let (entry, fade) = (&link.entry, successor.progress());
        let part = |strength: f64, additive| Part {
            role: Role::Base,
            weight: strength * (1.0 - fade),
            additive,
            is_leaving: true,
        };
        if self.edition == Edition::V43 {
            let strength = entry.alpha * if index > 0 { link.progress() } else { 1.0 };
            let part = part(strength, entry.additive);
            // What the successor leaves of it is then exactly what fades out.
            let left = 1.0 - fade * successor.entry.alpha;
            let held_weight = if left > 0.0 { part.weight / left } else { strength };
            return Pass { part, held_weight, role: None, attachment_role: None, is_bare: false };
        }
        let is_cut = successor.entry.fade_seconds == 0.0;
        let additive = entry.track > 0 && if is_cut { links[links.len() - 1].entry.additive } else { entry.additive };
        let role = if additive { Some(Role::Layer) } else { (entry.track == 0 && is_cut).then_some(Role::Base) };
        let strength = entry.alpha * link.share;
        Pass { part: part(strength, additive), held_weight: strength, role, attachment_role: role, is_bare: additive }
    }

    /// `later` are the links after this one, with the place in the chain of the first.
    fn lay(
        &mut self,
        model: &Model,
        link: &mut Link,
        later: (&[Link], usize),
        (pass, time): (Pass, f64),
        skeleton: &mut Skeleton,
    ) {
        link.is_spent = true;
        let Some(animation) = link.entry.animation(model) else { return };
        let Skeleton { wardrobe, bones, pose, sampler, .. } = skeleton;
        let mut mixer = Mixer::new((model, wardrobe, bones), pose, sampler, animation, time, self.edition);
        // Alone on the lowest track at full weight, nothing needs a role.
        let is_whole = later.0.is_empty() && later.1 == 1 && link.entry.track == 0 && pass.part.weight == 1.0;
        let (plain_states, other_states) = link.groups.split_at_mut(animation.plain_groups);
        if is_whole {
            mixer.lay_plain_whole();
        } else {
            link.is_spent = lay_plain_groups(&mut mixer, animation, plain_states, &pass, later) || pass.is_bare;
        }
        for (group, state) in animation.groups[animation.plain_groups..].iter().zip(other_states) {
            let part = pass.part_for(group, state, later);
            link.is_spent &= part.weight == 0.0 || pass.is_bare;
            match group.kind {
                _ if !mixer.is_active(group) => {}
                GroupKind::Attachment | GroupKind::DrawOrder if pass.is_bare => {}
                GroupKind::Attachment => self.lay_attachment(model, &mut mixer, group, part),
                GroupKind::Rotation => {
                    mixer.lay_component(&animation.components[group.components().start], part, &mut state.turning)
                }
                _ => mixer.lay(group, part),
            }
        }
    }

    fn lay_attachment(&mut self, model: &Model, mixer: &mut Mixer<'_>, group: &Group, part: Part) {
        let Some((slot, keyed)) = mixer.keyed_attachment(group) else { return };
        let (mark, is_firm) = (&mut self.marks[slot], !part.is_leaving);
        let gives_way = !is_firm && self.edition == Edition::V43;
        let keyed = keyed.filter(|&keyed| !(gives_way && keyed == Shown::Nothing));
        if (gives_way && *mark == Some(Mark::Firm)) || (keyed.is_none() && part.role == Role::Layer) {
            return;
        }
        mixer.show(slot, keyed.unwrap_or(model.setup.slots[slot].shown));
        if mark.is_none() && (is_firm || keyed.is_some()) {
            self.marked.push(slot);
            *mark = Some(Mark::Temporary);
        }
        if is_firm {
            *mark = Some(Mark::Firm);
        }
    }
}

/// Returns whether none of them had any weight.
#[inline(never)]
fn lay_plain_groups(
    mixer: &mut Mixer<'_>,
    animation: &Animation,
    states: &mut [GroupState],
    pass: &Pass,
    later: (&[Link], usize),
) -> bool {
    let (pass, mut has_weight) = (*pass, false);
    for (group, state) in animation.groups.iter().zip(states) {
        let part = Part { role: pass.role.unwrap_or(state.role), weight: pass.weight_for(state, later), ..pass.part };
        has_weight |= part.weight != 0.0;
        for component in &animation.components[group.components()] {
            mixer.lay_component(component, part, &mut state.turning);
        }
    }
    !has_weight
}

impl Pass {
    #[inline]
    fn part_for(&self, group: &Group, state: &GroupState, later: (&[Link], usize)) -> Part {
        let role = match group.kind {
            GroupKind::Attachment => self.attachment_role,
            GroupKind::DrawOrder if self.part.is_leaving => None,
            _ => self.role,
        };
        Part { role: role.unwrap_or(state.role), weight: self.weight_for(state, later), ..self.part }
    }

    #[inline]
    fn weight_for(&self, state: &GroupState, (later, first_later): (&[Link], usize)) -> f64 {
        match state.releaser {
            _ if !state.is_held || self.is_bare => self.part.weight,
            Some(releaser) => self.held_weight * (1.0 - later[usize::from(releaser) - first_later].progress()),
            None => self.held_weight,
        }
    }
}
