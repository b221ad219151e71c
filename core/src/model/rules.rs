//! Where file formats differ in their maths. A loader picks the variants, and nothing else asks where a document is
//! from. Smaller choices are made in the things that they concern: a constraint's solver, a bone's inherit mode, a
//! timeline's keys, a mask's handover.

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rules {
    pub solving: Solving,
    pub mixing: Mixing,
    pub activation: Activation,
}

/// In what order bones are placed and constraints are solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Solving {
    /// All bones are placed, and each constraint places again those that it has moved.
    #[default]
    Refreshing,
    /// Bones and constraints take turns in an order that is worked out for each skin.
    Scheduled(Edition),
}

/// How tracks fade from one animation to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mixing {
    /// A track has its animation and at most one that is fading out.
    #[default]
    Pairwise,
    /// A fade that is interrupted goes on underneath the next.
    Chained(Edition),
}

/// Which bones a skin makes active.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Activation {
    /// Those that it lists, if their parents are active.
    #[default]
    UnderActiveParent,
    /// Those that it lists, and all that have one of them as a descendant.
    WithDescendants,
}

/// Which release of Spine's maths a variant follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edition {
    V42,
    V43,
}
